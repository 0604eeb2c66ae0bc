"""How a picture looks: the caller's choices, and the colours that they come to in a given rule."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import ArgumentError
from ..rule import Rule
from ..rule.colours import Colour
from ..support.arguments import wrong_type
from ..support.pickles import public
from ..support.quantities import as_integer
from ..support.wording import brief, either, quoted
from .colours import adapted, as_colour, is_light, mixed, offset_like

# In an image of a two-state pattern, a pixel's *shade* shows what fraction of its cells are alive.
SHADE_COUNT = 62

# If live cells are given a colour, the sparsest shade is this far from the background to it.
_FAINTEST_SHADE = 0.45

# Lines are drawn between cells that are at least `_LEAST_ZOOM_FOR_LINES` pixels wide. Where a line
# crosses a live cell, that cell's colour is faded towards the background, so the line shows on any
# colour that itself shows. Between small cells the lines take much of the area, and so are weaker.
_LEAST_ZOOM_FOR_LINES = 5
_LEAST_ZOOM_FOR_FULL_LINES = 8
_WEAK_LINE_FADE = 0.35
_FULL_LINE_FADE = 0.6

_TWO_STATE_NAMES = {0: "dead", 1: "alive"}

# A message lists the names of a rule's states, if there are no more than this.
_MOST_LISTED_NAMES = 8


class _Base(NamedTuple):
    background: Colour
    lines: Colour
    bold_lines: Colour
    outside: Colour
    gradient: tuple[Colour, ...]
    """The shades run evenly through these colours, from the sparsest pixel to the densest."""


_DARK = _Base(
    background=(13, 17, 28),
    lines=(27, 34, 51),
    bold_lines=(54, 64, 90),
    outside=(56, 62, 80),
    gradient=((66, 110, 235), (40, 190, 215), (140, 230, 160), (255, 236, 150)),
)
_LIGHT = _Base(
    background=(255, 255, 255),
    lines=(226, 230, 238),
    bold_lines=(186, 193, 208),
    outside=(196, 201, 212),
    gradient=((90, 160, 225), (40, 100, 180), (18, 26, 56)),
)
_BASES = {"dark": _DARK, "light": _LIGHT}


@public
@dataclasses.dataclass(frozen=True)
class Theme:
    """How patterns are drawn. Wherever a theme is asked for, the name of its base will also do.

    A colour is a name or a code as in CSS, such as `"navy"` or `"#ff8000"`, or (red, green, blue).

    Args:
        base: `dark` or `light`, to which a rule's colours are adapted, or `rule` for those colours
            just as they are.
        colours: colours for some of the states, each given by its number or its name. State 0 is
            also called `background`.
        grid: whether lines are drawn between large cells.
        grid_colour: the colour of those lines. By default, they suit the cells that they cross.
        bold_lines: makes a line bold after every so many square cells.
        icons: whether large cells are drawn as their rule's icons.
        cells: `squares` or `hexagons`. By default, whichever the rule is meant for.
    """

    base: str = "dark"
    _: dataclasses.KW_ONLY
    colours: Mapping[Any, str | Sequence[int]] = dataclasses.field(default_factory=dict, hash=False)
    grid: bool = True
    grid_colour: str | Sequence[int] | None = None
    bold_lines: int = 0
    icons: bool = True
    cells: str | None = None

    def __post_init__(self) -> None:
        if self.base not in ("dark", "light", "rule"):
            raise ArgumentError("a theme is 'dark', 'light' or 'rule'")
        if self.cells not in (None, "squares", "hexagons"):
            raise ArgumentError("cells are 'squares' or 'hexagons'")
        if not isinstance(self.colours, Mapping):
            raise wrong_type(self.colours, "colours", "a dict from states to colours")
        as_integer(self.bold_lines, "the spacing of bold lines", least=0)
        # The colours are checked now, and copied so that the theme cannot change afterwards.
        colours = {state: as_colour(colour) for state, colour in self.colours.items()}
        object.__setattr__(self, "colours", colours)
        if self.grid_colour is not None:
            object.__setattr__(self, "grid_colour", as_colour(self.grid_colour))

    def colours_of(self, rule: str) -> tuple[Colour, ...]:
        """The colour in which each of a rule's states is drawn. The first is the background."""
        return inks_of(self, Rule(rule)).states

    def draws_hexagons(self, rule: str) -> bool:
        """Whether a rule's cells are drawn as hexagons."""
        if self.cells is None:
            return Rule(rule).is_hexagonal
        return self.cells == "hexagons"


def as_theme(theme: str | Theme) -> Theme:
    """Checks a caller's `theme=`."""
    return theme if isinstance(theme, Theme) else Theme(theme)


