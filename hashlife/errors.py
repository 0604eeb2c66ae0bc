"""The library's exceptions. Every message names the cause and, where there is one, the remedy."""


class HashlifeError(Exception):
    """The base of every error that this library raises for bad input or a limit."""


class ArgumentError(HashlifeError, ValueError):
    """An argument makes no sense, such as a negative number of generations."""


class RuleError(HashlifeError, ValueError):
    """A rule is misspelt or not supported, or two rules differ where they must be the same."""


class FormatError(HashlifeError, ValueError):
    """A file is damaged, or is not a pattern."""


class FileError(HashlifeError):
    """A file could not be found, read or written."""


class LimitError(HashlifeError):
    """A number, an input or an output is beyond a stated limit."""


class MemoryLimitError(LimitError):
    """The work does not fit in the engine's memory. Every existing pattern is still valid."""


class TimeLimitError(LimitError):
    """The time allowed has run out."""


class HashlifeWarning(UserWarning):
    """The work was done, but something about it may surprise the user."""
