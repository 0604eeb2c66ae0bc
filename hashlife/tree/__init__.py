"""Sets of cells as trees. This is the only layer that calls the kernel."""
