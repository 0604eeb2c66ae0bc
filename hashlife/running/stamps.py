"""The comment that makes a macrocell file a checkpoint.

It is the file's last comment, and has up to three parts:

    hashlife checkpoint of HASH, waiting for EVENT, sealed HASH

- The *origin* is the opening words, with a hash of the pattern, rule and generation that the run
  began with. A run resumes only from a file whose origin is the same as the run's.
- The *awaited* event is one that the run has watched for in every generation since it began.
- The *seal* is a hash of the saved pattern's generation, population and bounding box. Comments
  stay with a pattern when it is advanced or cropped, so without a seal such a pattern could pass
  for the checkpoint. Checkpoints from earlier versions may have no seal.
"""

from typing import NamedTuple

from ..formats.text.notes import CHECKPOINT, WAITING_FOR
from ..pattern import Pattern, tree_of
from ..rule import Rule
from ..support.wording import to_digits

_SEALED = ", sealed "


class Stamp(NamedTuple):
    """The parts of a checkpoint's comment. Each is empty if it is absent."""

    origin: str
    awaited: str
    seal: str

    @property
    def is_of_checkpoint(self) -> bool:
        return self.origin.startswith(CHECKPOINT)


def stamp_in(saved: Pattern) -> Stamp:
    """Splits a pattern's last comment into the parts that a checkpoint's would have."""
    comment = saved.comments[-1] if saved.comments else ""
    rest, _, seal = comment.partition(_SEALED)
    origin, _, awaited = rest.partition(WAITING_FOR)
    return Stamp(origin, awaited, seal)


def stamped(pattern: Pattern, origin: str, awaited: str) -> Pattern:
    """The pattern, with the comment of a checkpoint added after the comments that it has."""
    wait = WAITING_FOR + awaited if awaited else ""
    comment = origin + wait + _SEALED + seal_of(pattern)
    return pattern.replace(comments=(*pattern.comments, comment))


def origin_of(start: Pattern, rule: Rule) -> str:
    """The origin of a run that begins with these cells, in this rule."""
    prefix = f"{rule} {to_digits(start.generation)}\n".encode()
    return CHECKPOINT + tree_of(start).fingerprint(prefix)


def seal_of(pattern: Pattern) -> str:
    import xxhash

    numbers = [pattern.generation, pattern.population]
    if box := pattern.bounding_box:
        numbers += box
    return xxhash.xxh3_64_hexdigest(" ".join(map(hex, numbers)).encode())
