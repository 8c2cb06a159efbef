"""A site that was built against another's tag file, and links to `../other`."""

import json
import shutil

import pytest

from tests.support import CPP, crawl, rows, run


@pytest.fixture
def folder(site, tmp_path):
    shutil.copytree(site(CPP), tmp_path / "two sites/other")
    shutil.copytree(site("plugin-1.13.2-tagfile"), tmp_path / "two sites/app")
    return tmp_path / "two sites"


def elsewhere(db, site, *question):
    found = json.loads(run("query", db, *question, "--site", site, "--json").stdout)
    return {(next(iter(row.values())), row["other_site"]) for row in found if row.get("other_site")}


@pytest.mark.sampled
@pytest.mark.parametrize("order", [("other", "app"), ("app", "other")])
@pytest.mark.parametrize("how", ["folder", "http", "base url"])
def test_links_are_followed_in_either_order(folder, serve, db, order, how):
    root = serve(folder).tree if how == "http" else f"{folder}/"
    for name in order:
        published = {"base_url": f"https://example.org/{name}"} if how == "base url" else {}
        crawl(db, root + name, name=name, **published)
    assert elsewhere(db, "other", "included-by", "base.h") == {("src/plugin.h", "app")}
    assert elsewhere(db, "other", "descendants", "geo::Base") == {
        ("Plugin", "app"),
        ("Loaded", "app"),
    }
    assert elsewhere(db, "app", "ancestors", "Loaded") >= {("geo::Base", "other")}
    assert ("src/core/base.h", "other") in elsewhere(db, "app", "includes", "plugin.h")
    assert "Inherited from geo::Base (in other)" in run("show", db, "Loaded", "--site=app").stdout
    assert (
        "geo::Base::put (function, in other)" in run("show", db, "Loaded::put", "--site=app").stdout
    )
    assert "Plugin (in app)" in run("show", db, "geo::Left", "--site=other").stdout


@pytest.mark.slow
def test_forgetting_a_site_and_crawling_it_again(folder, db):
    for name in ("other", "app"):
        crawl(db, folder / name, name=name)
    run("forget", db, "other")
    assert rows(db, "select * from cross_site_links") == []
    assert "from geo::Left is not known" in run("show", db, "Loaded").stdout
    crawl(db, folder / "other", name="core")
    assert ("geo::Left", "core") in elsewhere(db, "app", "ancestors", "Loaded")


def test_a_site_at_another_address_is_not_taken_for_it(folder, site, db):
    crawl(crawl(db, site(CPP), name="copy"), folder / "app", name="app")
    assert elsewhere(db, "copy", "descendants", "geo::Base") == set()


def test_members_are_followed_into_the_site_that_builds_on_them(built, db):
    base = """/** @file */ namespace geo { /** An id. */ typedef int Id;
        /** A size. */ struct Size {};
        /** A shape. */ struct Shape { /** Draws. */ virtual void draw(Size size); }; }"""
    app = """/** @file */ /** Mine. */ struct Mine : geo::Shape {
        /** Draws. */ void draw(geo::Size s); /** Its size. */ geo::Size size; };
        /** Finds. */ geo::Id find(geo::Size size);"""
    crawl(db, built({"geo.h": base}, "GENERATE_TAGFILE=../geo.tag", "geo"), name="geo")
    options = "TAGFILES=../geo.tag=../../geo/html"
    crawl(db, built({"app.h": app}, options, "app"), name="app")

    def found(site, column, *question):
        rows = json.loads(run("query", db, *question, "--site", site, "--json").stdout)
        return {row[column] for row in rows if row.get("other_site")}

    assert found("geo", "method", "overrides", "Shape::draw") == {"Mine::draw"}
    assert found("app", "method", "overrides", "Mine::draw") == {"geo::Shape::draw"}
    assert found("geo", "member", "usages", "Size") == {"Mine::draw", "Mine::size", "find"}
    assert found("geo", "class", "used-by", "Size") == {"Mine"}
    assert found("geo", "member", "usages", "Id") == {"find"}


def test_a_link_to_a_listing_leads_to_its_file(folder, db):
    for page in (folder / "app").glob("plugin_8h*"):
        page.write_text(page.read_text().replace("base_8h.html", "base_8h_source.html"))
    for name in ("other", "app"):
        crawl(db, folder / name, name=name)
    assert rows(db, "select 1 from files where external_url like '%base_8h_source.html'")
    assert elsewhere(db, "other", "included-by", "base.h") == {("src/plugin.h", "app")}
