"""Defines the records of what single documents say. Parsers write them, and `resolve` joins them.

Workers send them by the million, and a Struct without `kw_only` pickles fastest.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct, msgpack

from .declaration import Declaration
from .description import UNDESCRIBED, Blocks, Description
from .source_code import ListedHead
from .target import Link, Target


class Kind(StrEnum):
    """Says what a document is. These are the values of `artifacts.kind`."""

    INDEX = "index"
    PAGE_LIST = "page list"
    CLASS = "class"
    NAMESPACE = "namespace"
    FILE = "file"
    DIRECTORY = "directory"
    GROUP = "group"
    GUIDE = "guide"
    EXAMPLE = "example"
    CONCEPT = "concept"
    MODULE = "module"
    MEMBER_PAGE = "member page"  # with SEPARATE_MEMBER_PAGES
    LISTING = "listing"
    SOURCE = "source"  # a listing that is read only for its text, as its file's page has the rest
    RELATION = "relation"
    MEMBER_LIST = "member list"
    MEMBER_INDEX = "member index"  # a list of members from A to Z
    IMAGE = "image"
    INHERITANCE_GRAPH = "inheritance graph"
    COLLABORATION_GRAPH = "collaboration graph"
    HIERARCHY_GRAPH = "hierarchy graph"
    INCLUDE_GRAPH = "include graph"
    INCLUDED_BY_GRAPH = "included-by graph"
    DIRECTORY_GRAPH = "directory graph"
    CALL_GRAPH = "call graph"
    CALLER_GRAPH = "caller graph"
    OTHER = "other"
    # Short and hashed names hide the kind. The content settles these while it is parsed.
    SOME_CLASS_GRAPH = "class graph"
    SOME_FILE_GRAPH = "file graph"
    SOME_CALL_GRAPH = "member graph"
    UNKNOWN = "unknown"


CLASS_GRAPHS = (Kind.INHERITANCE_GRAPH, Kind.COLLABORATION_GRAPH, Kind.HIERARCHY_GRAPH)
FILE_GRAPHS = (Kind.INCLUDE_GRAPH, Kind.INCLUDED_BY_GRAPH)
CALL_GRAPHS = (Kind.CALL_GRAPH, Kind.CALLER_GRAPH)


class IndexEntry(Struct, frozen=True, gc=False):
    """Holds a row of an index tree, or of a list on a page."""

    kind: Kind
    link: Link  # a file's target is its refid, whether it has a page or only a listing
    parent: int | None = None  # position among the same index's entries
    brief: str | None = None
    has_page: bool = True
    keyword: str | None = None  # `struct`, where the row says so


class Embed(NamedTuple):
    """Names a graph that a page shows."""

    stem: str  # the path without extension
    kind: Kind
    has_svg: bool
    anchor: str | None = None  # of the member whose calls it shows
    is_named: bool = True  # False when we worked the name out, and there may be no such graph
    map_name: str | None = None  # of a hierarchy bitmap: one of its classes, escaped


class Banner(NamedTuple):
    doxygen_version: str | None
    project: str | None
    version: str | None


class Index(Struct, frozen=True, gc=False):
    name: str  # `annotated`, `files`, …
    banner: Banner
    entries: tuple[IndexEntry, ...] = ()
    graphs: tuple[Embed, ...] = ()
    has_graphical_hierarchy: bool = False
    description: Description = UNDESCRIBED  # the front page's text
    title: str = ""
    roots: frozenset[str] = frozenset()  # how its links start, if they were rewritten
    missed: tuple[str, ...] = ()  # what it lists, and we could not read or place
    menus: tuple[str, ...] = ()  # the documents that hold the site's menu
    tabs: frozenset[str] = frozenset()  # the pages that a menu in the page itself leads to

    @property
    def images(self) -> set[str]:
        return _paths(self.description.images)


class PageList(NamedTuple):
    """Holds page names without kinds, from doxygen_crawl.html or the navigation scripts."""

    pages: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()


class Mentions(Struct, frozen=True, gc=False):
    """Holds what Doxygen's own sentences under a member say of other members."""

    overridden: tuple[Target, ...] = ()
    overriders: tuple[Target, ...] = ()
    # In another language, paragraphs that may be either of those, or else the author's.
    unsure: Blocks = ()
    # "References…" and "Referenced by…", each with the words around its links.
    references: tuple[tuple[str, tuple[Link, ...]], ...] = ()


