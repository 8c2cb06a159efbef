"""Finds the owner and the file of the members on namespace, file and group pages."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from ...domain.description import Element, Tag, unpack
from ...domain.facts import FOREIGN, Kind, ParsedMember, ParsedPage
from ...domain.model import MemberRow, NamespaceRow
from ...domain.names import enum_anchor, is_c_source, tidy
from ...domain.registry import Model
from ...domain.signatures.splitting import split_arguments, split_scope, without_arguments
from ...domain.target import Target
from ...text.describe import describe
from ..corpus import Corpus
from .rows import MemberRegistry, home_of, scope_of

# By scope and anchor: each file that lists the member, and how it shows it.
FilesByMember = dict[tuple[str, str], dict[str, ParsedMember]]


class FreeMembers:
    """Adds the members that no class's page shows."""

    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._corpus, self._model, self._members = corpus, model, members
        # An anchor hashes the full name. An inline namespace's parent lists its members too.
        pages = corpus.pages(Kind.NAMESPACE).values()
        named = sorted((model.namespaces[page.refid].name, page.refid, page) for page in pages)
        self._innermost = {
            member.anchor: name for name, _, page in named for member in page.members
        }

    def resolve(self) -> None:
        files_by_member = self._files_by_member()
        for page in self._corpus.pages(Kind.NAMESPACE).values():
            self._read_namespace(page, files_by_member)
        for (scope, _), files in files_by_member.items():
            self._read_file_member(scope, files)
        for kind in (Kind.GROUP, Kind.MODULE):
            for page in self._corpus.pages(kind).values():
                self._read_group(page)

    def _files_by_member(self) -> FilesByMember:
        files_by_member: FilesByMember = defaultdict(dict)
        for page in self._corpus.pages(Kind.FILE).values():
            for member in page.members:
                # With HIDE_SCOPE_NAMES, no name is qualified.
                scope = scope_of(member) or self._innermost.get(member.anchor, "")
                if (
                    member.declaration.kind == "enum"
                    and member.home is None
                    and not any(value.anchor for value in member.enumerators)
                    and not scope
                ):
                    if (proven := self._scope_of_enum(member, page)) is not None:
                        files_by_member[proven, member.anchor][page.refid] = member
                elif member.home != FOREIGN:
                    files_by_member[scope, member.anchor][page.refid] = member
        return files_by_member

    def _read_namespace(self, page: ParsedPage, files_by_member: FilesByMember) -> None:
        scope = self._model.namespaces[page.refid].name
        for member in page.members:
            home = home_of(member, page)
            is_anothers = home != page.refid and (home == FOREIGN or home in self._model.namespaces)
            is_anothers |= self._innermost[member.anchor].startswith(f"{scope}::")
            # A qualified name here is a class's member, defined outside the class.
            if not is_anothers and not scope_of(member):
                files = files_by_member.pop((scope, member.anchor), {})
                key = self._members.add(
                    member, page.refid, namespace_id=page.refid, file=self._declarer(member, files)
                )
                self._members.declared_in(key, member, list(files))
            elif not is_anothers:
                class_name = f"{scope}::{scope_of(member)}"
                files = files_by_member.get((class_name, member.anchor), {})
                self._read_specialisation(member, page.refid, class_name, files)

    def _read_specialisation(
        self, member: ParsedMember, page: str, class_name: str, files: dict[str, ParsedMember]
    ) -> None:
        """Adds `template<> void Class::f<int>()`, which only its namespace or its file lists.

        Its access, and whether it is static, are those of its template, so that must be known.
        """
        owner = self._members.classes.get(class_name)
        if not owner or member.declaration.template_parameters != "":
            return
        name = split_scope(member.name)[1]
        siblings = self._member_templates.get((owner, split_arguments(name)[0]), [])
        traits = {(row.declaration.protection, row.declaration.is_static) for row in siblings}
        is_in_class = any(
            row.name == name for row in siblings if not row.declaration.template_parameters
        )
        if len(traits) != 1 or is_in_class or self._members.find(Target(owner, member.anchor)):
            return
        protection, is_static = traits.pop()
        declaration = replace(member.declaration, protection=protection, is_static=is_static)
        file = self._declarer(member, files) or self._model.classes[owner].file_id
        key = self._members.add(
            replace(member, declaration=declaration), page, class_id=owner, file=file
        )
        self._members.aliases |= {Target(listing, member.anchor): key for listing in files}

    @cached_property
    def _member_templates(self) -> dict[tuple[str, str], list[MemberRow[str]]]:
        """Holds the member templates and their specialisations, by class and bare name."""
        templates = defaultdict(list)
        for row in self._model.members.values():
            if row.class_id and row.declaration.template_parameters is not None:
                templates[row.class_id, split_arguments(row.name)[0]].append(row)
        return templates

    def _with_definitions_brief(
        self, member: ParsedMember, definition: ParsedMember, file: str
    ) -> ParsedMember:
        """Adds the brief of a definition. Doxygen copies only its details to the declaration."""
        own = member.description
        brief, blocks = unpack(definition.description.tree)[:1], unpack(own.tree)
        if not brief or brief[0].tag != Tag.BRIEF or not blocks:
            return member
        if tidy(brief[0].text) in tidy(" ".join(block.text for block in blocks)):
            return member
        blocks = (blocks[0], Element(Tag.PARAGRAPH, brief[0].children), *blocks[1:])
        joined = describe(blocks, own.brief, self._corpus.path_of[file].removeprefix(file))
        links = tuple(dict.fromkeys((*own.links, *joined.links)))
        return replace(member, description=replace(joined, sections=own.sections, links=links))

    def _scope_of_enum(self, enum: ParsedMember, page: ParsedPage) -> str | None:
        """Finds the scope of an undocumented enum, which a file page omits, by its anchor."""
        if not enum.name:  # its anchor proves nothing, so the file must have no namespace
            return None if any(entry.kind == Kind.NAMESPACE for entry in page.entries) else ""
        for scope in ("", *self._members.namespaces):
            if enum.anchor == enum_anchor(f"{scope}::{enum.name}".removeprefix("::"), enum.name):
                return scope
        return None

    def _read_file_member(self, scope: str, files: dict[str, ParsedMember]) -> None:
        """Adds a member that no namespace page has.

        A header and its source file list the same one.
        """
        member = next(iter(files.values()))
        declarer = self._declarer(member, files)
        if not member.home and declarer in files:
            self._read_specialisation(files[declarer], declarer, scope, files)
        is_of_class = scope in self._members.classes or "<" in scope
        if is_of_class or (member.home or "") in self._model.classes:
            return  # a class's friend or static member, defined here
        if scope:
            page = declarer if declarer in files else next(iter(files))
            key = self._members.add(
                files[page], page, namespace_id=self._namespace(scope), file=declarer
            )
            self._members.declared_in(key, member, list(files))
            return
        definitions = [
            file
            for file, member in files.items()
            if declarer in files
            and declarer != file
            and not member.declaration.is_static
            and member.declaration.kind in ("function", "variable")
            and is_c_source(self._model.files[file].name)
            and not is_c_source(self._model.files[declarer].name)
        ]
        # Several definitions may be those of different programs, whose briefs do not apply.
        if declarer and len(definitions) == 1:
            files[declarer] = self._with_definitions_brief(
                files[declarer], files[definitions[0]], definitions[0]
            )
        for file, member in files.items():
            if file in definitions:
                declaration = Target(declarer or "", member.anchor)
                self._members.aliases[Target(file, member.anchor)] = declaration.key
            elif (
                not (same := self._members.find(Target(member.home or "", member.anchor)))
                or member.declaration.is_static
            ):
                key = self._members.add(member, file, file=file)
                self._members.declared_in(key, member, [file])
            else:
                self._members.declared_in(same, member, [file])

    def _read_group(self, page: ParsedPage) -> None:
        """Adds the members of a group or a module whose owner has no page."""
        for member in page.members:
            scope = scope_of(member)
            home = home_of(member, page) or page.refid
            if home != page.refid or self._members.find(Target(home, member.anchor)):
                continue
            if page.kind == Kind.MODULE and (same := self._by_anchor.get(member.anchor)):
                self._members.aliases[Target(home, member.anchor)] = same
                continue
            if field := self._unnamed_fields.get((scope, split_scope(member.name)[1])):
                self._members.aliases[Target(home, member.anchor)] = field
                continue
            owner = self._members.classes.get(scope) or self._members.classes.get(
                without_arguments(scope)
            )
            # Here an unknown scope could be a class as well as a namespace.
            namespace = None if owner else self._members.namespaces.get(scope)
            file = self._model.classes[owner].file_id if owner else self._declarer(member, {})
            self._members.add(member, page.refid, class_id=owner, namespace_id=namespace, file=file)

    @cached_property
    def _by_anchor(self) -> dict[str, str]:
        return {row.anchor: key for key, row in self._model.members.items()}

    @cached_property
    def _unnamed_fields(self) -> dict[tuple[str, str], str]:
        """Indexes unnamed structs' fields by the scope under which a group lists them again."""
        classes = self._model.classes
        return {
            (classes[row.class_id].name.partition("[")[0].removesuffix("::"), row.name): key
            for key, row in self._model.members.items()
            if row.class_id and "[" in classes[row.class_id].name
        }

    def _namespace(self, name: str) -> str:
        """Returns a namespace's key, and adds a row if it has no page."""
        if name not in self._members.namespaces:
            scope = split_scope(name)[0]
            parent = self._namespace(scope) if scope else None
            self._members.namespaces[name] = f"~{name}"
            self._model.namespaces[f"~{name}"] = NamespaceRow(name=name, parent_id=parent)
        return self._members.namespaces[name]

    def _declarer(self, member: ParsedMember, files: dict[str, ParsedMember]) -> str | None:
        """Picks the file that declares a member, among those whose pages list it."""
        known = self._model.files
        defined_in = self._members.at_home(member).defined_in
        headers = [file for file in files if not is_c_source(known[file].name)]
        if len(headers) == 1 or (not headers and len(files) == 1):
            return (headers or list(files))[0]
        return (
            defined_in if defined_in in known and not is_c_source(known[defined_in].name) else None
        )
