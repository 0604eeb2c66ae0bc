"""The populations that the viewer has seen, which its graph plots."""

_MOST_SAMPLES = 800

# Samples that have become too many are *thinned*. A linear axis of generations is cut into this
# many equal slots, and so is a logarithmic one. Only the first sample in each slot is kept, which
# leaves at most about two thirds of the samples.
_SLOTS_PER_AXIS = _MOST_SAMPLES // 3

# The logarithm of a number is measured in eighths of a bit, as the bit length of its eighth power.
_STEPS_PER_BIT = 8


class Samples:
    """The populations of some generations. They are thinned out whenever there are too many."""

    def __init__(self, populations: dict[int, int]) -> None:
        self._populations = populations

    def add(self, generation: int, population: int) -> None:
        self._populations[generation] = population
        if len(self._populations) > _MOST_SAMPLES:
            self._thin()

    def up_to(self, last: int) -> dict[int, int]:
        """A new dictionary of the populations by generation, as far as generation `last`."""
        return {
            generation: population
            for generation, population in self._populations.items()
            if generation <= last
        }

    def _thin(self) -> None:
        """Keeps only the samples that come first in a slot of either axis."""
        generations = sorted(self._populations)
        first = generations[0]
        span = generations[-1] - first
        log_span = _STEPS_PER_BIT * span.bit_length()
        first_in_linear_slot: dict[int, int] = {}
        first_in_log_slot: dict[int, int] = {}
        for generation in generations:
            age = generation - first
            log_age = (age**_STEPS_PER_BIT).bit_length()
            linear_slot = (_SLOTS_PER_AXIS * age) // span
            log_slot = (_SLOTS_PER_AXIS * log_age) // log_span
            first_in_linear_slot.setdefault(linear_slot, generation)
            first_in_log_slot.setdefault(log_slot, generation)
        kept = [*first_in_linear_slot.values(), *first_in_log_slot.values()]
        self._populations = {generation: self._populations[generation] for generation in kept}
