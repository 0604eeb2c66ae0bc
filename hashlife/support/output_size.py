"""The guard against an absurd output: a tree of a few kilobytes can hold 10^35 cells."""

from ..errors import LimitError
from .quantities import as_bytes
from .wording import size_text

_DEFAULT_MAX_BYTES = 1 << 30

# For a macrocell file that keeps our own work, whose size follows the memory in use.
NO_SIZE_LIMIT = 1 << 60


def max_bytes(max_size: int | str | None) -> int:
    return _DEFAULT_MAX_BYTES if max_size is None else as_bytes(max_size, "max_size")


def check_size(what: str, size_bytes: int, max_size: int | str | None, remedy: str) -> None:
    if size_bytes > max_bytes(max_size):
        raise LimitError(
            f"{what} would take about {size_text(size_bytes)}, which is over the limit of "
            f"{size_text(max_bytes(max_size))}; {remedy}"
        )
