"""Keeps the text of headers, and the line at which it declares each class and member."""

import re
from collections import defaultdict
from functools import cache

from msgspec.structs import replace

from ..domain.coverage import Fact, Problem
from ..domain.facts import Kind, Listing
from ..domain.model import SourceLineRow, SourceRow
from ..domain.names import is_header, owner_page
from ..domain.registry import Model
from ..domain.signatures.splitting import bare_name
from ..domain.source_code import DIRECTIVE, without_comments, words_in
from ..text.terminal import count
from .corpus import Corpus
from .coverage import Coverage
from .members.rows import MemberRegistry

JOINED = "may have swallowed a declaration, as Doxygen joins a line to a comment above it"
_INLINE = re.compile(r"\.(?:inl|ipp|tpp|txx|tcc)$|[-_]inl\.h")
_OPENING = re.compile(r"//+\s*|#\s*define\s+\w+(?:\([^)]*\))?\s*|#\s*\w+\s*")
_DECLARATION = re.compile(
    r"\b(?:template|struct|class|union|enum|typedef|using|namespace|static|extern|inline|virtual"
    r"|const|constexpr|explicit|unsigned|void|bool|char|short|int|long|float|double|size_t|std)\b"
)
_DIRECTIVE = re.compile(r"^#\s*(?:include\s*[<\"]|define |pragma )", re.M)


def resolve_sources(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    wanted = _headers(corpus, model)
    owner_of = cache(owner_page)
    by_place: dict[str, dict[str, str]] = defaultdict(dict)  # by page, and then by anchor
    for key, row in model.members.items():
        by_place[owner_of(row.page)][row.anchor] = key
    names = _declared_names(
        model, {key for key, (_, shown) in corpus.listings.items() if shown.maybe_joined}
    )
    for file, (path, listing) in corpus.listings.items():
        if file not in wanted:
            continue
        text = _with_lines_parted(listing, names[file], path, model)
        model.sources[file] = SourceRow(file_id=file, text=text, artifact_id=path)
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
    _give_headers(model)


def _give_headers(model: Model) -> None:
    """Gives a member that has no file the one header whose listing links to it and names it."""
    headers = defaultdict(set)
    words_of = cache(lambda file: words_in(model.sources[file].text))
    for row in model.source_lines:
        if row.member_id and not (member := model.members[row.member_id]).file_id:
            is_named = words_in(member.name) <= words_of(row.source_id)
            if is_named and is_header(model.files[row.source_id].name):
                headers[row.member_id].add(row.source_id)
    for key, files in headers.items():
        # An .inl file defines what its header declares.
        files = {file for file in files if _INLINE.search(model.files[file].name) is None} or files
        if len(files) == 1:
            model.members[key] = replace(model.members[key], file_id=files.pop())


def _declared_names(model: Model, files: set[str]) -> dict[str, set[str]]:
    """Collects what the pages say that each of these files declares, apart from macros."""
    names = defaultdict(set)
    for class_ in model.classes.values():
        if class_.file_id in files:
            names[class_.file_id or ""].add(bare_name(class_.name))
    for member in model.members.values():
        if member.file_id in files and member.declaration.kind != "define":
            names[member.file_id or ""].add(member.name)
    return names


def _with_lines_parted(listing: Listing, declared: set[str], path: str, model: Model) -> str:
    """Frees each declaration that stands nowhere but at the end of a comment or a directive."""
    lines = listing.text.split("\n")
    suspects = {n: words_in(lines[n - 1]) & declared for n in listing.maybe_joined}
    if not any(suspects.values()):
        return listing.text
    in_code = words_in(DIRECTIVE.sub("", without_comments(listing.text)))
    for number, names in suspects.items():
        line = lines[number - 1]
        places = (word.start() for word in re.finditer(r"\w+", line) if word[0] in names - in_code)
        if (place := next(places, None)) is None:
            continue
        opening = _OPENING.search(line)
        start = opening and _DECLARATION.search(line, opening.end(), place)
        if opening and start and start.start() > opening.end():
            lines[number - 1 : number + 1] = line[: start.start()].rstrip(), line[start.start() :]
        elif not line.lstrip().startswith("#"):  # a macro may well declare it
            model.report(path, Problem.DOUBTFUL, f"line {number} {JOINED}")
    return "\n".join(lines).removesuffix("\n") + "\n"


def _headers(corpus: Corpus, model: Model) -> set[str]:
    """Returns the site's own headers, and whatever else a header includes."""
    own = {key for key, row in model.files.items() if row.origin != "external"}
    headers = {key for key in own if is_header(model.files[key].name)}
    for key in [key for key in headers if "." not in model.files[key].name]:
        # With no extension, it can be `Dense` or `COPYING`.
        if key not in corpus.listings or not _DIRECTIVE.search(corpus.listings[key][1].text):
            headers.remove(key)
    included = {row.included_id for row in model.includes.values() if row.file_id in headers}
    return headers | (own & included)


def record_source_coverage(corpus: Corpus, model: Model, coverage: Coverage, unsure: int) -> None:
    missing = len(_headers(corpus, model) - model.sources.keys())
    joined = sum(row.message.endswith(JOINED) for row in model.problems.values())
    coverage.record(
        Fact.SOURCES,
        model.sources,
        "the site has no listing of a header",
        "from the listing of each header; Doxygen leaves documentation comments out",
        missing and f"no listing that could be read for {count(missing, 'header')}",
        joined and f"{count(joined, 'line')} that Doxygen damaged; see `problems`",
        coverage.lost_pages(Kind.FILE),
    )

    coverage.record(
        Fact.LISTED_MEMBERS,
        unsure or any(row.from_listing for row in model.members.values()),
        "the listings add none to those on the pages",
        "",
        "macros are not expanded, and inactive #if branches are read too",
        unsure and f"left out {count(unsure, 'declaration')} that we are unsure of",
    )
