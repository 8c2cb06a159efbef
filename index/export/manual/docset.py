"""Writes a manual as a docset, as kapeli.com/docsets describes it, for Dash and Zeal."""

import html
import plistlib
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from pygments.formatters import HtmlFormatter

from ...analysis.model import Entity, Member, Site
from ...domain.names import tidy
from ...domain.signatures.splitting import bare_name
from ...text.html_prose import HtmlWriter
from ...text.markdown import destination
from ...text.terminal import safe
from ..folder import Folder
from .contents import title_of, top_pages
from .pages import PageWriter
from .places import Places

_INDEX = "Contents/Resources/docSet.dsidx"

_DOCUMENTS = "Contents/Resources/Documents/"
_TYPES = {
    **{
        kind: kind.title()
        for kind in """class struct union interface protocol category exception namespace module
        file enum event property""".split()
    },
    "concept": "Trait",
    "group": "Section",
    "example": "Sample",
    "define": "Macro",
    "typedef": "Type",
    "enumvalue": "Value",
    "using": "Alias",
}
_SCHEMA = """create table searchIndex(id integer primary key, name text, type text, path text);
    create unique index anchor on searchIndex (name, type, path);"""
_HEADING = re.compile(r"<h2>(.*?)</h2>")
_PAGE = """<!DOCTYPE html>
<html>{online}
<head><meta charset="utf-8"><title>{title}</title>
<link rel="stylesheet" href="{up}style.css"></head>
<body>
{body}
</body></html>
"""


def export_docset(site: Site, folder: Folder) -> None:
    places = Places(site, ".html")
    places.write_pictures(folder, _DOCUMENTS)
    with TemporaryDirectory() as scratch, closing(sqlite3.connect(f"{scratch}/index")) as index:
        index.executescript(_SCHEMA)

        def enter(entity: Entity) -> None:
            name = entity.callable_name if isinstance(entity, Member) else entity.name
            row = tidy(name), _type_of(entity), places.of(entity)
            index.execute("insert or ignore into searchIndex values (null, ?, ?, ?)", row)

        def mark(member: Member) -> str:
            if not member.short_name:
                return ""
            enter(member)
            return _contents_entry(_type_of(member), member.short_name)

        for path, blocks in top_pages(site, places, HtmlWriter):
            _write_page(folder, path, title_of(site), site.about.url, blocks)
        writer = PageWriter(site, places, HtmlWriter, mark=mark)
        for path, entity in places.pages:
            enter(entity)
            _write_page(folder, path, entity.name, entity.url, writer.page(path, entity))
        index.commit()
        folder.write_bytes(_INDEX, Path(scratch, "index").read_bytes())
    style = (Path(__file__).parent / "docset.css").read_text("utf-8")
    colours = HtmlFormatter(nobackground=True).get_token_style_defs(".highlight")  # type: ignore[no-untyped-call]
    folder.write(f"{_DOCUMENTS}style.css", "\n".join([style, *colours, ""]))
    folder.write_bytes("Contents/Info.plist", plistlib.dumps(_about(site)))


def _about(site: Site) -> dict[str, object]:
    keyword = re.sub(r"[^a-z0-9]+", "", (site.about.project or "").lower()) or "api"
    name = _bundle_name(site)
    return {
        "CFBundleIdentifier": re.sub(r"[^a-z0-9.]+", "-", name.lower()).strip("-") or keyword,
        "CFBundleName": safe(name),
        "DocSetPlatformFamily": keyword,
        "DashDocSetFamily": "dashtoc",
        "dashIndexFilePath": "index.html",
        "isDashDocset": True,
    }


def _bundle_name(site: Site) -> str:
    """Returns a name that no other release has, since Zeal keeps one docset of each name."""
    sql = "select 1 from sites where id != ? and project is ? and version is ?"
    about = site.about
    has_twin = site.stored.db.execute(sql, [site.id, about.project, about.version]).fetchone()
    if about.project and about.version and not has_twin:
        return f"{about.project} {about.version}"
    words = filter(None, (about.project, about.version, f"({site.name})"))
    return " ".join(words).replace("/", " ")


def _type_of(entity: Entity) -> str:
    if not isinstance(entity, Member):
        return _TYPES.get(entity.kind or "") or ("Guide" if entity.table == "guides" else "Class")
    if type_ := _TYPES.get(entity.kind) or _TYPES.get(entity.category):
        return type_
    if entity.category != "function":
        is_constant = "constexpr" in entity.declared.marks or re.match(
            r"const [^*]*$", entity.declared.type or ""
        )
        is_field = entity.in_class and not entity.declared.is_static
        return "Field" if is_field else "Constant" if is_constant else "Variable"
    if re.match(r"operator\b", entity.short_name):
        return "Operator"
    if entity.in_class and entity.short_name in (bare_name(entity.scope), "__init__"):
        return "Constructor"
    return "Method" if entity.in_class and not entity.site.stored.is_c else "Function"


def _contents_entry(type_: str, name: str) -> str:
    reference = f"//apple_ref/cpp/{type_}/{quote(name, safe='', errors='replace')}"
    return f'<a name="{reference}" class="dashAnchor"></a>'


def _write_page(
    folder: Folder, path: str, title: str, url: str | None, blocks: Iterable[str]
) -> None:
    def with_entry(heading: re.Match[str]) -> str:
        name = html.unescape(re.sub(r"<[^>]*>", "", heading[1]))
        return _contents_entry("Section", name) + heading[0]

    page = _PAGE.format(
        online=f"<!-- Online page at {destination(url)} -->" if url else "",
        title=html.escape(safe(title)),
        up="../" * path.count("/"),
        body=_HEADING.sub(with_entry, "\n".join(filter(None, blocks))),
    )
    folder.write(_DOCUMENTS + path, page)
