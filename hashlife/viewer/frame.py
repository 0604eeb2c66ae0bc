"""The *frame*, which is the picture that a page is sent.

It shows the *scene*, which is the generation on show. It may also show a *trail*, which is the
cells that have been alive since trails were turned on, and a *piece*, which is pasted or lifted
cells that the pointer is carrying.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import Box, Pattern, render
from .camera import Camera
from .controller import Controller
from .piece import Piece

_TRAIL_COLOURS = {"dark": (38, 52, 96), "light": (196, 220, 246)}
_PIECE_COLOUR = (236, 84, 170)

# Of the lines between cells, those at multiples of this are bolder.
_BOLD_LINE_SPACING = 10


class FrameInputs(NamedTuple):
    """All that a frame depends on. While these stay equal, no new frame is needed."""

    scene_serial: int
    """A number that no other scene has."""
    camera: Camera
    theme: str
    piece: Piece | None
    grip: Box | None
    """The cells under the pointer, if it has a piece. The piece's origin goes at their top left."""

    @classmethod
    def of(cls, controller: Controller) -> "FrameInputs":
        pointer = controller.pointer
        return cls(
            scene_serial=controller.player.scene.serial,
            camera=controller.viewport.camera,
            theme=controller.theme,
            piece=pointer.piece,
            grip=pointer.cells_under if pointer.piece else None,
        )


def frame_of(controller: Controller) -> tuple[dict[str, object], bytes]:
    """The frame's *layout*, which tells the page how to draw it, and its bytes.

    There is a byte for each cell on the screen, or for each pixel if those are fewer. Each is an
    index into the layout's `palette`. The page enlarges the bytes `zoom` times, and draws them with
    their top left at the pixel `corner`. Of the lines between cells, `firstBoldLines` gives the
    first bold one across and the first down, counting from that corner.
    """
    camera = controller.viewport.camera
    scene = controller.readable_scene()
    piece = controller.pointer.piece
    grip = controller.pointer.cells_under
    visible = camera.visible_cells
    size = visible.width // camera.cells_per_pixel, visible.height // camera.cells_per_pixel

    def is_lit_by(cells: Pattern) -> NDArray[np.bool_]:
        return np.asarray(render.picture(cells, window=visible, size=size)) > 0

    # A job may be using the pattern's own engine. If so, this is a copy in an engine that is free.
    shown = scene.readable
    if piece:
        shown = piece.dropped(shown, grip, is_preview=True)
    image = render.picture(shown, window=visible, size=size, theme=controller.theme)
    pixels = np.array(image)  # These are indices into the palette, and 0 is the background.
    palette = image.getpalette() or []

    # A trail and a piece get colours of their own, unless colour is needed to tell states apart.
    if shown.rule.states == 2:
        if scene.trail:
            trail_in_free_engine = scene.trail.replace(engine=shown.engine)
            is_trail = is_lit_by(trail_in_free_engine) & (pixels == 0)
            pixels[is_trail] = _add_colour(palette, _TRAIL_COLOURS[controller.theme])
        if piece:
            is_piece = is_lit_by(piece.cells.shift(grip.x, grip.y)) & (pixels != 0)
            pixels[is_piece] = _add_colour(palette, _PIECE_COLOUR)

    left, top, _, _ = camera.pixels_over(visible)
    layout: dict[str, object] = {
        "size": size,
        "corner": (left, top),
        "zoom": camera.pixels_per_cell,
        "palette": palette,
        "boldLineSpacing": _BOLD_LINE_SPACING,
        "firstBoldLines": ((-visible.x) % _BOLD_LINE_SPACING, (-visible.y) % _BOLD_LINE_SPACING),
    }
    return layout, pixels.tobytes()


def _add_colour(palette: list[int], colour: tuple[int, int, int]) -> int:
    """Appends a colour to a flat list of red, green and blue, and returns the colour's index."""
    index = len(palette) // 3
    palette.extend(colour)
    return index
