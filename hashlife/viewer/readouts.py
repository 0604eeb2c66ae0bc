"""The numbers that the page shows, as text."""

from .. import Box, format_number
from .camera import Camera
from .jobs import AdvanceJob
from .piece import Piece
from .tab import Tab

# A number is shortened if it has more digits than its place allows. The About panel has room for
# any number.
_SCREEN_DIGITS = 40
_PROGRESS_DIGITS = 21
_RECTANGLE_DIGITS = 18
_ABOUT_DIGITS = 40_000

# A scale is written in full up to this many cells a pixel, and beyond that as a power of two.
_LAST_SCALE_IN_FULL = 8192


def on_screen(number: int) -> str:
    return format_number(number, digits=_SCREEN_DIGITS)


def _in_full(number: int) -> str:
    return format_number(number, digits=_ABOUT_DIGITS)


def _rectangle(box: Box, digits: int) -> str:
    x, y, width, height = (format_number(number, digits=digits) for number in box)
    return f"{width} × {height} at x {x}, y {y}"


def scale(camera: Camera) -> str:
    if camera.pixels_per_cell > 1:
        return f"1 cell = {camera.pixels_per_cell} pixels"
    cells = camera.cells_per_pixel
    if cells == 1:
        return "1 cell = 1 pixel"
    side = f"{cells:,}" if cells <= _LAST_SCALE_IN_FULL else f"2^{cells.bit_length() - 1}"
    return f"1 pixel = {side} × {side} cells"


def pointer(tab: Tab) -> str:
    # The pointer's pixel may show many cells. Their corner stands for them all.
    cell = tab.pointer.cells_under
    return f"x {on_screen(cell.x)}   y {on_screen(cell.y)}"


def piece(carried: Piece, outline: Box) -> str:
    return _rectangle(outline, _RECTANGLE_DIGITS) + _age(carried)


def selection(tab: Tab, box: Box) -> str:
    count = format_number(_alive_in(tab, box), digits=_RECTANGLE_DIGITS)
    text = f"{count} alive in {_rectangle(box, _RECTANGLE_DIGITS)}"
    if split := tab.hand.split:
        text += _age(split.piece)
    return text


def _alive_in(tab: Tab, selected: Box) -> int:
    if split := tab.hand.split:
        return split.piece.cells.population
    return tab.readable_scene().population_in(selected)


def _age(stepped: Piece) -> str:
    """How far a piece has been advanced or rewound, which is what times a collision."""
    if stepped.age > 0:
        return f", advanced by {stepped.age:,}"
    if stepped.age < 0:
        return f", rewound by {-stepped.age:,}"
    return ""


def progress(job: AdvanceJob) -> str:
    verb = "Stopping at" if job.is_cancelled else "At"
    reached = format_number(job.reached, digits=_PROGRESS_DIGITS)
    target = format_number(job.target, digits=_PROGRESS_DIGITS)
    return f"{verb} generation {reached} of {target}, {job.elapsed:.0f} s"


def facts(tab: Tab) -> dict[str, str]:
    """The About panel's table, which has every number in full."""
    scene = tab.player.scene
    box = scene.bounding_box
    rows = {
        "rule": scene.pattern.rule,
        "generation": _in_full(scene.pattern.generation),
        "population": _in_full(scene.population),
        "bounding box": _rectangle(box, _ABOUT_DIGITS) if box else "empty",
    }
    if selected := tab.hand.box:
        rows["selection"] = _rectangle(selected, _ABOUT_DIGITS)
        rows["alive in it"] = _in_full(_alive_in(tab, selected))
    cell = tab.pointer.cells_under
    is_shortened_on_screen = max(abs(cell.x), abs(cell.y)) >= 10**_SCREEN_DIGITS
    if is_shortened_on_screen:
        rows["pointer"] = f"x {_in_full(cell.x)}, y {_in_full(cell.y)}"
    return rows
