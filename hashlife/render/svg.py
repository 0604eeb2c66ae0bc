"""A pattern on a canvas as SVG, in which cells, icons and lines are shapes that scale.

The cells of each colour are one path, and each icon is defined once. Square cells are measured in
cells, and a *run* of them along a row is one thick stroke. Hexagons are measured in grains.

If the canvas is zoomed out, or its cells would take too many shapes, the file holds an image.
"""

from __future__ import annotations

import base64
import html
import io
import re
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import NOWHERE, Box
from ..pattern import Pattern
from ..rule.colours import Colour
from ..support.wording import printable
from . import hexagons
from .canvas import Canvas
from .colours import mixed
from .density import divide_up
from .icons import Icons, icons_on
from .raster import Highlight, checked_sheet, entries_and_looks, loan_for, painted
from .sheets import Sheet
from .themes import Theme, as_theme, has_lines, inks_of, line_fade

if TYPE_CHECKING:
    from PIL import Image

# More would make a file of several megabytes, which is slow to show and to edit.
MOST_SHAPES = 250_000
_BYTES_PER_SHAPE = 300  # This is the memory that a shape takes while the text is being made.

_LARGEST_BITMAP_SIDE = 31

# This goes round a hexagon, clockwise from its top.
_HEXAGON = "l12 7v14l-12 7-12-7v-14z"

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


class Svg(NamedTuple):
    text: str
    is_image: bool
    """Whether it holds an image in place of shapes."""


def paint_svg(
    pattern: Pattern,
    canvas: Canvas,
    *,
    theme: str | Theme = "dark",
    under: Highlight | None = None,
    over: Highlight | None = None,
) -> str:
    """The text of an SVG file that shows what `paint` does."""
    return svg_of(checked_sheet(pattern, canvas), pattern, as_theme(theme), under, over).text


def svg_of(
    sheet: Sheet,
    pattern: Pattern,
    theme: Theme,
    under: Highlight | None = None,
    over: Highlight | None = None,
) -> Svg:
    width, height = sheet.canvas.size
    with loan_for(sheet, pattern) as loan:
        shapes = None
        if sheet.canvas.scale == 1:
            drawing = _Drawing(sheet, pattern, theme, under, over)
            if (shape_count := drawing.count_shapes()) <= MOST_SHAPES:
                loan.add(shape_count * _BYTES_PER_SHAPE)
                shapes = "\n".join(drawing.elements())
        body = shapes or _embedded(painted(sheet, pattern, theme, under=under, over=over))
    text = (
        f'<svg {_NAMESPACES} width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f"<title>{html.escape(xml_safe(pattern.name or 'A pattern'))}</title>\n"
        f"{body}\n</svg>\n"
    )
    return Svg(text, is_image=shapes is None)


