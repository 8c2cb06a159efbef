"""`check`, `cuts` and the readings of a directory: on a real site, and against brute force."""

import itertools
import json
import random

import networkx as nx
import pytest

from doxygen_to_sqlite.analysis.architecture.feedback import lightest_cut
from doxygen_to_sqlite.domain import model, registry
from doxygen_to_sqlite.domain.metrics import add_metrics
from doxygen_to_sqlite.store.database import writing
from doxygen_to_sqlite.store.write import write_site
from tests.support import CPP, misuse, refusal, run

FORBIDDEN = 'name = "app, 100%"\ntype = "forbidden"\nfrom = ["app/*"]\nto = ["core/base.h"]\n'


def site_of(db, includes):
    """Stores a site with these includes between paths."""
    site = registry.Model(model.SiteRow())
    site.artifacts["page"] = model.ArtifactRow(path="page", kind="file", size=1, sha256="")
    for path in sorted({path for pair in includes for path in pair}):
        *folders, name = path.split("/")
        line = [None, *itertools.accumulate(folders, "{}/{}".format)]
        for parent, key in itertools.pairwise(line):
            site.directories[key] = model.DirectoryRow(
                refid=key, name=key, path=key, parent_id=parent
            )
        site.files[path] = model.FileRow(
            refid=path, name=name, path=path, origin="site", directory_id=line[-1], has_page=True
        )
        site.artifacts[path] = model.ArtifactRow(
            path=f"{path}.html", kind="file", size=1, sha256=""
        )
    for a, b in includes:
        site.includes[f"{a} {b}"] = model.IncludeRow(file_id=a, included_id=b, artifact_id="page")
    for fact in ("includes", "directories"):
        site.coverage[fact] = model.CoverageRow(fact=fact, status="complete", reason="")
    add_metrics(site)
    with writing(db) as connection:
        write_site(connection, "made up", "crawl", site)
    return db


def random_includes(seed):
    chance = random.Random(seed)
    files = [f"{folder}/{number}.h" for folder in "abcde" for number in range(3)]
    ring = [(f"{a}/0.h", f"{b}/1.h") for a, b in itertools.pairwise("abcde")]
    return sorted({*ring, *chance.sample(list(itertools.permutations(files, 2)), 16)})


def query(db, *words):
    return json.loads(run("query", db, *words, "--json").stdout)


def check(db, rules, *flags, status=1):
    file = db.parent / "my rules.toml"
    file.write_text("\ufeff[[rule]]\n" + rules, newline="\r\n")
    return run("check", db, file, *flags, status=status)


def violations(db, rules):
    file = db.parent / "rules.toml"
    file.write_text(f'[[rule]]\nname = "r"\n{rules}')
    run("check", db, file, "--write-baseline", db.parent / "all.txt")
    is_broken = len((db.parent / "all.txt").read_text().splitlines()) > 1
    found = json.loads(run("check", db, file, "--format=json", status=int(is_broken)).stdout)
    return {(row["file"], row["included"]): row for row in found["violations"]}


def between_folders(includes):
    return nx.DiGraph((a[0], b[0]) for a, b in includes if a[0] != b[0])


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(12))
def test_cuts_are_as_few_as_brute_force_finds(db, seed):
    includes = random_includes(seed)
    cuts = query(site_of(db, includes), "cuts")
    left = set(includes) - {(row["file"], row["included"]) for row in cuts}
    assert nx.is_directed_acyclic_graph(between_folders(left))
    assert len(cuts) == min(
        sum(order.index(a[0]) > order.index(b[0]) for a, b in includes)
        for order in itertools.permutations("abcde")
    )
    loops = {row["loop"] for row in query(db, "cycles") if row["kind"] == "directory"}
    assert {(row["cycle"], row["is_minimum"]) for row in cuts} == {(loop, 1) for loop in loops}


@pytest.mark.sampled
@pytest.mark.parametrize(("size", "is_exact"), [(16, True), (17, False), (60, False)])
def test_a_large_cycle_gets_a_cut_with_nothing_to_spare(size, is_exact):
    chance = random.Random(size)
    pairs = chance.sample(list(itertools.permutations(range(size), 2)), 5 * size)
    cut, is_minimum = lightest_cut({pair: chance.randint(1, 9) for pair in pairs})
    left = nx.DiGraph(list(set(pairs) - set(cut)))
    assert is_minimum == is_exact and nx.is_directed_acyclic_graph(left)
    assert cut and all(nx.has_path(left, target, source) for source, target in cut)


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("indirect", [False, True])
def test_rules_find_what_brute_force_does(db, seed, indirect):
    includes = random_includes(seed)
    site_of(db, includes)
    graph = nx.DiGraph(includes)
    reach = {(a, b) for a in graph for b in (nx.descendants(graph, a) if indirect else graph[a])}
    for rules, is_banned in {
        'type = "forbidden"\nfrom = ["a/*", "b"]\nto = "c/*"': lambda a, b: a in "ab" and b == "c",
        'type = "layers"\nlayers = ["a/*", "b/*", "c/*"]': lambda a, b: "c" >= a > b,
        'type = "independent"\nparts = ["d/*", "e/*"]': lambda a, b: {a, b} == {"d", "e"},
    }.items():
        found = violations(db, f"{rules}\nindirect = {str(indirect).lower()}")
        assert found.keys() == {(a, b) for a, b in reach if is_banned(a[0], b[0])}
        for (a, b), row in found.items():
            assert nx.is_path(graph, row["chain"]) and (row["chain"][0], row["chain"][-1]) == (a, b)
            assert len(row["evidence"]) == nx.shortest_path_length(graph, a, b)
    looped = {(a, b) for a, b in includes if nx.has_path(graph, b, a)}
    assert violations(db, 'type = "acyclic"').keys() == looped
    folders = between_folders(inside := [pair for pair in includes if "e" not in str(pair)])
    looped = {(a, b) for a, b in inside if a[0] != b[0] and nx.has_path(folders, b[0], a[0])}
    assert (
        violations(db, 'type = "acyclic"\nlevel = "directory"\nwithin = ["[a-d]/*"]').keys()
        == looped
    )