def has_lines(theme: Theme, zoom: int) -> bool:
    """Whether lines are drawn between cells that are this many pixels wide."""
    return theme.grid and zoom >= _LEAST_ZOOM_FOR_LINES


def line_fade(zoom: int) -> float:
    """How far a line takes the colour of a live cell towards the background."""
    return _FULL_LINE_FADE if zoom >= _LEAST_ZOOM_FOR_FULL_LINES else _WEAK_LINE_FADE


class Inks(NamedTuple):
    """All the colours in which one theme draws one rule."""

    states: tuple[Colour, ...]
    shades: tuple[Colour, ...]
    """In a rule of two states, the shades from the sparsest to the densest."""
    lines: Colour
    """The colour of the lines between empty cells."""
    are_lines_opaque: bool
    """Whether the lines have that colour over live cells too."""
    bold_lines: Colour
    outside: Colour
    """The colour of whatever is beyond the edge of a bounded grid."""
    rule_background: Colour
    """The background for which the rule's own colours were chosen."""

    @property
    def background(self) -> Colour:
        return self.states[0]

    def line_over(self, colour: Colour, zoom: int) -> Colour:
        """The colour of a line where it crosses a cell of this colour."""
        if self.are_lines_opaque:
            return self.lines
        if colour == self.background:
            return mixed(colour, self.lines, line_fade(zoom) / _FULL_LINE_FADE)
        return mixed(colour, self.background, line_fade(zoom))


def inks_of(theme: Theme, rule: Rule) -> Inks:
    # Equal rules may have different colours, so the rule itself cannot be the key of a cache.
    chosen = {_state_called(key, rule): as_colour(each) for key, each in theme.colours.items()}
    return _inks(theme, rule.colours, tuple(chosen.items()))


@functools.lru_cache(maxsize=32)
def _inks(theme: Theme, own: tuple[Colour, ...], choices: tuple[tuple[int, Colour], ...]) -> Inks:
    """The inks of a rule that has its `own` colours, some of which the caller has chosen anew."""
    chosen = dict(choices)
    usual_background = own[0] if theme.base == "rule" else _BASES[theme.base].background
    background = chosen.get(0, usual_background)
    # Whatever was not chosen comes from the base that suits the background.
    base = _LIGHT if is_light(background) else _DARK
    states = [
        chosen.get(state, adapted(colour, own[0], background)) for state, colour in enumerate(own)
    ]

    shades: tuple[Colour, ...] = ()
    if len(states) == 2:
        if 1 in chosen or theme.base == "rule":
            shades = _shades((mixed(background, states[1], _FAINTEST_SHADE), states[1]))
        else:
            shades = _shades(base.gradient)
        states[1] = shades[-1]

    if theme.grid_colour is None:
        lines = offset_like(background, base.background, base.lines)
        bold_lines = offset_like(background, base.background, base.bold_lines)
    else:
        lines = as_colour(theme.grid_colour)
        bold_lines = mixed(lines, base.gradient[-1], 0.4)
    return Inks(
        states=tuple(states),
        shades=shades,
        lines=lines,
        are_lines_opaque=theme.grid_colour is not None,
        bold_lines=bold_lines,
        outside=offset_like(background, base.background, base.outside),
        rule_background=own[0],
    )


def _state_called(key: int | str, rule: Rule) -> int:
    """The state that a key of a theme's `colours` stands for."""
    states = f"its states are numbered from 0 to {rule.states - 1}"
    if not isinstance(key, str):
        state = as_integer(key, "a state")
        if not 0 <= state < rule.states:
            raise ArgumentError(f"{rule} has no state {brief(state)} to colour; {states}")
        return state
    names = _TWO_STATE_NAMES if rule.states == 2 else rule.state_names
    for state, name in [(0, "background"), *names.items()]:
        if name.casefold() == key.casefold():
            return state
    if 0 < len(names) <= _MOST_LISTED_NAMES:
        states = f"give a state's number, or {either([quoted(name) for name in names.values()])}"
    raise ArgumentError(f"{rule} has no state called {quoted(key)} to colour; {states}")


def _shades(gradient: tuple[Colour, ...]) -> tuple[Colour, ...]:
    """The shades, which run evenly through some colours."""
    # The stops are where the gradient's colours fall among the shades. Red, green and blue are each
    # interpolated between them, and the three channels are then put together again.
    stops = np.linspace(0, SHADE_COUNT - 1, len(gradient))
    channels = [np.interp(range(SHADE_COUNT), stops, each) for each in np.transpose(gradient)]
    return tuple(map(tuple, np.transpose(channels).round().astype(int).tolist()))
