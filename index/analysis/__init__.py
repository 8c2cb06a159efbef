"""Answers questions about stored sites, as records that others render.

It may import `store`, `text` and `domain`, and `parse.source` to read C and C++. It never imports
the crawler, `resolve` or the rest of `parse`.
"""
