import pytest


@pytest.fixture
def short_search(monkeypatch):
    """Where there is no period, the search for one would use all the time that it is given."""
    monkeypatch.setattr("hashlife.prediction.laws.fitting._MOST_MULTIPLIER", 8)
