"""The layers of the kernel, as docs/architecture.md gives them. import-linter sees only Python."""

import re

import pytest

from helpers import ROOT

KERNEL = ROOT / "hashlife" / "native"
BINDINGS = [
    "kernel.hpp",
    "module.cpp",
    "module_ash.hpp",
    "module_ash.cpp",
    "module_mosaic.cpp",
    "module_soups.cpp",
]

# Each layer may include only itself and the layers before it.
LAYERS = [
    "platform",
    "store",
    "walks",
    "text",
    "leaf",
    "streams",
    "tiles",
    "cubes",
    "step",
    "ash",
    "mosaic",
]


def layers_included_by(path):
    return set(re.findall(r'#include "([^/"]*)', path.read_text(encoding="utf-8")))


def test_every_file_of_the_kernel_is_in_a_layer():
    assert {path.name for path in KERNEL.iterdir()} == {*LAYERS, *BINDINGS}


@pytest.mark.parametrize("layer", LAYERS)
def test_includes_point_down_the_layers(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1])
    for path in (KERNEL / layer).iterdir():
        assert layers_included_by(path) <= allowed, path.name
