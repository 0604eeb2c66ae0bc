"""Every spelling of a rule that is understood, and the reason why each other one is not."""

import binascii
import contextlib
import functools
import re
from collections.abc import Iterator

from ..errors import RuleError
from ..support.wording import quoted
from . import neighbourhoods
from .grids import parse_grid
from .meaning import MARK_NAMES, Family, Meaning
from .names import LIFE, rule_named
from .neighbourhoods import CENTRE, MAP_INDEXES, MOORE, STATES, letters_for, map_name, shapes

_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "h": neighbourhoods.HEXAGONAL, "v": neighbourhoods.VON_NEUMANN}
_STATES_BY_MARKS = {"History": 7, "Super": 26}
_COUNTS = r"(?:\d[-ac-gi-ruw-zt]*)*"
_SPELLINGS = (
    rf"b(?P<birth>{_COUNTS})(?:(?:[/_]s?|s)(?P<survival>{_COUNTS}))?",
    rf"s(?P<survival>{_COUNTS})(?:(?:[/_]b?|b)(?P<birth>{_COUNTS}))?",
    rf"(?P<survival>{_COUNTS})[/_]b?(?P<birth>{_COUNTS})",
    rf"(?P<birth>{_COUNTS})/s(?P<survival>{_COUNTS})",
)
_GENERATIONS = (
    r"(?P<rule>MAP(?:.{86}|.{22}|.{6})(?:==)?)/(?P<states>\d{1,9})(?P<suffix>)",
    r"g(?P<states>\d{1,9})(?P<rule>b.*)(?P<suffix>)",
    r"(?P<rule>(?:[bs]?\d[^/_]*|[bs]?)[/_][^/_]*)[/_][cg]?(?P<states>\d{1,9})(?P<suffix>[hv]?)",
)
_UNSUPPORTED = {
    r"[^/]*/[^/]*/n.+": "has a neighbourhood of its own, which is not supported",
    r"r\d+,?[cb]\d.*|\d+(,\d+){4}": "is a Larger than Life rule, which is not supported",
    r".+investigator": "is an Investigator rule, which is not supported",
    r"[bs]?\d*/.*|[bs]\d+[bs].*|\d*": "is misspelt",
}
_WEIGHTY_REMARK = r"hex|neumann|triang|tor[uo]|klein|\bbounded|states|generations|\b[tpk]\d|\d/"
_REMARKED = re.compile(r"([^(]++)\(([^()]*+)\)\s*")
_LONGEST = 1000
LIKE_THIS = "use a rule such as B3/S23, B2-a/S12, 345/2/4 or WireWorld"


class UnknownName(RuleError):
    """A name that is no nickname, and does not even resemble a rule."""


def parse(text: str, meaning: Meaning | None = None) -> Meaning:
    """A rule string or a nickname, with any grid and remark. No file is opened.

    Args:
        meaning: what the name in the text has been found to mean, if it is that of a rule file.
    """
    if len(text) > _LONGEST:
        raise RuleError(f"rule {quoted(text.strip(), 120)} is too long to be a rule; {LIKE_THIS}")
    return _parsed(text, meaning)


def name_in(text: str) -> str:
    """The text without its grid and remark."""
    rule, _ = _without_remark(text)
    return rule.partition(":")[0].strip()


def is_rule(text: str) -> bool:
    """Whether it is a rule that can be run without a file."""
    try:
        parse(text)
    except RuleError:
        return False
    return True


@functools.lru_cache(maxsize=256)
def is_rule_string(name: str) -> bool:
    """Whether it spells a rule out, as `B3/S23` does, and owes nothing to a nickname.

    Every canonical name does so, which is why `LifeHistory` and `LifeSuper` count.
    """
    squeezed = "".join(name.split()).lower()
    if re.fullmatch("life(history|super)", squeezed):
        return True
    return is_rule(name) and not _nicknamed(re.sub("(history|super)$", "", squeezed))


def _nicknamed(text: str) -> str | None:
    if re.match(r"[Bb]\d*/", text):  # The usual spelling need not wait for the names to be read.
        return None
    return rule_named(text)


def _without_remark(text: str) -> tuple[str, str | None]:
    if remarked := _REMARKED.fullmatch(text):
        return remarked[1], remarked[2]
    return text, None


@contextlib.contextmanager
def _naming(text: str) -> Iterator[None]:
    """Says which rule a refusal is of."""
    try:
        yield
    except RuleError as refusal:
        raise type(refusal)(f"rule {quoted(text.strip(), 120)} {refusal}") from None


@functools.lru_cache(maxsize=256)
def _parsed(text: str, meaning: Meaning | None) -> Meaning:
    rule, remark = _without_remark(text)
    name, _, grid = rule.partition(":")
    with _naming(rule):
        if meaning is None:
            if re.match(r"(?i)(?!\s*MAP).*\d[-ac-rt-z]*\s+\d", rule) and not rule_named(name):
                raise RuleError("has a number after a space; remove the space, or the number")
            meaning = _with_states("".join(name.split()))
        meaning = meaning._replace(grid=parse_grid("".join(grid.split())))
    if remark is not None:
        with _naming(text):
            _check_remark(meaning, remark)
    return meaning


