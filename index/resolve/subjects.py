"""Files each thing's description for search, with its sections and the rows that it links to."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from ..domain.declaration import Parameter
from ..domain.description import Description, Packed
from ..domain.model import (
    DESCRIBED,
    HeadingRow,
    LinkRow,
    SectionRow,
    SubjectRow,
    TextRow,
    subject_key,
)
from ..domain.names import MEMBER_ANCHOR, file_refid, split_words
from ..domain.registry import Model
from ..domain.target import Link, Target
from ..text.describe import PARAMETER, address_of, describe
from ..text.markdown import destination
from .corpus import Corpus
from .members.rows import MemberRegistry

_Found = tuple[str, str | None]  # a link's address, and its subject


def resolve_subjects(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    words_of = cache(_name_words)

    @cache
    def text_key(brief: str | None, words: str | None, tree: Packed | None) -> str | None:
        """Stores a text once, as Doxygen copies a description to overrides and within a group."""
        if not (brief or words or tree):
            return None
        text = TextRow(brief, words, tree)
        model.texts[key := text.key] = text
        return key

    for table, key, row, kind, name in _things(model):
        description = row.description
        model.subjects[subject_key(table, key)] = SubjectRow(
            kind=kind,
            name=name,
            name_words="" if table == "guides" else words_of(row.name),
            text_id=text_key(description.brief, description.words, description.tree),
            **{DESCRIBED[table]: key},
        )
    for key, member in members.sources.items():
        if member.heading:
            said = describe(member.heading.blocks, None, corpus.extension or ".html")
            title = member.heading.title
            model.headings.append(
                HeadingRow(member_id=key, title=title, description=said.text, tree=said.tree)
            )
    find = cache(_Targets(corpus, model, members).find)
    for table, key, row, _, _ in _things(model):
        description, is_member = row.description, table == "members"
        if description.sections:
            parameters = row.declaration.parameters if is_member else ()
            model.sections += _sections(subject_key(table, key), description, parameters)
        in_signature = members.sources[key].type_links if is_member and not row.from_listing else ()
        if description.links or in_signature:
            links = [("description", link) for link in description.links]
            links += [("signature", link) for _, link in in_signature]
            model.links += _links(subject_key(table, key), links, find)


def _name_words(name: str) -> str:
    return " ".join(words) if len(words := split_words(name)) > 1 else ""


def _sections(
    subject: str, description: Description, parameters: Iterable[Parameter]
) -> Iterator[SectionRow[str]]:
    """Yields the sections of a description, but for each parameter's, which is in its own row."""
    named = {parameter.name for parameter in parameters}
    others = (s for s in description.sections if s.kind != PARAMETER or s.name not in named)
    for position, section in enumerate(others, 1):
        yield SectionRow(subject_id=subject, position=position, section=section)


def _links(
    subject: str, links: list[tuple[str, Link]], find: Callable[[Link], _Found | None]
) -> Iterator[LinkRow[str]]:
    position = 0
    for place, link in dict.fromkeys(links):
        if found := find(link):
            position += 1
            yield LinkRow(
                subject_id=subject,
                position=position,
                place=place,
                text=link.label,
                address=found[0],
                target_id=found[1],
            )


def _things(model: Model) -> Iterator[tuple[str, str, Any, str, str | None]]:
    """Yields the table, key, row, kind and name of each thing that can have a description."""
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
        yield "members", key, member, member.declaration.kind, None


class _Targets:
    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._model, self._members = model, members
        self._extension = corpus.extension or ".html"

    def find(self, link: Link) -> _Found | None:
        if not link.target:
            return (destination(link.outside), None) if link.outside else None
        return destination(address_of(link.target, self._extension)), self._subject_at(link.target)

    def _subject_at(self, target: Target) -> str | None:
        if member := self._members.find(target):
            return member
        if MEMBER_ANCHOR.match(target.anchor):
            return None
        keys = (target.key, target.page, file_refid(target.page))
        subjects = (
            subject_key(table, key) for key in keys for table in DESCRIBED if table != "members"
        )
        return next((subject for subject in subjects if subject in self._model.subjects), None)
