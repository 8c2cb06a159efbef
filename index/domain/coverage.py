"""Defines the words in which we say how much of a site is known, and what went wrong."""

from enum import StrEnum


class Fact(StrEnum):
    """Names a kind of fact as `completeness` does, with the table and the rows that hold it."""

    table: str
    condition: str

    def __new__(cls, name: str, table: str = "", condition: str = "1") -> "Fact":
        fact = str.__new__(cls, name)
        fact._value_, fact.table, fact.condition = name, table or name, condition
        return fact

    DIRECTORIES = "directories"
    FILES = "files", "files", "origin = 'site'"
    NAMESPACES = "namespaces"
    CLASSES = "classes", "classes", "origin = 'site'"
    GROUPS = "groups"
    MEMBERS = "members", "members", "not from_listing"
    INHERITANCE = "inheritance"
    BASE_PROTECTION = "base protection", "inheritance", "protection is not null"
    VIRTUAL_BASES = "virtual bases", "inheritance", "is_virtual is not null"
    COLLABORATIONS = "collaborations"
    INCLUDES = "includes"
    DIRECTORY_COUNTS = "directory counts", "directory_edges"
    CALLS = "calls"
    DESCRIPTIONS = "descriptions", "_subjects", "tree is not null"
    UNDOCUMENTED = "undocumented members", "members", "description is null and not from_listing"
    DEPRECATIONS = "deprecations", "_sections", "kind = 'deprecated'"
    PARAMETERS = "parameters"
    VALUES = "values", "members", "value is not null and not from_listing"
    SPECIFIERS = "specifiers", "members", "specifiers != '' and not from_listing"
    LINES = "lines", "members", "line is not null and not from_listing"
    ORDER = "order", "members", "position is not null and not from_listing"
    OVERRIDES = "overrides"
    REFERENCES = "references", "member_references"
    TYPE_USES = "type uses", "type_uses", "class_id is not null"
    TYPEDEF_USES = "typedef uses", "type_uses", "type_id is not null"
    GUIDES = "guides"
    CONCEPTS = "concepts"
    MODULES = "modules"
    IMAGES = "images"
    SOURCES = "sources"
    LISTED_MEMBERS = "members from listings", "members", "from_listing"


STRUCTURE = (
    *(Fact.DIRECTORIES, Fact.FILES, Fact.NAMESPACES, Fact.CLASSES, Fact.INHERITANCE),
    *(
        Fact.BASE_PROTECTION,
        Fact.VIRTUAL_BASES,
        Fact.COLLABORATIONS,
        Fact.INCLUDES,
        Fact.DIRECTORY_COUNTS,
    ),
)
NOT_ASKED_FOR = (
    "the crawl asked only for the structure; to load the rest, run `crawl` again with "
    "--no-structure-only"
)


class Status(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    NOT_PUBLISHED = "not published"
    UNKNOWN = "unknown"  # it was not asked for, or the release that read the site did not look


class Problem(StrEnum):
    """Lists the values of `problems.kind`."""

    DEAD_LINK = "dead link"
    UNREADABLE = "unreadable"
    UNAVAILABLE = "unavailable"
    STALE_COPY = "stale copy"
    DISAGREEMENT = "disagreement"
    DOUBTFUL = "doubtful"
    LEFTOVER = "leftover"
    NOT_UNDERSTOOD = "not understood"
    OLD_VERSION = "old version"


INCOMPLETE = (Problem.UNAVAILABLE, Problem.STALE_COPY)  # either makes `sites.complete` 0
LOSSES = (Problem.DEAD_LINK, Problem.UNREADABLE, Problem.UNAVAILABLE)  # the document gave nothing
GAPS = (*LOSSES, Problem.NOT_UNDERSTOOD)  # the document may hold more than we took from it
