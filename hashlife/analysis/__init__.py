"""Questions about a pattern's future: its population, how it grows, and what it becomes."""

import importlib
from typing import TYPE_CHECKING

from .series import even_generations, log_generations, populations

# These take as long to import as a short series takes to compute, so each waits until it is used.
_HOMES = {
    **dict.fromkeys(["CycleStatistics", "Growth", "Identity", "Mechanism"], ".results"),
    **dict.fromkeys(["Match", "PlacedObject"], ".objects.records"),
    **dict.fromkeys(["Outcome", "identify_many"], ".batch"),
    **dict.fromkeys(["SoupCensus", "SoupSearch"], ".soups"),
    "apgcode": ".objects.census",
    "growth": ".laws",
    "identify": ".fate",
}

__all__ = [
    "CycleStatistics",
    "Growth",
    "Identity",
    "Match",
    "Mechanism",
    "Outcome",
    "PlacedObject",
    "SoupCensus",
    "SoupSearch",
    "apgcode",
    "even_generations",
    "growth",
    "identify",
    "identify_many",
    "log_generations",
    "populations",
]

if TYPE_CHECKING:
    from .batch import Outcome, identify_many
    from .fate import identify
    from .laws import growth
    from .objects.census import apgcode
    from .objects.records import Match, PlacedObject
    from .results import CycleStatistics, Growth, Identity, Mechanism
    from .soups import SoupCensus, SoupSearch
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
