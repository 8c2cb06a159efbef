"""What can go wrong after fetching.

Error               ends the command; its text is the one line that the user sees
  WrongUsage        what was typed is wrong or not enough; the exit status is 2
Unreadable          concerns one document, and becomes a row in `problems`
  NotDoxygen        it is somebody else's file
"""


class Error(Exception):
    """The command failed, and the database is unchanged."""


class WrongUsage(Error):
    """The command needs other arguments, or a file that it was given is not valid."""


class Unreadable(Exception):
    pass


class NotDoxygen(Unreadable):
    pass


class UnknownName(Error):
    """A site has nothing of the name that was typed."""
