"""Places that documents come from: a folder, or a host with a cache in front of it."""
