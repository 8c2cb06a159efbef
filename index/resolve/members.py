"""The one row that each member gets, however many pages list it."""

from index.facts import Kind, Member, Page
from index.model import MemberRow, Model
from index.names import split_scope
from index.resolve.corpus import Corpus

_SEPARATORS = {
    **dict.fromkeys(("h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx", "cu", "cuh", "inl"), "::"),
    **dict.fromkeys(("py", "pyi", "java", "cs"), "."),
}


class Members:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus, self._model = corpus, model
        self.aliases: dict[str, str] = {}  # `page#anchor` for members that another page owns
        groups = corpus.pages(Kind.GROUP).values()
        self.grouped = {member.anchor: member for page in groups for member in page.members}
        # Possible owners, by name.
        self.namespaces = {row.name: key for key, row in model.namespaces.items()}
        self.classes = {row.name: key for key, row in model.classes.items() if row.origin == "site"}
        names = (*self.namespaces, *self.classes)
        dotted = sum("::" not in name and "." in name for name in names)
        self._usual_separator = "." if dotted > sum("::" in name for name in names) else "::"

    def find(self, target: str | None) -> str | None:
        """The member that a link leads to."""
        page, _, anchor = (target or "").partition("#")
        key = f"{page.removesuffix(f'_{anchor}')}#{anchor}"  # SEPARATE_MEMBER_PAGES
        return (
            key if key in self._model.members else self.aliases.get(key) or self.aliases.get(anchor)
        )

    def add(
        self,
        member: Member,
        page: str,
        class_id: str | None,
        namespace_id: str | None,
        file: str | None,
    ) -> str:
        """`page` is the one that lists it. Returns its key."""
        model = self._model
        if member.home and (grouped := self.grouped.get(member.anchor)):  # its labels are there
            member = member._replace(
                protection=member.protection or grouped.protection,
                virtualness=member.virtualness or grouped.virtualness,
                brief=member.brief or grouped.brief,
            )
        name, scope = member.name, ""
        if class_id != page:
            scope, name = split_scope(name)
        if class_id or namespace_id:
            scope = (
                model.classes[class_id] if class_id else model.namespaces[namespace_id or ""]
            ).name
        separator = "::" if "::" in scope else "." if "." in scope else self._separator_in(file)
        if member.args and member.kind == "variable" and separator == ".":
            member = _with_whole_annotation(member)
        is_scoped = member.is_scoped or separator == "."  # as every enum is in C#
        enum = split_scope(member.enum)[1] if member.enum and is_scoped else None
        key = f"{class_id or namespace_id or page}#{member.anchor}"
        home = member.home or page
        if member.anchor in self.grouped:  # in one group only, wherever its links lead
            self.aliases.setdefault(member.anchor, key)
        if home != (class_id or namespace_id or page):
            self.aliases.setdefault(f"{home}#{member.anchor}", key)
        model.members.setdefault(
            key,
            MemberRow(
                class_id,
                namespace_id,
                file if file in model.files else None,
                home,
                member.anchor,
                name,
                separator.join(filter(None, (scope, enum, name))),
                member.kind,
                member.protection if class_id or member.protection != "public" else None,
                member.is_static,
                member.virtualness if class_id else None,
                member.type,
                member.args,
                member.brief,
                self._corpus.root_url and self._corpus.url(f"{home}#{member.anchor}"),
            ),
        )
        return key

    def _separator_in(self, file: str | None) -> str:
        """A site can mix languages."""
        row = self._model.files.get(file or "")
        extension = row.name.rpartition(".")[2] if row else ""
        return _SEPARATORS.get(extension, self._usual_separator)


def _with_whole_annotation(member: Member) -> Member:
    """Doxygen splits Python's `list[str]` or `int | None` around the name. Not Java's `a[]`."""
    args = member.args or ""
    if not args.startswith(("[", "|")) or not args.strip("[]"):
        return member
    return member._replace(type=f"{member.type or ''}{' ' * (args[0] == '|')}{args}", args=None)


def home_of(member: Member, page: Page) -> str | None:
    """The page that a row links to; None if it has no link."""
    if member.home is None:
        return None
    return member.home.removesuffix(f"_{member.anchor}") or page.refid
