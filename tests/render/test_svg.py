"""Pictures as SVG. Its paths are read back here, and compared with the pattern's cells."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import hashlife
from hashlife import Pattern, render
from hashlife.render import Canvas, Theme
from helpers import command

HREF = "{http://www.w3.org/1999/xlink}href"
RED_CELLS = Theme(colours={1: "red"})


def soup(rule, side=20, states=2):
    return Pattern.from_array(np.random.default_rng(0).integers(0, states, (side, side)), rule)


def red_cells(svg, canvas):
    """The cells at the middles of the red squares or hexagons."""
    group = ElementTree.fromstring(svg).find("{*}g")
    left, top, scale = map(float, re.findall(r"-?[\d.]+", group.get("transform")))
    [path] = (each for each in group if "#ff0000" in (each.get("stroke"), each.get("fill")))
    x, y = (12, 14) if canvas.hexagonal else (0, 0.5)
    middles = []
    for right, down, length in re.findall(r"m(-?\d+) (\d+)(?:h(\d+))?", path.get("d")):
        x += int(right)
        y += int(down)
        if length:
            middles += [(x + step + 0.5, y) for step in range(int(length))]
            x += int(length)
        else:
            middles.append((x, y))
    return sorted(canvas.cell_at(int(left + x * scale), int(top + y * scale)) for x, y in middles)


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize("far", [0, 10**30 + 1])
def test_the_shapes_are_the_cells(hexagonal, far):
    pattern = soup("Life").shift(far, far)
    canvas = Canvas((400, 300), (133, 17), (far, far), zoom=9, hexagonal=hexagonal)
    assert red_cells(render.paint_svg(pattern, canvas, theme=RED_CELLS), canvas) == sorted(pattern)


def test_highlights_are_shapes_too():
    canvas = Canvas((90, 90), zoom=9)
    trail = (Pattern.from_cells([(0, 0), (3, 4)]), "red")
    svg = render.paint_svg(Pattern.from_cells([(0, 0)]), canvas, under=trail)
    assert red_cells(svg, canvas) == [(3, 4)]


@pytest.mark.parametrize("rule", ["JvN29", "B2/S34H:T50,50", "Life"])
def test_every_reference_leads_to_one_definition(rule, tmp_path):
    render.save_image(soup(rule, states=hashlife.Rule(rule).states), tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    ids = [each.get("id") for each in root.iter() if each.get("id")]
    assert sorted(ids) == sorted({use.get(HREF)[1:] for use in root.findall(".//{*}use")})


def test_the_size_follows_the_runs_and_not_the_area():
    solid = Pattern.from_array(np.ones((500, 500)))
    assert len(render.paint_svg(solid, Canvas((2500, 2500), zoom=5))) < 25_000


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (hashlife.load("spacefiller")[10**18], "smaller than pixels"),
        (soup("Life", side=1100), "over 250,000 shapes"),
    ],
)
def test_a_vast_pattern_is_held_as_an_image(tmp_path, pattern, cause):
    assert cause in render.save_image(pattern, tmp_path / "a.svg", size=(1200, 1200))
    source = ElementTree.parse(tmp_path / "a.svg").find("{*}image").get(HREF)
    held = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))
    assert held.tobytes() == render.picture(pattern, size=(1200, 1200)).tobytes()


def test_a_name_stays_text(tmp_path):
    name = "</title><script>alert(1)</script>&\uffff"
    command("show", "-", "-o", tmp_path / "a.svg", input=f"#N {name}\nx = 3, y = 1\n3o!")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert root.find("{*}title").text == name.replace("\uffff", "\ufffd")