NO_MENTIONS = Mentions()


class Heading(NamedTuple):
    """Holds what an author wrote above some members, with `\\name`."""

    title: str
    blocks: Blocks = ()


class ParsedMember(Struct, frozen=True, gc=False):
    """Holds a member as one page shows it."""

    anchor: str
    name: str  # as shown: qualified on file and group pages; empty for an anonymous enum
    home: str | None  # the page it links to: "" for this one, FOREIGN, or None if unlinked
    declaration: Declaration
    description: Description = UNDESCRIBED
    defined_in: str | None = None  # a file's refid
    line: int | None = None
    type_links: tuple[tuple[str, Link], ...] = ()  # the links in its row, each with its role
    mentions: Mentions = NO_MENTIONS
    declared_as: str | None = None  # its qualified name, from its block; None if it has no block
    enumerators: tuple["ParsedMember", ...] = ()
    heading: Heading | None = None
    is_scoped: bool = False  # whether it is an `enum class`


FOREIGN = "?"


class Include(Struct, frozen=True, gc=False):
    spelling: str
    file: str | None  # its refid, FOREIGN, or None if unlinked
    style: str  # `"`, `<` or `import`
    outside: str | None = None  # where a FOREIGN one links to
    line: int | None = None
    is_conditional: bool = False  # a listing shows it under an #if that we cannot settle


class Relative(NamedTuple):
    link: Link
    protection: str
    is_virtual: bool


class Sentence(NamedTuple):
    """Holds a line such as "Inherits A and B." or "Inherited by C."."""

    lists_bases: bool | None  # None in a language that we cannot read
    relatives: tuple[Relative, ...]
    text: str


class Box(NamedTuple):
    """Holds the place of a class in a built-in inheritance diagram."""

    link: Link
    row: int
    left: int


class InheritedTable(NamedTuple):
    """Stands for a header such as "Public Types inherited from Base" on a class's page."""

    ancestor: str
    title: str  # without the ancestor's name
    place: str  # the anchor of the heading above it, such as `pub-types` or `inherited`


class Lineage(NamedTuple):
    """Holds what a class's page says of its bases and derived classes, apart from dot graphs."""

    sentences: tuple[Sentence, ...] = ()
    diagram: tuple[Box, ...] | None = None
    ancestors: frozenset[str] = frozenset()  # from "inherited from" headers
    public_tables: tuple[InheritedTable, ...] = ()  # of what the ancestors declare as public


class Listing(Struct, frozen=True, gc=False):
    refid: str  # of its file
    text: str  # empty in a crawl of the structure alone
    packed_lines: bytes  # `declared`, in a quarter of the memory
    includes: tuple[Include, ...] = ()
    class_heads: tuple[ListedHead, ...] = ()
    macro_names: tuple[str, ...] = ()
    maybe_joined: tuple[int, ...] = ()  # lines whose directive or comment may have swallowed code
    # What its code declares outside classes. None if it is not a header, or its file has a page.
    members: tuple[ParsedMember, ...] | None = None
    unsure: int = 0  # the statements that were left out of those

    @property
    def declared(self) -> list[tuple[Target, int]]:
        """Returns each class and member that the listing declares, with its line."""
        return msgpack.decode(self.packed_lines, type=list[tuple[Target, int]])


