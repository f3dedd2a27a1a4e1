"""Checking a log: each command decided again, the notices, and one roll's story."""
