"""All that differs between operating systems. No other Python module asks which one it is on.

`posix.py`, for Linux and macOS, and `windows.py` define the same names. The former says what each
is for.
"""

import sys

if sys.platform == "win32":
    from .windows import *  # noqa: F403
else:
    from .posix import *  # noqa: F403
