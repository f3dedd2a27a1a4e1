"""Projections of a log: its evenings, its rolls as they ended, luck and recaps."""
