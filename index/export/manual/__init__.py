"""A site as a manual. `pages` lays each page out, in a dialect that the other modules give it."""
