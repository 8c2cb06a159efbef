"""Prints the table in docs/performance.md. Exits 1 if a result is wrong, or past its limit."""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks import growth
from benchmarks.answers import slowest_page, slowest_question
from benchmarks.generate import generate
from benchmarks.measure import (
    PROGRAM,
    medians,
    peak_megabytes,
    processor_seconds,
    seconds,
    use_two_cores,
)
from benchmarks.plugin import plugin_costs
from benchmarks.server import LANDING, TREE
from doxygen_to_sqlite.text.terminal import table
from tests.support import ROOT, column, facts, rows

LATENCY, CONNECTIONS = 0.04, 8
SMALL, SERVED, LARGE = 1000, 700, 3400  # classes in the generated sites
# Without the two libraries that it imports if they are installed, which would flatter us.
IMPORT = "import sys; sys.modules.update(pandas=None, numpy=None); import sqlite_utils"
EVIDENCE = ["artifacts", "problems"]
STRUCTURE = """class_list class_bases class_uses file_includes published_directory_counts
    directory_dependencies""".split()


class Bench:
    def __init__(self, work, runs):
        self.work, self.runs, self.rows, self.floors = work, runs, [], []
        self.db = work / "bench.db"

    def add(self, work, ours, theirs, unit, limit):
        """Adds a row. Its limit is today's result, with a margin for a noisy machine."""
        result = ours / theirs if theirs else ours
        verdict = "holds" if result <= limit else "PAST ITS LIMIT"
        measured, compared = (
            f"{figure:,.{2 if unit == 's' else 0}f} {unit}" if figure else None
            for figure in (ours, theirs)
        )
        rounded = round(result, 3 if theirs or unit == "s" else None)
        self.rows.append((work, measured, compared, rounded, limit, verdict))
        print(f"{work}: {rounded}, {verdict}", file=sys.stderr)

    def structure(self, site, measure=seconds):
        return self.crawl(site, lambda *command: measure(*command, "--structure-only"))

    def structure_rows(self):
        return [sorted(map(repr, rows(self.db, f"select * from {view}"))) for view in STRUCTURE]

    def crawl(self, site, measure=seconds, afresh=True):
        for file in self.work.glob("bench.db*") if afresh else ():
            file.unlink()
        return measure(PROGRAM, "crawl", self.db, site)

    def baseline(self, name, lines):
        (self.work / "list").write_text("\n".join(lines))
        return seconds(sys.executable, "-m", "benchmarks.baselines", name, self.work / "list")

    def floor(self, work, least, theirs):
        self.floors.append((work, f"{least:.2f} s", round(least / theirs, 2)))

    def limit_for(self, site, real, generated):
        """Chooses a limit. A generated site has far more facts to a page, and few graphs."""
        return generated if site.is_relative_to(self.work) else real

    def over_http(self, site):
        self.crawl(site)
        expected, without_evidence = facts(self.db, ["problems"]), facts(self.db, EVIDENCE)
        paths = column(self.db, "select path from artifacts")

        def checked(url, afresh=True):
            taken = self.crawl(url, afresh=afresh)
            assert facts(self.db, ["problems"]) == expected, "the host and the folder differ"
            return taken

        with served(site, 0) as (origin, server):
            urls = [f"{origin}{TREE}/{quote(path)}" for path in paths]

            def work_with_the_servers():
                before = sum(server.cpu_times()[:2])
                ours = self.crawl(origin + LANDING, processor_seconds)
                return ours + sum(server.cpu_times()[:2]) - before

            structure, first, again, scrapy, work = medians(
                self.runs,
                lambda: self.structure(origin + LANDING),
                lambda: checked(origin + LANDING),
                lambda: checked(origin + LANDING, afresh=False),
                lambda: self.baseline("download", urls),
                work_with_the_servers,
            )
            requests_to(origin)
            self.crawl(origin + LANDING)
            requests = requests_to(origin)
            self.crawl(origin + LANDING, lambda *command: seconds(*command, "--lean"))
            lean = requests_to(origin)
            assert facts(self.db, EVIDENCE) == without_evidence, "--lean gave other rows"
        with served(site, LATENCY) as (origin, _):
            self.structure(origin + LANDING)
            fewer = requests_to(origin)
            slow_structure, slow, slow_again = medians(
                self.runs,
                lambda: self.structure(origin + LANDING),
                lambda: checked(origin + LANDING),
                lambda: checked(origin + LANDING, afresh=False),
            )
        ideal = requests * LATENCY / CONNECTIONS
        self.add("40 ms latency, against the ideal", slow, ideal, "s", 1.8)
        self.add(
            "The same, structure only", slow_structure, fewer * LATENCY / CONNECTIONS, "s", 1.6
        )
        self.add(
            "Loopback, against Scrapy downloading",
            first,
            scrapy,
            "s",
            self.limit_for(site, 1.2, 1.8),
        )
        self.add("The same, structure only", structure, scrapy, "s", self.limit_for(site, 0.9, 1.2))
        self.add("Second crawl, against the first", again, first, "s", 0.7)
        self.add(
            "Lean crawl's requests, against the full one's",
            lean,
            requests,
            "",
            self.limit_for(site, 0.7, 1),
        )
        self.add("Requests, against documents read", requests, len(paths), "", 1.03)
        self.floor("40 ms latency, with nothing to parse or store", slow_again, ideal)
        self.floor("Loopback, if both cores were always full", work / 2, scrapy)

    def from_folder(self, site):
        [memory] = medians(self.runs, lambda: self.structure(site, peak_megabytes))
        self.add("Structure only, peak memory", memory, None, "MB", 280)
        self.add("Structure only, database", self.db.stat().st_size / 2**20, None, "MB", 20)
        structure_rows = self.structure_rows()
        [memory] = medians(self.runs, lambda: self.crawl(site, peak_megabytes))
        assert self.structure_rows() == structure_rows, "--structure-only gave another structure"
        paths = column(
            self.db, "select name || '/' || path from artifacts join sites s on s.id = site_id"
        )
        structure, ours, theirs, work = medians(
            self.runs,
            lambda: self.structure(site),
            lambda: self.crawl(site),
            lambda: self.baseline("parse", paths),
            lambda: self.crawl(site, processor_seconds),
        )
        self.floor("Large folder, if both cores were always full", work / 2, theirs)
        self.add("Structure only, against the full crawl", structure, ours, "s", 0.65)
        self.add(
            "Large folder, against one core parsing", ours, theirs, "s", self.limit_for(site, 6, 36)
        )
        self.add("Large folder, peak memory", memory, None, "MB", 560)
        self.add("Large folder, database", self.db.stat().st_size / 2**20, None, "MB", 175)
        slowest = {"question": slowest_question(self.db, self.runs), "page": slowest_page(self.db)}
        for what, (name, taken) in slowest.items():
            self.add(f"Large folder, slowest {what} ({name})", taken, None, "s", 2.5)
        for page, *times in plugin_costs(self.db, self.runs):
            self.add(f"Datasette with the plugin, against alone: {page}", *times, "s", 2)
        self.with_large_database(site, ours)

    def with_large_database(self, site, crawl_time):
        self.exports(crawl_time)
        small, empty = self.work / "small", self.work / "empty.db"
        generate(small, 30)
        [name] = column(
            self.db,
            "select name from classes order by length(description) desc limit 1",
        )
        show, search, start = medians(
            3 * self.runs,
            lambda: seconds(PROGRAM, "show", self.db, name),
            lambda: seconds(PROGRAM, "query", self.db, "search", "generate isosurfaces scalar"),
            lambda: seconds(sys.executable, "-c", IMPORT),
        )
        self.add("show, against import sqlite_utils", show, start, "s", 3)
        self.add("search, against import sqlite_utils", search, start, "s", 3)

        def adding(db):
            taken = seconds(PROGRAM, "crawl", db, small, "--name", "added")
            seconds(PROGRAM, "forget", db, "added")
            return taken

        times = medians(3 * self.runs, lambda: adding(self.db), lambda: adding(empty))
        self.add("Adding a small site, against to an empty database", *times, "s", 1.5)
        [name] = column(self.db, "select name from sites")
        seconds(PROGRAM, "crawl", self.db, site, "--name", "copy")
        [taken] = medians(self.runs, lambda: seconds(PROGRAM, "compat", self.db, name, "copy"))
        self.add("compat of the large site with a copy", taken, None, "s", 12)

    def exports(self, crawl_time):
        for format_ in ("xml", "markdown"):
            command = (PROGRAM, "export", self.db, "--format", format_, "-o", self.work / format_)
            self.add(
                f"{format_} export, against the crawl", seconds(*command), crawl_time, "s", 1.5
            )
            self.add(f"{format_} export, peak memory", peak_megabytes(*command), None, "MB", 560)

    def scaling(self):
        sites = {
            self.work / f"size{n}": generate(self.work / f"size{n}", n) for n in (10 * SMALL, SMALL)
        }

        def checked(site, measure):
            taken = self.crawl(site, measure)
            found = {
                name: column(self.db, f"select count(*) from {name}")[0] for name in sites[site]
            }
            assert found == sites[site], "a generated site gave the wrong number of rows"
            return taken

        for what, measure, unit in (("time", seconds, "s"), ("memory", peak_megabytes, "MB")):
            jobs = [lambda site=site, measure=measure: checked(site, measure) for site in sites]
            self.add(f"Ten times the site, {what}", *medians(self.runs, *jobs), unit, 14)

    def growth(self):
        for title, jobs in growth.jobs(self.work):
            self.add(title, *medians(self.runs, *jobs), "s", 30)

    def start_up(self):
        jobs = (
            lambda: seconds(PROGRAM, "--help"),
            lambda: seconds(sys.executable, "-c", IMPORT),
        )
        self.add("--help, against import sqlite_utils", *medians(5 * self.runs, *jobs), "s", 1.5)


