"""The prompt of `wealwoe play`: one keyboard, which speaks for every seat."""
