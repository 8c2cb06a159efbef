"""Puts what a compiler read in the headers in the place of what the pages show of it.

The pages still give each thing its address and its text. They also keep what a header has only in a
branch that is not taken, or in a statement that we are unsure of.
"""

from collections import defaultdict
from itertools import count

from ...domain.description import UNDESCRIBED
from ...domain.languages import Language
from ...domain.model import ClassRow, InheritanceRow, MemberRow
from ...domain.names import plain, squeeze
from ...domain.signatures.signature import signature_of
from ...domain.signatures.splitting import bare_name, split_arguments, split_scope
from ...domain.source_code import words_in
from ...parse.source.interface import HeaderClass, HeaderMember
from ...text.declarations import write_class, write_member
from ..model import Base, Class, File, Member
from ..model.members import MACROS
from .snapshot import NamedBase, Snapshot


class Overlay:
    """Modifies one snapshot and its model, by the headers in `snapshot.compiled`."""

    def __init__(self, snapshot: Snapshot, macros: set[str]) -> None:
        self._snapshot, self._model, self._compiled = snapshot, snapshot.model, snapshot.compiled
        self._macros = macros
        self._ids = count(-1, -1)  # which no stored row has
        self._members: list[Member] = []
        self._replaced: set[Member] = set()
        self._on_pages: dict[tuple[int | None, str], list[Member]] = defaultdict(list)
        for member in (member for member in snapshot.members if not member.row.from_listing):
            holder = member.row.class_id if member.in_class else None
            self._on_pages[holder, squeeze(member.short_name)].append(member)

    def apply(self) -> None:
        snapshot, headers = self._snapshot, self._compiled.headers
        self._add_classes()
        for path, interface in headers.items():
            self._add_members(interface.members, None, snapshot.files[path])
        for key, header_class in self._compiled.classes.items():
            class_ = snapshot.classes[key]
            self._add_members(header_class.members, class_, self._model.files[class_.file_id or 0])
            self._set_bases(class_, header_class)
        snapshot.members = [*filter(self._is_kept, snapshot.members), *self._members]
        for key in self._compiled.classes:
            snapshot.classes[key].members_by_name = {}
        for member in snapshot.members:
            if member.in_class and member.scope in self._compiled.classes:
                by_name = snapshot.classes[member.scope].members_by_name
                by_name.setdefault(plain(member.short_name), []).append(member)

    def _add_classes(self) -> None:
        """Finds or makes the model's class for each that the headers define."""
        classes, by_name = self._snapshot.classes, defaultdict(list)
        for class_ in classes.values():
            by_name[class_.file_id, split_scope(class_.key)[1]].append(class_)
        header_classes = [
            (plain(header_class.name), header_class, self._snapshot.files[path])
            for path, interface in self._compiled.headers.items()
            for header_class in interface.classes
        ]
        keys = {key for key, _, _ in header_classes}
        for key, header_class, file in header_classes:
            if key in self._compiled.classes:
                continue
            # A page can have an inline namespace, lack one that a macro opens, or use a typedef.
            names = split_scope(key)[1], header_class.head.typedef or ""
            scopes = words_in(
                f"{header_class.name} {header_class.statement.context.scope} {names[1]}"
            )
            candidates = (other for name in names for other in by_name[file.id, name])
            candidates = (o for o in candidates if o.key not in keys and words_in(o.key) <= scopes)
            on_page = classes.get(key) or next(candidates, None)
            class_ = on_page or self._new_class(header_class.name, "site")
            if class_.key != key:
                del classes[class_.key]
                class_.key, class_.name = key, header_class.name
            classes[key], self._compiled.classes[key] = class_, header_class
            self._set_head(class_, header_class, file)
        members = (
            member for header in self._compiled.headers.values() for member in header.members
        )
        used = {plain(f"{m.scope}::{m.name}") for m in members if m.declaration.kind == "using"}
        # Doxygen can take an export macro for a class's name, and it copies what `using` names.
        for key in classes.keys() - keys:
            if key in used or split_scope(key)[1] in self._macros:
                del classes[key]

    def _new_class(self, name: str, origin: str) -> Class:
        row = ClassRow[int](name=name, origin=origin)
        return self._model.classes.add(next(self._ids), row)

    def _set_head(self, class_: Class, header_class: HeaderClass, file: File) -> None:
        head = header_class.head
        class_.kind, class_.file_id = head.kind, file.id
        class_.protection = header_class.statement.access
        class_.template_parameters, class_.line = head.template_parameters, header_class.line
        class_.marks = {"final"} if head.is_final else set()
        if not class_.deprecated and header_class.deprecation is not None:
            class_.deprecated = header_class.deprecation
        class_.signature = write_class(
            head.kind, head.name, head.template_parameters, None, class_.marks, (), Language.CPP
        )

    def _set_bases(self, class_: Class, header_class: HeaderClass) -> None:
        if header_class.head.bases is None:
            return
        class_.bases, named = [], dict[str, NamedBase]()
        for position, specifier in enumerate(header_class.head.bases, 1):
            base = self._base_named(specifier.written, class_.key)
            edge = InheritanceRow[int](
                derived_id=class_.id,
                base_id=base.id,
                protection=specifier.protection,
                is_virtual=specifier.is_virtual,
                position=position,
                artifact_id=0,
            )
            class_.bases.append(Base(class_, base, edge))
            key = base.key if base.origin == "site" else specifier.name
            instances = (specifier.written, *(named[key].instances if key in named else ()))
            named[key] = NamedBase(base.name, instances, edge, "listing")
        self._snapshot.bases[class_.key] = named

    def _base_named(self, written: str, derived: str) -> Class:
        """Finds the class that a base specifier means, or makes an external one."""
        name, scope = plain(split_arguments(written)[0]).lstrip("."), derived
        while scope:
            scope = split_scope(scope)[0]
            if base := self._snapshot.classes.get(f"{scope}.{name}".lstrip(".")):
                return base
        # As after `using namespace`, which we do not follow.
        on_page = self._snapshot.bases.get(derived, {})
        keys = (key for key in on_page if bare_name(key) == bare_name(name))
        base = next(filter(None, map(self._snapshot.classes.get, keys)), None)
        return base or self._new_class(split_arguments(written)[0], "external")

    def _add_members(self, members: list[HeaderMember], class_: Class | None, file: File) -> None:
        by_name = defaultdict(list)
        for position, declared in enumerate(members, 1):
            by_name[declared.scope, declared.name, declared.declaration.kind].append(
                (position, declared)
            )
        for namesakes in by_name.values():
            twins = self._twins([declared for _, declared in namesakes], class_, file)
            for (position, declared), twin in zip(namesakes, twins, strict=True):
                member = self._add(declared, twin, class_, file, position)
                for number, value in enumerate(declared.enumerators, 1):
                    [twin] = self._twins([value], class_, file, member)
                    self._add(value, twin, class_, file, number, member)

    def _twins(
        self,
        header_members: list[HeaderMember],
        class_: Class | None,
        file: File,
        enum: Member | None = None,
    ) -> list[Member | None]:
        """Returns, for each declaration of one name, the member that the pages show of it."""
        first = header_members[0]
        holder = class_.id if class_ and first.declaration.kind != "friend" else None
        scopes = words_in(f"{first.scope} {first.symbol_scope}")
        namesakes = self._on_pages.get((holder, squeeze(first.name)), []) if first.name else []
        page_members = [
            member
            for member in namesakes
            if (member.scope == MACROS) == (first.declaration.kind == "define")
            and (not (enum and member.enum) or member.enum.short_name in (enum.short_name, ""))
            and (
                holder
                or member.scope in (MACROS, plain(first.scope))
                or (member.file_id in (None, file.id) and words_in(member.scope) <= scopes)
                or member.row.class_id
            )
        ]
        if first.declaration.kind not in ("function", "friend"):
            page_members.sort(
                key=lambda m: (m.kind != first.declaration.kind, m.file_id != file.id)
            )
            self._replaced.update(page_members)
            return [next(iter(page_members), None)] * len(header_members)
        by_key = {
            member.parsed.key: member for member in page_members if member.category == "function"
        }
        signatures = [signature_of(member.declaration) for member in header_members]
        twins = [by_key.get(signature.key) for signature in signatures]
        unmatched = defaultdict(list)  # a macro made them differ, so they go by their order
        for member in (m for m in by_key.values() if m not in twins and m not in self._replaced):
            unmatched[len(member.parsed.parameters), member.parsed.qualifiers].append(member)
        for number, signature in enumerate(signatures):
            alike = unmatched[len(signature.parameters), signature.qualifiers]
            if alike and not twins[number]:
                twins[number] = alike.pop(0)
        keys = {twin.parsed.key for twin in twins if twin}
        self._replaced.update(member for member in page_members if member.parsed.key in keys)
        return twins

    def _add(
        self,
        header_member: HeaderMember,
        twin: Member | None,
        class_: Class | None,
        file: File,
        position: int,
        enum: Member | None = None,
    ) -> Member:
        """Adds a header's member to the model, with the address and the text of its `twin`."""
        declared, scope = header_member.declaration, header_member.scope
        if class_ and declared.kind == "friend":
            scope = self._compiled.classes[class_.key].statement.context.visible_scope
        prefix = enum.name if enum and "scoped" in enum.declared.marks else scope
        written = write_member(header_member.name, declared, Language.CPP, bool(class_))
        row = MemberRow[int](
            class_id=class_.id if class_ else None,
            file_id=file.id,
            page=twin.row.page if twin else "",
            anchor=twin.row.anchor if twin else "",
            name=header_member.name,
            qualified_name=f"{prefix}::{header_member.name or '(anonymous enum)'}".removeprefix(
                "::"
            ),
            declaration=declared,
            description=twin.row.description if twin else UNDESCRIBED,
            url=twin.url if twin else (class_ or file).url,
            signature=written,
            line=header_member.line,
            position=position,
            enum_id=enum.id if enum else None,
        )
        member = self._model.members.add(next(self._ids), row)
        member.scope = MACROS if declared.kind == "define" else plain(scope)
        if not member.deprecated and header_member.deprecation is not None:
            member.deprecated = header_member.deprecation
        self._members.append(member)
        self._compiled.members[member] = twin, header_member.symbol_scope
        return member

    def _is_kept(self, member: Member) -> bool:
        """Tells whether a member of the pages stays, as the compiler has not refuted it."""
        class_ = member.class_ if member.in_class else None
        header_class = self._compiled.classes.get(class_.key) if class_ else None
        header = self._compiled.headers.get(self._snapshot.file((class_ or member).file_id) or "")
        if member in self._replaced or (class_ and class_.key not in self._snapshot.classes):
            return False
        if not header or (class_ and not header_class):
            return True
        words = words_in(member.short_name)
        doubts = header.unread, header.skipped, header_class.unread if header_class else set()
        # Doxygen takes the call of a macro that it does not expand for a declaration.
        is_macro_call = member.short_name in self._macros
        is_doubted = any(words <= doubted_words for doubted_words in doubts)
        return is_doubted and not (is_macro_call or member.row.from_listing)
