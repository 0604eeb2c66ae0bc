"""What a pattern is or becomes."""

from ...prediction.results import Identity as Identity  # Pickles of format 1 name it here.
