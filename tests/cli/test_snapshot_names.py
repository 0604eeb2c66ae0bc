"""The generation in the name of a snapshot."""

import pytest

from helpers import command


@pytest.mark.parametrize("field", ["{gen:03d}", "{gen:03}"])
def test_names_are_padded_so_that_they_sort(tmp_path, field):
    command(
        "run", "block", "--to", 1000, "--every", 450, "-o", f"{field}-{{gen}}.rle", cwd=tmp_path
    )
    names = {path.stem for path in tmp_path.iterdir()}
    assert names == {"000-0", "450-450", "900-900", "1000-1000"}


@pytest.mark.parametrize("field", ["{gen:6d}", "{gen:x}", "{gen:099999d}"])
def test_any_other_format_is_refused(tmp_path, field):
    done = command("run", "block", "--to", 1, "-o", f"{field}.rle", cwd=tmp_path, status=2)
    assert "{gen:06d}" in done.stderr
    assert not list(tmp_path.iterdir())
