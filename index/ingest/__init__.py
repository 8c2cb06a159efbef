"""Fills a database. It may import the crawler, `parse`, `resolve`, `store` and what they do."""
