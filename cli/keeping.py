"""Guards against losing what a command has computed, or a file that it would replace.

To keep a result *beside* an output is to save it under a new name, such as `out.kept.mc` for
`out.rle`, so that no file is replaced.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

import hashlife

from .output import tell
from .progress import ProgressBar

INTERRUPTIONS = (KeyboardInterrupt, MemoryError, hashlife.MemoryLimitError)
"""What may stop a run at any moment: Ctrl-C or another signal, and a lack of memory."""

_WRITING_ERRORS = (hashlife.ArgumentError, hashlife.FileError, hashlife.LimitError)

_STDIN_DESCRIPTOR = 0


@contextlib.contextmanager
def keeping_if_interrupted(
    bar: ProgressBar, outputs_at: Callable[[int], Sequence[str]]
) -> Iterator[None]:
    """Saves the last generation that a run has reached, if the block is interrupted.

    That generation is not the one that was asked for, so it is saved beside the first output, and
    never in its place. A command with no outputs saves nothing.

    Args:
        bar: the run's progress bar, which knows how far it has come. It is cleared at the end.
        outputs_at: returns the names of the files that a given generation would be written to.
    """
    try:
        with bar:
            yield
    except INTERRUPTIONS as interruption:
        latest = bar.latest
        if latest is not None:
            outputs = outputs_at(latest.generation)
            if outputs:
                interruption.add_note(_keep_beside(latest, outputs[0], subject="That"))
        raise


def check_nothing_is_lost(
    output: str, source: str, part: hashlife.Pattern, whole: hashlife.Pattern
) -> None:
    """Refuses to save over the file that a pattern was read from, if something would be lost.

    `whole` is the pattern that was read from `source`, and `part` is what is to be saved of it: the
    cells inside the user's window. If `output` is that same file, any other cells would be lost.
    `check_replacement` also refuses if the library has read the file and left something out, such
    as a second pattern.
    """
    lacking = None
    if _is_same_file(source, output) and part != whole:
        lacking = "it would lose the cells outside the window"
    hashlife.check_replacement(output, lacking)


def _is_same_file(source: str, output: str) -> bool:
    try:
        source_status = os.fstat(_STDIN_DESCRIPTOR) if source == "-" else os.stat(source)
        return os.path.samestat(source_status, os.stat(output))
    except (OSError, ValueError):  # One of them is not the name of a file.
        return False


def write_or_keep_beside(
    name: str, lacking: str, *, write: Callable[[], object], keep_beside: Callable[[], str]
) -> None:
    """Writes a result that falls short of what was asked for, but never over an existing file.

    Args:
        name: the file that was asked for.
        lacking: a clause that says how the result falls short, such as "the run is unfinished".
        write: writes the result to that file.
        keep_beside: writes it beside that file instead, and returns the new name.
    """
    try:
        hashlife.check_replacement(name, lacking)
    except hashlife.FileError as refusal:
        tell(f"Note: {refusal}. The result is kept in {keep_beside()}")
    else:
        write()


def write_each(
    pattern: hashlife.Pattern, outputs: Sequence[str], write: Callable[[str], object]
) -> hashlife.HashlifeError | None:
    """Calls `write` for every output, even if some fail.

    If any fail, the pattern is saved beside the last output that failed. That output's error is
    returned, for the caller to raise when it is ready. Any earlier errors are printed.
    """
    errors = {}
    for output in outputs:
        try:
            write(output)
        except _WRITING_ERRORS as error:
            errors[output] = error
    if not errors:
        return None

    last_output, last_error = errors.popitem()
    for earlier_error in errors.values():
        tell(f"Error: {earlier_error}")
    # The message goes into a plain HashlifeError, because raising a MemoryLimitError would make
    # `keeping_if_interrupted` save the pattern a second time. But a TimeLimitError has an exit
    # status of its own, so it keeps its type if nothing else failed.
    ending: hashlife.HashlifeError
    if isinstance(last_error, hashlife.TimeLimitError) and not errors:
        ending = hashlife.TimeLimitError(str(last_error))
    else:
        ending = hashlife.HashlifeError(str(last_error))
    ending.add_note(_keep_beside(pattern, last_output, subject="The result"))
    return ending


def _keep_beside(pattern: hashlife.Pattern, output: str, *, subject: str) -> str:
    """Saves a pattern beside an output, and returns a sentence that says where, or why it failed.

    The sentence begins with `subject`, which refers to the pattern.
    """
    try:
        path = hashlife.save_beside(pattern, output)
    except _WRITING_ERRORS as error:
        return f"{subject} could not be kept: {error}"
    return f"{subject} is kept in {path}"
