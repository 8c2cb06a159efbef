"""Defines the rules by which a change to a library is judged, and the record of one change."""

from enum import Enum, StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    """Says what a change breaks. The worst comes first."""

    SOURCE = "source"
    BINARY = "binary"
    DEPRECATED = "deprecated"
    COMPATIBLE = "compatible"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)


_S, _B, _D, _C = Verdict


class Rule(Enum):
    """Names a kind of change, with its verdict and its reason. docs/upgrades.md has examples."""

    REMOVED = _S, "Code that names it no longer compiles."
    HEADER_REMOVED = _S, "An #include of it fails."
    HEADER_CHANGED = _S, "Its old header no longer brings it in."
    ACCESS_NARROWED = _S, "Code outside can no longer reach it."
    DELETED = _S, "Calls of it, and copies made through it, no longer compile."
    PARAMETERS_CHANGED = _S, "The old arguments no longer fit."
    DEFAULT_REMOVED = _S, "Code that leaves it out no longer compiles."
    RESULT_CHANGED = _S, "The result no longer fits where the old one did."
    QUALIFIER_NARROWED = _S, "It can be called on fewer objects."
    NO_LONGER_STATIC = _S, "It now needs an object."
    NO_LONGER_CONSTANT = _S, "It can no longer stand in a constant expression."
    MADE_EXPLICIT = _S, "Implicit conversions no longer compile."
    MADE_FINAL = _S, "It can no longer be derived from, or overridden."
    MADE_ABSTRACT = _S, "Derived classes must now implement more."
    OVERRIDES_BROKEN = _S, "Overrides of the old method no longer match."
    MADE_AMBIGUOUS = _S, "Old calls now fit two overloads equally."
    NAME_HIDDEN = _S, "It hides what the class inherited under that name."
    CONSTRUCTION_CHANGED = _S, "It takes away a way to make or copy an object that was implicit."
    TYPE_CHANGED = _S, "Code that relies on the old type may not compile."
    MADE_SCOPED = _S, "Its enumerators need the enum's name, and no longer convert to integers."
    TEMPLATE_CHANGED = _S, "The old template arguments no longer fit."
    BASE_REMOVED = _S, "It no longer converts to that base, or has its members."
    NOW_A_NAMESPACE = _S, "It is no longer a type, though its members may keep their names."
    NO_LONGER_A_MACRO = _S, "`#if` and `#ifdef` no longer see it."
    TAG_REMOVED = _S, "The name is now a typedef, so it cannot follow `struct`."
    PARAMETER_RENAMED = _S, "Calls that name the argument fail."
    COMPILER_ERROR = _S, "The compiler rejects the line, and no change that we found explains it."
    SIGNATURE_CHANGED = _B, "Old calls still fit, but it is another symbol, or is called otherwise."
    SYMBOL_CHANGED = _B, 'Its symbol changed with an inline namespace, or with `extern "C"`.'
    DEFAULT_CHANGED = _B, "Built code still passes the old default."
    VALUE_CHANGED = _B, "Built code still holds the old value."
    REPRESENTATION_CHANGED = _B, "It converts as before, but is stored otherwise."
    LAYOUT_CHANGED = _B, "The size of an object, or the places of its fields, changed."
    VIRTUAL_TABLE_CHANGED = _B, "The slots of the virtual table changed."
    NOW_INHERITED = _B, "The class now inherits it, so its own symbol is gone."
    NOW_IMPLICIT = _B, "The compiler now writes it, so its symbol is gone."
    CALLS_REDIRECTED = _B, "Old calls now reach this, once they are rebuilt."
    NOW_AN_ALIAS = _B, "The old name now stands for something else, so its symbols are gone."
    INLINING_CHANGED = _B, "Its body moved into or out of the header."
    MAY_THROW = _B, "Built code assumes that it never throws."
    DEPRECATED = _D, "It still works, but is marked to go."
    ADDED = _C, "Old code does not name it."
    RELAXED = _C, "It allows all that it did."

    def __init__(self, verdict: Verdict, why: str) -> None:
        self.verdict, self.why = verdict, why

    @property
    def kind(self) -> str:
        return self.name.lower().replace("_", " ")


class Use(Struct, frozen=True):
    """Points at a line of the user's code."""

    file: str
    line: int
    doubtful: bool  # it may mean something else of the same name


class Change(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    kind: str
    name: str
    old: str | None
    new: str | None
    replacement: str | None = None
    why: str
    uncertain: bool = False  # the pages cannot tell, so this is the worse verdict
    checked: bool = False  # a compiler has borne the verdict out
    file: str | None = None
    old_url: str | None = None
    new_url: str | None = None
    group: str | None = None  # its outermost class, or else its header
    cause: str | None = None  # shared by the changes that one edit made
    umbrella: str | None = None  # for a move: a header that brought it in, and still does
    overloads_left: tuple[str, ...] = ()  # of a function that lost one: the first ten
    old_row: tuple[str, int] | None = None  # its table and its id
    new_row: tuple[str, int] | None = None
    uses: tuple[Use, ...] | None = None  # None unless the user's code was read


class Comparison(Struct, frozen=True, kw_only=True):
    old: str
    new: str
    compiler: str | None = None  # its name and version, if one was used
    changes: list[Change]
    cannot_tell: list[str]  # names that one site shows, and the other may just not show
    notes: list[str]
    unseen: list[str] = []  # what could not be looked at, and keeps a gate from passing
    files_read: int | None = None  # of the user's, if only the changes that they touch are kept
