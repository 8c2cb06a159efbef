"""Writes a manual as a project for MkDocs, with the theme Material."""

import html
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...analysis.model import Entity, Site
from ...domain.names import tidy
from ...domain.signatures.splitting import split_scope
from ...text.terminal import safe
from ..folder import Folder
from .contents import title_of, top_pages
from .dialects import Material
from .markdown import joined
from .pages import PageWriter
from .places import Places

_HERE = Path(__file__).parent
_DEEPEST = 12


def export_mkdocs(site: Site, folder: Folder) -> None:
    places = Places(site, ".md")
    places.write_pictures(folder, "docs/")
    writer = PageWriter(site, places, Material)
    for path, blocks in top_pages(site, places, Material):
        folder.write(f"docs/{path}", joined(blocks))
    for path, entity in places.pages:
        folder.write(f"docs/{path}", joined(writer.page(path, entity)))
    folder.write("docs/manual.css", (_HERE / "mkdocs.css").read_text("utf-8"))
    folder.write("requirements.txt", "mkdocs>=1.6,<2\nmkdocs-material>=9.5\n")
    settings = (_HERE / "mkdocs.yml").read_text("utf-8")
    navigation = "\n".join(_navigation(site, places))
    folder.write("mkdocs.yml", f"site_name: {_quoted(title_of(site))}\n{settings}{navigation}\n")


def _quoted(title: str) -> str:
    """Quotes a title for YAML, and escapes it, since a theme puts it into HTML as it is."""
    return json.dumps(html.escape(safe(tidy(title))) or "(unnamed)", ensure_ascii=False)


def _navigation(site: Site, places: Places) -> Iterator[str]:
    """Yields the lines of `nav`, with each page under its guide, group or namespace."""
    paths = {entity: path for path, entity in places.pages}
    children: dict[Entity | str, list[Entity]] = defaultdict(list)
    for entity in paths:
        owner = entity.owner
        children[owner if owner in paths and owner else entity.table].append(entity)

    def entries(parent: Entity | str, depth: int) -> Iterator[str]:
        for entity in children.pop(parent, ()):
            is_scoped = entity.table in ("classes", "namespaces", "concepts") and depth > 1
            title = _quoted(split_scope(entity.name)[1] if is_scoped else entity.name)
            if entity in children and depth < _DEEPEST:
                yield f"{'  ' * (depth + 1)}- {title}:"
                yield f"{'  ' * (depth + 2)}- Overview: {paths[entity]}"
                yield from entries(entity, depth + 1)
            else:
                yield f"{'  ' * (depth + 1)}- {title}: {paths[entity]}"

    yield from ("nav:", "  - Home: index.md")
    for table in places.by_table:
        title = site.stored.word_for(table.title())
        if table in children:
            yield from (
                f"  - {title}:",
                f"    - All {title.lower()}: {table}.md",
                *entries(table, 1),
            )
        else:
            yield f"  - {title}: {table}.md"
    yield "  - About: about.md"
