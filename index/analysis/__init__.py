"""Answers about stored sites, as records."""
