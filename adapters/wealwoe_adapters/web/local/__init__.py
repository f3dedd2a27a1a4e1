"""A table with no server: the engine in a worker, and the game in IndexedDB."""
