"""What the tests must do differently on Windows: signals, processes and the peak of memory."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest

IS_WINDOWS = sys.platform == "win32"

# A time limit within which a command gets some way. Under Wine its imports alone may take a second.
BRIEF = "2.5s" if IS_WINDOWS else "0.6s"

needs_devices = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX devices")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX signals")
needs_fork = pytest.mark.skipif(IS_WINDOWS, reason="needs fork")
needs_windows = pytest.mark.skipif(not IS_WINDOWS, reason="is about Windows")

# Only a process that is attached to a console can press a key in it.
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
    """A process with a session or console of its own. It and its children end with the block."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
    # Tests that a shell runs in the background ignore Ctrl-C, and their children would too.
    if IS_WINDOWS:
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    else:
        options["preexec_fn"] = lambda: [
            signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)
        ]
        options["start_new_session"] = True
    with subprocess.Popen(
        list(map(str, arguments)), stdin=subprocess.DEVNULL, **options
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.Error):
                for child in descendants(process):
                    child.kill()
            process.kill()


def descendants(process):
    """On Windows, the Python of a virtual environment is only a launcher of the real one."""
    return psutil.Process(process.pid).children(recursive=True)


def press_ctrl_c(process):
    """As at a keyboard, the children of a process that was `started` get it too."""
    if IS_WINDOWS:
        line = [sys.executable, "-Sc", PRESS_CTRL_C, str(process.pid)]
        subprocess.run(line, creationflags=subprocess.DETACHED_PROCESS, timeout=60, check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def terminate(process):
    process.terminate()


def hang_up(process):
    process.send_signal(signal.SIGHUP)


def kill(process):
    process.kill()


# Each way to stop a command, with its exit status.
CTRL_C = pytest.param(press_ctrl_c, 130, id="Ctrl-C")
SIGTERM = pytest.param(terminate, 143, id="SIGTERM", marks=needs_signals)
SIGHUP = pytest.param(hang_up, 143, id="SIGHUP", marks=needs_signals)
KILL = pytest.param(kill, 1 if IS_WINDOWS else -signal.SIGKILL, id="kill")


def peak_memory_bytes():
    """Of this process. On Linux, `getrusage` would count its parent's from before it began."""
    if IS_WINDOWS:
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
