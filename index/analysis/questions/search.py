"""Gives a search the form of a question's answer."""

import json
from collections.abc import Sequence
from textwrap import shorten

from ...domain.coverage import Fact
from ..caveats import caveats
from ..model import File, Site
from ..search import Match, Result, matches, results_of
from ..search.hits import Tier
from .answer import Answer

_COLUMNS = ["kind", "name", "file", "brief", "signature", "snippet", "is_deprecated", "others"]
_WIDEST_BRIEF = 160


_MEMBERS = """select m.kind, m.qualified_name, coalesce(f.path, f.name), m.brief, m.signature,
        null, m.deprecated not null
    from json_each(?) j cross join members m on m.id = j.value
    left join files f on f.id = m.file_id order by j.rowid"""


def search_answer(
    sites: Sequence[Site], text: str, limit: int | None = None, for_people: bool = False
) -> Answer:
    """Runs a search. With several sites, each row names its own."""
    every = matches(sites, text)
    found, extra = every[:limit], ["site"] if sites[1:] else []
    results = results_of(found, text) if for_people else []
    rows = list(map(_row, results)) if for_people else _rows(found, text)
    if extra:
        rows = [(*row, site.name) for row, (site, _, _) in zip(rows, found, strict=True)]
    members = [hit.id if hit.table == "members" else None for _, hit, _ in found]
    answer = Answer(_COLUMNS + extra, rows, [], [], total=len(every), members=members)
    if for_people:
        short = [[*row_for_people(r), *([r.entity.site.name] if extra else ())] for r in results]
        answer = answer._replace(shorter=(["kind", "name", "description", *extra], short))
    for site in (site.stored for site in sites):
        needs = [] if found or not text.strip() else [Fact.CLASSES, Fact.MEMBERS]
        needs += (f for f in (Fact.MEMBERS, Fact.DESCRIPTIONS) if site.coverage_of(f).is_unknown)
        unpublished, partial = caveats(site, needs)
        # A library with no classes is common, and its members were searched all the same.
        is_searched = site.coverage_of(Fact.MEMBERS).is_shown
        (answer.partial if is_searched else answer.unpublished).extend(unpublished)
        answer.partial.extend(partial)
    return answer


def _rows(found: list[Match], text: str) -> list[tuple[object, ...]]:
    """Makes the rows.

    One letter finds most members, so those with no snippet skip their entities.
    """
    ids = [hit.id for _, hit, _ in found if hit.table == "members" and hit.tier != Tier.WORDS]
    plain = found[0][0].stored.db.execute(_MEMBERS, [json.dumps(ids)]) if ids else iter(())
    rows: list[tuple[object, ...]] = []
    rest = []
    for match in found:
        _, hit, others = match
        row = next(plain) if hit.table == "members" and hit.tier is not Tier.WORDS else ()
        if not row:
            rest.append((len(rows), match))
        rows.append((*row, others))
    for (place, _), result in zip(rest, results_of([m for _, m in rest], text), strict=True):
        rows[place] = _row(result)
    return rows


def _kind(result: Result, kind: str | None) -> str:
    is_external = result.entity.table == "classes" and result.entity.origin != "site"
    return "external class" if is_external else kind or "class"


def _row(result: Result) -> tuple[object, ...]:
    entity = result.entity
    file = entity if isinstance(entity, File) else entity.file
    return (
        _kind(result, entity.kind),
        entity.name,
        file and file.name,
        entity.brief,
        entity.signature,
        result.snippet,
        int(result.is_deprecated),
        result.others,
    )


def row_for_people(result: Result) -> list[str]:
    """Returns a result's kind, its name with marks, and its brief with any snippet."""
    entity = result.entity
    marks = ["deprecated"] * result.is_deprecated + [f"+{result.others}"] * bool(result.others)
    brief = shorten("" if result.section else entity.summary or "", _WIDEST_BRIEF, placeholder="…")
    text = " … ".join(dict.fromkeys(filter(None, [brief, (result.snippet or "").lstrip("…")])))
    return [_kind(result, entity.noun), entity.name + f" ({', '.join(marks)})" * bool(marks), text]
