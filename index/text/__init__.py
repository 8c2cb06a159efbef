"""Turns records into text, and keeps a site's words from becoming syntax.

It may import only `domain`.
"""