@contextmanager
def served(folder, latency):
    command = [sys.executable, "-m", "benchmarks.server", folder, str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip(), psutil.Process(server.pid)
        finally:
            server.kill()


def requests_to(origin):
    """How many there were since this was last asked."""
    return len(json.load(build_opener(ProxyHandler({})).open(f"{origin}/log")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="a site folder to serve (a generated one)")
    parser.add_argument("--large", type=Path, help="a large site folder, such as vtk9-doc")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--only", choices=["http", "large", "scaling", "growth", "help"], action="append"
    )
    args = parser.parse_args()
    use_two_cores()
    for package in ("crawler", "index"):  # as an install does, even if Python is told not to
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as work:
        bench, parts = (
            Bench(Path(work), args.runs),
            args.only or ["http", "large", "scaling", "growth", "help"],
        )
        if "http" in parts:
            if not args.site:
                generate(Path(work, "served"), SERVED)
            bench.over_http(args.site or Path(work, "served"))
        if "large" in parts:
            if not args.large:
                generate(Path(work, "large"), LARGE)
            bench.from_folder(args.large or Path(work, "large"))
        if "scaling" in parts:
            bench.scaling()
        if "growth" in parts:
            bench.growth()
        if "help" in parts:
            bench.start_up()
    print(table(("Work", "Ours", "Compared with", "Result", "Limit", ""), bench.rows))
    if bench.floors:
        print("", table(("Floor", "Ours", "Result"), bench.floors), sep="\n")
    return any(row[-1] != "holds" for row in bench.rows)


if __name__ == "__main__":
    sys.exit(main())
