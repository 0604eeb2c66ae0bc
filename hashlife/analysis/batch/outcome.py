"""What came of one pattern of many."""

from typing import NamedTuple

from ...pattern import Pattern
from ...prediction.results import Identity
from ...support.pickles import public
from ...support.wording import printable


@public
class Outcome(NamedTuple):
    """What came of one pattern: its identity, or else the reason why there is none."""

    source: str | Pattern
    identity: Identity | None
    error: str | None

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints."""
        if self.identity is None:
            return {"source": _label(self.source), "error": self.error}
        return {"source": _label(self.source), **self.identity.as_dict()}


def outcome_of(source: str | Pattern, answer: Identity | str) -> Outcome:
    """The answer may be the reason for a failure, which does not itself name the source."""
    if isinstance(answer, str):
        return Outcome(source, None, f"{printable(_label(source))}: {answer}")
    return Outcome(source, answer, None)


def _label(source: str | Pattern) -> str:
    return source if isinstance(source, str) else source.name or repr(source)
