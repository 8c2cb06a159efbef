"""Doxygen's commands and HTML tags for prose keep their words, wherever they stand."""

import pytest

from tests.support import crawl, rows, run

_SECTIONS = """attention author authors bug copyright date deprecated invariant note post pre remark
    remarks result return returns sa see since test todo version warning""".split()
_TAGS = """b blockquote center cite code del dfn div em h1 h2 h3 h4 h5 h6 i ins kbd p pre s small
    span strike strong sub sup tt u var""".split()
# In each, W stands for a word that must come through.
MARKUP = [
    *(f"@{name} W\n" for name in _SECTIONS),
    *(f"<{tag}>W</{tag}>" for tag in _TAGS),
    *(f"@{name} W" for name in "a b c e em p".split()),
    *(f"@{name} W Text.\n" for name in "exception retval throw throws tparam param".split()),
    *(f"@{name}\nW\n@end{name}" for name in "code verbatim htmlonly parblock".split()),
    *("@par W\nText.\n", "@par Title\nW\n", '@xrefitem k "Key" "Keys" W\n', "@arg W\n", "@li W\n"),
    *("@f$W@f$", "@f[W@f]", "@f{eqnarray*}{W@f}", "one@n W", "one<br>W", "<hr>W"),
    *('@image html p.png "W"', '<img src="p.png" alt="W">', "![W](p.png)", "@link f W@endlink"),
    *('@ref f "W"', '<a href="https://example.org">W</a>', "[W](https://example.org)"),
    *("<dl><dt>W<dd>Text</dl>", "<dl><dt>Term<dd>W</dl>", "<ol><li>W</ol>", "<ul><li>W</ul>"),
    *("<table><caption>W</caption><tr><td>x</table>", "<table><tr><th>W</table>"),
    *("<details><summary>W</summary>Text</details>", "**W**", "`W`", "~~W~~", "&lt;W&gt;"),
]
PLACES = {
    "alone": "{}",
    "in a list": "<ul><li>{}</li></ul>",
    "in a table": "<table><tr><td>{}</td></tr></table>",
    "in a section": "@note @parblock\n{}\n@endparblock",
}


@pytest.mark.parametrize("place", PLACES)
def test_no_word_is_lost(built, db, tmp_path, place):
    texts = [PLACES[place].format(text.replace("W", f"wd{n}x")) for n, text in enumerate(MARKUP)]
    code = "".join(f"/** Start.\n\n{text}\n*/\nvoid f{n}();\n" for n, text in enumerate(texts))
    files = {"a.h": f"/** @file */\n/** F. */\nvoid f();\n{code}", "p.png": "PNG"}
    site = built(files, "USE_MATHJAX=YES IMAGE_PATH=.")
    page = (site / "a_8h.html").read_text()
    shown = [n for n in range(len(MARKUP)) if f"wd{n}x" in page]
    assert len(shown) >= len(MARKUP) - 2
    stored = dict(rows(crawl(db, site), "select name, description from members"))
    assert [MARKUP[n] for n in shown if f"wd{n}x" not in stored[f"f{n}"]] == []
    for format_, file in (("xml", "a_8h.xml"), ("markdown", "files/a-h.md")):
        run("export", db, "--format", format_, "-o", tmp_path / format_)
        exported = (tmp_path / format_ / file).read_text()
        assert [MARKUP[n] for n in shown if f"wd{n}x" not in exported] == []
