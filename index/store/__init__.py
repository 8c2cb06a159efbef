"""Opens and migrates the database, and writes and reads sites. It may import `text`, `domain`."""
