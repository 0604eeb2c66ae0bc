import gc
import itertools
import os

import pytest
from hypothesis import settings

from hashlife import _core

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# The commands must buffer their output as they do for users, or some failures would be hidden.
os.environ.pop("PYTHONUNBUFFERED", None)

# Without its bytecode, each of them would spend longer compiling the package than on its test.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Otherwise it spins on every core as numpy is imported.

_homes = itertools.count()


def pytest_collection_finish():
    """The judges make cells by the million, and the collector would look at each many times."""
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """The user's data folder, for this process and the commands that it starts. It is not made."""
    home = tmp_path_factory.getbasetemp() / f"data-{next(_homes)}"
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(home))
    return home / "hashlife"


@pytest.fixture(params=_core.vector_paths())
def vector_path(request, monkeypatch):
    """Runs a test on each instruction set, for the engines that it makes."""
    monkeypatch.setenv("HASHLIFE_VECTOR_PATH", request.param)
    return request.param
