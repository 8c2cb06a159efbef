"""Whatever a site says, a CommonMark parser must read back the same words and no markup."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from doxygen_to_sqlite.domain.description import Element, Tag
from doxygen_to_sqlite.text.prose import Markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEXT = st.text("ab1 .)-+#>=|*_`[]<&;!\\~:(", min_size=1, max_size=8)
SPANS = st.recursive(
    TEXT,
    lambda inner: st.builds(
        Element,
        st.sampled_from([Tag.EMPHASIS, Tag.STRONG, Tag.CODE, Tag.LINK]),
        st.lists(inner, min_size=1, max_size=3).map(tuple),
        st.just("https://example.org/a_(b)"),
    ),
    max_leaves=5,
)
PARAGRAPHS = st.lists(SPANS, min_size=1, max_size=4).map(lambda p: Element(Tag.PARAGRAPH, tuple(p)))


def read_back(blocks):
    tokens = PARSER.parse(Markdown(lambda _: None).blocks(blocks))
    spans = [child for token in tokens for child in token.children or ()]
    words = "".join(span.content for span in spans if span.type in ("text", "code_inline"))
    return {token.type for token in tokens}, "".join(words.split())


@settings(max_examples=400)
@given(PARAGRAPHS)
def test_a_paragraph_stays_a_paragraph_with_the_same_words(paragraph):
    kinds, words = read_back([paragraph])
    assert kinds <= {"paragraph_open", "inline", "paragraph_close"}
    assert words == "".join(paragraph.text.split())


@given(PARAGRAPHS, st.sampled_from([(Tag.LIST, Tag.ITEM), (Tag.TABLE, Tag.ROW, Tag.CELL)]))
def test_so_does_one_in_a_list_or_a_table(paragraph, holders):
    block = paragraph
    for tag in reversed(holders):
        block = Element(tag, (block,))
    assert read_back([block])[1] == "".join(paragraph.text.split())


@given(st.text("a`~ \n", min_size=1))
def test_nothing_ends_a_code_block_early(code):
    [token] = PARSER.parse(Markdown(lambda _: None).blocks([Element(Tag.CODE_BLOCK, (code,))]))
    assert token.content == code + "\n"
