"""How a population grows."""

from ..results import Growth as Growth  # Pickles of format 1 name it here.
