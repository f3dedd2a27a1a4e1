"""The prompt of `wealwoe play`: short words in, the story of the game out."""
