"""What a pattern is or becomes. `verdict.py` is the entry point."""

# Pickles of format 1 look for `Identity` in this module.
from ..identity import Identity as Identity
