"""Finds the lines of a user's C or C++ files that use parts of a library.

It reads names, and does not compile. Missing a use is the worse error, so a name whose meaning we
cannot tell is listed, and marked as doubtful.
"""
