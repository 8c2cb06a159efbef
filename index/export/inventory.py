"""Writes Sphinx's `objects.inv`, with which intersphinx links to the original site."""

import re
import zlib
from collections.abc import Iterator
from itertools import chain
from urllib.parse import quote

from ..analysis.model import Class, Entity, Member, Site
from ..domain.languages import Language
from ..domain.names import tidy, unescaped
from ..domain.signatures.splitting import split_scope
from ..text.terminal import safe
from .file import INVENTORY_MARK

_CPP = {
    **dict.fromkeys(("class", "struct", "interface"), "class"),
    **{kind: kind for kind in ("union", "concept", "function", "enum")},
    "variable": "member",
    "typedef": "type",
    "enumvalue": "enumerator",
    "namespace": "type",
}
_C = {
    **{kind: kind for kind in ("struct", "union", "function", "enum")},
    "variable": "member",
    "typedef": "type",
    "enumvalue": "enumerator",
}
_PYTHON = {"namespace": "module", "class": "class", "function": "function", "variable": "data"}
_PYTHON_IN_CLASS = {"function": "method", "variable": "attribute", "property": "property"}


# Sphinx ends a name at the first word that a lone number follows, as in `Vec< bool, 1 >`.
_LOOKS_LIKE_FIELDS = re.compile(r"\s-?\d+\s")


def _readable_names(name: str) -> list[str]:
    """Spells a name as the site does, if Sphinx can read that, and as people write it."""
    name = safe(tidy(name))
    usual = re.sub(r"(?<=<) | (?=>)", "", name)
    readable = [one for one in (name, usual) if not _LOOKS_LIKE_FIELDS.search(f"{one} ")]
    return readable or [re.sub(r"(?<=\W) | (?=\W)", "", name)]


def to_inventory(site: Site) -> bytes:
    lines: dict[tuple[str, str], str] = {}  # a name leads to its first overload
    extension = site.about.page_extension or ".html"
    for entity in chain(site.compounds(), site.members.one_by_one()):
        if address := _address(entity, extension):
            for name, role, title in _entries(entity):
                rest = f"{role} 1 {address} {safe(tidy(title)) or '-'}\n"
                for written in filter(None, _readable_names(name)):
                    lines.setdefault((written, role), f"{written} {rest}")
    project, version = (safe(text or "") for text in (site.about.project, site.about.version))
    head = f"# Sphinx inventory version 2\n# Project: {project}\n# Version: {version}\n"
    return head.encode() + INVENTORY_MARK + zlib.compress("".join(lines.values()).encode(), 9)


def _address(entity: Entity, extension: str) -> str | None:
    """Returns an entity's address from the site's root."""
    if isinstance(entity, Member):
        holder = entity.enum if entity.enum and not entity.row.anchor else entity
        page, anchor = holder.row.page if holder.row.anchor else None, holder.row.anchor
    else:
        page = entity.refid if entity.origin == "site" else None
        anchor = (entity.row.anchor or "") if isinstance(entity, Class) else ""
    return page and quote(page + extension) + f"#{quote(anchor)}" * bool(anchor)


def _entries(entity: Entity) -> Iterator[tuple[str, str, str]]:
    """Yields the name, the role and the title (or "") of each of an entity's entries."""
    kind = entity.category if isinstance(entity, Member) else entity.kind or "class"
    in_class = isinstance(entity, Member) and entity.in_class
    name = entity.name
    if entity.table in ("guides", "groups"):
        label = unescaped(entity.refid or "", "group__").lower()  # as Sphinx does with a label
        yield from ((label, "std:label", name), (entity.refid or "", "std:doc", name))
    elif entity.language == Language.PYTHON:
        role = (_PYTHON_IN_CLASS if in_class else _PYTHON).get(kind)
        yield from [(name.replace("::", "."), f"py:{role}", "")] if role else ()
    elif entity.language == Language.CPP and kind == "define":
        yield split_scope(name)[1], "c:macro", ""
    elif (
        entity.language == Language.CPP
        and kind in _CPP
        and not ("(" in name[:1] or "[" in name.replace("operator[", ""))
    ):
        for written in _spellings(entity):
            yield written, f"cpp:{_CPP[kind]}", ""
            # Global names are C's too, and so are the fields of global structs.
            is_field = in_class and kind == "variable" and _is_global_struct(entity.owner)
            if kind in _C and (entity.site.stored.is_c or "::" not in name or is_field):
                yield written.replace("::", "."), f"c:{_C[kind]}", ""


def _is_global_struct(owner: Entity | None) -> bool:
    """Tells whether C could declare it: a struct or a union, in nothing but others of its kind."""
    is_struct = isinstance(owner, Class) and owner.kind in ("struct", "union")
    if not (owner and is_struct) or "<" in owner.name:
        return False
    return "::" not in owner.name or _is_global_struct(owner.owner)


def _spellings(entity: Entity) -> list[str]:
    """Returns an entity's names. An unscoped enumerator has one with its enum and one without."""
    enum = entity.enum if isinstance(entity, Member) else None
    if not (isinstance(entity, Member) and enum and enum.short_name):
        return [entity.callable_name if isinstance(entity, Member) else entity.name]
    return list(dict.fromkeys([entity.name, f"{enum.name}::{entity.short_name}"]))
