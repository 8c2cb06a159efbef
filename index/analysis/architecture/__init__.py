"""Treats directories as a graph, finds cheap ways to break cycles, and checks rules for includes.

It may import `analysis.caveats` and `analysis.unseen`, and `store`, `text` and `domain`.
"""
