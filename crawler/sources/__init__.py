"""Reads documents from a folder, an archive or a host. It imports only from `crawler`."""
