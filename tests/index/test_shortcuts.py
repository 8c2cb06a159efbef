"""Each shortcut that saves time must give what the long way gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doxygen_to_sqlite import parse
from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.domain.signatures import splitting
from doxygen_to_sqlite.parse.html.trim import without_tooltips
from doxygen_to_sqlite.parse.links import FROM_ROOT
from tests.support import API, CPP

SEEDED = settings(derandomize=True, max_examples=300, database=None, deadline=None)


def joined(*parts):
    return st.lists(st.sampled_from(parts), min_size=1, max_size=6).map("".join)


@SEEDED
@given(joined("a::", "B_1::", "a", "::", "~", "operator", "operator::", "<", ">", " ", "é"))
def test_a_plain_name_is_split_as_any_other(name):
    assert splitting.split_scope(name) == splitting._split_scope(name)  # noqa: SLF001


@SEEDED
@given(joined("a", "_8h", "-", ".html", ".", "é", "%20", "?", "1"))
def test_a_plain_address_leads_where_it_would_with_a_dot_before_it(address):
    assert FROM_ROOT.locate(address) == FROM_ROOT.locate(f"./{address}")


@pytest.mark.parametrize("name", [CPP, API])
def test_a_listing_says_the_same_without_its_tooltips(site, name, monkeypatch):
    bodies = {file.name: file.read_bytes() for file in site(name).glob("*_source.html")}
    assert any(b'class="ttc"' in body for body in bodies.values())
    assert not any(b'class="ttc"' in without_tooltips(body) for body in bodies.values())
    trimmed = [parse.parse(path, Kind.SOURCE, body) for path, body in bodies.items()]
    monkeypatch.setattr(parse, "without_tooltips", lambda body: body)
    assert [parse.parse(path, Kind.SOURCE, body) for path, body in bodies.items()] == trimmed
