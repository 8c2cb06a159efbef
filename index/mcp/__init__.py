"""Serves a database to a coding assistant. It may import any layer below `api` and `cli`."""
