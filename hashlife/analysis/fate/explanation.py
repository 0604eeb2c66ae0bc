"""What is known of how a pattern grows, as the searches for a mechanism report it."""

import dataclasses

from ...prediction.effort import FixedLimit, Reason
from ...prediction.figures.geometry import Velocity
from ...rule import Rule
from ...tree.cycles import Cycle
from ..identity import Identity, Machine, Mechanism
from ..objects.names import speed_text


class Unexplained(FixedLimit):
    """Why a mechanism, or some part of one, is missing."""

    NOT_SOUGHT = "in this rule, no engine is sought"
    NO_ENGINE = "no engine was found to account for it"
    UNCOUNTED = "its trail is all of a piece, or too intricate to be counted as objects"
    NO_BREEDER = "it was not told which part makes the engines"


@dataclasses.dataclass(frozen=True)
class Explanation:
    """The part of an `Identity` that says what makes the pattern grow."""

    whole: Mechanism | None = None
    """The pattern's engine. If it has several, this describes them together."""
    engines: tuple[Mechanism, ...] | None = None
    """This field and the next three mean what those of an `Identity` do."""
    lays: Mechanism | None = None
    lays_every: int | None = None
    object_names: dict[str, str] = dataclasses.field(default_factory=dict)
    notes: tuple[Reason | str, ...] = ()

    def added_to(self, identity: Identity) -> Identity:
        """Returns the identity with these facts added. The caller must add the notes itself."""
        if not self.whole:
            return identity
        return dataclasses.replace(
            identity,
            mechanism=self.whole.mechanism,
            period=self.whole.period,
            displacement=self.whole.displacement,
            speed=self.whole.speed,
            emits=self.whole.emits,
            leaves=self.whole.leaves,
            engines=self.engines,
            lays=self.lays,
            lays_every=self.lays_every,
            object_names=self.object_names,
        )


def mechanism_of(machine: Machine, period: int, velocity: Velocity | None, rule: Rule) -> Mechanism:
    """A mechanism whose output is not counted. With no velocity, it has no displacement."""
    displacement = None
    speed = None
    if velocity is not None:
        displacement = velocity.travel(period)
        speed = speed_of(velocity, period, rule)
    return Mechanism(machine, period, displacement, speed, emits=None, leaves=None)


def speed_of(velocity: Velocity, period: int, rule: Rule) -> str | None:
    """A corner's speed in words, such as `c/4 diagonal`. It is None if the corner stays put."""
    cycle = Cycle(period, *velocity.travel(period))
    return speed_text(cycle, rule) if cycle.moves else None
