"""The events that change no cells, but only the view, the panels and the settings."""

import re
from typing import get_args

from ... import ArgumentError, Box, parse_number
from ..camera import clamped
from ..settings import PasteMode, Settings
from ..tab import Tab
from ..workspace import Workspace
from .words import ARROWS, pixel_at, unknown_event

_PANELS = ("open", "save", "view", "about", "locate", "selection", "speed", "help")

# This many presses of an arrow key pan across the shorter side of the screen.
_PANS_PER_SCREEN = 8

_ZOOM_DOUBLINGS = {"in": 1, "out": -1}


def on_view(workspace: Workspace, event: list[object]) -> None:
    tab = workspace.tab
    viewport = tab.viewport
    tab.must_fit = False
    match event:
        case ["fit"]:
            viewport.fit(tab.player.scene)
        case ["keep-fitted"]:
            viewport.toggle("keep-fitted", tab.readable_scene())
        case ["follow"]:
            viewport.toggle("follow", tab.readable_scene())
            if viewport.mode == "follow":
                tab.inquiries.seek_motion(tab.hand.selected_cells())
                tab.hand.selection = None
        case [str(arrow)] if arrow in ARROWS:
            right, down = ARROWS[arrow]
            pixels = min(viewport.camera.width, viewport.camera.height) // _PANS_PER_SCREEN
            viewport.pan(right * pixels, down * pixels)
        case ["pan", int(right), int(down)]:
            viewport.pan(*pixel_at(right, down))
        case ["in" | "out" as way]:
            column, row = viewport.camera.centre
            viewport.zoom(_ZOOM_DOUBLINGS[way], column, row, tab.readable_scene())
        case ["in" | "out" as way, int(x), int(y)]:
            column, row = pixel_at(x, y)
            viewport.zoom(_ZOOM_DOUBLINGS[way], column, row, tab.readable_scene())
        case ["locate", str(text)]:
            _locate(tab, text)
            workspace.settings.panel = None
        case _:
            raise unknown_event()


def _locate(tab: Tab, text: str) -> None:
    """Centres the cell X,Y, or fits and selects the rectangle X,Y,W,H."""
    numbers = _parse_place(text)
    if len(numbers) == 2:
        x, y = numbers
        tab.viewport.centre_on(Box(x, y, 1, 1))
        return
    box = Box(*numbers)
    if box.width < 1 or box.height < 1:
        raise ArgumentError("a selection's width and height must be at least 1")
    tab.viewport.fit_box(box)
    tab.hand.select(box)


def _parse_place(text: str) -> list[int]:
    """The two or four numbers of a text such as `-20,1e6`, `(3, 4)` or `1,000 2,000`."""
    # The text is *spaced* if it has a space after a comma or a semicolon, or between two numbers.
    # Only spaces then separate the numbers, and a comma with no space after it is within a number.
    is_spaced = re.search(r"[,;]\s|\d\s+-?\d", text)
    separator = r"[,;]?\s+" if is_spaced else ","
    words = re.split(separator, text.strip("() "))
    # A leading zero shows that a number such as 1,000 has been split.
    has_split_number = any(re.match(r"0\d", word) for word in words)
    if len(words) not in (2, 4) or has_split_number:
        raise ArgumentError("give X,Y for a cell, or X,Y,W,H for a rectangle, as in -20,1e6")
    return [parse_number(word) for word in words]


def on_panel(workspace: Workspace, event: list[object]) -> None:
    tab = workspace.tab
    settings = workspace.settings
    match event:
        case ["identify"]:
            tab.hand.put_back_if_lifted()
            tab.inquiries.identify(tab.hand.selected_cells())
            settings.panel = "about"
        case ["cancel"]:
            tab.inquiries.cancel_identifying()
        case ["close"]:
            settings.panel = None
        case [str(name)] if name in _PANELS:
            settings.panel = None if settings.panel == name else name
        case _:
            raise unknown_event()


def on_setting(settings: Settings, event: list[object]) -> None:
    match event:
        case ["light"]:
            settings.theme_name = "light" if settings.theme_name == "dark" else "dark"
        case ["lines"]:
            settings.shows_lines = not settings.shows_lines
        case ["icons"]:
            settings.shows_icons = not settings.shows_icons
        case ["graph"]:
            settings.shows_graph = not settings.shows_graph
        case ["paste", "or" | "xor" | "copy" as mode]:
            settings.paste_mode = mode
        case ["paste", "next"]:
            modes = get_args(PasteMode)
            settings.paste_mode = modes[(modes.index(settings.paste_mode) + 1) % len(modes)]
        case ["density", str(percent)]:
            settings.fill_percent = clamped(parse_number(percent), 1, 100)
        case _:
            raise unknown_event()
