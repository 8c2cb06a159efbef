"""Directories as a graph, the cheapest way to break their cycles, and rules for includes."""
