"""Serves a database to a coding assistant. It may import `analysis`, `store`, `text`, `domain`."""
