"""Pairs what two sites show, and says what changed: `diff` lists it, and `compat` judges it.

It may import `analysis.model`, `analysis.compiler` and `analysis.unseen`, and below them
`parse.source`, `store`, `text` and `domain`.
"""
