"""How a population grows. Start at search.py, which runs the other searches in this folder."""
