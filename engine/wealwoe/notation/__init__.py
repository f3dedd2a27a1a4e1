"""The one dice grammar and evaluator, for play, the odds and the importers."""
