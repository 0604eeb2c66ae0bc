"""What import-linter and ruff cannot see of the layers in docs/architecture.md."""

import re

import pytest

from helpers import ROOT

KERNEL = ROOT / "hashlife" / "native"
KERNEL_LAYERS = ["platform", "store", "walks", "text", "leaf", "streams", "tiles", "step", "ash"]


def test_every_file_of_the_kernel_is_in_a_layer():
    bindings = {"kernel.hpp", "module.cpp", "module_ash.cpp"}
    assert {path.name for path in KERNEL.iterdir()} == {*KERNEL_LAYERS, *bindings}


@pytest.mark.parametrize("layer", KERNEL_LAYERS)
def test_includes_point_down_the_layers(layer):
    allowed = KERNEL_LAYERS[: KERNEL_LAYERS.index(layer) + 1]
    for path in (KERNEL / layer).iterdir():
        included = re.findall(r'#include "([^/"]*)', path.read_text(encoding="utf-8"))
        assert set(included) <= set(allowed), path.name
