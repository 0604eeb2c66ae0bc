"""The three notations for a rule of two states: births and survivals, MAP, and Wolfram's numbers.

Each is turned into a *table*, which gives a cell's next state for each of the 512 arrangements. An
*arrangement* is a number with a bit for each live cell of a 3×3 block. The bits are in reading
order, from `NW` as the highest to `SE` as the lowest. `neighbours` is a mask of those bits, for the
cells that count as neighbours.

In births and survivals, *letters* may follow a number of neighbours. Each picks one *shape* that so
many can make, however it is turned or mirrored. `2ak` takes just two shapes, `2-ak` takes all but
those, and `2` takes them all.

A RuleError from here says only what is wrong. The caller puts the rule's text before that.
"""

import binascii
import functools
import re
from typing import NamedTuple

from ..errors import RuleError
from .meaning import Meaning, two_state_meaning
from .neighbourhoods import (
    ARRANGEMENTS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    NE,
    NW,
    SE,
    SW,
    VON_NEUMANN,
    E,
    N,
    S,
    W,
    letters_for,
    map_name_of_bytes,
    shapes,
)

LIKE_THIS = "use a rule such as B3/S23, B2-a/S12, 345/2/4 or WireWorld"

_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}

# Numbers of neighbours, each perhaps with letters or a minus. The letters b and s are left out
# because they begin the two halves of a rule, and h and v because they are its suffixes.
_COUNTS = r"(?:\d[-ac-gi-ruw-zt]*)*"
_BIRTH = rf"(?P<birth>{_COUNTS})"
_SURVIVAL = rf"(?P<survival>{_COUNTS})"
_SPELLINGS = (
    rf"b{_BIRTH}(?:(?:[/_]s?|s){_SURVIVAL})?",  # B3/S23, B3_S23, B3/23, B3S23 or B2
    rf"s{_SURVIVAL}(?:(?:[/_]b?|b){_BIRTH})?",  # S23/B3, S23/3, S23B3 or S23
    rf"{_SURVIVAL}[/_]b?{_BIRTH}",  # 23/3 or 23/B3
    rf"{_BIRTH}/s{_SURVIVAL}",  # 3/S23
)

# The forms of text that have none of those spellings but can be recognised, each with the reason
# for refusing it. The first that matches is used.
_REFUSALS = {
    r"[^/]*/[^/]*/n.+": "has a neighbourhood of its own, which is not supported",
    r"r\d+,?[cb]\d.*|\d+(,\d+){4}": "is a Larger than Life rule, which is not supported",
    r".+investigator": "is an Investigator rule, which is not supported",
    r"[bs]?\d*/.*|[bs]\d+[bs].*|\d*": "is misspelt",
}

# A MAP rule's *code* is a list of next states, one bit each, in base64. The code's length tells
# which cells make up an index into that list. They are listed from the index's highest bit down.
# The hexagonal cells, for a length of 22, have the south row first because Golly runs them so.
_MAP_CELLS = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}


class UnknownName(RuleError):
    """A name that is no nickname, and does not even resemble a rule."""


def parse_two_states(text: str, *, is_base: bool = False) -> Meaning:
    """The rule that is written out in this text, which has no spaces and no grid.

    Args:
        is_base: whether a rule of more states is to be built on it.
    """
    if text[:3].upper() == "MAP":
        return _map(text[3:], is_base)
    if re.fullmatch("[Ww][0-9]+", text):
        return _wolfram(int(text[1:]))
    return _births_and_survivals(text.lower())


def _map(code: str, is_base: bool) -> Meaning:
    """A rule that is given as its whole table, in base64."""
    code = code.removesuffix("==")
    cells = _MAP_CELLS.get(len(code))
    if cells is None or not re.fullmatch("[A-Za-z0-9+/]+", code):
        raise RuleError("is not a MAP, which has 86, 22 or 6 base64 characters")
    if is_base:
        # When the rule has more states, Golly takes even the hexagonal cells in reading order,
        # which is the order of their bits from the highest down.
        cells = tuple(sorted(cells, reverse=True))
    packed = binascii.a2b_base64(code + "==")

    def next_state(arrangement: int) -> int:
        index = sum(1 << place for place, cell in enumerate(reversed(cells)) if arrangement & cell)
        # The entries are packed from the highest bit of each byte.
        byte, bit = divmod(index, 8)
        return (packed[byte] >> (7 - bit)) & 1

    table = bytes(map(next_state, ARRANGEMENTS))
    return two_state_meaning(map_name_of_bytes(packed), table, neighbours=sum(cells) - CENTRE)


