"""Retakes the README's pictures, of our own examples: `make screenshots`."""

import tarfile
import tempfile
from pathlib import Path

from tests.browser import chromium, serving
from tests.support import API, CPP, ROOT, column, crawl

with tempfile.TemporaryDirectory() as work:
    with tarfile.open(ROOT / f"tests/sites/{CPP}.tar.xz") as archive:
        archive.extractall(work, filter="data")
    db = crawl(Path(work, "example.db"), work, name="example")
    with tarfile.open(ROOT / f"tests/sites/{API}.tar.xz") as archive:
        archive.extractall(Path(work, "api"), filter="data")
    opened = "&".join(f"open={id_}" for id_ in column(db, "select id from directories"))
    crawl(db, Path(work, "api/html"), name="paint")
    [base] = column(db, "select id from classes where name = 'paint::Sheet'")
    shots = {"class": (f"class/{base}", "light"), "matrix": (f"matrix/1?{opened}", "dark")}
    with serving(db) as origin, chromium() as browser:
        for name, (path, scheme) in shots.items():
            page = browser.new_page(viewport={"width": 1000, "height": 700}, color_scheme=scheme)
            page.goto(f"{origin}/-/doxygen/example/{path}")
            page.screenshot(path=ROOT / f"docs/{name}.png")
