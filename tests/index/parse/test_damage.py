import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.errors import Unreadable
from index.facts import Kind
from index.parse import parse, read_artifact
from index.resolve import resolve
from index.resolve.corpus import Corpus

SITE = "cpp-1.18.0-both-uml"
DOCUMENTS = [
    "classgeo_1_1Holder__coll__graph.dot",
    "classgeo_1_1Holder__coll__graph.svg",
    "box_8h__incl.dot",
    "dir_aebb8dcc11953d78e620bbef0b9e2183_dep.svg",
    "classgeo_1_1Canvas.html",
    "extras_8h.html",
    "base_8h_source.html",
    "files.html",
    "hierarchy.html",
]


def essence(facts):
    """Breadcrumbs come after the contents, and are dropped if the page stops among them."""
    return facts._replace(crumbs=()) if hasattr(facts, "crumbs") else facts


@pytest.mark.parametrize("name", DOCUMENTS)
@settings(max_examples=40)
@given(st.floats(0, 1))
def test_a_cut_off_document_is_refused_or_read_in_full(site, name, fraction):
    body = (site(SITE) / name).read_bytes()
    whole = parse(name, Kind.UNKNOWN, body)[1]
    with contextlib.suppress(Unreadable):
        cut = parse(name, Kind.UNKNOWN, body[: int(len(body) * fraction**0.3)])[1]
        assert essence(cut) == essence(whole)


@pytest.mark.parametrize("name", DOCUMENTS)
@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 300), st.binary(max_size=4)),
        min_size=1,
        max_size=4,
    )
)
def test_a_damaged_document_gives_a_problem_or_rows(site, name, wounds):
    body = (site(SITE) / name).read_bytes()
    for fraction, length, junk in wounds:
        start = int(len(body) * fraction)
        body = body[:start] + junk + body[start + length :]
    artifact = read_artifact(name, Kind.UNKNOWN, body)
    model = resolve(Corpus([artifact]))
    assert "layout is not one that we know" not in (artifact.problem or "")
    assert bool(artifact.problem) == any(
        row.kind == "unreadable" for row in model.problems.values()
    )


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_bom_and_crlf_change_nothing(site, name):
    body = (site(SITE) / name).read_bytes()
    saved = b"\xef\xbb\xbf" + body.replace(b"\n", b"\r\n")
    assert parse(name, Kind.UNKNOWN, saved) == parse(name, Kind.UNKNOWN, body)


def test_a_class_with_an_empty_name_does_not_hang(site):
    body = (site(SITE) / "hierarchy.html").read_bytes().replace(b">geo::Hidden<", b"><")
    model = resolve(Corpus([read_artifact("hierarchy.html", Kind.UNKNOWN, body)]))
    assert "classgeo_1_1Left" in model.classes
