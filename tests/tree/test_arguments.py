"""An argument of the wrong type is an ArgumentError, wherever it is given."""

import pytest

import hashlife
from hashlife import ArgumentError, Pattern, Run, analysis, render, viewer

GLIDER = hashlife.load("glider")

# None of these takes a number or a list of lists.
CALLS = {
    "transform": GLIDER.transform,
    "name": lambda wrong: GLIDER.replace(name=wrong),
    "comments": lambda wrong: GLIDER.replace(comments=wrong),
    "engine": lambda wrong: GLIDER.replace(engine=wrong),
    "engine to load into": lambda wrong: hashlife.load("glider", engine=wrong),
    "cells": Pattern.from_cells,
    "cell": lambda wrong: wrong in GLIDER,
    "window": GLIDER.to_array,
    "generations": GLIDER.populations,
    "number": hashlife.parse_number,
    "size": hashlife.parse_size,
    "duration": hashlife.parse_duration,
    "path to save beside": lambda wrong: hashlife.save_beside(GLIDER, wrong),
    "name to save beside": lambda wrong: hashlife.save_beside(GLIDER, "-", name=wrong),
    "member of a zip": lambda wrong: hashlife.load("glider", member=wrong),
    "path of a picture": render.check_image,
    "checkpoint": lambda wrong: Run(GLIDER, checkpoint=wrong),
    "progress": lambda wrong: Run(GLIDER, progress=wrong),
    "size of a picture": lambda wrong: render.picture(GLIDER, size=wrong),
    "points": lambda wrong: render.chart(wrong, width=40, height=10),
    "sources": lambda wrong: list(analysis.identify_many(wrong)),
    "progress of many": lambda wrong: analysis.identify_many("glider", progress=wrong),
    "pattern to write": hashlife.dumps,
    "generation to view": lambda wrong: viewer.Server(GLIDER, at=wrong),
}


@pytest.mark.parametrize("argument", CALLS)
@pytest.mark.parametrize("wrong", [1.5, [[]]], ids=repr)
def test_a_wrong_type_is_refused(argument, wrong):
    with pytest.raises(ArgumentError):
        CALLS[argument](wrong)


@pytest.mark.parametrize(
    "call",
    [
        Run,
        GLIDER.find,
        analysis.apgcode,
        analysis.growth,
        analysis.identify,
        render.draw,
        render.picture,
        lambda pattern: analysis.populations(pattern, [1]),
        lambda pattern: render.animate(pattern, to=1),
        lambda pattern: hashlife.save_beside(pattern, "glider.rle"),
    ],
)
def test_a_name_is_not_a_pattern(call):
    with pytest.raises(ArgumentError, match="expected a Pattern, not str; load it first"):
        call("glider")


def test_a_time_limit_is_any_real_number_or_text():
    with pytest.raises(ArgumentError, match="time_limit must be a number of seconds"):
        GLIDER.advance(4, time_limit=[])
    assert Run(GLIDER, time_limit=10**400).advance_to(4) == GLIDER.shift(-1, -1)


def test_a_set_has_no_order_and_so_is_no_window():
    with pytest.raises(ArgumentError, match="four numbers"):
        GLIDER.crop({1, 2, 3, 4})
