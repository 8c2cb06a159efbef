"""Reads pages by their CSS classes and anchors, which Doxygen does not translate.

A *row* is a member's line in a summary table, and its *block* is where the page documents it below.
English words are read only where no class or anchor tells.

It may import `parse.links`, `text`, `domain` and `crawler.recognise`.
"""
