"""Defines a link, and the place in a site that it leads to."""

from msgspec import Struct


class Target(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Names a place in the site: a page, and an anchor in it."""

    page: str  # its path from the root, without extension
    anchor: str = ""

    @property
    def key(self) -> str:
        """Identifies the thing that is shown there. It is never taken apart again."""
        return key_at(self.page, self.anchor)


def key_at(page: str, anchor: str) -> str:
    return f"{page}#{anchor}" if anchor else page


class Link(Struct, frozen=True, order=True, gc=False):
    target: Target | None  # None if it is not a link, or leads outside this site
    label: str
    outside: str | None = None  # where it leads if not: a URL, or a path from the site's root

    @property
    def page(self) -> str | None:
        return self.target.page if self.target else None

    @property
    def key(self) -> str | None:
        return key_at(self.target.page, self.target.anchor) if self.target else None
