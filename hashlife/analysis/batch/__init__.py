"""Identifying many patterns: in turn, in local processes, or on a cluster.

`many.py` is the entry point. `workers.py` says what a set of workers must offer, and `feeder.py`
keeps any such set busy. The search of soups uses those two as well.
"""

# The earliest pickles look for `Outcome` in this module.
from .outcome import Outcome as Outcome
