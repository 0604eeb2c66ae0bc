"""Memory outside the store that counts against its limit."""

import contextlib

from .._core import Kernel
from ..errors import MemoryLimitError
from ..support.wording import size_text
from .store import MORE_MEMORY, Store

# A job's needs are not passed on to the store until this much is still to be borrowed. So a small
# job never calls the store.
_LEAST_BORROWED_BYTES = 1 << 20


class Loan(contextlib.AbstractContextManager["Loan"]):
    """The memory that one job needs for its arrays or text, until the end of a `with` block.

    A loan allocates nothing: the job declares what it is about to take. The store then makes room,
    forgetting results if it must. If the patterns still in use leave too little, MemoryLimitError
    is raised.

    Args:
        store: the store whose limit this counts against. With None, nothing is counted.
        job: the subject of that error's message, such as "the picture".
        size_bytes: what the job needs at first. It may `add` more later.
        remedy: anything that the user could do besides allowing more memory.
    """

    def __init__(
        self, store: Store | None, job: str, size_bytes: int = 0, remedy: str = ""
    ) -> None:
        self._store = store
        self._job = job
        self._remedy = remedy
        self._needed_bytes = 0
        self._borrowed_bytes = 0
        self.add(size_bytes)

    def add(self, size_bytes: int) -> None:
        """Borrows this many more bytes."""
        self._needed_bytes += size_bytes
        shortfall = self._needed_bytes - self._borrowed_bytes
        if self._store is None or shortfall < _LEAST_BORROWED_BYTES:
            return
        try:
            self._store.call(Kernel.borrow, shortfall)
        except MemoryLimitError:
            remedies = f"{MORE_MEMORY}, or {self._remedy}" if self._remedy else MORE_MEMORY
            raise MemoryLimitError(
                f"out of memory: {self._job} needs at least {size_text(self._needed_bytes)}, and "
                f"the limit is {size_text(self._store.limit_bytes)} in all; {remedies}"
            ) from None
        self._borrowed_bytes += shortfall

    def __exit__(self, *exception: object) -> None:
        if self._store and self._borrowed_bytes:
            self._store.call(Kernel.repay, self._borrowed_bytes)