def xml_safe(text: str) -> str:
    """The text, with U+FFFD for each character that is not printable or that XML cannot hold."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))


def _embedded(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    width, height = image.size
    return (
        f'<image width="{width}" height="{height}" style="image-rendering:pixelated" '
        f'xlink:href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
    )


class _Drawing:
    """The elements for a canvas that is not zoomed out. Cells count from the sheet's first."""

    def __init__(
        self,
        sheet: Sheet,
        pattern: Pattern,
        theme: Theme,
        under: Highlight | None,
        over: Highlight | None,
    ) -> None:
        self._sheet = sheet
        self._canvas = sheet.canvas
        self._theme = theme
        self._inks = inks_of(theme, pattern.rule)
        self._icons = icons_on(sheet.canvas, pattern.rule, theme, self._inks)
        self._has_lines = has_lines(theme, sheet.canvas.zoom)
        self._entries, self._looks = entries_and_looks(
            sheet, pattern, self._inks, under=under, over=over
        )
        self._inside = sheet.inside(pattern)
        self._is_bounded = pattern.rule.bounds() is not None
        self._unit = hexagons.WIDTH if sheet.canvas.hexagonal else 1  # This is a cell's width.
        self._pixel = self._unit / sheet.canvas.zoom

        # A web page may hold several pictures inline, so the ids of unlike ones must differ.
        section = self._icons.section if self._icons else ""
        defined = (
            sheet.canvas.zoom,
            self._unit,
            self._inside,
            self._inks,
            self._has_lines,
            section,
        )
        self._id_ending = f"{zlib.crc32(ascii(defined).encode()):x}"

    def count_shapes(self) -> int:
        if self._icons or self._canvas.hexagonal:
            return int(np.count_nonzero(self._entries))
        return int(np.count_nonzero(_run_starts(self._entries)))

    def elements(self) -> Iterator[str]:
        inks = self._inks
        width, height = self._canvas.size
        page = inks.outside if self._is_bounded else inks.background
        yield f'<rect width="{width}" height="{height}" fill="{_code(page)}"/>'
        if self._inside == NOWHERE:
            return
        yield f'<g transform="{self._transform()}" fill="none" stroke-width="{self._pixel:.5g}">'
        if self._has_lines or self._is_bounded:
            yield f"<defs>{self._grid()}</defs>"
        if self._is_bounded:
            yield self._ground()
        if self._has_lines and not inks.are_lines_opaque:
            # The lines that cross the live cells will fade these, so they start out stronger.
            line = inks.line_over(inks.background, self._canvas.zoom)
            strong = mixed(inks.background, line, 1 / (1 - line_fade(self._canvas.zoom)))
            yield f'<use xlink:href="#{self._id("grid")}" stroke="{_code(strong)}"/>'
        yield from self._cells()
        if self._has_lines:
            yield from self._lines_over_cells()
        yield "</g>"

    def _id(self, name: str) -> str:
        return f"{name}-{self._id_ending}"

    def _transform(self) -> str:
        """The transform from the drawing's units to pixels."""
        area = self._sheet.area
        first = hexagons.grains_over(area._replace(height=1)) if self._canvas.hexagonal else area
        left, top = self._canvas.corner
        zoom = self._canvas.zoom
        # The terms may be vast, so they are added as integers before they are divided.
        left_edge = (left * self._unit + first.x * zoom) / self._unit
        top_edge = (top * self._unit + first.y * zoom) / self._unit
        return f"translate({left_edge:.8g} {top_edge:.8g}) scale({zoom / self._unit:.8g})"

    def _grid(self) -> str:
        """The outlines of the cells, in text that grows only with the rows and the columns."""
        x, y, width, height = self._inside
        if not self._canvas.hexagonal:
            return f'<path id="{self._id("grid")}" d="{self._lines(self._inside, (x, y), 1)}"/>'
        row_id = self._id("row")
        row = _hexagons(np.ones((1, width), bool))
        corners = (hexagons.grains_over(Box(x, each, 1, 1)) for each in range(y, y + height))
        rows = "".join(f'<use xlink:href="#{row_id}" x="{at.x}" y="{at.y}"/>' for at in corners)
        return f'<path id="{row_id}" d="{row}"/><g id="{self._id("grid")}">{rows}</g>'

    def _lines(self, box: Box, first: tuple[int, int], spacing: int) -> str:
        """Lines across a box of squares. As in an image, they take the first pixels of a cell."""
        x, y, width, height = box
        half = self._pixel / 2
        columns = range(first[0], x + width, spacing)
        rows = range(first[1], y + height, spacing)
        steps = [f"M{each + half:.7g} {y}v{height}" for each in columns if each >= x]
        steps += [f"M{x} {each + half:.7g}h{width}" for each in rows if each >= y]
        return "".join(steps)

    def _ground(self) -> str:
        """The background of a bounded grid."""
        colour = _code(self._inks.background)
        if self._canvas.hexagonal:
            return f'<use xlink:href="#{self._id("grid")}" fill="{colour}" stroke="{colour}"/>'
        x, y, width, height = self._inside
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'

    def _lines_over_cells(self) -> Iterator[str]:
        inks = self._inks
        if inks.are_lines_opaque:
            look = f'stroke="{_code(inks.lines)}"'
        else:
            look = f'stroke="{_code(inks.background)}" opacity="{line_fade(self._canvas.zoom)}"'
        yield f'<use xlink:href="#{self._id("grid")}" {look}/>'
        if self._theme.bold_lines and not self._canvas.hexagonal:
            rows, columns = self._sheet.multiples_of(self._theme.bold_lines)
            path = self._lines(self._inside, (columns.start, rows.start), rows.step)
            yield f'<path stroke="{_code(inks.bold_lines)}" d="{path}"/>'

    def _cells(self) -> Iterator[str]:
        if self._icons and self._canvas.hexagonal:
            yield f'<clipPath id="{self._id("cell")}"><path d="M12 0{_HEXAGON}"/></clipPath>'
        for index in np.unique(self._entries[self._entries != 0]).tolist():
            look = self._looks[index]
            is_filled = self._entries == index
            if self._icons and look.state:
                yield from self._icon_cells(self._icons, look.state, is_filled)
            elif self._canvas.hexagonal:
                yield f'<path fill="{_code(look.colour)}" d="{_hexagons(is_filled)}"/>'
            else:
                yield _runs(is_filled, look.colour)

    def _icon_cells(self, icons: Icons, state: int, is_filled: NDArray[np.bool_]) -> Iterator[str]:
        """The definition of a state's icon, and a use of it for each cell."""
        rows, columns = np.nonzero(is_filled)
        clip = ""
        if self._canvas.hexagonal:
            rows, columns = _grains_of(rows, columns)
            clip = f' clip-path="url(#{self._id("cell")})"'
        name = self._id(f"state{state}")
        icon = _icon(icons, state, is_on_hexagon=self._canvas.hexagonal)
        placed = f'<g transform="{self._icon_transform(icons)}">{icon}</g>'
        yield f'<defs><g id="{name}"{clip}>{placed}</g></defs>'
        for x, y in zip(columns.tolist(), rows.tolist(), strict=True):
            yield f'<use xlink:href="#{name}" x="{x}" y="{y}"/>'

    def _icon_transform(self, icons: Icons) -> str:
        """The transform that puts an icon, whose side is 1, where it is in an image of its cell."""
        if not self._canvas.hexagonal:
            inset = self._pixel if self._has_lines else 0
            return f"translate({inset:.5g} {inset:.5g}) scale({1 - inset:.5g})"
        if icons.are_bitmaps:
            across, down = hexagons.corner_at(0, 0)
            slant = f"{hexagons.WIDTH} 0 {-hexagons.HALF_WIDTH} {hexagons.ROW}"
            return f"matrix({slant} {across} {down})"
        return f"translate(0 {(hexagons.HEIGHT - hexagons.WIDTH) // 2}) scale({hexagons.WIDTH})"


