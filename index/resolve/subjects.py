"""Files each thing's description for search, with its sections and the rows that it links to."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from doxygen_to_sqlite.domain.declaration import Parameter
from doxygen_to_sqlite.domain.description import Description
from doxygen_to_sqlite.domain.model import (
    DESCRIBED,
    HeadingRow,
    LinkRow,
    Model,
    SectionRow,
    SubjectRow,
)
from doxygen_to_sqlite.domain.names import MEMBER_ANCHOR, file_refid, split_words
from doxygen_to_sqlite.domain.target import Link, Target
from doxygen_to_sqlite.resolve.corpus import Corpus
from doxygen_to_sqlite.resolve.members.rows import MemberRegistry
from doxygen_to_sqlite.text.describe import PARAMETER, address_of, describe
from doxygen_to_sqlite.text.markdown import destination


def resolve_subjects(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    words_of = cache(_name_words)
    for table, key, row, kind, name in _things(model):
        description = row.description
        model.subjects[_subject(table, key)] = SubjectRow(
            kind=kind,
            name=name,
            name_words="" if table == "guides" else words_of(row.name),
            brief=description.brief,
            words=description.words,
            tree=description.tree,
            **{DESCRIBED[table]: key},
        )
    for key, member in members.sources.items():
        if member.heading:
            said = describe(member.heading.blocks, None, corpus.extension or ".html")
            model.headings[key] = HeadingRow(
                member_id=key, title=member.heading.title, description=said.text, tree=said.tree
            )
    targets = _Targets(corpus, model, members)
    for table, key, row, _, _ in _things(model):
        description, is_member = row.description, table == "members"
        if description.sections:
            parameters = row.declaration.parameters if is_member else ()
            _add_sections(model, _subject(table, key), description, parameters)
        in_signature = members.sources[key].type_links if is_member and not row.from_listing else ()
        if description.links or in_signature:
            links = [("description", link) for link in description.links]
            links += [("signature", link) for _, link in in_signature]
            _add_links(model, _subject(table, key), links, targets)


def _name_words(name: str) -> str:
    return " ".join(words) if len(words := split_words(name)) > 1 else ""


def _add_sections(
    model: Model, subject: str, description: Description, parameters: Iterable[Parameter]
) -> None:
    """A parameter's text is in its own row."""
    named = {parameter.name for parameter in parameters}
    for number, section in enumerate(description.sections):
        if section.kind != PARAMETER or section.name not in named:
            model.sections[f"{subject}\t{number}"] = SectionRow(subject_id=subject, section=section)


def _add_links(
    model: Model, subject: str, links: list[tuple[str, Link]], targets: "_Targets"
) -> None:
    for number, (place, link) in enumerate(dict.fromkeys(links)):
        if found := targets.find(link):
            address, target = found
            model.links[f"{subject}\t{number}"] = LinkRow(
                subject_id=subject, place=place, text=link.label, address=address, target_id=target
            )


def _subject(table: str, key: str) -> str:
    return key if table == "members" else f"{table} {key}"


def _things(model: Model) -> Iterator[tuple[str, str, Any, str, str]]:
    """Each one's table, key, row, kind and name."""
    for key, class_ in model.classes.items():
        if class_.origin == "site":
            yield "classes", key, class_, class_.kind or "class", class_.name
    for key, file in model.files.items():
        if file.origin != "external":
            yield "files", key, file, "file", file.label
    for key, guide in model.guides.items():
        yield "guides", key, guide, guide.kind, guide.title
    for table in ("namespaces", "groups", "concepts", "modules"):
        for key, row in getattr(model, table).items():
            yield table, key, row, table[:-1], row.name
    for key, member in model.members.items():
        yield "members", key, member, member.declaration.kind, member.qualified_name


class _Targets:
    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._model, self._members = model, members
        self._extension = corpus.extension or ".html"
        self._found: dict[Target, tuple[str, str | None]] = {}

    def find(self, link: Link) -> tuple[str, str | None] | None:
        """The link's address, and its subject."""
        if not link.target:
            return (destination(link.outside), None) if link.outside else None
        if link.target not in self._found:
            address = destination(address_of(link.target, self._extension))
            self._found[link.target] = address, self._subject_at(link.target)
        return self._found[link.target]

    def _subject_at(self, target: Target) -> str | None:
        if member := self._members.find(target):
            return member
        if MEMBER_ANCHOR.match(target.anchor):
            return None
        keys = (target.key, target.page, file_refid(target.page))
        subjects = (
            _subject(table, key) for key in keys for table in DESCRIBED if table != "members"
        )
        return next((subject for subject in subjects if subject in self._model.subjects), None)
