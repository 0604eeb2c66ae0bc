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


def run(arguments, *, timeout, input="", cwd=".", stderr=subprocess.PIPE):
    """Runs the command as `subprocess.run` would, with UTF-8 text and its output captured.

    `stderr` may also be `subprocess.STDOUT`.
    """
    output = io.BytesIO()
    errors = output if stderr == subprocess.STDOUT else io.BytesIO()
    stdin_text = io.TextIOWrapper(io.BytesIO(input.encode()), "utf-8")
    stdout_text = io.TextIOWrapper(output, "utf-8")
    stderr_text = io.TextIOWrapper(errors, "utf-8", line_buffering=True)
    argv = ["hashlife", *arguments]
    with (
        contextlib.chdir(cwd),
        mock.patch.multiple(
            sys, argv=argv, stdin=stdin_text, stdout=stdout_text, stderr=stderr_text
        ),
        _as_a_new_process(),
        _terminated_after(timeout),
    ):
        status = _status_of_main()
    if status == INTERRUPTED:  # Somebody's Ctrl-C is meant for the whole run of tests.
        raise KeyboardInterrupt
    if status == TERMINATED:
        raise subprocess.TimeoutExpired(arguments, timeout)
    stderr_text.flush()
    return subprocess.CompletedProcess(arguments, status, _text_in(output), _text_in(errors))


def _status_of_main():
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    return 0


def _text_in(buffer):
    return buffer.getvalue().decode().replace(os.linesep, "\n")


@contextlib.contextmanager
def _as_a_new_process():
    """Hides from the command which files the tests have read, and undoes what it changes."""
    digits = sys.get_int_max_str_digits()
    handler = signal.getsignal(signal.SIGTERM)
    with (
        mock.patch.dict(os.environ),
        mock.patch.object(gc, "freeze"),
        warnings.catch_warnings(),
    ):
        # Unless it is given -W, pytest turns on these warnings, which Python would hide.
        if not sys.warnoptions:
            for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                warnings.simplefilter("ignore", category)
        try:
            yield
        finally:
            sys.set_int_max_str_digits(digits)
            signal.signal(signal.SIGTERM, handler)


@contextlib.contextmanager
def _terminated_after(seconds):
    """Sends SIGTERM in the end, since a faulty command might go on with endless work."""
    timer = threading.Timer(seconds, _thread.interrupt_main, [signal.SIGTERM])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
