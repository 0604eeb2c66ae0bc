"""What can go wrong. Every message names the cause and, where there is one, the remedy."""

from .wording import size_text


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


# The kernel's bindings raise those below by name.


class TextFault(Exception):
    """Where a bulk parser stopped. The format's reader turns it into a FormatError."""

    def __init__(self, kind: str, offset: int) -> None:
        self.kind, self.offset = kind, offset


def out_of_memory(limit_bytes: int) -> MemoryLimitError:
    return MemoryLimitError(
        f"out of memory: the live patterns and the work in hand need more than the "
        f"{size_text(limit_bytes)} available; allow more with --memory (in Python, "
        f"Engine(memory=...))"
    )


def memory_refused() -> MemoryLimitError:
    return MemoryLimitError(
        "out of memory: the system gives less than --memory allows; free some, or raise the "
        "process's limit"
    )


def engine_in_use() -> HashlifeError:
    return HashlifeError(
        "the engine was called from inside one of its own operations (a signal handler, or a "
        "file being written); use its patterns after that operation returns"
    )
