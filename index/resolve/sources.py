"""Keeps the text of headers, and takes from it what the pages do not say of base classes."""

import re
from collections import Counter, defaultdict
from functools import cache

from msgspec.structs import replace

from doxygen_to_sqlite.domain.coverage import Fact, Problem
from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.domain.languages import Language, language_of
from doxygen_to_sqlite.domain.model import SourceLineRow, SourceRow
from doxygen_to_sqlite.domain.names import is_header, owner_page
from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.domain.signatures.splitting import bare_name
from doxygen_to_sqlite.domain.source_code import BaseSpecifier, code_lines, read_bases
from doxygen_to_sqlite.resolve.corpus import Corpus
from doxygen_to_sqlite.resolve.coverage import Coverage
from doxygen_to_sqlite.resolve.members.rows import MemberRegistry
from doxygen_to_sqlite.text.terminal import count

_DIRECTIVE = re.compile(r"^#\s*(?:include\s*[<\"]|define |pragma )", re.M)


def resolve_sources(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    wanted = _headers(corpus, model)
    owner_of = cache(owner_page)
    by_place: dict[str, dict[str, str]] = defaultdict(dict)  # by page, and then by anchor
    for key, row in model.members.items():
        by_place[owner_of(row.page)][row.anchor] = key
    for file, (path, listing) in corpus.listings.items():
        if file not in wanted:
            continue
        model.sources[file] = SourceRow(file_id=file, text=listing.text, artifact_id=path)
        first_lines: dict[tuple[str | None, str | None], int] = {}
        for target, line in listing.declared:
            member = by_place[owner_of(target.page)].get(target.anchor)
            class_ = target.key if target.key in model.classes else None
            if member or class_:
                first_lines.setdefault((class_, member), line)
        for key, line in members.declared_in_listings.get(file, {}).items():
            first_lines.setdefault((None, key), line)
        model.source_lines += (
            SourceLineRow(source_id=file, class_id=class_, member_id=member, line=line)
            for (class_, member), line in first_lines.items()
        )
    _fill_bases(model)


def _headers(corpus: Corpus, model: Model) -> set[str]:
    """The site's own headers, and whatever else a header includes."""
    own = {key for key, row in model.files.items() if row.origin != "external"}
    headers = {key for key in own if is_header(model.files[key].name)}
    for key in [key for key in headers if "." not in model.files[key].name]:
        # With no extension, it can be `Dense` or `COPYING`.
        if key not in corpus.listings or not _DIRECTIVE.search(corpus.listings[key][1].text):
            headers.remove(key)
    included = {row.included_id for row in model.includes.values() if row.file_id in headers}
    return headers | (own & included)


def _fill_bases(model: Model) -> None:
    edges: dict[str | None, list[str]] = defaultdict(list)
    for key, edge in model.inheritance.items():
        if not edge.doubtful:
            edges[edge.derived_id].append(key)
    heads = [row for row in model.source_lines if row.class_id in edges]
    times = Counter(row.class_id for row in heads)
    lines = {file: code_lines(model.sources[file].text) for file in {h.source_id for h in heads}}
    for head in heads:
        is_cpp = language_of(model.files[head.source_id].name) in (Language.CPP, None)
        if head.class_id and times[head.class_id] == 1 and is_cpp:
            name = bare_name(model.classes[head.class_id].name)
            if bases := read_bases(lines[head.source_id], head.line, name):
                _fill(model, edges[head.class_id], bases, model.sources[head.source_id].artifact_id)


def _fill(model: Model, keys: list[str], bases: list[BaseSpecifier], evidence: str) -> None:
    """An edge is matched to a base by its name, so only where that is unambiguous."""
    names = [bare_name(model.classes[model.inheritance[key].base_id].name) for key in keys]
    written = [base.name for base in bases]
    places = {
        key: written.index(name)
        for key, name in zip(keys, names, strict=True)
        if written.count(name) == names.count(name) == 1
    }
    order = sorted(places, key=places.__getitem__) if len(places) == len(keys) > 1 else []
    for key, place in places.items():
        edge, base = model.inheritance[key], bases[place]
        if edge.protection not in (None, base.protection):
            derived = model.classes[edge.derived_id].name
            message = (
                f"shows {base.name} as a {base.protection} base of {derived}, "
                f"but {edge.artifact_id} as a {edge.protection} one, which was kept"
            )
            model.report(evidence, Problem.DISAGREEMENT, message)
        model.inheritance[key] = replace(
            edge,
            protection=edge.protection or base.protection,
            is_virtual=base.is_virtual if edge.is_virtual is None else edge.is_virtual,
            position=edge.position or (order.index(key) + 1 if order else None),
        )


def say_what_sources_cover(corpus: Corpus, model: Model, coverage: Coverage, unsure: int) -> None:
    missing = len(_headers(corpus, model) - model.sources.keys())
    coverage.say(
        Fact.SOURCES,
        model.sources,
        "the site has no listing of a header",
        "from the listing of each header; Doxygen leaves documentation comments out",
        missing and f"no listing that could be read for {count(missing, 'header')}",
        coverage.lost_pages(Kind.FILE),
    )

    coverage.say(
        Fact.LISTED_MEMBERS,
        unsure or any(row.from_listing for row in model.members.values()),
        "the listings add none to those on the pages",
        "",
        "macros are not expanded, and inactive #if branches are read too",
        unsure and f"left out {count(unsure, 'declaration')} that we are unsure of",
    )
