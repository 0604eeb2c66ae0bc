"""What came of one pattern of many."""

from typing import NamedTuple

from ...support.pickles import public
from ...support.wording import printable
from ..results import Identity


@public
class Outcome(NamedTuple):
    """What came of one pattern: its identity, or else the reason why there is none."""

    source: str
    identity: Identity | None
    error: str | None

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints."""
        if self.identity is None:
            return {"source": self.source, "error": self.error}
        return {"source": self.source, **self.identity.as_dict()}


def failure(source: str, reason: object) -> Outcome:
    """The outcome of failing, for a reason that does not itself name the source."""
    return Outcome(source, None, f"{printable(source)}: {reason}")
