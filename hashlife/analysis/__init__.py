"""Questions about a pattern's future: its population, how it grows, and what it becomes."""
