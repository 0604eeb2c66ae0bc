"""The camera as the user moves it, and as it keeps up with the pattern by itself.

A camera's place is counted in *subcells*, of which 2^CELL_LEVEL make the width of a cell. A pixel
is 2^level subcells wide, so a camera of a lower level is closer in. An *area* is a rectangle of
subcells.
"""

from typing import Literal, NamedTuple

from .. import Box
from ..analysis import Identity
from .camera import Camera
from .scene import Scene

# A camera stays where the user put it, or keeps the whole pattern in view, or moves along with it.
Mode = Literal["still", "keep-fitted", "follow"]

# A pattern that is smaller than this on the screen is as good as out of sight.
_LEAST_VISIBLE_PIXELS = 4

# If the user zooms in with no live cell within `_HIT_PIXELS` of the pointer, but with some within
# `_NEAR_MISS_PIXELS`, the zoom is taken to be meant for those cells.
_HIT_PIXELS = 2
_NEAR_MISS_PIXELS = 10

_ORIGIN = Box(0, 0, 1, 1)


class _FollowingStart(NamedTuple):
    """How things stood when following began, or when the user last moved the camera.

    Each frame's camera is worked out from here, so that errors of rounding cannot add up.
    """

    camera: Camera
    bounding_box: Box
    generation: int


class _Span(NamedTuple):
    """A rectangle's cells along one axis, from `low` up to just before `high`."""

    low: int
    high: int

    @classmethod
    def across(cls, box: Box) -> "_Span":
        return cls(box.x, box.x + box.width)

    @classmethod
    def down(cls, box: Box) -> "_Span":
        return cls(box.y, box.y + box.height)


