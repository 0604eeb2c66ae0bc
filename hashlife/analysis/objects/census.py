"""Counts of objects by their codes.

An object's code is its *apgcode*, the name that Catagolue gives it, such as `xq4_153` for a glider.
An object that is too large for one gets a label that begins with `ov_` instead, such as `ov_p30`.
"""

from collections import Counter
from collections.abc import Mapping

from ...pattern import Pattern, check_pattern, tree_of
from ...support.budget import Budget
from ...tree.ash import ObjectKind, code_of

# These are notes on an object that has met a limit.
NO_CODE = "it is too large, or its period too long, for an apgcode"
UNDIVIDED = "it is too large to be taken apart, and may be several objects"


def apgcode(pattern: Pattern) -> str | None:
    """The canonical code of a small still life, oscillator or spaceship, or else None.

    There is a code for each phase, in each orientation that is a symmetry of the rule. The
    canonical one is the shortest of these, and the first alphabetically if several are as short.
    """
    check_pattern(pattern)
    pattern = pattern.without_marks()
    return code_of(tree_of(pattern), pattern.rule, Budget())


def by_code(objects: Mapping[ObjectKind, int]) -> dict[str, int]:
    """Adds up the objects of each code, and puts the commonest first.

    Ships that go different ways are of different kinds, but may share a code.
    """
    counts: Counter[str] = Counter()
    for kind, number in objects.items():
        counts[kind.code] += number
    return commonest_first(counts)


def oversized_note(*censuses: Mapping[str, int] | None) -> str | None:
    """Returns a note that explains any labels in these censuses that are not apgcodes."""
    labels: set[str] = set()
    for census in censuses:
        if census:
            labels.update(code for code in census if code.startswith("ov_"))
    if not labels:
        return None
    subject = min(labels)
    if len(labels) > 1:
        subject += ", and its like,"
    return f"{subject} stands for what is too large for an apgcode, and may be several objects"


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    """Puts the commonest codes first. Of equally common codes, the shorter comes first."""
    codes = sorted(counts, key=lambda code: (-counts[code], len(code), code))
    return {code: counts[code] for code in codes}
