"""Reads the page of a class, namespace, file, directory or group."""

import re
from collections import Counter

from msgspec.structs import replace

from index.domain import quirks
from index.domain.declaration import Declaration
from index.domain.description import Description
from index.domain.errors import Unreadable
from index.domain.facts import Kind, Lineage, Member, MemberList, Page
from index.domain.names import MEMBER_ANCHOR, file_refid, is_c_source
from index.domain.target import Link, Target
from index.parse.html.details import Details, take_details
from index.parse.html.embeds import call_graphs, name_graphs, read_pictures, read_relation_links
from index.parse.html.includes import read_include_list, read_listing
from index.parse.html.lineage import read_diagram, read_sentences
from index.parse.html.markup import (
    Dom,
    Node,
    children,
    is_more_link,
    read_banner,
    read_brief,
    read_crumbs,
    read_title,
    text_of,
)
from index.parse.html.tables import Tables, read_tables
from index.parse.links import FROM_ROOT, Links

# Sought in the bytes, so that it is found whatever a theme has put around it.
_MEMBER_MARK = re.compile(rb"""=["']?(g{0,2}a[0-9a-f]{32}(?:a[0-9a-f]{32})?)["'\s>]""")
_ROW_MARK = re.compile(rb"memitem:(\w+)")
_MEMBER_LIST_IN_SCRIPT = re.compile(r"""initNavTree\((?:\s*["'][^"']*["']\s*,){2}\s*["']([^"']+)""")


def read_page(kind: Kind, body: bytes, dom: Dom, links: Links) -> Page:
    banner, title = read_banner(body, dom), read_title(dom)
    if not title:
        raise Unreadable("the page has no title")
    page = Page(
        refid=links.stem, kind=kind, banner=banner, title=title, crumbs=read_crumbs(dom, links)
    )
    if kind == Kind.LISTING:
        return replace(page, refid=file_refid(links.stem), includes=read_listing(dom, links))
    is_old = quirks.NO_LABELS.affects(banner.doxygen_version)
    details = take_details(dom, links)
    pictures = read_pictures(dom, links)
    tables = read_tables(dom, links, details.by_anchor, is_old, kind == Kind.CLASS)
    paragraphs = dom.css("div.contents > p")
    page = replace(
        page,
        description=Description(brief=_own_brief(paragraphs)),
        entries=tuple(tables.entries),
        members=tuple(tables.members),
        inline_members=(
            *details.inline_members,
            *_inline_class_members(details, links, tables.passed_over),
        ),
        graphs=name_graphs(pictures, kind, body, links) + call_graphs(details.pictures),
        roots=links.roots,
        anchors=_listed_anchors(body, tables, details),
    )
    if kind == Kind.FILE:
        return replace(page, includes=read_include_list(dom, links))
    if kind == Kind.DIRECTORY:
        return replace(page, relation_pages=read_relation_links(dom, links))
    if kind != Kind.CLASS:
        return page
    has_diagram = any(stem == links.stem for stem, _ in pictures)
    lineage = Lineage(
        sentences=read_sentences(paragraphs, links),
        diagram=read_diagram(dom, links) if has_diagram else None,
        ancestors=frozenset(tables.ancestors),
    )
    has_relatives = has_diagram or bool(lineage.sentences or page.graphs)
    unsettled = not is_old and any(
        _is_unsettled(m.declaration, has_relatives) for m in page.members
    )
    files = _generated_from(dom, links)
    return replace(
        page,
        declared_in=_declaring_file(files, _definition(dom, links), paragraphs, links),
        generated_from=files,
        lineage=lineage,
        member_list=_member_list(dom, links) if unsettled else None,
    )


def _listed_anchors(body: bytes, tables: Tables, details: Details) -> frozenset[str]:
    anchors = {found.decode() for found in _MEMBER_MARK.findall(body)} - tables.passed_over
    if tables.members:  # Doxygen can give a definition a block of its own, with no row
        anchors -= details.by_anchor.keys() - {found.decode() for found in _ROW_MARK.findall(body)}
    return frozenset(anchors)


def _inline_class_members(
    details: Details, links: Links, passed_over: set[str]
) -> list[tuple[str, Member]]:
    """The members of the classes that INLINE_GROUPED_CLASSES shows inside this page."""
    found = []
    for anchor, block in details.inline_classes:
        tables = read_tables(block, links, details.by_anchor, is_old=False, is_class=True)
        members = tables.members
        passed_over |= tables.passed_over
        found += [(anchor, m) for m in members if not m.home and MEMBER_ANCHOR.match(m.anchor)]
    # Where a row is copied into another class, nothing says which is the first.
    copies = Counter(member.anchor for _, member in found)
    return [(anchor, member) for anchor, member in found if copies[member.anchor] == 1]


def _own_brief(paragraphs: list[Node]) -> str | None:
    """The first paragraph, if "More..." proves it to be the brief. The index has the others."""
    if paragraphs and any(map(is_more_link, paragraphs[0].iter())):
        return read_brief(paragraphs[0])
    return None


def _is_unsettled(declaration: Declaration, has_relatives: bool) -> bool:
    if declaration.protection is None:
        return True
    return has_relatives and declaration.is_callable and declaration.virtualness is None


def _member_list(dom: Dom, links: Links) -> str | None:
    """The page that lists all members. The summary line links to it; from 1.14, a script does."""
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
    """The file of "Definition at line…": in any language, the link with no line anchor."""
    link = dom.css_first('p.definition > a[href]:not([href*="#"])')
    return _listed_file(link, links) if link else None


def _declaring_file(
    listed: tuple[Link, ...], definition: Link | None, paragraphs: list[Node], links: Links
) -> Link | None:
    """The class's header. Of several, any may hold a mere forward declaration."""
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


def _listed_file(item: Node, links: Links) -> Link:
    link = item if item.tag == "a" else item.css_first("a[href]")
    target = links.of(link).page if link else None
    return Link(Target(file_refid(target)) if target else None, text_of(item))


def read_member_list(dom: Dom, links: Links) -> MemberList:
    """The class's own rows. An undocumented member has no link, so only its name finds it."""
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
            rows.append((link.target.anchor or None if link.target else None, link.label, labels))
    return MemberList(own.key, tuple(rows))
