"""Typed lines: short words in, the story of the game out. Loaded when a line is first read."""
