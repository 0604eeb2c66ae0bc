"""Taking a pattern far: the schedule of leaps, and its checkpoints."""
