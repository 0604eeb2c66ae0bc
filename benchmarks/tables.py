"""Prints results as Markdown tables, a row at a time."""

from __future__ import annotations

from timing import Result


def row(*cells: object) -> None:
    """Prints one row at once, since the next may take minutes."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    """Starts a table. Its first column is aligned to the left, and the others to the right."""
    print()
    row(*titles)
    alignments = ["---"] + ["--:"] * (len(titles) - 1)
    row(*alignments)


def cost(result: Result | None) -> str:
    """Returns the text of a cell that gives a time and a peak memory."""
    if result is None:
        return "n/a"
    if not result.has_finished:
        return f"over {result.seconds:.0f} s"
    return f"{result.seconds:.3g} s, {result.peak_mb:.0f} MB"
