"""Holds the ready-made questions and their SQL, and runs them.

It may import the rest of `analysis`, and `store`, `text` and `domain`.
"""
