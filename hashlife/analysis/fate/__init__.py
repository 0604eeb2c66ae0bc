"""What a pattern is or becomes."""

from ..identity import Identity as Identity  # Pickles of format 1 name it here.
