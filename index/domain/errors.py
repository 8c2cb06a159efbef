"""What can go wrong after fetching.

Error               ends the command; its text is the one line that the user sees
Unreadable          concerns one document, and becomes a row in `problems`
  NotDoxygen        it is somebody else's file
"""


class Error(Exception):
    """The command failed, and the database is unchanged."""


class Unreadable(Exception):
    pass


class NotDoxygen(Unreadable):
    pass


class UnknownName(Error):
    """A site has nothing of the name that was typed."""
