"""Identifying many patterns: in turn, in local processes, or on a cluster.

`many.py` is the entry point, and `small.py` gathers small patterns into batches for the kernel.
`workers.py` says what a set of workers must offer, `feeder.py` keeps any such set busy, and
`sizes.py` says how large a batch should be. The search of soups uses those three as well.
"""

# The earliest pickles look for `Outcome` in this module.
from .outcome import Outcome as Outcome
