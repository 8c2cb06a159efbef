import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, chromium, serving
from tests.support import column, crawl

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")


@pytest.fixture
def page(origin):
    """Fails the test on any console error, dialog or request to another host."""
    with chromium() as browser:
        page, faults = browser.new_page(base_url=origin), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on(
            "request", lambda request: request.url.startswith(origin) or faults.append(request.url)
        )
        yield page
        assert faults == []


def test_from_the_overview_to_a_class_its_base_its_file_and_the_matrix(page):
    page.goto("/")
    expect(page.locator("h1")).to_contain_text("cpp 1.0")
    page.keyboard.press("/")
    page.keyboard.type("iamon")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="geo::Diamond", exact=True).click()
    page.locator("#hierarchy svg a", has_text="geo::Left").click()
    expect(page.locator("h1")).to_contain_text("geo::Left")
    page.locator(".heading").get_by_role("link", name="src/core/base.h", exact=True).click()
    expect(page.locator("#classes")).to_contain_text("geo::Diamond")
    page.get_by_role("link", name="Matrix").click()
    page.get_by_title("net → core", exact=True).click()
    expect(page.locator("#includes tbody tr")).to_have_count(5)
    page.go_back()
    page.get_by_label("Open net").click()
    page.get_by_title("net/wire → core", exact=True).click()
    expect(page.locator("#includes tbody tr")).to_have_text(
        ["src/net/wire/frame.h src/core/box.h frame_8h.html"], use_inner_text=True
    )


@pytest.mark.slow
def test_a_fold_opens_and_the_graph_zooms_and_pans(page, address):
    page.goto(address("class", "geo::many::Trunk"))
    page.locator("#hierarchy svg a", has_text="+42 more").click()
    expect(page.locator("#hierarchy .fold text")).to_have_text(["+22 more"])
    svg, canvas = page.locator("#hierarchy svg"), page.locator("#hierarchy .canvas")
    expect(opened := page.locator("[id$=-opened]")).to_have_count(20)
    for node in opened.all():
        expect(node).to_be_in_viewport(ratio=0.99)
    width = svg.bounding_box()["width"]
    page.get_by_label("Zoom in").click()
    canvas.press("+")
    assert svg.bounding_box()["width"] > 1.5 * width
    box, before = canvas.bounding_box(), canvas.evaluate("c => c.scrollTop")
    page.mouse.move(box["x"] + 5, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 5, box["y"] + 160, steps=3)
    page.mouse.up()
    assert canvas.evaluate("c => c.scrollTop") < before


@pytest.mark.slow
def test_the_depth_of_an_include_graph(page, address):
    page.goto(address("file", "main.cpp"))
    nodes = page.locator("#graph .node:not(.fold)")
    page.get_by_label("Depth").fill("1")
    page.keyboard.press("Enter")
    expect(nodes).to_have_count(5)


@pytest.mark.slow
def test_markup_shows_as_text_in_graphs_too(page, address):
    page.goto(address("class", "geo::Canvas"))
    expect(page.locator("#description")).to_have_text("Shows <script>alert(1)</script> as text.")
    expect(page.locator("#hierarchy svg")).to_contain_text('geo::Screen<script>alert("x")</script>')


@pytest.mark.slow
def test_a_phone_in_the_dark(page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in (
        "/",
        address("class", "geo::An*Lines"),
        address("file", "base.h"),
        address("directory", "core"),
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 30)"


@pytest.mark.slow
def test_the_filter_finds_a_row_that_was_not_sent_and_a_formula_keeps_a_phones_width(built, db):
    formula = "+".join(f"x_{n}" for n in range(60))
    header = f"/** Sum. It is \\f${formula}\\f$. */ struct Root {{}};"
    header += "".join(f"struct Leaf{n:03} : Root {{}};" for n in range(150))
    for version in ("1.0", "2.0"):
        options = f"EXTRACT_ALL=YES USE_MATHJAX=YES PROJECT_NUMBER={version}"
        crawl(db, built({"a.h": header}, options, version), name=version)
    [root, _] = column(db, "select id from classes where name = 'Root' order by id")
    with serving(db) as origin, chromium() as browser:
        page = browser.new_page(base_url=origin, viewport={"width": 360, "height": 700})
        page.goto(f"/-/doxygen/test/class/{root}")
        expect(page.locator("#descendants")).not_to_contain_text("Leaf149")
        assert page.locator("math").count() and page.evaluate("document.body.scrollWidth") <= 360
        page.get_by_label("Filter the lists").fill("leaf149")
        expect(page.locator("#descendants tbody tr:visible")).to_have_count(1)
        page.goto("/-/doxygen")
        page.get_by_role("link", name="from 1.0 to 2.0").first.click()
        expect(page.locator("h1")).to_contain_text("From 1.0 to 2.0")
