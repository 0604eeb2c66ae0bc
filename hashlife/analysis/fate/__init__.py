"""What a pattern is or becomes. Start at verdict.py, which has `identify`."""

from ...prediction.results import Identity as Identity  # Pickles of format 1 name it here.
