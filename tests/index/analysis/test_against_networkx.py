import json
import random

import networkx as nx
import pytest

from tests.made_up import path_of, store_graph
from tests.support import run

NODES = 24


@pytest.fixture(params=range(12))
def graph(request, db):
    dice = random.Random(request.param)
    graph = nx.gnm_random_graph(NODES, dice.randrange(5, 60), seed=request.param, directed=True)
    if request.param % 3 == 0:
        graph.remove_edges_from([(a, b) for a, b in graph.edges if a % 4 < b % 4])
    graph.add_edge(0, 0)
    store_graph(db, graph)
    return graph


def ask(db, *question):
    return json.loads(run("query", db, *question, "--json").stdout)


def directories_of(graph):
    lifted = nx.DiGraph((f"d{a % 4}", f"d{b % 4}") for a, b in graph.edges if a % 4 != b % 4)
    lifted.add_nodes_from(f"d{n}" for n in range(4))
    return lifted


@pytest.mark.sampled
def test_closures(graph, db):
    for node in range(0, NODES, 5):
        for files, classes, way in (
            ("includes", "ancestors", graph),
            ("included-by", "descendants", graph.reverse()),
        ):
            depths = {
                n: d for n, d in nx.single_source_shortest_path_length(way, node).items() if d
            }
            found = ask(db, files, path_of(node))
            assert {row["file"]: row["depth"] for row in found} == {
                path_of(n): d for n, d in depths.items()
            }
            found = ask(db, classes, f"C{node}")
            assert {row["class"]: row["depth"] for row in found} == {
                f"C{n}": d for n, d in depths.items()
            }


@pytest.mark.sampled
def test_closure_sizes(graph, db):
    sizes = {
        path_of(n): (len(nx.descendants(graph, n)), len(nx.ancestors(graph, n))) for n in graph
    }
    found = ask(db, "heavy-headers")
    assert {row["file"]: (row["pulls_in"], row["included_by"]) for row in found} == {
        path: size for path, size in sizes.items() if all(size)
    }
    assert [row["weight"] for row in found] == sorted(
        (a * b for a, b in sizes.values() if a * b), reverse=True
    )


@pytest.mark.sampled
def test_shortest_chains(graph, db):
    named = nx.relabel_nodes(graph, path_of)
    lengths = dict(nx.all_pairs_shortest_path_length(named))
    for source, target in [(path_of(n), path_of(n + 7)) for n in range(8)] + [
        ("d1", "d2"),
        ("d3/", path_of(4)),
    ]:
        ends = [[path for path in named if path.startswith(end)] for end in (source, target)]
        shortest = min(
            (lengths[a][b] for a in ends[0] for b in ends[1] if b in lengths[a]), default=0
        )
        steps = ask(db, "why", source, target)
        assert [step["step"] for step in steps] == list(range(1, shortest + 1))
        if steps:
            chain = [steps[0]["file"], *(step["includes"] for step in steps)]
            assert chain[0] in ends[0] and chain[-1] in ends[1] and nx.is_path(named, chain)
            assert chain[:-1] == [step["file"] for step in steps]


@pytest.mark.sampled
def test_cycles(graph, db):
    for kind, named in (
        ("file", nx.relabel_nodes(graph, path_of)),
        ("directory", directories_of(graph)),
    ):
        found = [row for row in ask(db, "cycles") if row["kind"] == kind]
        groups = [
            sorted(group) for group in nx.strongly_connected_components(named) if len(group) > 1
        ]
        assert sorted(row["members"].split(", ") for row in found) == sorted(groups)
        for row in found:
            loop = row["loop"].split(" -> ")
            assert len(loop) > 2 and loop[0] == loop[-1] and nx.is_path(named, loop)


@pytest.mark.sampled
def test_coupling_and_layers(graph, db):
    lifted = directories_of(graph)
    condensed = nx.condensation(lifted)
    generations = enumerate(nx.topological_generations(condensed.reverse()))
    layer = {group: number for number, groups in generations for group in groups}
    assert {
        row["directory"]: (row["fan_in"], row["fan_out"], row["layer"])
        for row in ask(db, "coupling")
    } == {
        name: (
            lifted.in_degree(name),
            lifted.out_degree(name),
            layer[condensed.graph["mapping"][name]],
        )
        for name in lifted
    }
