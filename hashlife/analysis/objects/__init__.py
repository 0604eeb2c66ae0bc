"""The objects in a pattern as it stands: their places, their measures and their names."""
