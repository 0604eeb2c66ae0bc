"""What a pattern is or becomes. `verdict.py` is the entry point."""

# The earliest pickles look for `Identity` in this module.
from ..identity import Identity as Identity
