"""How a population grows."""