def _icon(icons: Icons, state: int, *, is_on_hexagon: bool) -> str:
    """A state's icon, in a square whose side is 1."""
    inks = icons.inks
    if icons.are_bitmaps:
        pixels, colours = icons.bitmap(state, _LARGEST_BITMAP_SIDE)
        side = len(pixels)
        # A hexagon reaches a sixth of a side beyond the square. The edges are repeated to fill it.
        border = divide_up(side, 6) if is_on_hexagon else 0
        pixels = np.pad(pixels, border, "edge")
        paths = "".join(
            _runs(pixels == index, colour)
            for index, colour in enumerate(colours)
            if colour != inks.background
        )
        return f'<g transform="scale({1 / side:.5g}) translate({-border} {-border})">{paths}</g>'
    polygons = (" ".join(f"{x:.3f} {y:.3f}" for x, y in each) for each in icons.shape(state))
    path = "".join(f"M{points}z" for points in polygons)
    return f'<path fill="{_code(inks.states[state])}" fill-rule="evenodd" d="{path}"/>'


def _run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value is the first of a run of equal ones that are not zero."""
    return np.asarray((np.diff(values, axis=1, prepend=np.uint8(0)) != 0) & (values != 0))


def _runs(is_filled: NDArray[np.bool_], colour: Colour) -> str:
    """A path that fills some unit squares. Each run is a move from the last, and a stroke."""
    # With an empty square at both ends of a row, its changes start and end runs by turns.
    rows, changes = np.nonzero(np.diff(is_filled, axis=1, prepend=False, append=False))
    steps = np.diff(changes, prepend=0)
    moves_down = np.diff(rows[0::2], prepend=0)
    runs = zip(steps[0::2].tolist(), moves_down.tolist(), steps[1::2].tolist(), strict=True)
    path = "".join(f"m{right} {down}h{length}" for right, down, length in runs)
    look = f'stroke="{_code(colour)}" stroke-width="1" shape-rendering="crispEdges"'
    return f'<path {look} d="M0 .5{path}"/>'


def _hexagons(is_filled: NDArray[np.bool_]) -> str:
    """The steps of a path round some hexagons. Each begins with a move from the last one's top."""
    tops, lefts = _grains_of(*np.nonzero(is_filled))
    moves = zip(np.diff(lefts, prepend=0).tolist(), np.diff(tops, prepend=0).tolist(), strict=True)
    return "M12 0" + "".join(f"m{right} {down}{_HEXAGON}" for right, down in moves)


def _grains_of(
    rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The top and the left of the rectangle round each of some hexagons."""
    return hexagons.ROW * rows, hexagons.WIDTH * columns - hexagons.HALF_WIDTH * rows


def _code(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
