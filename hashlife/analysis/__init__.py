"""Questions about a pattern's future: its population, how it grows, and what it becomes."""

import importlib
from typing import TYPE_CHECKING

from .series import log_generations, populations

# The rest take as long to import as a short series takes to compute, so they load on first use.
_MODULE_OF = {
    "Growth": "laws",
    "Identity": "fate",
    "Outcome": "batch",
    "apgcode": "naming",
    "growth": "laws",
    "identify": "fate",
    "identify_many": "batch",
}

if TYPE_CHECKING:
    from .batch import Outcome, identify_many
    from .fate import Identity, identify
    from .laws import Growth, growth
    from .naming import apgcode
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f".{_MODULE_OF[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Growth",
    "Identity",
    "Outcome",
    "apgcode",
    "growth",
    "identify",
    "identify_many",
    "log_generations",
    "populations",
]