def _wolfram(number: int) -> Meaning:
    """A one-dimensional rule, as in Golly: no cell dies, and each row gives birth to the next."""
    if number > 255 or number % 2 == 1:
        raise RuleError("is not one of Wolfram's even rules, from W0 to W254; an odd one has B0")

    def next_state(arrangement: int) -> int:
        if arrangement & CENTRE:
            return 1
        row_above = arrangement >> 6  # NW, N and NE are the three highest of the nine bits.
        return (number >> row_above) & 1

    return two_state_meaning(f"W{number}", bytes(map(next_state, ARRANGEMENTS)))


class _Condition(NamedTuple):
    """When a cell is born, or when it survives."""

    spelling: str
    """The canonical spelling, such as `2-a3`."""
    arrangements: set[int]
    """The arrangements of live neighbours that meet the condition."""


def _births_and_survivals(text: str) -> Meaning:
    """A rule such as `b3/s23` or `b2o/s2mh`."""
    suffix = text[-1] if text.endswith(("h", "v")) else ""
    neighbours = _NEIGHBOURS_BY_SUFFIX[suffix]
    halves = _halves_of(text.removesuffix(suffix))
    if halves is None:
        raise _refusal(text)
    birth = _condition(halves["birth"] or "", neighbours)
    survival = _condition(halves["survival"] or "", neighbours)

    def is_alive_next(arrangement: int) -> bool:
        condition = survival if arrangement & CENTRE else birth
        return (arrangement & neighbours) in condition.arrangements

    name = f"B{birth.spelling}/S{survival.spelling}{suffix.upper()}"
    return two_state_meaning(name, bytes(map(is_alive_next, ARRANGEMENTS)), neighbours)


def _halves_of(text: str) -> re.Match[str] | None:
    """The text split into the groups `birth` and `survival`. A half that is left out is None."""
    for spelling in _SPELLINGS:
        if halves := re.fullmatch(spelling, text, re.ASCII):
            return halves
    return None


def _refusal(text: str) -> RuleError:
    for form, reason in _REFUSALS.items():
        if re.fullmatch(form, text):
            return RuleError(f"{reason}; {LIKE_THIS}")
    return UnknownName("is not a known name")


def _condition(text: str, neighbours: int) -> _Condition:
    """Reads the births or the survivals of a rule, such as the `2-a3` of `B2-a3/S23`."""
    spelling = ""
    arrangements: set[int] = set()
    for count, letters in sorted(_chosen_letters(text, neighbours).items()):
        left_out = letters_for(count, neighbours) - letters
        if not left_out:  # This includes a number that has no letters, such as 0 or 8.
            spelling += str(count)
            arrangements |= _with_count(count, neighbours)
        elif letters:
            spelling += str(count) + _shortest_spelling(letters, left_out, neighbours)
            for letter in letters:
                arrangements |= shapes(count, neighbours)[letter]
    return _Condition(spelling, arrangements)


def _chosen_letters(text: str, neighbours: int) -> dict[int, set[str]]:
    """For each number of neighbours in half of a rule, the letters of the shapes that it takes."""
    chosen: dict[int, set[str]] = {}
    had_minus: dict[int, bool] = {}
    # A qualifier is whatever follows a digit, such as `-a`. A digit may come more than once.
    for digit, qualifier in re.findall(r"(\d)(\D*)", text):
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(
                f"counts {count} neighbours, but a cell has only {neighbours.bit_count()}"
            )
        every_letter = letters_for(count, neighbours)
        if not qualifier:
            chosen[count] = every_letter
            continue

        has_minus = qualifier.startswith("-")
        letters = set(qualifier.removeprefix("-"))
        if not letters or not letters <= every_letter:
            raise _wrong_letters(count, qualifier, neighbours)
        if had_minus.setdefault(count, has_minus) != has_minus:
            raise RuleError(f"gives {count} letters both with and without a minus; use one form")
        if has_minus:
            chosen[count] = chosen.get(count, every_letter) - letters
        else:
            chosen[count] = chosen.get(count, set()) | letters
    return chosen


def _wrong_letters(count: int, qualifier: str, neighbours: int) -> RuleError:
    letters = "".join(sorted(letters_for(count, neighbours)))
    allowed = f"only the letters {letters}" if letters else "no letters"
    where = "" if neighbours == MOORE else " in this neighbourhood"
    return RuleError(f"has {count}{qualifier}, but {count} takes {allowed}{where}")


@functools.cache
def _with_count(count: int, neighbours: int) -> set[int]:
    """All the arrangements that have this number of live neighbours."""
    return {
        each for each in ARRANGEMENTS if (each & neighbours) == each and each.bit_count() == count
    }


def _shortest_spelling(letters: set[str], left_out: set[str], neighbours: int) -> str:
    """Either the letters that are taken, or a minus and those that are left out."""
    positive = "".join(sorted(letters))
    negative = "-" + "".join(sorted(left_out))
    if len(positive) == len(negative):
        # By convention, a tie goes to the positive form, except on the hexagonal grid.
        return positive if neighbours == MOORE else negative
    return min(positive, negative, key=len)
