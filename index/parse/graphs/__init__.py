"""Reads DOT and SVG into one `Drawing`, and gives its edges their meaning.

It may import `parse.links` and `domain`.
"""
