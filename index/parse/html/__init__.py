"""Reads pages by their CSS classes and anchors, which Doxygen does not translate."""
