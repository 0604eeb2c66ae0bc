"""Memory outside the store that counts against its limit."""

import contextlib

from .._core import Kernel
from ..errors import MemoryLimitError
from ..support.wording import size_text
from .store import MORE_MEMORY, Store

# The store is told in steps of this size, so that a small job never calls it.
_STEP_BYTES = 1 << 20


class Loan(contextlib.AbstractContextManager["Loan"]):
    """What one job needs for its arrays or text, until the end of a `with` block.

    The store makes way, forgetting results if it must. If the live patterns leave too little,
    MemoryLimitError comes before the memory is taken. With no store, nothing is counted.
    """

    def __init__(
        self, store: Store | None, job: str, size_bytes: int = 0, remedy: str = ""
    ) -> None:
        self._store, self._job, self._remedy = store, job, remedy
        self._needed = self._borrowed = 0
        self.add(size_bytes)

    def add(self, size_bytes: int) -> None:
        self._needed += size_bytes
        if not self._store or (more := self._needed - self._borrowed) < _STEP_BYTES:
            return
        try:
            self._store.call(Kernel.borrow, more)
        except MemoryLimitError:
            raise MemoryLimitError(
                f"out of memory: {self._job} needs at least {size_text(self._needed)}, and the "
                f"limit is {size_text(self._store.limit_bytes)} in all; {MORE_MEMORY}"
                + (f", or {self._remedy}" if self._remedy else "")
            ) from None
        self._borrowed += more

    def __exit__(self, *exception: object) -> None:
        if self._store and self._borrowed:
            self._store.call(Kernel.repay, self._borrowed)
