"""Where a link leads."""

from typing import NamedTuple


class Target(NamedTuple):
    """A place in the site."""

    page: str  # its path from the root, without extension
    anchor: str = ""

    @property
    def key(self) -> str:
        """Identifies the thing that is shown there. It is never taken apart again."""
        return f"{self.page}#{self.anchor}" if self.anchor else self.page


class Link(NamedTuple):
    target: Target | None  # None if it is not a link, or leads outside this site
    label: str
    outside: str | None = None  # where it leads if not: a URL, or a path from the site's root

    @property
    def page(self) -> str | None:
        return self.target.page if self.target else None

    @property
    def key(self) -> str | None:
        return self.target.key if self.target else None
