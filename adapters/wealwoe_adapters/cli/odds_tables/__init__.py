"""Odds for people: plain formulas, ready-made tables, and their forms on screen and on file."""
