"""Answers about a site: what is computed while loading, and the questions that read it."""
