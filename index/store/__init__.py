"""The database: opening and migrating it, and writing and reading one site."""
