"""Whatever a description says, neither CommonMark nor MkDocs makes markup of its text."""

import markdown
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.domain.description import Element, Tag
from doxygen_to_sqlite.text.markdown import literal
from doxygen_to_sqlite.text.portable_prose import Portable

EXTENSIONS = "toc tables fenced_code attr_list admonition def_list footnotes abbr md_in_html"
MKDOCS = markdown.Markdown(extensions=EXTENSIONS.split())
RENDERERS = {
    "CommonMark": MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    "MkDocs": lambda text: MKDOCS.reset().convert(text),
}
PIECES = [
    *"a 1. 1) - + # > = | * _ ` ``` ~~~ [ ] ]: ( ) ! !!! \\ : & &lt; &#60; $".split(),
    *('"', "'", "<!--", "-->", "___"),
    *(" ", "    ", "\n", "\n\n", "\r", "\f", "\t", "\x1b", "\x02", "\x03", "\u2028"),
    *("<img src=x onerror=f()>", "<script>", "<div>", "</code>", "{: onclick=f() }", "{#id}"),
    *("[x](javascript:f)", "<http://x>", "*[a]: b", "[^1]: a", "[TOC]"),
]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
ADDRESS = "https://example.org/a_(b)'c'"


def holding(tags, children, value=""):
    children = st.lists(children, min_size=1, max_size=3).map(tuple)
    return st.builds(Element, st.sampled_from(tags), children, st.just(value))


SPANS = st.recursive(
    TEXT | st.just(Element(Tag.BREAK)) | holding([Tag.FORMULA], TEXT),
    lambda inner: holding(
        [Tag.EMPHASIS, Tag.STRONG, Tag.STRUCK, Tag.CODE, Tag.LINK], inner, ADDRESS
    ),
    max_leaves=4,
)
BLOCKS = st.recursive(
    holding([Tag.PARAGRAPH, Tag.HEADING], SPANS, "2") | holding([Tag.CODE_BLOCK], TEXT),
    lambda inner: (
        holding([Tag.QUOTE], inner)
        | holding([Tag.LIST, Tag.NUMBERED_LIST], holding([Tag.ITEM], inner))
        | holding([Tag.TABLE], holding([Tag.ROW], holding([Tag.CELL], inner)))
    ),
    max_leaves=5,
)
ALLOWED = {
    Tag.EMPHASIS: "em",
    Tag.STRONG: "strong",
    Tag.STRUCK: "del",
    Tag.CODE: "code",
    Tag.FORMULA: "code",
    Tag.CODE_BLOCK: "pre code",
    Tag.LINK: "a",
    Tag.BREAK: "br",
    Tag.HEADING: "h2",
    Tag.QUOTE: "blockquote",
    Tag.LIST: "ul li",
    Tag.NUMBERED_LIST: "ol li",
    Tag.TABLE: "table thead tbody tr th td",
}


def assert_no_markup(html, allowed):
    assert not set(html) & set("\r\f\x1b\x02\x03")
    for node in LexborHTMLParser(html).css("body *"):
        assert node.tag in {"p", *allowed}, html
        attributes = dict(node.attributes)
        assert attributes.pop("href", "https://example.org/").startswith("https://example.org/")
        assert not attributes or (node.tag, *attributes) == ("h2", "id"), html


@pytest.mark.slow
@settings(max_examples=200)
@given(st.lists(BLOCKS, min_size=1, max_size=3))
@example([Element(Tag.QUOTE, (Element(Tag.CODE_BLOCK, ("a\n\n<img src=x onerror=f()>\n\nb",)),))])
def test_a_description_has_only_the_tags_of_its_tree(blocks):
    text = Portable(lambda _: None).blocks(blocks)
    tags = {element.tag for block in blocks for element in block.walk()}
    allowed = " ".join(ALLOWED.get(tag, "") for tag in tags).split()
    for render in RENDERERS.values():
        assert_no_markup(render(text), allowed)


@pytest.mark.parametrize("renderer", RENDERERS)
@given(TEXT)
def test_a_value_in_a_report_is_only_text(renderer, text):
    assert_no_markup(RENDERERS[renderer](f"{literal(text)}\n\n- {literal(text)}"), ["ul", "li"])
