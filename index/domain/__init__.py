"""Holds the records and rules that all layers share. It imports no other layer, and does no I/O."""
