"""Finds a Doxygen tree and fetches its documents. It imports nothing from the other layers."""
