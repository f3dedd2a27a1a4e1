"""Two rule systems, each in one module."""