class ParsedPage(Struct, frozen=True, gc=False):
    refid: str
    kind: Kind
    banner: Banner
    title: str
    crumbs: tuple[Link, ...]
    description: Description = UNDESCRIBED
    declaration: Declaration | None = None  # of a class or a concept
    line: int | None = None
    include: str | None = None  # how a class's page says to include it
    entries: tuple[IndexEntry, ...] = ()
    members: tuple[ParsedMember, ...] = ()
    inline_members: tuple[tuple[str, ParsedMember], ...] = ()  # with the anchor of their struct
    inline_descriptions: tuple[tuple[str, Description], ...] = ()  # of those structs
    includes: tuple[Include, ...] = ()
    graphs: tuple[Embed, ...] = ()
    relation_pages: tuple[tuple[str, int], ...] = ()  # with the count, from an image map
    declared_in: Link | None = None
    generated_from: tuple[Link, ...] = ()  # also files that only mention it or define members
    lineage: Lineage = Lineage()
    member_list: str | None = None  # set when that page would settle something
    roots: frozenset[str] = frozenset()
    anchors: tuple[str, ...] = ()  # of all the members that it should have given us
    unread_text: str | None = None  # the start of a text that we could not place
    has_listing: bool = False  # whether a file's page links to one
    listing: Listing | None = None

    @property
    def images(self) -> set[str]:
        """Returns the paths of the pictures in its texts."""
        members = (*self.members, *(member for _, member in self.inline_members))
        texts = [self.description, *(text for _, text in self.inline_descriptions)]
        texts += [part.description for member in members for part in (member, *member.enumerators)]
        return _paths(address for text in texts for address in text.images)

    @property
    def file_name(self) -> str:
        """Returns the name in the title of a file's page, among words in any language."""
        if english := re.fullmatch(r"(.+) (?:File|Directory) Reference", self.title):
            return english[1]
        dotted = self.kind != Kind.LISTING and re.search(r"[^\s:]+\.[A-Za-z0-9+]+", self.title)
        return dotted[0] if dotted else self.title


def _paths(addresses: Iterable[str]) -> set[str]:
    """Returns the paths of those addresses that lie inside the site."""
    inside = (address for address in addresses if not re.match(r"[^/]*:|/|\.\./", address))
    return {unquote(re.split("[?#]", address)[0]) for address in inside}


LARGEST_IMAGE_MB = 2


class Image(NamedTuple):
    content: bytes | None  # None if it is too large to keep


class MemberIndex(NamedTuple):
    pages: frozenset[str]  # those that its members are on
    tabs: frozenset[str]  # the pages that its menu leads to, such as those for other letters


class ListedMember(NamedTuple):
    anchor: str | None
    name: str
    args: str  # without spaces; shown only for some
    labels: tuple[str, ...]


class MemberList(NamedTuple):
    owner: str
    rows: tuple[ListedMember, ...]


class Relation(NamedTuple):
    """Holds the includes behind one directory edge. Each side is a path below its directory."""

    refid: str
    crumbs: tuple[Link, ...]  # down to the directory that includes
    pairs: tuple[tuple[tuple[Link, ...], tuple[Link, ...]], ...]


class Edge(Struct, frozen=True, gc=False):
    """Says that `source` derives from, holds, instantiates, includes, calls or uses `target`."""

    source: int
    target: int
    relation: str  # `base`, `has`, `instance`, or `uses` in every other kind of graph
    detail: tuple[str, ...] = ()  # protection; member names; or count and relation page


class Graph(Struct, frozen=True, gc=False):
    title: str
    nodes: tuple[Link, ...]
    edges: tuple[Edge, ...]
    subject: int | None = None
    parents: tuple[tuple[int, int], ...] = ()  # directories: (child, parent)
    truncated: bool = False
    has_clashing_ids: bool = False


Facts = (
    Index | PageList | ParsedPage | Listing | MemberList | MemberIndex | Relation | Graph | Image
)


class Artifact(NamedTuple):
    """Holds a document that was read, and the facts in it."""

    path: str
    kind: Kind
    size: int
    sha256: str
    facts: Facts | None
    problem: str | None = None
