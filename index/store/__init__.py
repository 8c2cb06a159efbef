"""The database: opening and migrating it, and writing one site in one transaction."""
