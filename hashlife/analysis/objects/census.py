"""Counts of objects by their codes."""

from collections import Counter
from collections.abc import Mapping

from ...pattern import Pattern, check_pattern, tree_of
from ...support.budget import Budget
from ...tree.ash import Kind, code_of

NO_CODE = "it is too large, or its period too long, for an apgcode"
UNDIVIDED = "it is too large to be taken apart, and may be several objects"


def apgcode(pattern: Pattern) -> str | None:
    """The canonical code of a small still life, oscillator or spaceship, or else None.

    It is the shortest, and then the first alphabetically, over every phase and every orientation
    in which the rule is the same.
    """
    check_pattern(pattern)
    pattern = pattern.without_marks()
    return code_of(tree_of(pattern), pattern.rule, Budget())


def by_code(objects: Mapping[Kind, int]) -> dict[str, int]:
    """Whichever way each goes, commonest first."""
    counts: Counter[str] = Counter()
    for kind, number in objects.items():
        counts[kind.code] += number
    return commonest_first(counts)


def oversized_note(*counts: Mapping[str, int] | None) -> str | None:
    """Explains the labels in these counts that are no apgcodes, if there are any."""
    labels = sorted({code for each in counts for code in each or () if code.startswith("ov_")})
    if not labels:
        return None
    more = ", and its like," if labels[1:] else ""
    return (
        f"{labels[0]}{more} stands for what is too large for an apgcode, and may be several objects"
    )


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], len(item[0]), item[0])))
