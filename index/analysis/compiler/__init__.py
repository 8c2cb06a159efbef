"""Runs the user's C or C++ compiler on a site's headers, only to preprocess or to check syntax."""
