"""What a command has computed is kept, however it ends."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

import hashlife

from .output import tell
from .progress import ProgressBar

STOPS = (KeyboardInterrupt, MemoryError, hashlife.MemoryLimitError)
_REFUSALS = (hashlife.ArgumentError, hashlife.FileError, hashlife.LimitError)


@contextlib.contextmanager
def kept_if_stopped(bar: ProgressBar, outputs: Callable[[int], Sequence[str]]) -> Iterator[None]:
    """After Ctrl-C or a lack of memory, the last generation of the bar's run is saved beside the
    first of that generation's outputs, if it has any, and never in its place."""
    try:
        with bar:
            yield
    except STOPS as stop:
        if (latest := bar.latest) is not None and (names := outputs(latest.generation)):
            stop.add_note(_kept(latest, names[0], "That"))
        raise


def cut_from(
    source: str, output: str, part: hashlife.Pattern, whole: hashlife.Pattern
) -> str | None:
    """What a window of a pattern lacks, if it is to be saved over that pattern's own file."""
    with contextlib.suppress(OSError, ValueError):
        read = os.fstat(0) if source == "-" else os.stat(source)
        if part != whole and os.path.samestat(read, os.stat(output)):
            return "it would lose the cells outside the window"
    return None


def is_spared(name: str, lacking: str, keep: Callable[[], str]) -> bool:
    """Whether a file is better than a result which is short of what was asked for. If so, `keep`
    saves the result beside it."""
    try:
        hashlife.check_replacement(name, lacking)
    except hashlife.FileError as refusal:
        tell(f"Note: {refusal}. The result is kept in {keep()}")
        return True
    return False


def write_each(
    pattern: hashlife.Pattern, outputs: Sequence[str], write: Callable[[str], object]
) -> hashlife.HashlifeError | None:
    """Writes every output that can be written. If one is refused, the pattern is saved beside it,
    and the error to end with is returned."""
    refusals = {}
    for output in outputs:
        try:
            write(output)
        except _REFUSALS as error:
            refusals[output] = error
    if not refusals:
        return None
    output, last = refusals.popitem()
    for earlier in refusals.values():
        tell(f"Error: {earlier}")
    # `kept_if_stopped` would take a MemoryLimitError for a stop, and keep the pattern again.
    is_late = isinstance(last, hashlife.TimeLimitError) and not refusals
    ending = (hashlife.TimeLimitError if is_late else hashlife.HashlifeError)(str(last))
    ending.add_note(_kept(pattern, output, "The result"))
    return ending


def _kept(pattern: hashlife.Pattern, beside: str, what: str) -> str:
    try:
        return f"{what} is kept in {hashlife.save_beside(pattern, beside)}"
    except _REFUSALS as error:
        return f"{what} could not be kept: {error}"
