"""The command, run in the tests' own process, which saves starting Python for each."""

import _thread
import contextlib
import gc
import io
import os
import signal
import subprocess
import sys
import threading
import warnings
from unittest import mock

from hashlife.cli.main import main
from hashlife.cli.output import INTERRUPTED, TERMINATED

from hashlife.formats import sparing


def run(arguments, *, timeout, input="", cwd=".", stderr=subprocess.PIPE):
    """Like `subprocess.run`, for UTF-8 text. `stderr` may also be `subprocess.STDOUT`."""
    output = io.BytesIO()
    errors = output if stderr == subprocess.STDOUT else io.BytesIO()
    streams = {
        "stdin": io.TextIOWrapper(io.BytesIO(input.encode()), "utf-8"),
        "stdout": io.TextIOWrapper(output, "utf-8"),
        "stderr": io.TextIOWrapper(errors, "utf-8", line_buffering=True),
    }
    status = 0
    with (
        contextlib.chdir(cwd),
        mock.patch.multiple(sys, argv=["hashlife", *arguments], **streams),
        _as_a_new_process(),
        _terminated_after(timeout),
    ):
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    if status == INTERRUPTED:  # Somebody's Ctrl-C is meant for the whole run of tests.
        raise KeyboardInterrupt
    if status == TERMINATED:
        raise subprocess.TimeoutExpired(arguments, timeout)
    streams["stderr"].flush()
    texts = (each.getvalue().decode().replace(os.linesep, "\n") for each in (output, errors))
    return subprocess.CompletedProcess(arguments, status, *texts)


@contextlib.contextmanager
def _as_a_new_process():
    """A command sees nothing that the tests have read, and what it changes is put back."""
    digits, handler = sys.get_int_max_str_digits(), signal.getsignal(signal.SIGTERM)
    with (
        mock.patch.dict(os.environ),
        mock.patch.dict(sparing._unread, clear=True),
        mock.patch.object(gc, "freeze"),
        warnings.catch_warnings(),
    ):
        if not sys.warnoptions:  # Then pytest shows these, and Python would not.
            for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                warnings.simplefilter("ignore", category)
        try:
            yield
        finally:
            sys.set_int_max_str_digits(digits)
            signal.signal(signal.SIGTERM, handler)


@contextlib.contextmanager
def _terminated_after(seconds):
    """Many commands are given endless work, and end only if they do as they should."""
    timer = threading.Timer(seconds, _thread.interrupt_main, [signal.SIGTERM])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
