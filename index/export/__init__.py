"""Writes a site in other formats. It may import `analysis`, `store`, `text` and `domain`."""
