"""The one row that each member gets, however many pages list it."""

import re
from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from index.domain.declaration import Declaration
from index.domain.facts import Kind, Member, Page
from index.domain.model import MemberRow, Model
from index.domain.names import bare_name, split_scope
from index.domain.target import Target
from index.resolve.corpus import Corpus

_SEPARATORS = {
    **dict.fromkeys(("h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx", "cu", "cuh", "inl"), "::"),
    **dict.fromkeys(("py", "pyi", "java", "cs"), "."),
}
# From 1.14 or so, an anonymous union is a class, but the source reaches its fields without it.
_ANONYMOUS = re.compile(r"(?:^|::)\[\w+\]\.__unnamed\d+__")


class Place(NamedTuple):
    page: str  # that lists the member
    class_id: str | None
    namespace_id: str | None
    file: str | None

    @property
    def owner(self) -> str:
        return self.class_id or self.namespace_id or self.page


class Members:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus, self._model = corpus, model
        self.aliases: dict[Target, str] = {}  # other places that show a member
        self._by_group_anchor: dict[str, str] = {}
        # Each member as its own page shows it, which is where its block is.
        self._at_home = {
            Target(page.refid, member.anchor): member
            for page in corpus.all_pages()
            for member in page.members
            if not member.home
        }
        groups: dict[str, list[str]] = defaultdict(list)
        for place in self._at_home:
            if place.page in corpus.pages(Kind.GROUP):
                groups[place.anchor].append(place.page)
        # Two functions with one signature share an anchor, even in different groups.
        self._only_group = {anchor: pages[0] for anchor, pages in groups.items() if not pages[1:]}
        # Possible owners, by name.
        self.namespaces = {row.name: key for key, row in model.namespaces.items()}
        self.classes = {row.name: key for key, row in model.classes.items() if row.origin == "site"}
        names = (*self.namespaces, *self.classes)
        dotted = sum("::" not in name and "." in name for name in names)
        self._usual_separator = "." if dotted > sum("::" in name for name in names) else "::"

    def find(self, target: Target | None) -> str | None:
        """The key of the member that a link leads to."""
        if not target or not target.anchor:
            return None
        page = target.page.removesuffix(f"_{target.anchor}")  # SEPARATE_MEMBER_PAGES
        place = Target(page, target.anchor)
        if place.key in self._model.members:
            return place.key
        return self.aliases.get(place) or self._by_group_anchor.get(target.anchor)

    def at_home(self, member: Member) -> Member:
        """The member with what the page that documents it adds to this row."""
        home = self._only_group.get(member.anchor) or member.home
        shown = self._at_home.get(Target(home, member.anchor)) if home else None
        if not shown or shown is member:
            return member
        own, other = member.declaration, shown.declaration
        enumerators = {value.anchor: value for value in member.enumerators} | {
            value.anchor: replace(value, home=value.home or home) for value in shown.enumerators
        }
        return replace(
            member,
            declaration=replace(
                own,
                protection=own.protection or other.protection,
                virtualness=own.virtualness or other.virtualness,
            ),
            description=member.description | shown.description,
            defined_in=member.defined_in or shown.defined_in,
            enumerators=tuple(enumerators.values()),
        )

    def add(
        self,
        member: Member,
        page: str,
        *,
        class_id: str | None = None,
        namespace_id: str | None = None,
        file: str | None,
    ) -> str:
        """Adds a member that `page` lists, with its enumerators, and returns its key."""
        member = self.at_home(member)
        place = Place(page, class_id, namespace_id, file if file in self._model.files else None)
        scope, name = self._scope_and_name(member, place)
        separator = "::" if "::" in scope else "." if "." in scope else self._separator_in(file)
        if name:
            self._store(member, place, [scope, name], separator)
        is_scoped = member.is_scoped or separator == "."  # as every enum is in C#
        for value in member.enumerators:
            declaration = replace(value.declaration, protection=member.declaration.protection)
            names = [scope, name if is_scoped else "", split_scope(value.name)[1]]
            self._store(replace(value, declaration=declaration), place, names, separator)
        return Target(place.owner, member.anchor).key

    def _scope_and_name(self, member: Member, place: Place) -> tuple[str, str]:
        scope, name = scope_of(member), split_scope(member.name)[1]
        if not place.class_id:
            return self._model.namespaces[
                place.namespace_id
            ].name if place.namespace_id else scope, name
        owner = _ANONYMOUS.sub("", self._model.classes[place.class_id].name)
        # On its own page, a class qualifies a name with itself only by mistake. C# qualifies one
        # with the interface that it implements.
        is_whole = place.class_id == place.page and bare_name(scope) != bare_name(owner)
        return owner, member.name if is_whole else name

    def _store(self, member: Member, place: Place, names: list[str], separator: str) -> None:
        declaration = member.declaration
        if not place.class_id:
            protection = None if declaration.protection == "public" else declaration.protection
            declaration = replace(declaration, protection=protection, virtualness=None)
        if declaration.args and declaration.kind == "variable" and separator == ".":
            declaration = _with_whole_annotation(declaration)
        home, key = member.home or place.page, Target(place.owner, member.anchor).key
        if group := self._only_group.get(member.anchor):  # wherever its links lead
            self._by_group_anchor.setdefault(member.anchor, key)
            home = group if member.home is None else home
        if home != place.owner:
            self.aliases.setdefault(Target(home, member.anchor), key)
        if key not in self._model.members:
            self._model.members[key] = MemberRow(
                class_id=place.class_id,
                namespace_id=place.namespace_id,
                file_id=place.file,
                page=home,
                anchor=member.anchor,
                name=names[-1],
                qualified_name=separator.join(filter(None, names)),
                declaration=declaration,
                description=member.description,
                url=self._corpus.url(home, member.anchor),
            )

    def _separator_in(self, file: str | None) -> str:
        """What joins scopes in a file's language, since a site can mix languages."""
        row = self._model.files.get(file or "")
        extension = row.name.rpartition(".")[2] if row else ""
        return _SEPARATORS.get(extension, self._usual_separator)


def _with_whole_annotation(variable: Declaration) -> Declaration:
    """Rejoins Python's `list[str]` or `int | None`, which Doxygen splits around the name."""
    args = variable.args or ""
    if not args.startswith(("[", "|")) or not args.strip("[]"):
        return variable  # Java's `a[]`
    return replace(variable, type=f"{variable.type or ''}{' ' * (args[0] == '|')}{args}", args=None)


def scope_of(member: Member) -> str:
    """The scope in its name. An anonymous enum's shows in its enumerators' names."""
    return split_scope(member.name or next((value.name for value in member.enumerators), ""))[0]


def home_of(member: Member, page: Page) -> str | None:
    """The page that a row links to; None if it has no link."""
    if member.home is None:
        return None
    return member.home.removesuffix(f"_{member.anchor}") or page.refid
