"""The figure that a growing pattern makes from afar, and the proof that it keeps to it."""
