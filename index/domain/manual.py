"""Defines a manual page as data. The terminal, Markdown, MCP and the browser only render it."""

from msgspec import Struct

from .description import Blocks


class Item(Struct, frozen=True, kw_only=True):
    """Holds an entity as a list names it."""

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
    badges: list[str] = []  # such as `deprecated`, where the list does not already say so
    summary: str | None = None  # its brief, or else its first sentence
    noun: str | None = None  # its kind, as its language says it
    enumerators: list[str] = []  # of an enum, with their values


class ItemList(Struct, frozen=True, kw_only=True):
    title: str
    items: list[Item]
    inherited_from: Item | None = None
    holds_own: bool = False  # the items are the page's own members, and not only related to it
    is_authors: bool = False  # its author chose the title and the members
    description: str | None = None  # what an author wrote under a heading of their own
    blocks: Blocks = ()  # the same, for renderers

    @property
    def shows_declarations(self) -> bool:
        return self.holds_own or self.inherited_from is not None


class Argument(Struct, frozen=True, kw_only=True):
    name: str | None
    type: str | None
    default_value: str | None
    direction: str | None
    description: str | None


class PageFact(Struct, frozen=True):
    """Holds a line such as `Declared in: a.h, b.h`."""

    label: str
    values: list[tuple[str, Item | None]]  # each text, and what it leads to

    @property
    def text(self) -> str:
        return ", ".join(text for text, _ in self.values)


class ManualEntry(Item, frozen=True, kw_only=True):
    """Holds all that is known of an entity."""

    description: str | None = None
    returns: str | None = None
    value: str | None = None
    parameters: list[Argument] = []
    files: list[str] = []  # that declare it
    include: str | None = None
    defined_at: str | None = None  # a file and a line
    source: str | None = None  # its lines in a header, each after its number, if asked for
    lists: list[ItemList] = []
    notes: list[str] = []
    # These two are for renderers. The JSON has the same in the fields above.
    facts: list[PageFact] = []
    blocks: Blocks = ()


class Manual(Struct, frozen=True, kw_only=True):
    """Holds the entities that share a name, such as a function's overloads."""

    name: str
    site: str
    entries: list[ManualEntry]
    notes: list[str]
    language: str = ""  # of its code, for a highlighter
    roots: dict[str, tuple[str | None, str]]  # by site: where its pages lie, and their extension