def test_a_baseline_lets_only_new_violations_fail(db):
    old = [("app/a.h", "core/base.h"), ("app/b.h", "core/other.h")]
    baseline = db.parent / "baseline.txt"
    check(site_of(db, old), FORBIDDEN, "--write-baseline", baseline, status=0)
    baseline.write_text("\ufeff" + baseline.read_text(), newline="\r\n")
    assert "accepts 1 more" in check(db, FORBIDDEN, "--baseline", baseline, status=0).stdout
    site_of(db, [*old, ("app/b.h", "core/base.h")])
    assert check(db, FORBIDDEN, "--baseline", baseline, "--format", "github").stdout.startswith(
        "::error file=app/b.h,title=app%2C 100%25::app/b.h -> core/base.h (page)\nBroken: app"
    )
    assert "not a baseline" in check(db, FORBIDDEN, "--write-baseline", db, status=2).stderr


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (FORBIDDEN.replace("app/*", "nowhere/*"), "'nowhere/*' matches no file"),
        (FORBIDDEN + "indirekt = true", "unknown field `indirekt`"),
        (FORBIDDEN.replace("forbidden", "banned"), "'banned'"),
        (FORBIDDEN + "[[rule]]\n" + FORBIDDEN, "two rules named"),
        ('name = "l"\ntype = "layers"\nlayers = ["app/*", "app"]', "no file of its own"),
        ("name = ", "not a rules file"),
    ],
)
def test_a_bad_rule_is_an_error(db, rules, said):
    assert said in check(site_of(db, [("app/a.h", "core/base.h")]), rules, status=2).stderr


def test_unknown_includes_are_never_a_pass(crawled, tmp_path):
    (tmp_path / "rules.toml").write_text('[[rule]]\nname = "a"\ntype = "acyclic"')
    db = crawled("python-1.9.7-defaults")
    assert "does not publish includes" in refusal("check", db, tmp_path / "rules.toml", status=3)
    assert run("query", db, "cuts").stdout == "Unknown.\n"


NESTED = [
    ("p/a.h", "p/q/b.h"),
    ("p/q/b.h", "p/u/c.h"),
    ("p/q/z.h", "p/a.h"),
    ("r/s/d.h", "p/u/c.h"),
]


def test_why_by_either_reading(db):
    site_of(db, [("p/q/b.h", "p/a/c.h"), ("p/q/z.h", "p/z.h")])
    assert query(db, "why", "p/q", "p/")[0]["includes"] == "p/a/c.h"
    assert query(db, "why", "p/q", "p/", "--scope", "own")[0]["includes"] == "p/z.h"
    assert "its whole subtree (--scope subtree)" in run("query", db, "why", "p/q", "p/").stderr
    assert "its own files (--scope own)" in run("query", db, "cycles").stderr


def test_rolling_up(db):
    site_of(db, [*NESTED, ("p/u/c.h", "r/e.h")])
    assert [row["loop"] for row in query(db, "cycles")] == ["p -> p/q -> p"]
    assert [row["loop"] for row in query(db, "cycles", "--depth", "1")] == ["p -> r -> p"]
    assert len(query(db, "cuts", "--depth", "1")) == 1
    assert [(r["directory"], r["files"]) for r in query(db, "coupling", "--depth=1")] == [
        ("p", 4),
        ("r", 2),
    ]
    loops = [row["loop"] for row in query(db, "cycles", "--scope", "subtree")]
    assert loops == ["p (own files) -> p/q -> p (own files)", "p -> r -> p"]
    assert "--depth goes with" in misuse("query", db, "includes", "a.h", "--depth", "1")


@pytest.mark.parametrize("question", ["cycles", "coupling", "dependencies"])
def test_a_depth_below_everything_changes_nothing(crawled, question):
    assert query(crawled(CPP), question, "--depth", "99") == query(crawled(CPP), question) != []


def test_the_report_shows_the_cheapest_cut(db):
    report = json.loads(run("report", site_of(db, NESTED), "--format", "json").stdout)
    assert report["cheapest_cuts"] == query(db, "cuts") != []
