"""Everything that differs between operating systems. No other module asks which one it is on.

`posix.py`, for Linux and macOS, and `windows.py` define the same functions. The docstrings in
`posix.py` say what each function is for. `cgroups.py` is a part of the POSIX half.
"""

import sys

if sys.platform == "win32":
    from .windows import *  # noqa: F403
else:
    from .posix import *  # noqa: F403
