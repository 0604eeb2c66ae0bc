"""`Outcome`, which `identify_many` yields for each pattern."""

from typing import NamedTuple, TypeAlias

from ...pattern import Pattern
from ...support.pickles import public
from ...support.wording import printable
from ..identity import Identity

Answer: TypeAlias = Identity | str
"""A pattern's identity, or else the reason why it has none."""


@public
class Outcome(NamedTuple):
    """What came of one pattern: its identity, or else the reason why there is none."""

    source: str | Pattern
    """The pattern that was given, or the name by which it was to be loaded, such as a path."""
    identity: Identity | None
    error: str | None

    def as_dict(self) -> dict[str, object]:
        """Returns the record that `hashlife identify --json` prints."""
        if self.identity is None:
            return {"source": _label(self.source), "error": self.error}
        return {"source": _label(self.source), **self.identity.as_dict()}


def outcome_of(source: str | Pattern, answer: Answer) -> Outcome:
    """Returns the outcome of an answer. A reason for failure gets the source's name before it."""
    if isinstance(answer, str):
        return failure(source, f"{printable(_label(source))}: {answer}")
    return Outcome(source, identity=answer, error=None)


def failure(source: str | Pattern, message: str) -> Outcome:
    """Returns the outcome of a failure whose message already names the source."""
    return Outcome(source, identity=None, error=message)


def _label(source: str | Pattern) -> str:
    """Returns what a source is called in messages and JSON."""
    if isinstance(source, str):
        return source
    return source.name or repr(source)
