"""Rules: every spelling that is understood, and the reason why each other one is not."""

from __future__ import annotations

import binascii
import functools
import re

from . import _core
from .errors import RuleError
from .neighbourhoods import (
    CENTRE,
    HEXAGONAL,
    MAP_INDEXES,
    MOORE,
    STATES,
    VON_NEUMANN,
    images,
    shapes,
)
from .wording import quoted

LIFE = "B3/S23"

_NAMES = {
    "life": LIFE,
    "conway": LIFE,
    "conwayslife": LIFE,
    "gameoflife": LIFE,
    "conwaysgameoflife": LIFE,
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "dayandnight": "B3678/S34678",
    "daynight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "34life": "B34/S34",
    "diamoeba": "B35678/S5678",
    "morley": "B368/S245",
    "move": "B368/S245",
    "replicator": "B1357/S1357",
    "longlife": "B345/S5",
    "drylife": "B37/S23",
    "pedestrianlife": "B38/S23",
    "eightlife": "B3/S238",
    "2x2": "B36/S125",
    "maze": "B3/S12345",
    "coral": "B3/S45678",
    "anneal": "B4678/S35678",
}
_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_STATES_BY_MARKUP = {"history": 7, "super": 26}
_COUNTS = r"(?:\d[-ac-gi-ruw-zt]*)*"
_SPELLINGS = (
    rf"b(?P<birth>{_COUNTS})(?:(?:[/_]s?|s)(?P<survival>{_COUNTS}))?",
    rf"s(?P<survival>{_COUNTS})(?:(?:[/_]b?|b)(?P<birth>{_COUNTS}))?",
    rf"(?P<survival>{_COUNTS})/b?(?P<birth>{_COUNTS})",
    rf"(?P<birth>{_COUNTS})/s(?P<survival>{_COUNTS})",
)
_LONGEST = 1000
_LIKE_THIS = "use a two-state rule such as B3/S23, B36/S23 or B2-a/S12"


class Rule(str):
    """A two-state rule, as its canonical text: `Rule("HighLife") == "B36/S23"`.

    It may be spelt in B/S or S/B form, with `V` or `H` for the von Neumann or hexagonal
    neighbourhood, with Hensel's letters, as a MAP, as Wolfram's `W30`, or by a common name.
    """

    __slots__ = ("_compiled", "_table")
    _compiled: _core.Rule
    _table: bytes

    def __new__(cls, text: str = LIFE) -> Rule:
        if isinstance(text, Rule):
            return text
        if not isinstance(text, str):
            raise RuleError(f"a rule is text, not a {type(text).__name__}; {_LIKE_THIS}")
        return parse_rule(text)[0]

    def __reduce__(self) -> tuple[type[Rule], tuple[str]]:
        return Rule, (str(self),)

    @property
    def is_isotropic(self) -> bool:
        """Whether a turned or mirrored pattern evolves in the same way."""
        return _is_isotropic(self._table)


class _Refusal(Exception):
    """Why a rule cannot be used; `parse_rule` adds which rule."""


@functools.lru_cache(maxsize=256)
def parse_rule(text: str) -> tuple[Rule, int]:
    """The rule, and how many cell states its files may show: over 2 for History and Super."""
    try:
        if len(text) > _LONGEST:
            raise _Refusal(f"is too long to be a rule; {_LIKE_THIS}")
        body, colon, grid = "".join(text.split()).partition(":")
        if colon and not re.fullmatch("[PT]0(,0)?", grid, re.IGNORECASE):
            raise _Refusal(
                f"has a bounded grid, {quoted(':' + grid)}, and only the unbounded plane is "
                "supported; to run it on the plane anyway, give --rule without that suffix"
            )
        states = 2
        for markup, markup_states in _STATES_BY_MARKUP.items():
            if body.lower().endswith(markup):
                body, states = body[: -len(markup)], markup_states
        if body[:3].upper() == "MAP":
            name, table = _map(body[3:])
        elif re.fullmatch("[Ww][0-9]+", body):
            name, table = _wolfram(int(body[1:]))
        else:
            name, table = _counted(body.lower())
        if table[0]:
            raise _Refusal(
                "has B0, birth with no neighbours, which would fill the whole plane at once; "
                "use a rule without B0"
            )
    except _Refusal as refusal:
        raise RuleError(f"rule {quoted(text.strip(), 120)} {refusal}") from None
    return _made(name, table), states


@functools.lru_cache(maxsize=256)
def _made(name: str, table: bytes) -> Rule:
    """One object for each rule in use, because the kernel memoises by the compiled rule."""
    rule = str.__new__(Rule, name)
    rule._table, rule._compiled = table, _core.Rule(table)
    return rule


