"""Writes a site in other programs' formats."""
