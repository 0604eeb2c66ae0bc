"""What is known of how a pattern grows, as the searches for a mechanism report it.

An *engine* is a part of a pattern that keeps adding cells, such as a gun, puffer or rake. A
`Mechanism` describes one, by its kind (a `Machine`), its period, its motion and its output.
"""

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
    """Each engine by itself, if there are several."""
    lays: Mechanism | None = None
    """The engines that a breeder makes."""
    lays_every: int | None = None
    """The generations that a breeder takes to make each of those engines."""
    object_names: dict[str, str] = dataclasses.field(default_factory=dict)
    """Names for the objects that the engines make, by apgcode."""
    notes: tuple[Reason | str, ...] = ()
    """Why any facts are missing, and anything else that the verdict's note should say."""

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
    """A mechanism with its period and motion, but with no count of what it emits or leaves.

    If no velocity is given, it has no displacement or speed either.
    """
    displacement = None
    speed = None
    if velocity is not None:
        displacement = velocity.travel(period)
        speed = speed_of(velocity, period, rule)
    return Mechanism(machine, period, displacement, speed, emits=None, leaves=None)


def speed_of(velocity: Velocity, period: int, rule: Rule) -> str | None:
    """A velocity in words, such as `c/4 diagonal`. It is None for something that stays put."""
    cycle = Cycle(period, *velocity.travel(period))
    return speed_text(cycle, rule) if cycle.moves else None