def _with_states(text: str) -> Meaning:
    text = _nicknamed(text) or text
    for suffix, states in _STATES_BY_MARKS.items():
        if text.lower().endswith(suffix.lower()) and len(text) > len(suffix):
            base = _two_state(rule_named(body := text[: -len(suffix)]) or body, has_states=True)
            name = ("Life" if base.name == LIFE else base.name) + suffix
            marked = base._replace(states=states, family=Family.MARKS, state_names=MARK_NAMES)
            return marked._replace(name=name)
    forms = (re.fullmatch(form, text, re.IGNORECASE | re.ASCII) for form in _GENERATIONS)
    if not (form := next(filter(None, forms), None)):
        return _two_state(text, has_states=False)
    if not 2 <= (states := int(form["states"])) <= 256:
        raise RuleError(f"has {states} states, but a rule may have from 2 to 256")
    base = _two_state(form["rule"] + form["suffix"], has_states=states > 2)
    if states == 2:
        return base
    name = re.sub(r"^B(.*)/S(.*?)([HV]?)$", rf"\2/\1/{states}\3", base.name)
    name += f"/{states}" * name.startswith("MAP")
    return base._replace(name=name, states=states, family=Family.GENERATIONS)


def _two_state(text: str, has_states: bool) -> Meaning:
    """`has_states` says that it is to decide for a rule of more."""
    if text[:3].upper() == "MAP":
        meaning = _map(text[3:], has_states)
    elif re.fullmatch("[Ww][0-9]+", text):
        meaning = _wolfram(int(text[1:]))
    else:
        meaning = _counted(text.lower())
    if not has_states:
        return meaning
    if meaning.table[0]:
        raise RuleError("has B0, which only a rule of two states may have; leave out one of them")
    is_map = meaning.name.startswith("MAP")
    return meaning._replace(base=map_name(meaning.table) if is_map else meaning.name)


def _check_remark(meaning: Meaning, remark: str) -> None:
    """A remark is dropped only if it could not make this another rule."""
    if is_rule(remark):
        other = parse(remark)
        if (other.table, other.states) != (meaning.table, meaning.states):
            raise RuleError(f"names two rules, {meaning.name} and {other.name}; keep one")
        return
    implied = {"H": "hex", "V": "neumann"}.get(meaning.name[-1])
    if {*re.findall(_WEIGHTY_REMARK, remark.lower())} - {implied}:
        raise RuleError("has a remark that may change it; remove that, or write it as a suffix")


def _map(code: str, has_states: bool) -> Meaning:
    code = code.removesuffix("==")
    bits = MAP_INDEXES.get(len(code))
    if bits is None or not re.fullmatch("[A-Za-z0-9+/]+", code):
        raise RuleError("is not a MAP, which has 86, 22 or 6 base64 characters")
    # Golly has the hexagonal cells in reading order if there are more states.
    order = sorted(bits) if has_states else bits[::-1]
    entries = binascii.a2b_base64(code + "==")

    def fate(state: int) -> int:
        index = sum(1 << i for i, bit in enumerate(order) if state & bit)
        return entries[index // 8] >> (7 - index % 8) & 1

    name = "MAP" + binascii.b2a_base64(entries, newline=False).decode().rstrip("=")
    return Meaning(name, bytes(map(fate, STATES)), sum(bits) - CENTRE)


def _wolfram(number: int) -> Meaning:
    """A one-dimensional rule as in Golly: cells stay, and each row gives birth to the next."""
    if number > 255 or number % 2:
        raise RuleError("is not one of Wolfram's even rules, from W0 to W254; an odd one has B0")
    table = bytes(bool(state & CENTRE or number >> (state >> 6) & 1) for state in STATES)
    return Meaning(f"W{number}", table)


def _counted(text: str) -> Meaning:
    suffix = text[-1] if text.endswith(("h", "v")) else ""
    neighbours = _NEIGHBOURS_BY_SUFFIX[suffix]
    spellings = (re.fullmatch(form, text.removesuffix(suffix), re.ASCII) for form in _SPELLINGS)
    match = next(filter(None, spellings), None)
    if match is None:
        for form, reason in _UNSUPPORTED.items():
            if re.fullmatch(form, text):
                raise RuleError(f"{reason}; {LIKE_THIS}")
        raise UnknownName("is not a known name")
    birth_text, birth = _conditions(match["birth"] or "", neighbours)
    survival_text, survival = _conditions(match["survival"] or "", neighbours)
    table = bytes(state & neighbours in (survival if state & CENTRE else birth) for state in STATES)
    return Meaning(f"B{birth_text}/S{survival_text}{suffix.upper()}", table, neighbours)


def _conditions(text: str, neighbours: int) -> tuple[str, set[int]]:
    """Half of a rule in canonical form, and the arrangements of neighbours that meet it."""
    most = neighbours.bit_count()
    chosen: dict[int, set[str]] = {}
    signs: dict[int, str] = {}
    for digit, letters in re.findall(r"(\d)(\D*)", text):
        count = int(digit)
        if count > most:
            raise RuleError(f"counts {count} neighbours, but a cell has only {most}")
        every = letters_for(count, neighbours)
        sign, named = ("-", letters[1:]) if letters[:1] == "-" else ("", letters)
        if letters and not (named and set(named) <= every):
            allowed = f"only the letters {''.join(sorted(every))}" if every else "no letters"
            where = "" if neighbours == MOORE else " in this neighbourhood"
            raise RuleError(f"has {digit}{letters}, but {digit} takes {allowed}{where}")
        if letters and signs.setdefault(count, sign) != sign:
            raise RuleError(f"gives {digit} letters both with and without a minus; use one form")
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
