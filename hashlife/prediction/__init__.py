"""The searches that find out what a pattern will do: that it settles, or how it grows.

A run uses them to skip work, and `hashlife.analysis` puts their findings into verdicts.
"""
