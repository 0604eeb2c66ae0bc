"""Questions about a pattern's future: its population, how it grows, and what it becomes."""

import sys
from typing import TYPE_CHECKING

from .series import even_generations, log_generations, populations

__all__ = [
    "CycleStatistics",
    "Growth",
    "Identity",
    "Match",
    "Mechanism",
    "Outcome",
    "PlacedObject",
    "apgcode",
    "even_generations",
    "growth",
    "identify",
    "identify_many",
    "log_generations",
    "populations",
]

# A pickle records the module of each class and function in it, which must outlast any move. The
# classes set their own, as their values can be made without coming through here.
for _function in (even_generations, log_generations, populations):
    _function.__module__ = __name__

# Pickles of release 0.1 look for public names in these modules, which are no more.
for _name in ("batch", "naming"):
    sys.modules[f"{__name__}.{_name}"] = sys.modules[__name__]

if TYPE_CHECKING:
    from ..batch.many import identify_many
    from ..batch.outcome import Outcome
    from .fate import identify
    from .laws import growth
    from .objects.codes import apgcode
    from .objects.matches import matches_in as matches_in
    from .objects.periodic import rewound as rewound
    from .objects.periodic import statistics_of as statistics_of
    from .objects.records import Match, PlacedObject
    from .objects.separation import objects_of as objects_of
    from .results import CycleStatistics, Growth, Identity, Mechanism
else:

    def __getattr__(name: str) -> object:
        """These take as long to import as a short series takes to compute, so they wait."""
        match name:
            case "CycleStatistics" | "Growth" | "Identity" | "Mechanism":
                from . import results

                value = getattr(results, name)
            case "Outcome":
                from ..batch.outcome import Outcome as value
            case "Match" | "PlacedObject":
                from .objects import records

                value = getattr(records, name)
            case "apgcode":
                from .objects.codes import apgcode as value
            case "growth":
                from .laws import growth as value
            case "identify":
                from .fate import identify as value
            case "identify_many":
                from ..batch.many import identify_many as value
            # These four are not public. They are the way in for the methods of Pattern.
            case "matches_in":
                from .objects.matches import matches_in as value
            case "objects_of":
                from .objects.separation import objects_of as value
            case "rewound":
                from .objects.periodic import rewound as value
            case "statistics_of":
                from .objects.periodic import statistics_of as value
            case _:
                raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value.__module__ = __name__
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
