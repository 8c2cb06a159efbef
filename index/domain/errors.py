"""Defines what can go wrong after fetching."""


class Error(Exception):
    """Ends the command, with the database unchanged. Its text is the line that the user sees."""


class WrongUsage(Error):
    """Says that the arguments, or a file that they name, are not valid. The exit status is 2."""


class Unreadable(Exception):
    """Says that one document could not be parsed. It becomes a row in `problems`."""


class NotDoxygen(Unreadable):
    """Says that Doxygen did not write a document."""


class UnknownName(Error):
    """Says that a site has nothing of the name that was typed."""
