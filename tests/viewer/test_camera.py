"""The viewer's arithmetic between cells and pixels."""

from hypothesis import given
from hypothesis import strategies as st

from hashlife import Box
from hashlife.viewer.camera import Camera

places = st.integers(-(10**30), 10**30) | st.integers(-999, 999)
cameras = st.builds(Camera, places, places, st.integers(0, 90), st.just(641), st.just(400))


@given(cameras, st.integers(0, 640), st.integers(0, 399))
def test_a_pixel_is_over_the_cells_under_it(camera, column, row):
    x, y, width, height = camera.pixels_over(camera.cells_under(column, row))
    assert width == height == camera.cell_pixels
    assert x <= column < x + width
    assert y <= row < y + height


@given(cameras, st.integers(0, 640), st.integers(0, 399))
def test_zooming_keeps_the_place_under_the_pointer(camera, column, row):
    wider = camera.zoomed(-3, column, row)
    assert wider.pixels_over(camera.cells_under(column, row)).x in range(column - 8, column + 1)
    assert wider.zoomed(3, column, row) == camera


@given(cameras, st.builds(Box, places, places, *[places.map(lambda n: abs(n) + 1)] * 2))
def test_a_fit_is_as_close_as_it_can_be(camera, box):
    fitted = camera.fitted_to(box)
    _, _, width, height = fitted.pixels_over(box)
    assert fitted.holds(box)
    assert fitted.cell_pixels == 16 or width > 300 or height > 180
