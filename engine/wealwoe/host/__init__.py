"""What a live table brings that the rules cannot: its dice, its clock and its secrets."""
