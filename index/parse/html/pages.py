"""Reads the page of a class, namespace, file, directory or group."""

import re
from collections import Counter

from msgspec.structs import replace

from ...domain import quirks
from ...domain.errors import Unreadable
from ...domain.facts import Kind, Lineage, ListedMember, MemberList, ParsedMember, ParsedPage
from ...domain.names import CLASS_KEYWORDS, MEMBER_ANCHOR, file_refid, is_c_source, squeeze
from ...domain.target import Link, Target
from ...text.describe import describe
from ..links import FROM_ROOT, Links
from .details import MemberBlocks, take_details
from .embeds import call_graphs, name_graphs, read_pictures, read_relation_links
from .includes import read_include_list, read_listed_includes
from .lineage import read_diagram, read_sentences
from .markup import Dom, HtmlNode, children, read_banner, read_crumbs, read_title, text_of
from .members import member_of_block, member_without_row
from .tables import read_tables
from .texts import (
    class_declaration,
    concept_declaration,
    read_guide,
    read_own_text,
    template_in_blocks,
    unread_text,
)

# Sought in the bytes, so that it is found whatever a theme has put around it.
_MEMBER_MARK = re.compile(rb"""=["']?+(g{0,2}+a[0-9a-f]{32}(?:a[0-9a-f]{32})?)["'\s>]""")
_LANGUAGE = re.compile(rb"""<html[^>]* lang=["']?([a-z]+)""")
_INCLUDE = re.compile(r"#(?:include|import) ?([<\"].+[>\"])")
_ROW_MARK = re.compile(rb"memitem:(\w+)")
_MEMBER_LIST_IN_SCRIPT = re.compile(r"""initNavTree\((?:\s*["'][^"']*["']\s*,){2}\s*["']([^"']+)""")


def read_page(
    kind: Kind, body: bytes, dom: Dom, links: Links, with_text: bool = True
) -> ParsedPage:
    banner, title = read_banner(body, dom), read_title(dom)
    if not title and kind != Kind.MEMBER_PAGE:
        raise Unreadable("the page has no title")
    page = ParsedPage(
        refid=links.stem, kind=kind, banner=banner, title=title, crumbs=read_crumbs(dom, links)
    )
    if kind == Kind.LISTING:
        return replace(
            page, refid=file_refid(links.stem), includes=read_listed_includes(dom, links)
        )
    if kind in (Kind.GUIDE, Kind.EXAMPLE):
        return replace(page, description=read_guide(dom, links, kind), roots=links.roots)
    is_old = quirks.NO_LABELS.affects(banner.doxygen_version)
    is_english = _is_english(body, title)
    above_members = template_in_blocks(dom, title) if kind == Kind.CLASS else None
    details = take_details(dom, links, is_english)
    if kind == Kind.MEMBER_PAGE:
        own = [
            member_of_block(a, d, links)
            for a, d in details.by_anchor.items()
            if links.stem.endswith(a)
        ]
        return replace(page, members=tuple(own), graphs=call_graphs(details.pictures))
    tables = read_tables(dom, links, details.by_anchor, is_old, kind == Kind.CLASS)
    for rows in dom.css("table.memberdecls > tbody"):  # each later search would go through them
        rows.decompose(recursive=False)
    pictures = read_pictures(dom, links)
    if rowless := details.by_anchor.keys() - {member.anchor for member in tables.members}:
        rowless -= {found.decode() for found in _ROW_MARK.findall(body)}
    if not is_old and (tables.members or tables.entries):
        # One that is named in a row is a field of an unnamed type, or a definition's second block.
        tables.passed_over |= rowless
        blocks = (
            member_without_row(a, details.by_anchor[a], links, in_class=kind == Kind.CLASS)
            for a in sorted(rowless)
            if MEMBER_ANCHOR.fullmatch(a)
        )
        tables.members += [
            m for m in blocks if m and (kind == Kind.CLASS or m.name not in tables.names)
        ]
    # Its members' own strings come first, so that no anchor is held twice.
    found = set(map(bytes.decode, _MEMBER_MARK.findall(body)))
    marked = {member.anchor for member in tables.members if member.anchor in found} | found
    paragraphs = dom.css("div.contents > p")
    sentences = read_sentences(paragraphs, links) if kind == Kind.CLASS else ()
    definition = _definition(dom, links)
    description, text, template = read_own_text(dom, links, is_english, kind, with_text)
    page = replace(
        page,
        description=description,
        line=text.line,
        unread_text=unread_text(dom),
        entries=tuple(tables.entries),
        members=tuple(tables.members),
        inline_members=(
            *details.inline_members,
            *_inline_class_members(details, links, tables.passed_over),
        ),
        inline_descriptions=tuple(
            (anchor, describe(detail.text.blocks, None, links.extension))
            for anchor, detail in details.by_anchor.items()
            if anchor.startswith(CLASS_KEYWORDS)
        ),
        graphs=name_graphs(pictures, kind, body, links) + call_graphs(details.pictures),
        roots=links.roots,
        anchors=tuple(sorted(marked - tables.passed_over)),
    )
    if kind == Kind.FILE:
        listings = (links.of(link).page for link in dom.css('p > a[href*="source"]'))
        has_listing = f"{page.refid}_source" in listings
        return replace(page, includes=read_include_list(dom, links), has_listing=has_listing)
    if kind == Kind.DIRECTORY:
        return replace(page, relation_pages=read_relation_links(dom, links))
    if kind not in (Kind.CLASS, Kind.CONCEPT):
        return page
    files = _generated_from(dom, links)
    page = replace(
        page,
        declaration=concept_declaration(dom)
        if kind == Kind.CONCEPT
        else class_declaration(dom, title, template or above_members),
        include=_include(paragraphs),
        declared_in=_declaring_file(files, definition, paragraphs, links),
        generated_from=files,
    )
    has_diagram = any(stem == links.stem for stem, _ in pictures)
    lineage = Lineage(
        sentences=sentences,
        diagram=read_diagram(dom, links) if has_diagram else None,
        ancestors=frozenset(tables.ancestors),
        public_tables=tuple(tables.public_tables),
    )
    # The list of all members has the labels of those that have no block.
    unlabelled = not is_old and any(
        m.declared_as is None and not m.home and m.name for m in page.members
    )
    return replace(
        page, lineage=lineage, member_list=_member_list(dom, links) if unlabelled else None
    )


