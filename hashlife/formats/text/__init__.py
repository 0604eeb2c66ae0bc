"""What all the formats share: unpacking a file, and reading its lines, rule, name and comments."""
