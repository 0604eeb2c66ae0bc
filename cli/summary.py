"""The summary of a pattern that `run`, `info` and `convert` print."""

import click

from hashlife import Box, Pattern

from .output import box_json, print_fields, print_json, printable

# A run may wait for an *event*, such as reaching a population. These are the words for each
# *outcome* of that wait.
_EVENT_TEXTS = {
    "came": "came in this generation",
    "not_yet": "has not come",
    "never": "never comes (proved)",
}


class Selection:
    """A pattern, and the part of it that `--window` selects. With no window, all is selected."""

    def __init__(self, whole: Pattern, window: Box | None = None) -> None:
        self.whole = whole
        self.window = window
        self.part = whole.crop(window) if window else whole


def print_summary(
    selection: Selection,
    *,
    as_json: bool,
    err: bool = False,
    with_comments: bool = False,
    outcome: str | None = None,
    note: str | None = None,
) -> None:
    """Prints the name, rule, generation, population and bounding box of the selected part.

    Args:
        selection: what to describe.
        as_json: print one line of JSON.
        err: print on standard error.
        with_comments: add the comments of the pattern's file.
        outcome: the `Run.outcome` of a run that waits for an event.
        note: says which limit ended a run.
    """
    comments = selection.part.comments
    if as_json:
        record = _record(selection, outcome, note)
        if with_comments:
            record["comments"] = comments
        print_json(record, err=err)
        return
    print_fields(_fields(selection, outcome, note), err=err)
    if with_comments and comments:
        lines = [printable(line.expandtabs()) for line in comments]
        click.echo("\n" + "\n".join(lines), err=err)


def _record(selection: Selection, outcome: str | None, note: str | None) -> dict[str, object]:
    """Returns the summary as `--json` prints it."""
    pattern = selection.part
    record: dict[str, object] = {
        "name": pattern.name,
        "rule": pattern.rule,
        "generation": pattern.generation,
        "population": pattern.population,
        "bounding_box": box_json(pattern.bounding_box),
    }
    if pattern.rule.states > 2:
        record["state_counts"] = pattern.state_counts
    if selection.window:
        record["window"] = box_json(selection.window)
        record["whole_population"] = selection.whole.population
        record["whole_bounding_box"] = box_json(selection.whole.bounding_box)
    if outcome:
        record["event"] = outcome == "came"
        record["outcome"] = outcome
    if note:
        record["note"] = note
    return record


def _fields(selection: Selection, outcome: str | None, note: str | None) -> dict[str, str]:
    """Returns the summary as labelled lines of text."""
    pattern = selection.part
    fields = {}
    if pattern.name:
        fields["name"] = pattern.name
    fields["rule"] = pattern.rule
    fields["generation"] = f"{pattern.generation:,}"
    fields["population"] = f"{pattern.population:,}"
    fields["bounding box"] = _box_text(pattern.bounding_box)
    if selection.window:
        fields["window"] = _window_text(selection)
    if outcome:
        fields["event"] = _EVENT_TEXTS[outcome]
    if note:
        fields["note"] = note
    return fields


def _box_text(box: Box | None) -> str:
    if not box:
        return "empty"
    return f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})"


def _window_text(selection: Selection) -> str:
    """Says how much of the pattern the window holds, and where to look if it missed every cell."""
    part = selection.part
    whole = selection.whole
    text = f"holds {part.population:,} of the pattern's {whole.population:,} cells"
    if whole and not part:  # A pattern is false if it has no cells.
        text += f", which span {_box_text(whole.bounding_box)}"
    return text
