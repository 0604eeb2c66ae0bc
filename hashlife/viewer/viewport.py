"""The camera as the user moves it, and as it keeps up with the pattern by itself."""

from typing import Literal

from .. import Box
from ..analysis import Identity
from .camera import CELL_LEVEL, Camera
from .scene import Scene

Mode = Literal["still", "keep-fitted", "follow"]

# In pixels. A pattern smaller than this is as good as lost.
_LEAST_SIGHT = 4

# In pixels. Zooming in on nothing, this near to something, is taken to be meant for that.
_AIMED_REACH, _PULLED_REACH = 2, 10

_ORIGIN = Box(0, 0, 1, 1)


class Viewport:
    def __init__(self) -> None:
        self.camera = Camera(0, 0, 0, 1, 1)
        self.mode: Mode = "still"
        # The camera, the pattern's box and its generation, when the camera was last placed by hand.
        self._followed: tuple[Camera, Box, int] | None = None

    def resize(self, width: int, height: int) -> None:
        self.camera = self.camera._replace(width=width, height=height)

    def toggle(self, mode: Mode, scene: Scene) -> None:
        self.mode = "still" if self.mode == mode else mode
        self._followed = None
        if self.mode == "keep-fitted" or (self.mode == "follow" and not self.has_sight_of(scene)):
            self.fit(scene)
        self.keep_up(scene)

    def fit(self, scene: Scene) -> None:
        self.camera, self._followed = self.camera.fitted_to(scene.extent or _ORIGIN), None

    def place(self, camera: Camera) -> None:
        """The user's own choice, which fitting must not undo."""
        self.camera, self._followed = camera, None
        if self.mode == "keep-fitted":
            self.mode = "still"

    def pan(self, right: int, down: int) -> None:
        self.place(self.camera.panned(right, down))

    def zoom(self, doublings: int, column: int, row: int, scene: Scene) -> None:
        if doublings > 0 and self.camera.level > CELL_LEVEL:
            self.pan(*self._pull(column, row, scene))
        self.place(self.camera.zoomed(doublings, column, row))

    def _pull(self, column: int, row: int, scene: Scene) -> tuple[int, int]:
        """Each doubling doubles the error of the aim, so a far-off speck would soon be lost."""
        aimed, near = (
            self.camera.cells_under(column - reach, row - reach, 2 * reach + 1, 2 * reach + 1)
            for reach in (_AIMED_REACH, _PULLED_REACH)
        )
        if scene.population_in(aimed) or not scene.population_in(near):
            return 0, 0
        x, y, width, height = self.camera.pixels_over(scene.to_read.crop(near).bounding_box or near)
        return x + width // 2 - column, y + height // 2 - row

    def has_sight_of(self, scene: Scene) -> bool:
        if not scene.box or max(self.camera.pixels_over(scene.box)[2:]) < _LEAST_SIGHT:
            return False
        return scene.population_in(self.camera.window) > 0

    def keep_up(self, scene: Scene, motion: Identity | None = None) -> None:
        """A `motion` that has a speed is followed exactly. Without one, the pattern's box is."""
        if not scene.box:
            return
        if self.mode == "keep-fitted":
            # Centring every frame afresh would shake the picture.
            fitted = self.camera.fitted_to(box := scene.extent or scene.box)
            if not self.camera.holds(box) or fitted.level < self.camera.level - 1:
                self.camera = fitted
        elif self.mode == "follow":
            generation = scene.pattern.generation
            self._followed = self._followed or (self.camera, scene.box, generation)
            camera, before, since = self._followed
            if motion and motion.speed and motion.displacement and motion.period:
                specks = generation - since << CELL_LEVEL
                dx, dy = (cells * specks // motion.period for cells in motion.displacement)
            else:
                boxes = camera.window, before, scene.box
                dx, dy = (_travel(*(box[n::2] for box in boxes)) << CELL_LEVEL for n in (0, 1))
            moved = camera.moved(dx, dy)
            self.camera = self.camera._replace(x=moved.x, y=moved.y)


def _travel(seen: tuple[int, ...], before: tuple[int, ...], now: tuple[int, ...]) -> int:
    """How far the part of a pattern that was watched has gone. Each is a start and a length."""
    first, last = now[0] - before[0], sum(now) - sum(before)
    if not (seen[0] <= before[0] and sum(before) <= sum(seen)):
        is_first_nearer = seen[0] + sum(seen) < before[0] + sum(before)
        return first if is_first_nearer else last
    # The front of a ship or a puffer leads. What spreads both ways alike stays where it is.
    return max(first, last, key=abs) if first * last > 0 else first + last
