"""Reads the page of a class, namespace, file, directory or group."""

import re
from collections import Counter
from itertools import islice

from index.errors import Unreadable
from index.facts import Kind, Lineage, Link, Member, MemberList, Page
from index.names import MEMBER_ANCHOR, file_refid, is_c_source, version_tuple
from index.parse.declarations import CALLABLE_KINDS
from index.parse.details import MAX_BLOCK_TAGS, Details
from index.parse.embeds import call_graphs, name_graphs, read_pictures, read_relation_links
from index.parse.includes import read_include_list, read_listing
from index.parse.lineage import read_diagram, read_sentences
from index.parse.links import Links, locate
from index.parse.markup import (
    Dom,
    Node,
    build_dom,
    is_more_link,
    read_banner,
    read_brief,
    read_crumbs,
    read_title,
    text_of,
)
from index.parse.tables import ENGLISH_HEADINGS, read_tables

_INHERITED = b'<tr class="inherit_header'
_HEADER = re.compile(_INHERITED + rb".*?</tr>")
_SMALL_HEADING = re.compile(rb"<t[dh][^>]*><h3>([^<]*)</h3></t[dh]>")
_UNMARKED_ROW = re.compile(rb'<tr class="memitem:\w+(?: template)?"')
_MEMBER_LIST_IN_SCRIPT = re.compile(rb"initNavTree\('[^']*','[^']*','([^']+)'\)")


def trim_page(body: bytes) -> bytes:
    """Drops inherited rows, which are most of a large site. Only saves time."""
    pieces, position = [], 0
    has_diagram = body.find(b"_map", 0, body.find(_INHERITED)) > 0
    while (start := body.find(_INHERITED, position)) >= 0:
        end = body.find(b"</table>", start)
        if end < 0:
            break
        pieces.append(body[position:start])
        # One header says where inherited rows start. Reading a diagram needs all their links.
        headers = _HEADER.finditer(body, start, end)
        pieces += [header[0] for header in islice(headers, None if has_diagram else 1)]
        position = _start_of_own_rows(body, start, end)
    return b"".join([*pieces, body[position:]])


def _start_of_own_rows(body: bytes, start: int, end: int) -> int:
    """An author's group can follow the inherited rows. Its rows have no second class."""
    while (row := body.rfind(b'<tr class="memitem:', start, end)) >= 0:
        if not _UNMARKED_ROW.match(body, row):
            break
        end = row
    return end


def read_page(kind: Kind, body: bytes, dom: Dom, links: Links, details: Details) -> Page:
    banner, title = read_banner(body, dom), read_title(dom)
    if not title:
        raise Unreadable("the page has no title")
    crumbs = read_crumbs(dom, links)
    if kind == Kind.LISTING:
        refid = file_refid(links.stem)
        return Page(refid, kind, banner, title, crumbs, includes=read_listing(dom, links))
    is_old = () < version_tuple(banner.doxygen_version) < (1, 8, 1)
    pictures = read_pictures(dom, links)
    tables = read_tables(dom, links, details.by_anchor, is_old)
    paragraphs = dom.css("div.contents > p")
    page = Page(
        links.stem,
        kind,
        banner,
        title,
        crumbs,
        brief=_own_brief(paragraphs),
        entries=tuple(tables.entries),
        members=tuple(tables.members),
        inline_members=(*details.inline_members, *_inline_class_members(details, links)),
        graphs=name_graphs(pictures, kind, body, links) + call_graphs(details.pictures),
    )
    if kind == Kind.FILE:
        return page._replace(includes=read_include_list(dom, links))
    if kind == Kind.DIRECTORY:
        return page._replace(relation_pages=read_relation_links(dom, links))
    if kind != Kind.CLASS:
        return page
    has_diagram = any(stem == links.stem for stem, _ in pictures)
    lineage = Lineage(
        read_sentences(paragraphs, links),
        read_diagram(dom, links) if has_diagram else None,
        frozenset(tables.ancestors),
    )
    has_relatives = has_diagram or bool(lineage.sentences or page.graphs)
    unsettled = not is_old and any(_is_unsettled(member, has_relatives) for member in page.members)
    files = _generated_from(dom, links)
    return page._replace(
        declared_in=_declaring_file(files, _definition(dom, links), paragraphs, links),
        generated_from=files,
        lineage=lineage,
        member_list=_member_list(body, dom, links) if unsettled else None,
    )


