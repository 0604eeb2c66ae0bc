"""Proving that a pattern dies, repeats, or leaves only ash and escaping ships."""
