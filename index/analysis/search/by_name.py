"""Finds what has the typed text as its name, or in its name or its brief."""

import re
from collections.abc import Iterator
from typing import Any

from ...domain.names import last_part, squeeze
from ...store.read import StoredSite
from .hits import Hit, Tier, is_special, popularity, prior

_MOST_WORDS = 4  # a longer text is a question, and no part of a name
_MOST_WEIGHED = 2000  # of each table, by their popularity
_HAS_TEXT = "(instr(replace(lower({}), ' ', ''), :squeezed) or instr(lower(brief), :long_text))"
# For each table: the name, the kind, whether it is deprecated, and whether it is out of the way.
_SMALL_TABLES = {
    "classes": ("name", "kind, deprecated not null, origin != 'site'", "origin != 'instance'"),
    "files": ("coalesce(path, name)", "'file', 0, origin = 'external'", "1"),
    "directories": ("coalesce(path, name)", "'directory', 0, 0", "1"),
    "guides": ("title", "kind, 0, 0", "1"),
    **{
        t: ("name", f"'{t[:-1]}', 0, 0", "1")
        for t in ("namespaces", "groups", "concepts", "modules")
    },
}
_MEMBERS = """select id, qualified_name, kind, deprecated not null,
    from_listing or protection in ('private', 'protected')
    or exists (select 1 from overrides where member_id = m.id)
    from members m where +site_id = :site and """
_BY_CHANCE = """select qualified_name, min(id), deprecated not null, count(*) - 1 from members
    where +site_id = ? and length(name) > 4 and instr(lower(name), ?) group by 1"""
_INDEXED = "id in (select rowid from members_fts where members_fts match :phrase)"


def by_name(site: StoredSite, typed: str) -> Iterator[Hit]:
    text = _name_in(typed)
    if len(text.split()) > _MOST_WORDS and "<" not in text:
        return
    squeezed = squeeze(text).lower()
    last = re.split(r"::|\.", text)[-1] if not text.startswith("operator") else "operator"
    values = {
        "site": site.id,
        "squeezed": squeezed,
        "long_text": text.lower() if len(text) > 2 else None,
        "phrase": " OR ".join(_quoted(t) for t in {text, squeezed, last} if len(t) > 2),
    }
    for table, (name, columns, condition) in _SMALL_TABLES.items():
        sql = f"""select id, {name}, {columns} from {table}
            where site_id = :site and {condition} and {_HAS_TEXT.format(name)}"""
        yield from _ranked(site, table, site.db.execute(sql, values).fetchall(), text)
    # The index needs three characters, and has members by their short names.
    is_qualified = last not in (text, "operator")
    conditions = [_INDEXED] * (len(last) > 2) + ["length(name) <= 4"] * _is_letters(text)
    conditions.append(_HAS_TEXT.format("qualified_name" if is_qualified else "name"))
    rows = site.db.execute(_MEMBERS + " and ".join(conditions), values).fetchall()
    yield from _ranked(site, "members", rows, text)


def by_chance(site: StoredSite, typed: str) -> Iterator[tuple[Hit, int]]:
    """Finds the members with longer names that have the letter or two, each with its overloads.

    They are most of a site, so they are neither ranked nor joined to what they override.
    """
    text = _name_in(typed)
    rows = site.db.execute(_BY_CHANCE, [site.id, text.lower()]) if _is_letters(text) else ()
    tier = Tier.BY_CHANCE
    return ((Hit(tier, 0, name, "members", id_, old == 1), n) for name, id_, old, n in rows)


def _name_in(typed: str) -> str:
    """Takes the quotes and any list of parameters off what was typed."""
    return re.sub(r"(?<=\w)(?<!operator)\(.*|\(\)$(?<=\(\)\(\))", "", typed).strip('"') or typed


def _is_letters(text: str) -> bool:
    return len(text) <= 2 and text.isalnum()


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _ranked(site: StoredSite, table: str, rows: list[Any], text: str) -> Iterator[Hit]:
    wanted = squeeze(text).removeprefix("::")
    lowered, is_path = wanted.lower(), table in ("files", "directories")
    popular = popularity(site, table, [row[0] for row in rows[:_MOST_WEIGHED]])
    endings = (f"/{wanted}",) if is_path else (f"::{wanted}", f".{wanted}")
    lower_endings = tuple(ending.lower() for ending in endings)
    for row_id, name, kind, is_deprecated, is_hidden in rows:
        whole = name.replace(" ", "")
        lower = whole.lower()
        short = last_part(lower) if is_path else lower.rpartition("::")[2]
        weight = prior(kind, is_deprecated, is_hidden) * popular.get(row_id, 1)
        is_repeat = table == "members" and "::" not in wanted and is_special(name)
        if (lower == lowered or lower.endswith(lower_endings)) and not is_repeat:
            # `texture` more likely means the class Texture than some field.
            is_exact = whole == wanted or whole.endswith(endings)
            is_exact |= table == "classes" and wanted.islower() and not is_hidden
            tier = Tier.NAME if is_exact else Tier.NAME_IN_OTHER_CASE
            weight *= (2 if whole == wanted else 1) * (1 if table == "members" else 1.5)
            tier = Tier.PART_OF_TEXT if " " in text and not is_exact and is_hidden else tier
        elif lowered in (lower if "::" in wanted or "/" in wanted else short) and " " not in text:
            tier = Tier.PART_OF_NAME
            weight *= (0.4 if is_repeat else 1) * (1 + len(lowered) / max(len(short), len(lowered)))
            weight *= 1.5 if table == "classes" else 1
        else:
            tier = Tier.PART_OF_TEXT
        yield Hit(tier, -weight, name, table, row_id, bool(is_deprecated))
