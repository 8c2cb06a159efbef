"""Keeps the text of headers, and the line at which it declares each class and member."""

import re
from collections import defaultdict
from functools import cache

from ..domain.coverage import Fact
from ..domain.facts import Kind
from ..domain.model import SourceLineRow, SourceRow
from ..domain.names import is_header, owner_page
from ..domain.registry import Model
from ..text.terminal import count
from .corpus import Corpus
from .coverage import Coverage
from .members.rows import MemberRegistry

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
