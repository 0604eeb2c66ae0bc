"""How the kernel's ash analysis is called: within a budget, and with what it knows of a rule."""

import contextlib
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from .._core import Kernel, ShapeMemo
from ..rule import PLAIN, Rule
from ..support.budget import Budget
from .compiling import compiled
from .store import Store

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

ASH_NEEDS = PLAIN
"""What must be true of a rule for ash, objects and apgcodes.

The analysis runs cells of two states. It assumes that a part does the same in any place and in any
generation, and that parts which are far apart have no effect on one another.
"""

# A `ShapeMemo` holds what the analysis has learnt of the periodic shapes of one rule. A store keeps
# this many at most, and drops them all when it needs another.
_MOST_MEMOS = 4

# A body with more births and deaths than this in its period is not divided into objects, but
# counts as one. Dividing a body that has this many takes about five seconds.
_MOST_CHANGES = 20_000_000


def call_analysis(
    store: Store,
    budget: Budget,
    method: Callable[[Kernel, float, *_Arguments], _Result],
    *arguments: *_Arguments,
) -> _Result:
    """Calls a method of the analysis, which stops when the budget's time or allowance is spent.

    The method is given the work that it may do, followed by `arguments`.
    """
    budget.check()
    # The kernel heeds only the deadline of the innermost `binding` block. So a budget that has no
    # deadline opens no block, as that would hide the deadline of an outer one.
    with budget.binding() if budget.has_deadline else contextlib.nullcontext():
        return store.call(method, budget.work_left, *arguments)


def call_in_rule(
    store: Store,
    rule: Rule,
    budget: Budget,
    method: Callable[[Kernel, float, ShapeMemo, *_Arguments], _Result],
    *arguments: *_Arguments,
) -> _Result:
    """Like `call_analysis`, for a method that advances cells in a rule.

    The method is also given the store's `ShapeMemo` for that rule, before `arguments`.
    """
    assert rule.has(ASH_NEEDS)
    memo = store.shape_memos.get(rule)
    if memo is None:
        if len(store.shape_memos) >= _MOST_MEMOS:
            store.shape_memos = {}
        memo = ShapeMemo(compiled(rule), rule.symmetries, _MOST_CHANGES)
        store.shape_memos[rule] = memo
    return call_analysis(store, budget, method, memo, *arguments)
