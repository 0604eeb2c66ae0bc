"""The picture that a page is sent."""

import numpy as np

from .. import Pattern, render
from .controller import Controller

_TRAIL_COLOURS = {"dark": (38, 52, 96), "light": (196, 220, 246)}
_PIECE_COLOUR = (236, 84, 170)


def frame_of(controller: Controller) -> tuple[dict[str, object], bytes]:
    """A byte for each cell, or for each pixel if those are fewer. The page enlarges them."""
    camera, pointer, theme = controller.viewport.camera, controller.pointer, controller.theme
    window, scene = camera.window, controller.readable_scene()
    size = window.width // camera.pixel_cells, window.height // camera.pixel_cells
    shown = scene.to_read
    if pointer.piece:
        shown = pointer.piece.dropped(shown, pointer.under, is_trial=True)
    image = render.picture(shown, window=window, size=size, theme=theme)
    pixels, palette = np.array(image), image.getpalette() or []

    def tint(cells: Pattern, colour: tuple[int, int, int], is_behind: bool) -> None:
        is_lit = np.asarray(render.picture(cells, window=window, size=size)) > 0
        pixels[is_lit & ((pixels == 0) == is_behind)] = len(palette) // 3
        palette.extend(colour)

    if scene.trail and shown.rule.states == 2:
        tint(scene.trail.replace(engine=shown.engine), _TRAIL_COLOURS[theme], is_behind=True)
    if pointer.piece and shown.rule.states == 2:
        tint(pointer.piece.cells.shift(*pointer.under[:2]), _PIECE_COLOUR, is_behind=False)
    layout: dict[str, object] = {
        "size": size,
        "corner": camera.pixels_over(window)[:2],
        "zoom": camera.cell_pixels,
        "palette": palette,
        "tens": (-window.x % 10, -window.y % 10),
    }
    return layout, pixels.tobytes()
