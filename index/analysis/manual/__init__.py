"""Puts manual pages together."""
