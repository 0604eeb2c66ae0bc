"""The census of many random soups."""
