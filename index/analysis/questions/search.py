"""A search, as the answer to a question."""

from collections.abc import Sequence
from textwrap import shorten

from doxygen_to_sqlite.analysis.caveats import caveats
from doxygen_to_sqlite.analysis.model import File, Site
from doxygen_to_sqlite.analysis.questions.answer import Answer
from doxygen_to_sqlite.analysis.search import Result, search
from doxygen_to_sqlite.domain.coverage import Fact, Status

_COLUMNS = ["kind", "name", "file", "brief", "signature", "snippet", "is_deprecated", "others"]
_WIDEST_BRIEF = 160


def search_answer(sites: Sequence[Site], text: str, limit: int | None = None) -> Answer:
    """With several sites, each row names its own."""
    found, total = search(sites, text, limit)
    extra = ["site"] if sites[1:] else []
    answer = Answer(
        _COLUMNS + extra,
        [(*_row(result), *([result.entity.site.name] if extra else ())) for result in found],
        [],
        [],
        total=total,
        members=[r.entity.id if r.entity.table == "members" else None for r in found],
        shorter=(
            ["kind", "name", "description", *extra],
            [[*row_for_people(r), *([r.entity.site.name] if extra else ())] for r in found],
        ),
    )
    for site in (site.stored for site in sites):
        needs = [] if found or not text.strip() else [Fact.CLASSES, Fact.MEMBERS]
        if site.coverage_of(Fact.DESCRIPTIONS).status == Status.UNKNOWN:
            needs.append(Fact.DESCRIPTIONS)
        unpublished, partial = caveats(site, needs)
        # A library with no classes is common, and its members were searched all the same.
        is_searched = site.coverage_of(Fact.MEMBERS).is_shown
        (answer.partial if is_searched else answer.unpublished).extend(unpublished)
        answer.partial.extend(partial)
    return answer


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
    """Its kind, its name with marks, and its brief with any snippet."""
    entity = result.entity
    marks = ["deprecated"] * result.is_deprecated + [f"+{result.others}"] * bool(result.others)
    brief = shorten(entity.summary or "", _WIDEST_BRIEF, placeholder="…")
    text = " … ".join(dict.fromkeys(filter(None, [brief, (result.snippet or "").lstrip("…")])))
    return [_kind(result, entity.noun), entity.name + f" ({', '.join(marks)})" * bool(marks), text]
