"""What any layer may need, and that knows nothing of Life."""
