"""Drawing on a terminal. Every command uses it, and it imports none of them."""
