"""Runs the user's C or C++ compiler on a site's headers, only to preprocess or to check syntax.

It may import `domain`. It knows nothing of the database.
"""
