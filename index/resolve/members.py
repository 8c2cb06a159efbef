"""Gives each member one owner, though class, namespace, file and group pages all list it."""

from collections import defaultdict
from collections.abc import Iterator

from index.facts import FOREIGN, Kind, Member, MemberList, Page
from index.model import MemberRow, Model, NamespaceRow
from index.names import is_c_source, split_arguments, split_scope
from index.parse.declarations import CALLABLE_KINDS, NOT_VIRTUAL, protection_from, virtualness_from
from index.resolve.corpus import Corpus


class Members:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus, self._model = corpus, model
        self._aliases: dict[str, str] = {}  # `page#anchor` for members that another page owns
        self._grouped = {
            member.anchor: member
            for page in corpus.pages(Kind.GROUP).values()
            for member in page.members
        }
        self._namespaces = {row.name: key for key, row in model.namespaces.items()}
        self._classes = {
            row.name: key for key, row in model.classes.items() if row.origin == "site"
        }
        self._bases: dict[str, list[str]] = defaultdict(list)
        for edge in model.inheritance.values():
            self._bases[edge.derived_id].append(
                model.classes[edge.base_id].template_id or edge.base_id
            )
        dotted = sum(
            "::" not in name and "." in name for name in (*self._namespaces, *self._classes)
        )
        colons = sum("::" in name for name in (*self._namespaces, *self._classes))
        self._usual_separator = "." if dotted > colons else "::"

    def resolve(self) -> None:
        for page in self._corpus.pages(Kind.CLASS).values():
            self._read_class(page)
        for page in self._corpus.all_pages():
            for anchor, member in page.inline_members:
                if (owner := f"{page.refid}#{anchor}") in self._model.classes:
                    self._add(member, page.refid, owner, None, self._model.classes[owner].file_id)
        self._read_namespaces_and_files()
        for page in self._corpus.pages(Kind.GROUP).values():
            self._read_group(page)

    def find(self, target: str | None) -> str | None:
        """The member that a link leads to."""
        page, _, anchor = (target or "").partition("#")
        key = f"{page.removesuffix(f'_{anchor}')}#{anchor}"  # SEPARATE_MEMBER_PAGES
        return key if key in self._model.members else self._aliases.get(key)

    def _read_class(self, page: Page) -> None:
        row = self._model.classes[page.refid]
        listed = self._corpus.member_lists.get(page.refid)
        is_split = sum(file.label.endswith(".cs") for file in page.generated_from) > 1
        borrowed = None
        for member in page.members:
            home = _home(member, page)
            if home != page.refid:
                if home == FOREIGN or (home in self._model.classes and "#" not in home):
                    continue
                # Unlinked, or documented in a group: only its anchor shows whose it is.
                borrowed = set(self._borrowed_anchors(page.refid)) if borrowed is None else borrowed
                if member.anchor in borrowed:
                    continue
            if listed:
                member = _with_labels(member, listed)
            if not member.virtualness and member.kind in CALLABLE_KINDS:
                is_root = page.refid not in self._bases and "hierarchy" in self._corpus.indexes
                member = member._replace(virtualness=NOT_VIRTUAL if is_root else None)
            # A C# partial class declares its members in several files.
            file = member.defined_in if is_split else row.file_id
            self._add(member, page.refid, page.refid, None, file)

    def _borrowed_anchors(self, key: str) -> Iterator[str]:
        """An anchor hashes the qualified name, so one that an ancestor also lists is that one's."""
        name, arguments = split_arguments(self._model.classes[key].name)
        pending = [*self._bases.get(key, ()), *([self._classes.get(name, "")] if arguments else [])]
        seen = {key}
        while pending:
            ancestor = pending.pop()
            if ancestor not in seen:
                seen.add(ancestor)
                pending += self._bases.get(ancestor, ())
                if page := self._corpus.pages(Kind.CLASS).get(ancestor):
                    yield from (member.anchor for member in page.members)

    def _read_namespaces_and_files(self) -> None:
        # By scope and anchor: each file that lists the member, and how it shows it.
        listings: dict[tuple[str, str], dict[str, Member]] = defaultdict(dict)
        namespace_pages = self._corpus.pages(Kind.NAMESPACE).values()
        # HIDE_SCOPE_NAMES leaves file pages unqualified, but an anchor hashes the full name.
        scopes = {
            member.anchor: self._model.namespaces[page.refid].name
            for page in namespace_pages
            for member in page.members
        }
        for page in self._corpus.pages(Kind.FILE).values():
            scope = ""
            for member in page.members:
                if member.kind != "enumvalue":  # which is never qualified, and follows its enum
                    scope = split_scope(member.name)[0] or scopes.get(member.anchor, "")
                if member.home != FOREIGN:
                    listings[scope, member.anchor][page.refid] = member
        for page in namespace_pages:
            scope = self._model.namespaces[page.refid].name
            for member in page.members:
                home = _home(member, page)
                is_own = home == page.refid or not (
                    home == FOREIGN or home in self._model.namespaces
                )
                if is_own and not split_scope(member.name)[0]:  # else a class's, defined here
                    files = listings.pop((scope, member.anchor), {})
                    key = self._add(
                        member, page.refid, None, page.refid, self._declarer(member, files)
                    )
                    self._aliases |= {f"{file}#{member.anchor}": key for file in files}
        for (scope, _), files in listings.items():
            self._read_listed(scope, files)

    def _read_listed(self, scope: str, files: dict[str, Member]) -> None:
        """Members that no namespace page has. A header and its source file list the same one."""
        member = next(iter(files.values()))
        declarer = self._declarer(member, files)
        if scope in self._classes or "<" in scope or (member.home or "") in self._model.classes:
            return  # a class's friend or static member, defined here
        if scope:
            page = declarer if declarer in files else next(iter(files))
            key = self._add(files[page], page, None, self._namespace(scope), declarer)
            self._aliases |= {f"{file}#{member.anchor}": key for file in files}
            return
        for file, member in files.items():
            is_definition = (
                declarer in files
                and declarer != file
                and not member.is_static
                and member.kind in ("function", "variable")
                and is_c_source(self._model.files[file].name)
                and not is_c_source(self._model.files[declarer].name)
            )
            if is_definition:
                self._aliases[f"{file}#{member.anchor}"] = f"{declarer}#{member.anchor}"
            elif not (same := self.find(f"{member.home}#{member.anchor}")) or member.is_static:
                self._add(member, file, None, None, file)
            else:
                self._aliases[f"{file}#{member.anchor}"] = same

    def _read_group(self, page: Page) -> None:
        """Members whose owner has no page."""
        scope = ""
        for member in page.members:
            if member.kind != "enumvalue":
                scope = split_scope(member.name)[0]
            home = _home(member, page) or page.refid
            if home != page.refid or self.find(f"{home}#{member.anchor}"):
                continue
            owner = self._classes.get(scope) or self._classes.get(_without_parameters(scope))
            # Here an unknown scope could be a class as well as a namespace.
            namespace = None if owner else self._namespaces.get(scope)
            file = self._model.classes[owner].file_id if owner else self._declarer(member, {})
            self._add(member, page.refid, owner, namespace, file)

    def _namespace(self, name: str) -> str:
        if name not in self._namespaces:
            scope = split_scope(name)[0]
            parent = self._namespace(scope) if scope else None
            self._namespaces[name] = f"~{name}"
            self._model.namespaces[f"~{name}"] = NamespaceRow(None, name, parent, None, None)
        return self._namespaces[name]

    def _declarer(self, member: Member, files: dict[str, Member]) -> str | None:
        known = self._model.files
        defined_in = member.defined_in or self._grouped.get(member.anchor, member).defined_in
        headers = [file for file in files if not is_c_source(known[file].name)]
        if len(headers) == 1 or (not headers and len(files) == 1):
            return (headers or list(files))[0]
        return (
            defined_in if defined_in in known and not is_c_source(known[defined_in].name) else None
        )

    def _add(
        self,
        member: Member,
        page: str,
        class_id: str | None,
        namespace_id: str | None,
        file: str | None,
    ) -> str:
        model = self._model
        if member.home and (grouped := self._grouped.get(member.anchor)):  # its labels are there
            member = member._replace(
                protection=member.protection or grouped.protection,
                virtualness=member.virtualness or grouped.virtualness,
                brief=member.brief or grouped.brief,
            )
        if member.args and member.kind == "variable" and (file or "").endswith(("_8py", ".py")):
            # Doxygen splits an annotation such as `list[str]` around the name.
            gap = " " * member.args.startswith("|")
            member = member._replace(type=f"{member.type or ''}{gap}{member.args}", args=None)
        name, scope = member.name, ""
        if class_id != page:
            scope, name = split_scope(name)
        if class_id or namespace_id:
            scope = (
                model.classes[class_id] if class_id else model.namespaces[namespace_id or ""]
            ).name
        separator = "::" if "::" in scope else "." if "." in scope else self._usual_separator
        enum = member.enum and split_scope(member.enum)[1]
        key = f"{class_id or namespace_id or page}#{member.anchor}"
        home = member.home or page
        if not key.startswith(f"{home}#"):
            self._aliases.setdefault(f"{home}#{member.anchor}", key)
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
                self._corpus.url(f"{home}#{member.anchor}"),
            ),
        )
        return key


def _home(member: Member, page: Page) -> str | None:
    """The page that a row links to; None if it has no link."""
    if member.home is None:
        return None
    return member.home.removesuffix(f"_{member.anchor}") or page.refid


def _without_parameters(scope: str) -> str:
    outer, last = split_scope(scope)
    name = split_arguments(last)[0]
    return f"{_without_parameters(outer)}::{name}" if outer else name


def _with_labels(member: Member, listed: MemberList) -> Member:
    """Overloads without links are told apart by nothing, so they must agree."""
    if member.protection and (member.virtualness or member.kind not in CALLABLE_KINDS):
        return member
    rows = [labels for anchor, _, labels in listed.rows if anchor == member.anchor] or [
        labels for anchor, name, labels in listed.rows if name == member.name and not anchor
    ]
    protections = {protection_from(labels) for labels in rows}
    virtualness = {virtualness_from(labels, "", "") for labels in rows}
    if len(protections) == 1:
        member = member._replace(protection=member.protection or protections.pop())
    if len(virtualness) == 1 and member.kind in CALLABLE_KINDS:
        member = member._replace(virtualness=member.virtualness or virtualness.pop())
    return member
