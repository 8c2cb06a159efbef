"""Adds the macros, functions, variables, typedefs and enums that only a header's listing shows."""

from collections import defaultdict

from msgspec.structs import replace

from ...domain.declaration import Declaration, doxygen_kind
from ...domain.facts import Listing, ParsedMember
from ...domain.languages import Language
from ...domain.model import MemberRow, key_of
from ...domain.names import squeeze
from ...domain.registry import Model
from ...domain.signatures.signature import signature_of
from ...domain.signatures.splitting import split_scope
from ...text.declarations import write_member
from ..corpus import Corpus
from .rows import MemberRegistry


class ListedMembers:
    """Makes rows for the declarations in headers that have a listing and no page."""

    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._corpus, self._model, self._members = corpus, model, members
        self._documented: dict[tuple[str, str], dict[str, MemberRow[str]]] = defaultdict(dict)
        self._places: dict[str, dict[str, int]] = defaultdict(dict)  # of those: a line in each file
        self._shown: set[tuple[str, str, object]] = set()  # by any listing
        self._rows: dict[str, MemberRow[str]] = {}

    def resolve(self) -> dict[str, MemberRow[str]]:
        """Returns the new rows by key. It also gives a file to documented members that lack one."""
        files = self._model.files
        listings = [
            listing
            for file, (_, listing) in self._corpus.listings.items()
            if listing.members is not None and file in files and files[file].has_page is False
        ]
        for key, row in self._model.members.items() if listings else ():
            # `\relates` moves a function or a macro to a class's page.
            if not row.class_id or row.declaration.kind == "related":
                self._documented[_short(row.name, row.declaration)][key] = row
        for listing in listings:
            self._members.unsure_in_listings += listing.unsure
            self._shown.update(
                (*_short(member.name, member.declaration), _identity(member.declaration))
                for member in listing.members or ()
            )
        for listing in listings:
            for member in listing.members or ():
                if not self._is_documented(member, listing.refid):
                    self._add(member, listing)
        for key, lines in self._places.items():
            if len(lines) == 1:
                [(file, line)] = lines.items()
                self._members.declared_in_listings.setdefault(file, {})[key] = line
                if not (row := self._model.members[key]).file_id:
                    self._model.members[key] = replace(row, file_id=file)
        for key, row in self._model.members.items() if self._places else ():
            if row.enum_id in self._places and not row.file_id:
                file_id = self._model.members[row.enum_id or ""].file_id
                self._model.members[key] = replace(row, file_id=file_id)
        return self._rows

    def _is_documented(self, member: ParsedMember, file: str) -> bool:
        """Tells whether a page already shows a declaration, and notes the line of one that does."""
        if member.declaration.kind == "anonymous enum":
            names = (("enumvalue", value.name) for value in member.enumerators)
            return any(name in self._documented for name in names)
        short = _short(member.name, member.declaration)
        is_macro = member.declaration.kind == "define"
        namesakes = {
            key: row
            for key, row in self._documented.get(short, {}).items()
            if row.file_id in (None, file) or not (is_macro or row.declaration.is_static)
            # A page can omit an inline namespace, or with HIDE_SCOPE_NAMES all of them.
            if row.class_id or set(_scopes(row.qualified_name)) <= set(_scopes(member.name))
            if row.class_id or row.file_id in (None, file) or row.qualified_name == member.name
        }
        for key, row in namesakes.items():
            is_same = _identity(row.declaration) == _identity(member.declaration)
            is_local = row.declaration.is_static and not member.declaration.is_static
            if is_same and not is_local and row.qualified_name == member.name and member.line:
                self._places[key].setdefault(file, member.line)
        if not namesakes or not member.declaration.is_callable:
            return bool(namesakes)
        known = {_identity(row.declaration) for row in namesakes.values()}
        if _identity(member.declaration) in known:
            return True
        # Another overload, unless the page spells one of them in a way that no listing does.
        is_unsure = any((*short, identity) not in self._shown for identity in known)
        self._members.unsure_in_listings += is_unsure
        return is_unsure

    def _add(self, member: ParsedMember, listing: Listing) -> None:
        scope, name = split_scope(member.name)
        own = member.enumerators[0].name if member.enumerators and not name else ""
        declared = member.declaration
        # Each branch of an `#if` can have its own version. A definition repeats a declaration.
        form = _identity(declared) if declared.is_callable else (declared.type, declared.args)
        version = squeeze(repr((form, declared.kind == "define" and declared.value)))
        key = key_of(listing.refid, declared.kind, member.name + own, version)
        prefix = f"{scope}::" if scope else ""
        self._store(key, member, listing, name, prefix + (name or "(anonymous enum)"), scope)
        for position, value in enumerate(member.enumerators, 1):
            whole = f"{member.name}::{value.name}" if member.is_scoped else prefix + value.name
            self._store(
                key_of(key, value.name), value, listing, value.name, whole, scope, key, position
            )

    def _store(
        self,
        key: str,
        member: ParsedMember,
        listing: Listing,
        name: str,
        qualified_name: str,
        scope: str,
        enum: str | None = None,
        position: int | None = None,
    ) -> None:
        page = f"{listing.refid}_source"
        row = MemberRow(
            namespace_id=self._members.namespaces.get(scope),
            file_id=listing.refid,
            page=page,
            anchor="",
            name=name,
            qualified_name=qualified_name,
            declaration=member.declaration,
            url=self._corpus.url(page, f"l{member.line:05}"),
            signature=write_member(name, member.declaration, Language.CPP, in_class=False),
            line=member.line,
            definition_file_id=listing.refid,
            position=position,
            enum_id=enum,
            from_listing=True,
        )
        self._rows.setdefault(key, row)


def _short(name: str, declared: Declaration) -> tuple[str, str]:
    """Returns a member's kind and its name without scope."""
    return doxygen_kind(declared), squeeze(split_scope(name)[1])


def _scopes(name: str) -> list[str]:
    return list(filter(None, split_scope(name)[0].split("::")))


def _identity(declared: Declaration) -> object:
    """Returns what tells a function from its overloads."""
    if doxygen_kind(declared) != "function":
        return None
    return tuple(map(str, signature_of(declared, Language.CPP).key.types))
