"""The manual page of a thing: what `show`, the Markdown export and the browser all say of it."""

from msgspec import Struct

from index.domain.description import Blocks


class Item(Struct, frozen=True, kw_only=True):
    """A thing, as a list names it."""

    site: str
    table: str
    id: int
    kind: str | None
    name: str  # qualified
    signature: str | None = None
    protection: str | None = None
    brief: str | None = None
    deprecated: str | None = None
    url: str | None = None


class Listing(Struct, frozen=True, kw_only=True):
    title: str
    items: list[Item]
    inherited_from: Item | None = None
    holds_own: bool = False  # the items are parts of the thing, and not only related to it


class Argument(Struct, frozen=True, kw_only=True):
    name: str | None
    type: str | None
    default_value: str | None
    direction: str | None
    description: str | None


class Entry(Item, frozen=True, kw_only=True):
    """All that is known of a thing."""

    description: str | None = None
    returns: str | None = None
    value: str | None = None
    parameters: list[Argument] = []
    files: list[str] = []  # that declare it
    include: str | None = None
    defined_at: str | None = None  # a file and a line
    lists: list[Listing] = []
    notes: list[str] = []
    blocks: Blocks = ()  # the description's tree, for writing it in other forms


class Manual(Struct, frozen=True, kw_only=True):
    """The things that share a name, such as a function's overloads."""

    name: str
    site: str
    entries: list[Entry]
    notes: list[str]
    roots: dict[str, tuple[str | None, str]]  # by site: where its pages lie, and their extension
