"""Plots and terminal charts of population against generation."""

import math
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from hashlife import ArgumentError, FileError, HashlifeError, render
from hashlife.render.axes import axes_for

LINE_COLOUR = (0x1F, 0x6F, 0xB2)


def labels(axis):
    return [label for _, label in axis.ticks]


def texts_in(svg_path):
    return {text.strip() for text in ElementTree.parse(svg_path).getroot().itertext()}


def test_even_samples_get_linear_axes():
    x, y = axes_for([(n, 3 * n) for n in range(0, 1001, 250)], x_steps=5, y_steps=3)
    assert (x.title, y.title) == ("generation", "population")
    assert x.positions == y.positions == [0, 0.25, 0.5, 0.75, 1]
    assert labels(y) == ["0", "1,000", "2,000", "3,000"]


def test_a_power_law_beyond_floats_is_straight_on_log_axes():
    x, y = axes_for([(10**k, 10 ** (2 * k)) for k in range(0, 5001, 1250)], x_steps=5, y_steps=5)
    assert (x.title, y.title) == ("generation (log scale)", "population (log scale)")
    assert x.positions == pytest.approx([0, 0.25, 0.5, 0.75, 1])
    assert y.positions == pytest.approx(x.positions)
    assert labels(y) == ["1", "1e2000", "1e4000", "1e6000", "1e8000", "1e10000"]


def test_zero_has_its_own_tick_on_a_log_axis():
    x, y = axes_for([(0, 7), (1, 8), (10, 24), (100, 23), (1000, 0)], x_steps=5, y_steps=5)
    assert labels(x) == ["0", "1", "10", "100", "1,000"]
    assert x.positions == pytest.approx([position for position, _ in x.ticks])
    assert (y.title, y.positions[-1]) == ("population", 0)


def test_values_that_differ_in_their_last_digits_stay_apart():
    x, _ = axes_for([(10**400 + n, 5) for n in range(3)], x_steps=5, y_steps=5)
    assert x.title == "generation, counted from 1e400"
    assert (x.positions, labels(x)) == ([0, 0.5, 1], ["0", "1", "2"])


near_powers_of_ten = st.builds(
    lambda power, more: 10**power + more, st.integers(0, 400), st.integers(0, 3)
)
values = st.integers(0, 200) | near_powers_of_ten


@given(st.lists(st.tuples(values, values), min_size=1), st.integers(40, 200), st.integers(6, 60))
def test_any_chart_has_the_size_asked_for(points, width, height):
    lines = render.chart(points, width=width, height=height).split("\n")
    assert len(lines) == height
    assert max(map(len, lines)) <= max(width, 48)  # An axis's title is never cut short.


def test_chart_draws_the_line():
    points = [(0, 0), (10, 10)]
    assert render.chart(points, width=14, height=6, plain=True).split("\n") == [
        "population",
        "10 +     *****",
        " 0 +*****",
        "   ++--------+",
        "    0       10",
        "    generation",
    ]
    level_line = render.chart([(0, 5), (10, 5)], width=14, height=6)
    assert level_line.split("\n")[2] == "5 ┤" + "⠉" * 11


def test_png_shows_the_line_rising(tmp_path):
    render.save_plot([(10**k, 10**k) for k in range(0, 1001, 100)], tmp_path / "a.png", title="")
    with Image.open(tmp_path / "a.png") as image:
        rows, columns = np.nonzero((np.array(image.convert("RGB")) == LINE_COLOUR).all(axis=2))
    assert np.ptp(columns) > 700
    assert np.corrcoef(columns, rows)[0, 1] < -0.999


@pytest.mark.filterwarnings("error::UserWarning")
def test_svg_holds_a_title_as_text(tmp_path):
    render.save_plot([(0, 0)], tmp_path / "a.SVG", title="$\\nope$ <b> 生命 \x1b")
    texts = texts_in(tmp_path / "a.SVG")
    assert {"$\\nope$ <b> 生命 \ufffd", "generation", "population", "0"} <= texts


def test_refusals_name_the_remedy(tmp_path, monkeypatch):
    with pytest.raises(ArgumentError, match=r"end its name in \.png, \.svg or \.pdf"):
        render.check_plot(tmp_path / "a.eps")
    with pytest.raises(FileError, match="make its folder first"):
        render.check_plot(tmp_path / "missing" / "a.png")
    with pytest.raises(ArgumentError, match="nothing to plot"):
        render.save_plot([], tmp_path / "a.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(HashlifeError, match=r"pip install -e '\.\[plot\]'"):
        render.check_plot(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_a_pdf_is_the_same_each_time_and_has_no_type_3_font(tmp_path):
    render.save_plot([(0, 1), (1, 2)], tmp_path / "a.pdf", title="Two points")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/CreationDate" not in pdf
    assert b"/Type3" not in pdf


def test_any_title_gives_well_formed_svg(tmp_path):
    render.save_plot([(0, 1), (1, 2)], tmp_path / "a.svg", title="a\uffff\ufffe\x0b<&b")
    assert "a\ufffd\ufffd\ufffd<&b" in texts_in(tmp_path / "a.svg")


def test_a_chart_for_a_page_is_a_line_through_its_points():
    svg = ElementTree.fromstring(
        render.chart_svg([(0, 0), (5, 20), (10, 10)], width=400, height=200)
    )
    line = svg.find("{*}polyline").get("points")
    (x0, y0), (x1, y1), (x2, y2) = (map(float, point.split(",")) for point in line.split())
    assert (x1, y2) == pytest.approx(((x0 + x2) / 2, (y0 + y1) / 2), abs=0.1)
    assert 0 < y1 < y0 < 200
    assert {"generation", "population", "20"} <= {text.text for text in svg.findall("{*}text")}


def test_teeth_get_a_linear_axis_unless_another_is_asked_for():
    def title_of_y(points, y_scale=None):
        _, y = axes_for(points, x_steps=7, y_steps=7, y_scale=y_scale)
        return y.title

    # The population falls back to 10 at each power of six.
    teeth = [(t, 10 + t - 6 ** int(math.log(t, 6))) for t in range(1, 40_000, 7)]
    assert title_of_y(teeth) == "population"
    assert title_of_y(teeth, "log") == "population (log scale)"
    assert title_of_y([(t, 10**t) for t in range(9)], "linear") == "population"


def test_populations_too_close_for_a_log_axis_get_a_linear_one(tmp_path):
    render.save_plot([(n, 10**30 + n) for n in range(3)], tmp_path / "a.svg", y="log")
    assert "population, counted from 1e30" in texts_in(tmp_path / "a.svg")
