"""Lays two sites over one another, and says what changed."""
