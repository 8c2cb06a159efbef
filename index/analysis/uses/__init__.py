"""Finds the lines of a user's code that a change of a library touches."""
