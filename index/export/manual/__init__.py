"""Writes a site as a manual. It may import `export`, `analysis`, `store`, `text` and `domain`."""
