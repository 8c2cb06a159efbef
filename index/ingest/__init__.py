"""Fills a database, by wiring together the crawler, `parse`, `resolve` and `store`."""
