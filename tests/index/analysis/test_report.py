import json

from markdown_it import MarkdownIt

from doxygen_to_sqlite.text.document import ReportSection, render
from tests.support import CPP, run


def test_text_has_every_section(crawled):
    text = run("report", crawled(CPP)).stdout
    titles = [line for line in text.splitlines() if line.isupper()]
    assert titles == [
        "LAYERS",
        "CYCLES BETWEEN TOP-LEVEL DIRECTORIES",
        "CHEAPEST CUTS",
        "STRONGEST COUPLINGS",
        "ALL CYCLES",
        "LAYERS OF ALL DIRECTORIES",
        "CHEAPEST CUTS BETWEEN ALL DIRECTORIES",
        "HEAVIEST HEADERS",
        "MAIN HIERARCHIES",
        "SIZE",
        "COMPLETENESS",
    ]


def test_json_has_the_figures_and_null_for_the_unknown(crawled):
    report = json.loads(run("report", crawled(CPP), "--format", "json").stdout)
    assert {"fact": "classes", "count": 93} in report["size"]
    assert report["main_hierarchies"][0]["class"] == "geo::Base"
    report = json.loads(run("report", crawled("python-1.9.7-defaults"), "--format", "json").stdout)
    assert report["cycles"] is None and "does not publish includes" in report["notes"]["cycles"][0]


def test_exclude_leaves_paths_out_everywhere(crawled):
    text = run(
        "report", crawled(CPP), "--format", "markdown", "--exclude", "net/*", "--exclude", "many"
    ).stdout
    assert text.count("```mermaid") == 2 and "src/core" in text
    assert "src/net" not in text and "Trunk" not in text and "| classes | 37 |" in text


def test_a_sites_text_stays_text_in_markdown_and_mermaid():
    nasty = '<script>|`a`*b* _c_ [d](e) &amp; "]\n# f'
    text = render(
        "t",
        {},
        [
            ReportSection(
                key="s", title="S", columns=["name"], rows=[[nasty]], arrows=[(nasty, "b", "1")]
            )
        ],
        "markdown",
    )
    tokens = MarkdownIt().enable("table").parse(text)
    [cell] = [token for token in tokens if token.type == "inline"][-1].children
    assert (cell.type, cell.content) == ("text", nasty.replace("\n", "\\n"))
    [diagram] = [token.content for token in tokens if token.type == "fence"]
    assert diagram.count('"') == 6 and "<" not in diagram and len(diagram.splitlines()) == 4