def _inline_class_members(details: Details, links: Links) -> list[tuple[str, Member]]:
    """With INLINE_GROUPED_CLASSES, a class's tables are in its block, with smaller headings."""
    found = []
    for anchor, block in details.inline_classes:
        dom = build_dom(_SMALL_HEADING.sub(_usual_heading, block), MAX_BLOCK_TAGS)
        members = read_tables(dom, links, details.by_anchor, is_old=False).members
        found += [(anchor, m) for m in members if not m.home and MEMBER_ANCHOR.match(m.anchor)]
    # Where a row is copied into another class, nothing says which is the first.
    copies = Counter(member.anchor for _, member in found)
    return [(anchor, member) for anchor, member in found if copies[member.anchor] == 1]


def _usual_heading(small: re.Match[bytes]) -> bytes:
    """It has no anchor. One that we cannot read may list friends, which only labels tell apart."""
    anchor = ENGLISH_HEADINGS.get(small[1].decode(errors="replace"), "friends")
    return f'<td><h2><a id="{anchor}"></a></h2></td>'.encode()


def _own_brief(paragraphs: list[Node]) -> str | None:
    """Only "More..." proves that the first paragraph is the brief. The index has the others."""
    if paragraphs and any(map(is_more_link, paragraphs[0].iter())):
        return read_brief(paragraphs[0])
    return None


def _is_unsettled(member: Member, has_relatives: bool) -> bool:
    if member.protection is None:
        return True
    return has_relatives and member.kind in CALLABLE_KINDS and member.virtualness is None


def _member_list(body: bytes, dom: Dom, links: Links) -> str | None:
    """The one link in the summary line that leads to another page. From 1.14 a script has it."""
    if scripted := _MEMBER_LIST_IN_SCRIPT.search(body):
        found = locate(f"{scripted[1].decode(errors='replace')}.html", from_subdir=False)
        return found[0] if found else None
    link = dom.css_first('div.summary > a[href]:not([href*="#"])')
    return links.target(link.attributes["href"]) if link else None


def _generated_from(dom: Dom, links: Links) -> tuple[Link, ...]:
    lists = dom.css("div.contents > hr + ul, body > hr + ul")
    return tuple(_listed_file(item, links) for item in lists[-1].iter()) if lists else ()


def _definition(dom: Dom, links: Links) -> Link | None:
    """Word order depends on the language, but the file's link is the one with no line anchor."""
    link = dom.css_first('p.definition > a[href]:not([href*="#"])')
    return _listed_file(link, links) if link else None


def _declaring_file(
    listed: tuple[Link, ...], definition: Link | None, paragraphs: list[Node], links: Links
) -> Link | None:
    """Among several headers, any may hold just a forward declaration, so none is taken on trust."""
    by_target = {file.target: file for file in listed}
    if definition:
        return by_target.get(definition.target, definition)
    headers = [file for file in listed if not is_c_source(file.label)] or listed
    if len(headers) == 1:
        return headers[0]
    for paragraph in paragraphs:
        if paragraph.text().startswith(("#include", "#import")):
            link = paragraph.css_first("code > a[href]")
            header = _listed_file(link, links) if link else None
            return by_target.get(header.target) if header and listed else header
    return None


def _listed_file(item: Node, links: Links) -> Link:
    link = item if item.tag == "a" else item.css_first("a[href]")
    target = links.of(link).target if link else None
    return Link(target and file_refid(target), text_of(item))


def read_member_list(dom: Dom, links: Links) -> MemberList:
    """The class's own rows. An undocumented member has no link, so only its name finds it."""
    owner = dom.css_first("div.contents > p > a[href]")
    own = links.of(owner).target if owner else None
    if not own:
        raise Unreadable("it does not say whose members it lists")
    rows = []
    for row in dom.css("table.directory tr"):
        cells = list(row.iter())
        named = cells[0].css_first("a, b") if len(cells) == 3 else None
        scope = cells[1].css_first("a[href]") if named else None
        if named and scope and links.of(scope).target == own:
            link = links.of(named)
            labels = tuple(label.text() for label in cells[2].css("span.mlabel"))
            rows.append(((link.target or "").partition("#")[2] or None, link.label, labels))
    return MemberList(own, tuple(rows))
