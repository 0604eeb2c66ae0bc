"""The command line. It parses, calls the public API and prints, and does nothing else."""
