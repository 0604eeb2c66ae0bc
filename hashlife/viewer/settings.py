"""The user's choices that hold for every open pattern."""

import dataclasses
from typing import Literal

from .. import render

# A paste mode says how dropped cells combine with those under them. `or` keeps both, `xor` removes
# the cells that both have, and `copy` first empties the whole rectangle.
PasteMode = Literal["or", "xor", "copy"]

# Of the lines between cells, those at multiples of this are bolder.
_BOLD_LINE_SPACING = 10


@dataclasses.dataclass
class Settings:
    theme_name: Literal["dark", "light"] = "dark"
    shows_lines: bool = True
    shows_icons: bool = True
    shows_graph: bool = False
    panel: str | None = None
    """The name of the panel that is open."""
    paste_mode: PasteMode = "or"
    fill_percent: int = 50
    """The chance that a random fill makes a cell alive."""

    @property
    def theme(self) -> render.Theme:
        return render.Theme(
            self.theme_name,
            grid=self.shows_lines,
            bold_lines=_BOLD_LINE_SPACING,
            icons=self.shows_icons,
        )
