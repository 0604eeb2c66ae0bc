"""The viewer's arithmetic between cells and pixels."""

from hypothesis import given
from hypothesis import strategies as st

from hashlife import Box
from hashlife.viewer.camera import Camera

WIDTH = 641
HEIGHT = 400

places = st.integers(-(10**30), 10**30) | st.integers(-999, 999)
lengths = places.map(lambda place: abs(place) + 1)
boxes = st.builds(Box, places, places, lengths, lengths)
levels = st.integers(0, 90)
cameras = st.builds(Camera, places, places, levels, st.just(WIDTH), st.just(HEIGHT), st.just(False))
columns = st.integers(0, WIDTH - 1)
rows = st.integers(0, HEIGHT - 1)


@given(cameras, columns, rows)
def test_a_pixel_is_over_the_cells_under_it(camera, column, row):
    x, y, width, height = camera.pixels_over(camera.cells_under(column, row))
    assert width == height == camera.pixels_per_cell
    assert x <= column < x + width
    assert y <= row < y + height


@given(cameras, columns, rows)
def test_zooming_keeps_the_place_under_the_pointer(camera, column, row):
    wider = camera.zoomed(-3, column, row)
    assert wider.pixels_over(camera.cells_under(column, row)).x in range(column - 8, column + 1)
    assert wider.zoomed(3, column, row) == camera


@given(cameras, boxes, st.booleans())
def test_a_fit_is_as_close_as_it_can_be(camera, box, is_hexagonal):
    camera = camera.on_cells(is_hexagonal=is_hexagonal)
    fitted = camera.fitted_to(camera.area_of(box))
    _, _, width, height = fitted.pixels_over(box)
    assert fitted.shows_all_of(camera.area_of(box))
    would_not_fit_doubled = width > 300 or height > 180
    assert would_not_fit_doubled or fitted.pixels_per_cell == 16


@given(cameras, columns, rows, st.integers(1, 999), st.integers(1, 999))
def test_a_screen_can_change_its_size_under_the_pointer(camera, column, row, width, height):
    resized = camera.resized(width, height, keeps_corner=True)
    assert resized.cells_under(column, row) == camera.cells_under(column, row)
