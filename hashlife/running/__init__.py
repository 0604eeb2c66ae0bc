"""Advancing a pattern, however far.

`run.py` is the entry point. A run moves by leaps (`leaps.py`), skips whatever is proved to repeat
(`shortcuts.py`), may wait for an event (`events.py`), and may save as it goes (`checkpoint.py`).
"""
