"""What the tests must do differently on Windows, with signals, processes and memory."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest

IS_WINDOWS = sys.platform == "win32"

# A short time limit, within which a command still does some work. Under Wine, its imports alone may
# take a second.
BRIEF = "2.5s" if IS_WINDOWS else "0.6s"

needs_devices = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX devices")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX signals")
needs_fork = pytest.mark.skipif(IS_WINDOWS, reason="needs fork")
needs_windows = pytest.mark.skipif(not IS_WINDOWS, reason="is about Windows")

# On Windows, only a process that is attached to a console can send it Ctrl-C. So this script leaves
# its own console for that of the given process, ignores Ctrl-C itself, and then sends the event.
PRESS_CTRL_C = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


@contextlib.contextmanager
def started(*arguments, **options):
    """Starts a process in a session or console of its own, and yields its Popen.

    The options go to Popen. The process and its children are killed at the end of the block.
    """
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
    # Tests that a shell runs in the background ignore Ctrl-C, and their children must not.
    if IS_WINDOWS:
        _stop_ignoring_ctrl_c()
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    else:
        options["preexec_fn"] = _restore_default_signals
        options["start_new_session"] = True
    command_line = [str(argument) for argument in arguments]
    with subprocess.Popen(command_line, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.Error):
                for child in descendants(process):
                    child.kill()
            process.kill()


def _stop_ignoring_ctrl_c():
    import ctypes

    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


def _restore_default_signals():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def descendants(process):
    """A process's children, their children and so on.

    Direct children would not do. On Windows, a virtual environment's Python only launches another.
    """
    return psutil.Process(process.pid).children(recursive=True)


def press_ctrl_c(process):
    """Sends Ctrl-C to a process that was `started`, and to its children, as a keyboard would."""
    if IS_WINDOWS:
        sender = [sys.executable, "-Sc", PRESS_CTRL_C, str(process.pid)]
        subprocess.run(sender, creationflags=subprocess.DETACHED_PROCESS, timeout=60, check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def terminate(process):
    process.terminate()


def hang_up(process):
    process.send_signal(signal.SIGHUP)


def kill(process):
    process.kill()


# Each of these is a way to stop a command, with the exit status that the command then gives.
CTRL_C = pytest.param(press_ctrl_c, 130, id="Ctrl-C")
SIGTERM = pytest.param(terminate, 143, id="SIGTERM", marks=needs_signals)
SIGHUP = pytest.param(hang_up, 143, id="SIGHUP", marks=needs_signals)
KILL = pytest.param(kill, 1 if IS_WINDOWS else -signal.SIGKILL, id="kill")


def peak_memory_bytes():
    """The most memory that this process has had in use at once."""
    if IS_WINDOWS:
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":
        # Here `getrusage` would include what the parent had in use when it forked this process.
        with open("/proc/self/status") as status:
            peak_line = next(line for line in status if line.startswith("VmHWM"))
        _, kibibytes, _ = peak_line.split()
        return int(kibibytes) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # macOS gives this in bytes.
