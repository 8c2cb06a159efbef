"""Joins "Reimplemented from" and "Reimplemented in" into each method's nearest overridden one."""

from collections import defaultdict
from functools import cache

from msgspec.structs import replace

from ...domain.description import Tag, unpack
from ...domain.facts import NO_MENTIONS
from ...domain.graph import Digraph
from ...domain.model import OverrideRow
from ...domain.registry import Model
from ...text.describe import describe
from ..corpus import Corpus
from .rows import MemberRegistry


def resolve_overrides(
    corpus: Corpus, model: Model, members: MemberRegistry, bases: Digraph[str]
) -> None:
    stated: dict[str, set[str]] = defaultdict(set)
    heard: dict[str, list[str]] = defaultdict(list)

    @cache
    def ancestors(class_id: str | None) -> list[str]:
        return bases.reached_from(class_id or "")

    for key, member in members.sources.items():
        if member.mentions == NO_MENTIONS:
            continue
        mentions, row = member.mentions, model.members[key]
        stated[key].update(filter(None, map(members.find, mentions.overridden)))
        for other in filter(None, map(members.find, mentions.overriders)):
            heard[other].append(key)
        authors = []
        for paragraph in mentions.unsure:  # in any language, the hierarchy gives the direction
            linked = [members.find(e.target) for e in paragraph.walk() if e.tag == Tag.REFERENCE]
            others = [
                other
                for other in linked
                if other and _are_namesakes(model.members[other].name, row.name)
            ]
            if len(others) < len(linked) or any(
                model.members[o].class_id == row.class_id for o in others
            ):
                authors.append(paragraph)
                continue
            for other in others:
                if model.members[other].class_id in ancestors(row.class_id):
                    stated[key].add(other)
                elif row.class_id in ancestors(model.members[other].class_id):
                    heard[other].append(key)
        if authors:
            blocks = (*unpack(row.description.tree), *authors)
            description = describe(blocks, row.description.brief, corpus.extension or ".html")
            model.members[key] = replace(row, description=description)
    for key, candidates in heard.items():
        # A list of overriders takes in the indirect ones. A method with a block speaks for itself.
        if members.sources[key].declared_as is None:
            line = ancestors(model.members[key].class_id)
            owners = {model.members[other].class_id: other for other in candidates}
            stated[key].update([owners[owner] for owner in line if owner in owners][:1])
    for key, overridden in stated.items():
        for other in sorted(overridden - {key}):
            model.overrides.append(OverrideRow(member_id=key, overridden_id=other))


def _are_namesakes(one: str, other: str) -> bool:
    return one == other or one[:1] == other[:1] == "~"
