"""Pickles of every public value, as each release wrote them."""

import pickle
from fractions import Fraction

import pytest

import hashlife
from hashlife.analysis import Growth, Identity, Outcome
from helpers import ROOT
from surface import public_objects

GROWTH = Growth("linear", Fraction(1, 6), 30, 1, "estimated", 2**64)
IDENTITY = Identity(
    "grows",
    "estimated",
    2**64,
    period=30,
    name="Gosper glider gun",
    emits={"xq4_153": 1},
    object_names={"xq4_153": "glider"},
    growth=GROWTH,
)
ERRORS = [
    kind("A cause; a remedy.")
    for kind in public_objects().values()
    if isinstance(kind, type) and issubclass(kind, Exception)
]
VALUES = {
    "pattern": hashlife.Pattern.from_cells([(-3, 4), (10**30, 5)], "B2-a/S12"),
    "rule": hashlife.Rule("HighLife"),
    "box": hashlife.Box(-1, 2, 3, 10**30),
    "statistics": hashlife.Statistics(1, 2, 3, 4),
    "catalogue-entry": hashlife.CatalogueEntry("eater", ("fishhook",), "Eater", "It eats."),
    "growth": GROWTH,
    "identity": IDENTITY,
    "outcome": Outcome("gosper-gun", IDENTITY, None),
    "errors": ERRORS,
    "names": public_objects(),
}
SAVED = sorted((ROOT / "tests" / "saved" / "pickles").glob("*/*.pickle"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_pickle_loads(path):
    loaded, expected = pickle.loads(path.read_bytes()), VALUES[path.stem]
    assert type(loaded) is type(expected)
    if path.stem == "names":
        assert len(loaded) > 40
        assert loaded.items() <= expected.items()
    elif path.stem == "errors":
        assert len(loaded) > 8
        assert {(type(e), e.args) for e in loaded} <= {(type(e), e.args) for e in expected}
    else:
        assert (loaded, repr(loaded)) == (expected, repr(expected))


def test_every_value_has_been_saved():
    assert {path.stem for path in SAVED} == set(VALUES)