def _is_english(body: bytes, title: str) -> bool:
    language = _LANGUAGE.search(body, 0, 1024)
    return (
        language[1] == b"en"
        if language
        else title.endswith(" Reference") or b"Detailed Description" in body
    )


def _include(paragraphs: list[HtmlNode]) -> str | None:
    found = (_INCLUDE.fullmatch(text_of(paragraph)) for paragraph in paragraphs[:3])
    return next((line[1] for line in found if line), None)


def _inline_class_members(
    details: MemberBlocks, links: Links, passed_over: set[str]
) -> list[tuple[str, ParsedMember]]:
    """Reads the members of the classes that INLINE_GROUPED_CLASSES shows inside this page."""
    found = []
    for anchor, block in details.inline_classes:
        blocks = details.by_anchor | details.by_inline_class.get(anchor, {})
        tables = read_tables(block, links, blocks, is_old=False, is_class=True)
        members = tables.members
        passed_over |= tables.passed_over
        found += [(anchor, m) for m in members if not m.home and MEMBER_ANCHOR.match(m.anchor)]
    # Where a row is copied into another class, only a block inside a class says whose it is.
    copies = Counter(member.anchor for _, member in found)
    return [
        (anchor, member)
        for anchor, member in found
        if copies[member.anchor] == 1 or member.anchor in details.by_inline_class.get(anchor, ())
    ]


def _member_list(dom: Dom, links: Links) -> str | None:
    """Finds the page of all members. The summary line links to it; from 1.14, a script does."""
    for script in dom.css("script:not([src])"):
        if scripted := _MEMBER_LIST_IN_SCRIPT.search(script.text()):
            found = FROM_ROOT.locate(f"{scripted[1]}.html")
            return found[0] if found else None
    link = dom.css_first('div.summary > a[href]:not([href*="#"])')
    return links.of(link).page if link else None


def _generated_from(dom: Dom, links: Links) -> tuple[Link, ...]:
    lists = dom.css("div.contents > hr + ul, body > hr + ul")
    return tuple(_listed_file(item, links) for item in children(lists[-1])) if lists else ()


def _definition(dom: Dom, links: Links) -> Link | None:
    """Finds the file of "Definition at line…": in any language, the link with no line anchor."""
    link = dom.css_first('p.definition > a[href]:not([href*="#"])')
    return _listed_file(link, links) if link else None


def _declaring_file(
    listed: tuple[Link, ...], definition: Link | None, paragraphs: list[HtmlNode], links: Links
) -> Link | None:
    """Chooses the class's header. Of several, any may hold a mere forward declaration."""
    by_target = {file.target: file for file in listed}
    if definition:
        return by_target.get(definition.target, definition)
    headers = [file for file in listed if not is_c_source(file.label)] or listed
    if len(headers) == 1:
        return headers[0]
    for paragraph in paragraphs:
        if text_of(paragraph).startswith(("#include", "#import")):
            link = paragraph.css_first("code > a[href]")
            header = _listed_file(link, links) if link else None
            return by_target.get(header.target) if header and listed else header
    return None


def _listed_file(item: HtmlNode, links: Links) -> Link:
    link = item if item.tag == "a" else item.css_first("a[href]")
    target = links.of(link).page if link else None
    return Link(Target(file_refid(target)) if target else None, text_of(item))


def read_member_list(dom: Dom, links: Links) -> MemberList:
    """Reads the class's own rows. An undocumented member has no link, so only its name finds it."""
    owner = dom.css_first("div.contents > p > a[href]")
    own = links.of(owner).target if owner else None
    if not own:
        raise Unreadable("it does not say whose members it lists")
    rows = []
    for row in dom.css("table.directory tr"):
        cells = children(row)
        named = cells[0].css_first("a, b") if len(cells) == 3 else None
        scope = cells[1].css_first("a[href]") if named else None
        if named and scope and links.of(scope).target == own:
            link = links.of(named)
            labels = tuple(text_of(label) for label in cells[2].css("span.mlabel"))
            args = squeeze(text_of(cells[0])).removeprefix(squeeze(link.label))
            rows.append(
                ListedMember(
                    link.target.anchor or None if link.target else None, link.label, args, labels
                )
            )
    return MemberList(own.key, tuple(rows))