class Viewport:
    """The camera, and the mode in which it moves by itself."""

    def __init__(self) -> None:
        self.camera = Camera(x=0, y=0, level=0, width=1, height=1)
        self.mode: Mode = "still"
        self._following_start: _FollowingStart | None = None
        # This is the area that the camera was fitted to, for as long as it has not moved since.
        self._fitted_area: Box | None = None
        self._is_pinned = False
        # This is the camera from before the screen changed its size, until `suit_new_size` is run.
        self._before_resize: Camera | None = None

    def pin(self) -> None:
        """Keeps the cells where they are on the screen, even if that changes its size.

        This is for when the user is working on them. The page's bars and panels come and go at the
        right and the bottom, so it is the top-left corner that must stay in place.
        """
        self._is_pinned = True
        self._fitted_area = None
        self._before_resize = None

    def resize(self, width: int, height: int) -> None:
        if (width, height) == (self.camera.width, self.camera.height):
            return
        self._before_resize = self._before_resize or self.camera
        self.camera = self.camera.resized(width, height, keeps_corner=self._is_pinned)

    def suit_new_size(self, selection: Box | None, scene: Scene) -> None:
        """If the screen has changed its size, brings back what was in full view before.

        That is the whole pattern, or failing that the selection. So no panel or bar hides them.
        """
        before = self._before_resize
        self._before_resize = None
        if before is None or self.mode != "still":
            return
        if self._fitted_area:
            self.camera = self.camera.fitted_to(self._fitted_area)
        areas = [self._area_of(scene)] if scene.extent else []
        if selection:
            areas.append(self.camera.area_of(selection))
        area = next(filter(before.shows_all_of, areas), None)
        if area and not self.camera.shows_all_of(area):
            fitted = self.camera.fitted_to(area)
            self.camera = fitted._replace(level=max(fitted.level, self.camera.level))

    def toggle(self, mode: Mode, scene: Scene) -> None:
        """Switches a mode on, or off if it is on already."""
        self.mode = "still" if self.mode == mode else mode
        self._fitted_area = None
        self._following_start = None
        if self.mode == "keep-fitted" or (self.mode == "follow" and not self.has_sight_of(scene)):
            self.fit(scene)
        self.keep_up(scene)

    def fit(self, scene: Scene) -> None:
        """Shows all of the scene's `extent`, which is its grid if it has one, or else its cells."""
        self._take_shape_of_cells(scene)
        self._fit_area(self._area_of(scene))

    def fit_box(self, box: Box) -> None:
        """Shows all of a rectangle of cells that the user chose."""
        self.place(self.camera)
        self._fit_area(self.camera.area_of(box))

    def _fit_area(self, area: Box) -> None:
        self.camera = self.camera.fitted_to(area)
        self._fitted_area = area
        self._is_pinned = False
        self._following_start = None
        self._before_resize = None

    def _area_of(self, scene: Scene) -> Box:
        if self.camera.is_hexagonal and not scene.pattern.rule.bounds(scene.bounding_box):
            return self.camera.area_lit_by(scene.readable) or self.camera.area_of(_ORIGIN)
        return self.camera.area_of(scene.extent or _ORIGIN)

    def _take_shape_of_cells(self, scene: Scene) -> None:
        """Changes between squares and hexagons, if the rule has."""
        camera = self.camera.on_cells(is_hexagonal=scene.pattern.rule.is_hexagonal)
        if camera != self.camera:
            self.camera = camera
            self._fitted_area = None
            self._following_start = None
            self._before_resize = None

    def centre_on(self, box: Box) -> None:
        self.place(self.camera.centred_on(self.camera.area_of(box)))
        self._is_pinned = False

    def place(self, camera: Camera) -> None:
        """Takes a camera that the user chose, and ends `keep-fitted`, which would move it again."""
        self.camera = camera
        self._fitted_area = None
        self._following_start = None
        self._before_resize = None
        if self.mode == "keep-fitted":
            self.mode = "still"

    def pan(self, right: int, down: int) -> None:
        self.place(self.camera.panned(right, down))

    def zoom(self, doublings: int, column: int, row: int, scene: Scene) -> None:
        """Zooms about a pixel: in if `doublings` is positive, and out if it is negative."""
        if doublings > 0 and self.camera.cells_per_pixel > 1:
            right, down = self._aim_correction(column, row, scene)
            self.pan(right, down)
        self.place(self.camera.zoomed(doublings, column, row))

    def _aim_correction(self, column: int, row: int, scene: Scene) -> tuple[int, int]:
        """If live cells are near a pixel but not under it, the pan that brings them under it.

        Each zoom doubles the error of the user's aim, so without this a small thing in a vast
        space would soon be off the screen.
        """
        hit = self._cells_around(column, row, _HIT_PIXELS)
        near = self._cells_around(column, row, _NEAR_MISS_PIXELS)
        if scene.population_in(hit) or not scene.population_in(near):
            return 0, 0
        target = scene.readable.crop(near).bounding_box or near
        x, y, width, height = self.camera.pixels_over(target)
        return x + width // 2 - column, y + height // 2 - row

    def _cells_around(self, column: int, row: int, radius_pixels: int) -> Box:
        side = 2 * radius_pixels + 1
        return self.camera.cells_under(column - radius_pixels, row - radius_pixels, side, side)

    def has_sight_of(self, scene: Scene) -> bool:
        """Whether some of the pattern is on the screen, and it is large enough to be seen."""
        if not scene.bounding_box:
            return False
        pixels = self.camera.pixels_over(scene.bounding_box)
        if max(pixels.width, pixels.height) < _LEAST_VISIBLE_PIXELS:
            return False
        return scene.population_in(self.camera.visible_cells) > 0

    def keep_up(self, scene: Scene, motion: Identity | None = None) -> None:
        """Moves the camera as its mode requires.

        `motion` is what `identify` found of the cells that the camera follows, if that is known.
        """
        self._take_shape_of_cells(scene)
        if self.mode == "still" or not scene.bounding_box:
            return
        self._fitted_area = None
        if self.mode == "keep-fitted":
            self._keep_fitted(self._area_of(scene))
        else:
            self._follow(scene.bounding_box, scene.pattern.generation, motion)

    def _keep_fitted(self, area: Box) -> None:
        # To fit every frame afresh would shake the picture, so the camera stays until some of the
        # area is off the screen, or until a fit would be at least two levels closer in.
        fitted = self.camera.fitted_to(area)
        has_shrunk = fitted.level < self.camera.level - 1
        if has_shrunk or not self.camera.shows_all_of(area):
            self.camera = fitted

    def _follow(self, box: Box, generation: int, motion: Identity | None) -> None:
        """Moves at the pattern's exact speed if it has one, and otherwise with its bounding box."""
        if self._following_start is None:
            self._following_start = _FollowingStart(self.camera, box, generation)
        start = self._following_start
        if motion and motion.speed and motion.displacement and motion.period:
            generations = generation - start.generation
            across, down = self.camera.distance_in_subcells(*motion.displacement)
            dx = across * generations // motion.period
            dy = down * generations // motion.period
        else:
            screen = start.camera.visible_cells
            before = start.bounding_box
            cells_across = _travel(_Span.across(screen), _Span.across(before), _Span.across(box))
            cells_down = _travel(_Span.down(screen), _Span.down(before), _Span.down(box))
            dx, dy = self.camera.distance_in_subcells(cells_across, cells_down)
        moved = start.camera.moved(dx, dy)
        # The screen may have been resized since the start, so only the place is taken.
        self.camera = self.camera._replace(x=moved.x, y=moved.y)


def _travel(screen: _Span, before: _Span, now: _Span) -> int:
    """How many cells the camera should move along one axis, to keep up with a pattern.

    If the pattern was all on the screen, the camera goes with its *front*, which is the edge that
    leads. Otherwise it goes with the edge that was nearer to the centre of the screen.

    Args:
        screen: the cells that were on the screen when following began.
        before: the pattern at that time.
        now: the pattern as it is.
    """
    low_travel = now.low - before.low
    high_travel = now.high - before.high
    was_all_on_screen = screen.low <= before.low and before.high <= screen.high
    if not was_all_on_screen:
        # These sums are twice the centres of the screen and of the pattern.
        is_low_edge_nearer = screen.low + screen.high < before.low + before.high
        return low_travel if is_low_edge_nearer else high_travel

    # An animation finds the front in the same way, in a part of `render` that is not public.
    if low_travel * high_travel > 0:
        # Both edges went the same way, so the one that went further is the front.
        return max(low_travel, high_travel, key=abs)
    # If one edge stayed, as a puffer's tail does, the sum is the other edge's travel. If the
    # pattern spread equally both ways, the sum is zero.
    return low_travel + high_travel
