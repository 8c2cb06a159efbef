"""Reads pages by their CSS classes and anchors, which Doxygen does not translate.

It may import `parse.links`, `text`, `domain` and `crawler.recognise`.
"""
