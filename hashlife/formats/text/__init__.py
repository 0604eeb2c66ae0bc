"""From a file's bytes to the text and notes that every format reads."""
