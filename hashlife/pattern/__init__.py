"""`Pattern`, and the functions by which the layers above reach what is inside one."""

from .inside import (
    advanced,
    box_of,
    known_future_of,
    later_pattern,
    pattern_of,
    scope_of,
    tree_of,
    with_known_future,
)
from .value import Pattern, check_pattern

__all__ = [
    "Pattern",
    "advanced",
    "box_of",
    "check_pattern",
    "known_future_of",
    "later_pattern",
    "pattern_of",
    "scope_of",
    "tree_of",
    "with_known_future",
]
