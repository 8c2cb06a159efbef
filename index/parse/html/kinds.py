"""Guesses what a document is when no link says so: a loose file, or a name in a bare list."""

import re

from ...domain.facts import Kind
from ...domain.graph_names import split_graph_name
from ...domain.names import (
    DIRECTORY_PAGE,
    FILE_PAGE,
    RELATION_PAGE,
    is_factless,
    keyword_of,
    last_part,
    squeeze,
)
from ...domain.target import Target
from .indexes import INDEX_PAGES
from .markup import Dom, read_title

_CODE = "div.contents > .fragment, body > .fragment"
_ENGLISH_TITLES = (
    (
        r" (Class|Struct|Union|Interface|Enum|Protocol|Category|Type)( Template)? Reference",
        Kind.CLASS,
    ),
    (r" (Namespace|Module|Package) Reference|Package .*", Kind.NAMESPACE),
    (r" File Reference", Kind.FILE),
)


def kind_of_graph(stem: str) -> Kind:
    name = last_part(stem)
    if name.startswith("inherit_graph_"):
        return Kind.HIERARCHY_GRAPH
    if named := split_graph_name(stem):
        return named[1]
    # The legend's classes are invented, and a group's graph repeats its page.
    return Kind.OTHER if name.startswith(("graph_legend", "group__")) else Kind.UNKNOWN


def kind_of_page(stem: str, dom: Dom) -> Kind:
    name = last_part(stem)
    if name in INDEX_PAGES:
        return Kind.INDEX
    if is_factless(stem):
        return Kind.OTHER
    if DIRECTORY_PAGE.fullmatch(name):
        return Kind.DIRECTORY
    if RELATION_PAGE.fullmatch(name):
        return Kind.RELATION
    if name.endswith("-members"):
        return Kind.MEMBER_LIST
    if name.endswith(("_source", "-source")) and dom.css_first(_CODE):
        return Kind.LISTING
    if name.startswith("group__"):
        return Kind.GROUP
    title = read_title(dom)
    if name.endswith("-example"):
        return Kind.EXAMPLE
    if name.startswith("module__"):
        return Kind.MODULE
    if dom.css_first("td.navtab, div.navtab") and dom.css_first("div.memitem"):
        return Kind.MEMBER_PAGE
    if title.endswith(" Concept Reference") or dom.css_first("#header-conceptdef"):
        return Kind.CONCEPT
    for ending, kind in _ENGLISH_TITLES:
        if re.search(f"(?:{ending})$", title):
            return kind
    if FILE_PAGE.fullmatch(name) and "_1_1" not in name:
        return Kind.FILE
    if dom.css_first("div.contents > hr + ul") or (
        keyword_of(Target(name)) and dom.css_first("div.summary")
    ):
        return Kind.CLASS
    if name.startswith("namespace"):
        return Kind.NAMESPACE
    return Kind.GUIDE if is_guide(dom) else Kind.OTHER


def is_guide(dom: Dom) -> bool:
    """Tells whether a page has an author's text, and not only a list such as that of to-dos."""
    text, reflists = dom.css_first("div.contents > div.textblock"), dom.css("dl.reflist")
    if not text or dom.css_first("dl.citelist, table.memberdecls, table.directory, a#details"):
        return False
    return not reflists or len(squeeze(text.text())) > sum(len(squeeze(n.text())) for n in reflists)
