"""Questions about a pattern's future: its population, how it grows, and what it becomes."""

import importlib
import sys
from typing import TYPE_CHECKING

from .series import even_generations as even_generations
from .series import log_generations as log_generations
from .series import populations as populations

# The modules that hold the other public names. They take as long to import as a short series takes
# to compute, so each is imported only when one of its names is first used.
_HOMES = {
    "CycleStatistics": ".identity",
    "Growth": "..prediction.results",
    "Identity": ".identity",
    "Match": ".objects.records",
    "Mechanism": ".identity",
    "Outcome": ".batch.outcome",
    "PlacedObject": ".objects.records",
    "SoupCensus": ".soups.census",
    "SoupSearch": ".soups.search",
    "UnsettledSoup": ".soups.census",
    "apgcode": ".objects.census",
    "growth": "..prediction.laws.search",
    "identify": ".fate.verdict",
    "identify_many": ".batch.many",
}

# The earliest pickles look for `Growth` in `hashlife.analysis.laws`, which no longer exists. That
# name is made to stand for this package, which exports the class.
sys.modules["hashlife.analysis.laws"] = sys.modules[__name__]

# A type checker sees the names of `_HOMES` as plain imports. At run time, `__getattr__` finds them.
if TYPE_CHECKING:
    from ..prediction.laws.search import growth as growth
    from ..prediction.results import Growth as Growth
    from .batch.many import identify_many as identify_many
    from .batch.outcome import Outcome as Outcome
    from .fate.verdict import identify as identify
    from .identity import CycleStatistics as CycleStatistics
    from .identity import Identity as Identity
    from .identity import Mechanism as Mechanism
    from .objects.census import apgcode as apgcode
    from .objects.records import Match as Match
    from .objects.records import PlacedObject as PlacedObject
    from .soups.census import SoupCensus as SoupCensus
    from .soups.census import UnsettledSoup as UnsettledSoup
    from .soups.search import SoupSearch as SoupSearch
else:
    __all__ = sorted([*_HOMES, "even_generations", "log_generations", "populations"])

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
