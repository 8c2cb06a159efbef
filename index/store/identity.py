"""Lets a row keep its id when Doxygen gives its page another name.

Keys are built from page names. With SHORT_NAMES those are serial numbers, so one new class shifts
them all. CREATE_SUBDIRS and CASE_SENSE_NAMES change them too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..domain.model import Id
from ..domain.names import NUMBERED_PAGE
from ..domain.registry import Model, Tables
from .keys import stored_keys
from .read import StoredSite
from .tables import TABLES

_KEY_PART = re.compile(r"[^\t# ]+")
_GONE = "\x01"  # starts a part that no key of a new row has

# A page's name, and ways to recognise what it documents, the strictest first.
_KnownPage = tuple[str, tuple[object, object]]


def _pages(site: Tables[Id]) -> Iterator[_KnownPage]:
    for class_ in site.classes.values():
        if class_.refid and class_.origin == "site":
            header = site.files[class_.file_id].name if class_.file_id else None
            signs = ("class", class_.name, header), ("class", class_.name)
            yield class_.anchor or class_.refid, signs
    for file in site.files.values():
        if file.refid:
            # Another file can have the same name, so only a number is overruled by the name alone.
            is_numbered = NUMBERED_PAGE.fullmatch(file.refid)
            yield file.refid, (("file", file.label), file.name if is_numbered else file.refid)
    named = (
        *(("namespace", row.name, row.refid) for row in site.namespaces.values()),
        *(("concept", row.name, row.refid) for row in site.concepts.values()),
        *(("module", row.name, row.refid) for row in site.modules.values()),
        *(("group", row.name, row.refid) for row in site.groups.values()),
        *(("guide", row.title, row.refid) for row in site.guides.values()),
    )
    yield from ((refid, ((kind, name),) * 2) for kind, name, refid in named if refid)


def moved_pages(old: StoredSite, model: Model) -> dict[str, str]:
    """Maps each old page that no longer shows the same entity to that entity's new page."""
    before, after = dict(_pages(old)), dict(_pages(model))
    # A page that is named after its thing, and is still there, has not moved.
    for page in [page for page in before if page in after and not NUMBERED_PAGE.fullmatch(page)]:
        del before[page], after[page]
    moved = {}
    for strictness in (0, 1):
        alike: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, pages in enumerate((before, after)):
            for page, signs in sorted(pages.items()):
                alike[signs[strictness]][side].append(page)
        for was, now in alike.values():
            # Things that nothing tells apart keep their order, as Doxygen numbers them in order.
            if len(was) == len(now) and (strictness == 0 or len(was) == 1):
                for old_page, new_page in zip(was, now, strict=True):
                    moved[old_page] = new_page
                    del before[old_page], after[new_page]
    moved |= {page: _GONE + page for page in before if NUMBERED_PAGE.fullmatch(page)}
    return {old_page: new_page for old_page, new_page in moved.items() if old_page != new_page}


def follow_moved_pages(old: StoredSite, model: Model) -> None:
    """Gives the stored rows the keys that the same things have in the model."""
    moved = moved_pages(old, model)
    if not moved:
        return
    for table in (table for table in TABLES if not table.identity):
        changed = [
            (new_key, row_id)
            for row_id, key in stored_keys(old.db, table, old.id).items()
            if (new_key := _KEY_PART.sub(lambda part: moved.get(part[0], part[0]), key)) != key
        ]
        # In two steps, since keys are unique and two rows may trade theirs.
        update = f"update {table.name} set key = ? where id = ?"
        old.db.executemany(update, [(f"{_GONE}{row_id}", row_id) for _, row_id in changed])
        old.db.executemany(update, changed)
