"""What a command has computed is kept, however it ends."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence

import hashlife

from .output import tell
from .progress import ProgressBar

STOPS = (KeyboardInterrupt, MemoryError, hashlife.MemoryLimitError)
_REFUSALS = (hashlife.FileError, hashlife.LimitError)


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
