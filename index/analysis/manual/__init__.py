"""Puts manual pages together.

It may import `analysis.model`, `analysis.caveats`, `store`, `text` and `domain`.
"""
