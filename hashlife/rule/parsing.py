"""Every spelling of a rule that is understood, and the reason why each other one is not."""

from __future__ import annotations

import binascii
import functools
import re
from typing import NamedTuple

from ..errors import RuleError
from ..support.wording import quoted
from .names import rule_named
from .neighbourhoods import (
    CENTRE,
    HEXAGONAL,
    MAP_INDEXES,
    MOORE,
    STATES,
    VON_NEUMANN,
    letters_for,
    shapes,
)

_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_STATES_BY_MARKUP = {"history": 7, "super": 26}
_COUNTS = r"(?:\d[-ac-gi-ruw-zt]*)*"
_SPELLINGS = (
    rf"b(?P<birth>{_COUNTS})(?:(?:[/_]s?|s)(?P<survival>{_COUNTS}))?",
    rf"s(?P<survival>{_COUNTS})(?:(?:[/_]b?|b)(?P<birth>{_COUNTS}))?",
    rf"(?P<survival>{_COUNTS})/b?(?P<birth>{_COUNTS})",
    rf"(?P<birth>{_COUNTS})/s(?P<survival>{_COUNTS})",
)
_WEIGHTY_REMARK = r"hex|neumann|triang|tor[uo]|klein|\bbounded|states|generations|\b[tpk]\d|\d/"
_LONGEST = 1000
_LIKE_THIS = "use a two-state rule such as B3/S23, B36/S23 or B2-a/S12"


class Parsed(NamedTuple):
    name: str
    """The canonical spelling."""
    table: bytes
    states: int
    """How many cell states the rule's files may show: over 2 for History and Super."""


class _Refusal(Exception):
    """Why a rule cannot be used; `parse` adds which rule."""


def parse(text: str) -> Parsed:
    if not isinstance(text, str):
        raise RuleError(f"a rule is text, not a {type(text).__name__}; {_LIKE_THIS}")
    return _parsed(text)


@functools.lru_cache(maxsize=256)
def _parsed(text: str) -> Parsed:
    try:
        if len(text) > _LONGEST:
            raise _Refusal(f"is too long to be a rule; {_LIKE_THIS}")
        if remarked := re.fullmatch(r"([^(]+)\(([^()]*)\)\s*", text):
            return _despite_remark(*remarked.groups())
        if re.match(r"(?i)(?!\s*MAP).*\d[-ac-rt-z]*\s+\d", text) and not rule_named(text):
            raise _Refusal("has a number after a space; remove the space, or the number")
        body, colon, grid = "".join(text.split()).partition(":")
        if colon and not re.fullmatch("[PT](0(,0)?)?", grid, re.IGNORECASE):
            raise _Refusal(
                f"has a bounded grid, {quoted(':' + grid)}, and only the unbounded plane is "
                "supported; to run it on the plane anyway, delete that suffix or give --rule "
                "without it"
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
    return Parsed(name, table, states)


def is_rule(text: str) -> bool:
    """Whether it is a rule that can be run."""
    try:
        return bool(parse(text))
    except RuleError:
        return False


def _despite_remark(rule: str, remark: str) -> Parsed:
    """A remark is dropped only if it could not make this another rule."""
    parsed = _parsed(rule)
    if is_rule(remark):
        if _parsed(remark).table != parsed.table:
            raise _Refusal(f"names two rules, {parsed.name} and {_parsed(remark).name}; keep one")
        return parsed
    implied = {"H": "hex", "V": "neumann"}.get(parsed.name[-1])
    if {*re.findall(_WEIGHTY_REMARK, remark.lower())} - {implied}:
        raise _Refusal("has a remark that may change it; remove that, or write it as a suffix")
    return parsed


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
    if not re.match(r"b\d*/", text):  # The usual spelling need not wait for the names.
        text = (rule_named(text) or text).lower()
    # A Generations rule of two states has no dying cells.
    text = re.sub(r"^g2(?=b)|^([^/]*/[^/]*)/[cg]?2(?=[hv]?$)", r"\1", text)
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
    if re.fullmatch(r"[^/]*/[^/]*/n.+", text):
        return "has a neighbourhood of its own, which is not supported"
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
        every = letters_for(count, neighbours)
        sign, named = ("-", letters[1:]) if letters[:1] == "-" else ("", letters)
        if letters and not (named and set(named) <= every):
            allowed = f"only the letters {''.join(sorted(every))}" if every else "no letters"
            where = "" if neighbours == MOORE else " in this neighbourhood"
            raise _Refusal(f"has {digit}{letters}, but {digit} takes {allowed}{where}")
        if letters and signs.setdefault(count, sign) != sign:
            raise _Refusal(f"gives {digit} letters both with and without a minus; use one form")
        if sign:
            chosen[count] = chosen.get(count, every) - set(named)
        else:
            chosen[count] = chosen.get(count, set()) | (set(named) or every)

    canonical, arrangements = "", set()
    for count, kept in sorted(chosen.items()):
        dropped = letters_for(count, neighbours) - kept if count in signs else set()
        if not dropped:
            canonical += str(count)
            arrangements |= {s for s in STATES if s & neighbours == s and s.bit_count() == count}
        elif kept:
            plain, minus = "".join(sorted(kept)), "-" + "".join(sorted(dropped))
            # On a tie, custom has the plain form for Hensel's letters and the other for hexagons.
            forms = (plain, minus) if neighbours == MOORE else (minus, plain)
            canonical += f"{count}{min(forms, key=len)}"
            arrangements.update(*(shapes(count, neighbours)[letter] for letter in kept))
    return canonical, arrangements
