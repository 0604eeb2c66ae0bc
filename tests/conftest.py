import os

import pytest
from hypothesis import settings

from hashlife import _core

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# The commands must buffer their output as they do for users, or some failures would be hidden.
os.environ.pop("PYTHONUNBUFFERED", None)


@pytest.fixture(params=_core.vector_paths())
def vector_path(request, monkeypatch):
    """Runs a test on each instruction set, for the engines that it makes."""
    monkeypatch.setenv("HASHLIFE_VECTOR_PATH", request.param)
    return request.param