@functools.lru_cache(maxsize=256)
def _is_isotropic(table: bytes) -> bool:
    return all(table[image] == table[state] for state in STATES for image in images(state))


def _map(code: str) -> tuple[str, bytes]:
    code = code.removesuffix("==")
    bits = MAP_INDEXES.get(len(code))
    if bits is None or not re.fullmatch("[A-Za-z0-9+/]+", code):
        raise _Refusal("is not a two-state MAP, which has 86, 22 or 6 base64 characters")
    entries = binascii.a2b_base64(code + "==")

    def fate(state: int) -> int:
        index = sum(1 << i for i, bit in enumerate(reversed(bits)) if state & bit)
        return entries[index // 8] >> (7 - index % 8) & 1

    name = "MAP" + binascii.b2a_base64(entries, newline=False).decode().rstrip("=")
    return name, bytes(map(fate, STATES))


def _wolfram(number: int) -> tuple[str, bytes]:
    """A one-dimensional rule as in Golly: cells stay, and each row gives birth to the next."""
    if number > 255:
        raise _Refusal("is not one of Wolfram's rules, which go up to W255")
    return f"W{number}", bytes(
        bool(state & CENTRE or number >> (state >> 6) & 1) for state in STATES
    )


def _counted(text: str) -> tuple[str, bytes]:
    text = _NAMES.get(re.sub("[-_&'’]", "", text), text).lower()
    suffix = text[-1] if text.endswith(("h", "v")) else ""
    neighbours = _NEIGHBOURS_BY_SUFFIX[suffix]
    spellings = (re.fullmatch(form, text.removesuffix(suffix), re.ASCII) for form in _SPELLINGS)
    match = next(filter(None, spellings), None)
    if match is None:
        raise _Refusal(f"{_why_unknown(text)}; {_LIKE_THIS}")
    birth_text, birth = _conditions(match["birth"] or "", neighbours)
    survival_text, survival = _conditions(match["survival"] or "", neighbours)
    table = bytes(state & neighbours in (survival if state & CENTRE else birth) for state in STATES)
    return f"B{birth_text}/S{survival_text}{suffix.upper()}", table


def _why_unknown(text: str) -> str:
    if re.fullmatch(r"[^/]*/[^/]*/[cg]?\d+[hv]?|g\d+b.*", text):
        return "is a multi-state Generations rule, which is not supported"
    if re.match(r"r\d+,?[cb]\d", text):
        return "is a Larger than Life rule, which is not supported"
    if re.match(r"[bs]?[\d/]", text):
        return "is misspelt"
    return "is not a known name (multi-state rules and rule tables are not supported)"


def _conditions(text: str, neighbours: int) -> tuple[str, set[int]]:
    """Half of a rule in canonical form, and the arrangements of neighbours that meet it."""
    most = neighbours.bit_count()
    chosen: dict[int, set[str]] = {}
    signs: dict[int, str] = {}
    for digit, letters in re.findall(r"(\d)(\D*)", text):
        count = int(digit)
        if count > most:
            raise _Refusal(f"counts {count} neighbours, but a cell has only {most}")
        if letters and neighbours != MOORE:
            raise _Refusal("has letters, which need all eight neighbours; drop them, or the H or V")
        every = set(shapes(count)) if letters or neighbours == MOORE else set()
        sign, named = ("-", letters[1:]) if letters[:1] == "-" else ("", letters)
        if letters and not (named and set(named) <= every):
            allowed = f"only the letters {''.join(sorted(every))}" if every else "no letters"
            raise _Refusal(f"has {digit}{letters}, but {digit} takes {allowed}")
        if letters and signs.setdefault(count, sign) != sign:
            raise _Refusal(f"gives {digit} letters both with and without a minus; use one form")
        if sign:
            chosen[count] = chosen.get(count, every) - set(named)
        else:
            chosen[count] = chosen.get(count, set()) | (set(named) or every)

    canonical, arrangements = "", set()
    for count, kept in sorted(chosen.items()):
        dropped = set(shapes(count)) - kept if count in signs else set()
        if not dropped:
            canonical += str(count)
            arrangements |= {s for s in STATES if s & neighbours == s and s.bit_count() == count}
        elif kept:
            plain, minus = "".join(sorted(kept)), "-" + "".join(sorted(dropped))
            canonical += f"{count}{min(plain, minus, key=len)}"
            arrangements |= {state for letter in kept for state in shapes(count)[letter]}
    return canonical, arrangements
