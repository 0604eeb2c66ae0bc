"""Linear growth, taken as periodic heads and the trails between them."""
