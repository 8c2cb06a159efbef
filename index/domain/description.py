"""What an author wrote about a thing."""

from msgspec import Struct


class Description(Struct, frozen=True, kw_only=True):
    """A field named as a column of the thing's table is stored there."""

    brief: str | None = None

    def __or__(self, other: "Description") -> "Description":
        """This one, with what it lacks taken from the other."""
        return self if self.brief else other


UNDESCRIBED = Description()
