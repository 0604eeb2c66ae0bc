"""Periodic things: their cycles, the bodies and objects in them, and what those are called."""
