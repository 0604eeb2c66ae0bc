"""How the kernel's ash analysis is called: within a budget, and with what it knows of a rule."""

import contextlib
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from .._core import Kernel, ShapeMemo
from ..rule import PLAIN, Rule, Trait
from ..support.budget import Budget
from .compiling import compiled
from .states import code_layers
from .store import Store

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

ASH_NEEDS = PLAIN & ~Trait.TWO_STATES
"""What must be true of a rule for ash, objects and apgcodes.

The analysis assumes that a part does the same in any place and in any generation, and that parts
which are far apart have no effect on one another. It takes a cell in any state but 0 to be alive,
so the marks of a History or Super rule are cells like any others.
"""

# A `ShapeMemo` holds what the analysis has learnt of the periodic shapes of one rule. A store keeps
# this many at most, and drops them all when it needs another.
_MOST_MEMOS = 4

# A body with more changes of state than this in its period is not divided into objects, but counts
# as one. A change from one live state to another counts twice. Dividing a body that has this many
# takes about five seconds.
_MOST_CHANGES = 200_000_000
_MOST_CHANGES_IN_MANY_STATES = 8_000_000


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
    # Two rule files may act alike but state different symmetries, and so give different codes.
    transitions = rule.meaning.transitions
    key = transitions.identity.hex() if transitions else rule
    memo = store.shape_memos.get(key)
    if memo is None:
        if len(store.shape_memos) >= _MOST_MEMOS:
            store.shape_memos = {}
        memo = _new_memo(rule)
        store.shape_memos[key] = memo
    return call_analysis(store, budget, method, memo, *arguments)


def _new_memo(rule: Rule) -> ShapeMemo:
    most_changes = _MOST_CHANGES if rule.states == 2 else _MOST_CHANGES_IN_MANY_STATES
    return ShapeMemo(
        compiled(rule), rule.symmetries, code_layers(rule), rule.meaning.neighbours, most_changes
    )
