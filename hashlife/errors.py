"""What can go wrong. Every message names the cause and, where there is one, the remedy."""


class HashlifeError(Exception):
    """The base of every error that this library raises for bad input or a limit."""


class ArgumentError(HashlifeError, ValueError):
    """A value that makes no sense, such as a negative number of generations."""


class RuleError(HashlifeError, ValueError):
    """A rule that is misspelt or not supported, or two that differ where they must not."""


class FormatError(HashlifeError, ValueError):
    """A file that is damaged, or is not a pattern."""


class FileError(HashlifeError):
    """A file that could not be found, read or written."""


class LimitError(HashlifeError):
    """A number, input or output beyond a stated limit."""


class MemoryLimitError(LimitError):
    """The work does not fit in the engine's memory. Every existing pattern is still valid."""


class TimeLimitError(LimitError):
    """The time allowed has run out."""


class HashlifeWarning(UserWarning):
    """The work was done, but something about it may surprise."""
