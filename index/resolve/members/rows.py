"""The one row that each member gets, however many pages list it."""

from msgspec.structs import replace

from index.domain.declaration import Declaration
from index.domain.facts import Kind, Member, Page
from index.domain.model import MemberRow, Model
from index.domain.names import split_scope
from index.domain.target import Target
from index.resolve.corpus import Corpus

_SEPARATORS = {
    **dict.fromkeys(("h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx", "cu", "cuh", "inl"), "::"),
    **dict.fromkeys(("py", "pyi", "java", "cs"), "."),
}


class Members:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus, self._model = corpus, model
        self.aliases: dict[Target, str] = {}  # other places that show a member
        self._by_group_anchor: dict[str, str] = {}
        groups = corpus.pages(Kind.GROUP).values()
        self.grouped = {member.anchor: member for page in groups for member in page.members}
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

    def add(
        self,
        member: Member,
        page: str,
        *,
        class_id: str | None = None,
        namespace_id: str | None = None,
        file: str | None,
    ) -> str:
        """Adds a member that `page` lists, and returns its key."""
        model, declaration, description = self._model, member.declaration, member.description
        if member.home and (grouped := self.grouped.get(member.anchor)):  # its labels are there
            description |= grouped.description
            declaration = replace(
                declaration,
                protection=declaration.protection or grouped.declaration.protection,
                virtualness=declaration.virtualness or grouped.declaration.virtualness,
            )
        name, scope = member.name, ""
        if class_id != page:
            scope, name = split_scope(name)
        if class_id:
            scope = model.classes[class_id].name
        else:
            scope = model.namespaces[namespace_id].name if namespace_id else scope
            protection = None if declaration.protection == "public" else declaration.protection
            declaration = replace(declaration, protection=protection, virtualness=None)
        separator = "::" if "::" in scope else "." if "." in scope else self._separator_in(file)
        if declaration.args and declaration.kind == "variable" and separator == ".":
            declaration = _with_whole_annotation(declaration)
        is_scoped = member.is_scoped or separator == "."  # as every enum is in C#
        enum = split_scope(member.enum)[1] if member.enum and is_scoped else None
        owner, home = class_id or namespace_id or page, member.home or page
        key = Target(owner, member.anchor).key
        if member.anchor in self.grouped:  # in one group only, wherever its links lead
            self._by_group_anchor.setdefault(member.anchor, key)
        if home != owner:
            self.aliases.setdefault(Target(home, member.anchor), key)
        if key not in model.members:
            model.members[key] = MemberRow(
                class_id=class_id,
                namespace_id=namespace_id,
                file_id=file if file in model.files else None,
                page=home,
                anchor=member.anchor,
                name=name,
                qualified_name=separator.join(filter(None, (scope, enum, name))),
                declaration=declaration,
                description=description,
                url=self._corpus.url(home, member.anchor),
            )
        return key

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


def home_of(member: Member, page: Page) -> str | None:
    """The page that a row links to; None if it has no link."""
    if member.home is None:
        return None
    return member.home.removesuffix(f"_{member.anchor}") or page.refid
