"""The *frame*, which is the picture that a page is sent.

It shows the *scene*, which is the generation on show. It may also show a *trail*, which is the
cells that have been alive since trails were turned on, and a *piece*, which is cells that the
pointer is carrying or that the user has clicked.
"""

import io
from typing import Literal, NamedTuple

from PIL import Image

from .. import Box, Pattern, render
from .piece import Piece
from .settings import PasteMode
from .workspace import Workspace

_Colour = tuple[int, int, int]

_TRAIL_COLOURS = {"dark": (38, 52, 96), "light": (196, 220, 246)}
_PIECE_COLOURS = {"dark": (255, 110, 190), "light": (214, 40, 140)}

# On a fine screen, hexagons and icons are painted with this many pixels along each of the page's,
# or their edges would look jagged. That is done once a cell is this many of the page's pixels wide.
_FINENESS = 2
_LEAST_FINE_ZOOM = 8
# A larger picture than this would take too long to send and show.
_MOST_FINE_PIXELS = 5_000_000


class FrameInputs(NamedTuple):
    """All that a frame depends on. While these stay equal, no new frame is needed."""

    scene_serial: int
    """A number that no other scene has."""
    canvas: render.Canvas
    theme: render.Theme
    piece: Piece | None
    """The piece before it is moved to the pointer, which for a large one would take long."""
    grip: Box | None
    """The cells under the pointer, if it carries the piece."""
    paste_mode: PasteMode

    @classmethod
    def of(cls, workspace: Workspace) -> "FrameInputs":
        tab = workspace.tab
        split = tab.hand.split
        return cls(
            scene_serial=tab.player.scene.serial,
            canvas=_canvas_of(workspace),
            theme=workspace.settings.theme,
            piece=split.piece if split else tab.hand.piece,
            grip=tab.pointer.cells_under if tab.hand.piece else None,
            paste_mode=workspace.settings.paste_mode,
        )


class _Layers(NamedTuple):
    """What there is to paint. The trail and the piece each come with their colour."""

    pattern: Pattern
    trail: tuple[Pattern, _Colour] | None
    piece: tuple[Pattern, _Colour] | None


def frame_of(workspace: Workspace) -> tuple[dict[str, object], bytes]:
    """The frame's *layout*, which tells the page how to draw it, and its bytes.

    The bytes are rows of pixels, and each is an index into the layout's `palette`. Close up, most
    rows are copies of others, so only the different ones are sent. The layout's `rows` says which
    of those each row of the picture is. The picture has `size` pixels, and the page shows it at
    `screenSize`, which is the same unless the frame is for a fine screen.
    """
    image = _painted(workspace)
    different_rows, indices = _different_rows(image.tobytes(), image.width)
    layout: dict[str, object] = {
        "size": image.size,
        "screenSize": workspace.screen_size,
        "palette": image.getpalette(),
        "rows": indices,
    }
    return layout, b"".join(different_rows)


def _different_rows(pixels: bytes, width: int) -> tuple[list[bytes], list[int]]:
    """The different rows of a picture, and for each of its rows, an index into those."""
    index_of_row: dict[bytes, int] = {}
    indices = []
    row = pixels[:width]
    for start in range(0, len(pixels), width):
        # Most rows are the same as the one above. To test for that saves copying and hashing them.
        if not pixels.startswith(row, start):
            row = pixels[start : start + width]
        indices.append(index_of_row.setdefault(row, len(index_of_row)))
    return list(index_of_row), indices


def picture_file(workspace: Workspace, format: Literal["png", "svg"]) -> bytes:
    """The frame, as a file for the user."""
    if format == "png":
        file = io.BytesIO()
        _painted(workspace).save(file, "PNG")
        return file.getvalue()
    pattern, trail, piece = _layers_of(workspace)
    canvas = workspace.tab.viewport.camera.canvas()
    theme = workspace.settings.theme
    return render.paint_svg(pattern, canvas, theme=theme, under=trail, over=piece).encode()


def _painted(workspace: Workspace) -> Image.Image:
    pattern, trail, piece = _layers_of(workspace)
    theme = workspace.settings.theme
    return render.paint(pattern, _canvas_of(workspace), theme=theme, under=trail, over=piece)


def _canvas_of(workspace: Workspace) -> render.Canvas:
    camera = workspace.tab.viewport.camera
    rule = workspace.tab.player.scene.pattern.rule
    has_icons = rule.has_icons and workspace.settings.shows_icons
    has_detail = (rule.is_hexagonal or has_icons) and camera.pixels_per_cell >= _LEAST_FINE_ZOOM
    is_affordable = camera.width * camera.height * _FINENESS**2 <= _MOST_FINE_PIXELS
    if workspace.is_screen_fine and has_detail and is_affordable:
        return camera.canvas(_FINENESS)
    return camera.canvas()


def _layers_of(workspace: Workspace) -> _Layers:
    tab = workspace.tab
    scene = tab.readable_scene()
    # A job may be using the pattern's own engine. If so, this is a copy in an engine that is free.
    pattern = scene.readable
    split = tab.hand.split
    piece = split.piece if split else tab.hand.placed(tab.pointer.cells_under)
    if piece:
        piece = piece.previewed_in(pattern)
    if piece and tab.hand.piece:
        pattern = piece.dropped_on(tab.hand.left_behind(pattern))

    # A trail and a piece get colours of their own, unless colour is needed to tell states apart.
    layers = _Layers(pattern, trail=None, piece=None)
    theme_name = workspace.settings.theme_name
    if scene.trail and pattern.rule.states == 2:
        trail = scene.trail.replace(engine=pattern.engine)
        layers = layers._replace(trail=(trail, _TRAIL_COLOURS[theme_name]))
    if piece and pattern.rule.states == 2:
        cells = piece.cells.replace(engine=pattern.engine)
        layers = layers._replace(piece=(cells, _PIECE_COLOURS[theme_name]))
    return layers
