"""Inputs that could make the cost run away, each timed at one size and at ten times that."""

import time
from functools import partial

from doxygen_to_sqlite.analysis.manual.pages import manual_of
from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.analysis.upgrade import compat
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.declaration import Declaration
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.domain.model import (
    ArtifactRow,
    ClassRow,
    CoverageRow,
    InheritanceRow,
    MemberRow,
    SiteRow,
)
from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.mcp.sql import run_sql
from doxygen_to_sqlite.parse import parse
from doxygen_to_sqlite.store.database import reading, writing
from doxygen_to_sqlite.store.sites import choose_site
from doxygen_to_sqlite.store.write import write_site

_PAGE = """<html><head><meta name="generator" content="Doxygen 1.9.8"/></head><body>
<div class="header"><div class="headertitle"><div class="title">Guide</div></div></div>
<div class="contents"><div class="textblock"><p>{}</p></div></div></body></html>"""


def _store(db, name, functions=(), bases=()):
    """Functions are a name and its arguments. Each class has a method of its own."""
    model = Model(SiteRow(doxygen_version="1.9.8"))
    model.artifacts["page"] = ArtifactRow(path="page", kind="class", size=0, sha256="")
    model.coverage = {f: CoverageRow(fact=f.value, status="complete", reason="") for f in Fact}
    methods = [(f"in{class_}", "()", class_) for class_ in dict.fromkeys(sum(bases, ()))]
    for number, (member, args, owner) in enumerate([*((*f, None) for f in functions), *methods]):
        if owner:
            model.classes[owner] = ClassRow(refid=owner, name=owner, kind="class", origin="site")
        model.members[f"{number}"] = MemberRow(
            class_id=owner,
            page="page",
            anchor=f"a{number}",
            name=member,
            qualified_name=member,
            signature=f"void {member}{args}",
            declaration=Declaration(kind="function", type="void", args=args),
        )
    for derived, base in bases:
        model.inheritance[f"{derived} {base}"] = InheritanceRow(
            derived_id=derived, base_id=base, artifact_id="page"
        )
    with writing(db) as database:
        write_site(database, name, "crawl", model)


def _prose(html):
    def job():
        assert parse("guide.html", Kind.GUIDE, _PAGE.format(html).encode())[1].description.text

    return job


def _upgrade(db, old, new):
    def job():
        with reading(db) as database:
            assert compat(choose_site(database, "old"), choose_site(database, "new")).changes

    _store(db, "old", old), _store(db, "new", new)
    return job


def _diamonds(db, count):
    def job():
        with reading(db) as database:
            [entry] = manual_of(Site(choose_site(database, None)), f"D{count}").entries
            assert len(entry.lists) > 3 * count

    sides = [(f"{side}{n}", n) for n in range(count) for side in "LR"]
    _store(
        db,
        "s",
        bases=[edge for side, n in sides for edge in ((f"D{n + 1}", side), (side, f"D{n}"))],
    )
    return job


def _refused_sql(db, size):
    def job():
        try:
            run_sql(
                db,
                f"select instr(hex(zeroblob({2 * size})), hex(zeroblob({size})) || '1')",
                None,
                1,
            )
        except Error:
            return
        raise AssertionError("it was not refused")

    _store(db, "s")
    return job


def _nested(depth, core):
    return [("f", f"({'Box< ' * depth}{core}{' >' * depth} box)")]


# Each has its size at 1×, and makes the job of a given size.
CASES = {
    "nested <b><em> pairs": (12, lambda db, n: _prose("<b>a<em>b" * n + "</em></b>" * n)),
    "spans in a paragraph": (2000, lambda db, n: _prose("<b>a</b> <code>b</code> " * n)),
    "functions with a new prefix, compat": (
        300,
        lambda db, n: _upgrade(
            db, *([(f"{p}_call_{i}", "(int a, int b)") for i in range(n)] for p in ("old", "new"))
        ),
    ),
    "changed overloads, compat": (
        100,
        lambda db, n: _upgrade(
            db, *([("f", f"({p}{i} *a)") for i in range(n)] for p in ("Old", "New"))
        ),
    ),
    "levels of a template, compat": (
        100,
        lambda db, n: _upgrade(db, _nested(n, "int"), _nested(n, "char")),
    ),
    "stacked diamonds, show": (16, _diamonds),
    "bytes in one SQL function, refused": (240_000, _refused_sql),
}


def _timed(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def jobs(work):
    """Each case's title, and its timed jobs at 10× and at 1×."""
    for number, (title, (size, make)) in enumerate(CASES.items()):
        made = (make(work / f"growth-{number}-{n}.db", n) for n in (10 * size, size))
        yield f"{10 * size:,} {title}, against {size:,}", [partial(_timed, job) for job in made]
