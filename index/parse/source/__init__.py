"""Reads the declarations in a C or C++ header that has a listing, but no page."""
