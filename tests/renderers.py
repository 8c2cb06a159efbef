"""Holds CommonMark's reading of a Markdown export against that of plain MkDocs.

python -m tests.renderers FOLDER
"""

import sys
from pathlib import Path

import markdown
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MKDOCS = markdown.Markdown(extensions=["toc", "tables", "fenced_code"])


def outline(html):
    """Each run of text, with the tags round it. A list can be tight in only one of them."""
    runs = []
    for node in LexborHTMLParser(html).body.traverse(include_text=True):
        if node.tag == "-text" and (text := "".join(node.text().split())):
            tags, parent = [], node.parent
            while parent.tag != "body":
                tags += [parent.tag] if parent.tag != "p" else []
                parent = parent.parent
            if runs and runs[-1][0] == tags:
                text = runs.pop()[1] + text
            runs.append((tags, text))
    return runs


def differences(folder):
    for page in sorted(folder.rglob("*.md")):
        text = page.read_text()
        ours, theirs = outline(COMMONMARK.render(text)), outline(MKDOCS.reset().convert(text))
        if ours != theirs:
            pairs = zip([*ours, None], [*theirs, None], strict=False)
            yield page.name, next(pair for pair in pairs if pair[0] != pair[1])


if __name__ == "__main__":
    found = list(differences(Path(sys.argv[1])))
    print(*(str(difference)[:300] for difference in found), f"{len(found)} pages differ", sep="\n")
    sys.exit(bool(found))
