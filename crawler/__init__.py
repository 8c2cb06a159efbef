"""Finds a Doxygen tree and fetches its documents. Knows nothing of what they mean."""
