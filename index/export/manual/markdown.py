"""Writes a manual as Markdown, with the two files of llms.txt."""

import re
from collections.abc import Iterable, Iterator

from ...analysis.model import Site
from ...domain.names import tidy
from ...text.markdown import escape
from ..folder import Folder
from .contents import limits_of, source_of, title_of, top_pages
from .dialects import Plain
from .pages import INHERITED, PageWriter
from .places import TABLES, Places

_ANCHOR = re.compile(r'<a id="[\w-]+"></a>(?:\n\n)?')
_UP = re.compile(rf"\]\(\.\./(?=(?:{'|'.join(TABLES)}|images)/[\w-]+\.|index\.md)")


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def export_markdown(site: Site, folder: Folder) -> None:
    places = Places(site, ".md")
    places.write_pictures(folder)
    writer = PageWriter(site, places, Plain)
    opening = [
        f"# {escape(title_of(site))}",
        f"> {escape(source_of(site))}",
        *map(escape, limits_of(site)),
    ]
    folder.write("llms.txt", joined([*opening, *_contents(places)]))
    with folder.open("llms-full.txt") as everything:
        everything.write(joined(opening))
        for path, blocks in top_pages(site, places, Plain):
            folder.write(path, joined(blocks))
            everything.write("\n" + _ANCHOR.sub("", joined(blocks[1:-2])) * (path == "index.md"))
        for path, entity in places.pages:
            folder.write(path, text := joined(writer.page(path, entity)))
            own = text.rpartition(f"\n## {INHERITED}\n")[0] or text  # the rest would repeat
            everything.write("\n" + _UP.sub("](", _ANCHOR.sub("", own)))


def _contents(places: Places) -> Iterator[str]:
    for table, pages in places.by_table.items():
        yield f"## {'Optional' if table == 'files' else table.title()}"
        # The format's own parser ends a title at any `]`, escaped or not.
        yield "\n".join(
            f"- [{escape(tidy(entity.name).replace('[', '(').replace(']', ')')) or path}]({path})"
            + (f": {escape(tidy(entity.brief))}" if entity.brief else "")
            for path, entity in pages
        )
