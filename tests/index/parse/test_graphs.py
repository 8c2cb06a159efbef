import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doxygen_to_sqlite.domain.errors import Unreadable
from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.parse import parse
from doxygen_to_sqlite.parse.graphs.dot_syntax import read_dot
from doxygen_to_sqlite.parse.html.kinds import kind_of_graph
from tests.support import CPP

BOTH_FORMATS = [CPP, "cpp-1.18.0-both-uml", "plugin-1.13.2-tagfile"]

pieces = st.sampled_from(
    [*"aZ9 _:;,=[]{}<>|/*#-ö", '\\"', "\\\\", "\\l", "\\n", "\\<", "->", "//", "\\\n"]
)
quoted = st.lists(pieces, max_size=8).map(lambda parts: f'"{"".join(parts)}"')
table = st.text('ab ]"=;', max_size=6).map(
    lambda text: f"<<TABLE><TR><TD>{text}</TD></TR>\n</TABLE>>"
)
values = quoted | table | st.sampled_from(["box", "0.2", "-1", "10"])
attributes = st.builds(
    lambda pairs, gap: f"[{gap.join(f'{key}={value}' for key, value in pairs.items())}]",
    st.dictionaries(st.sampled_from(["label", "color", "URL", "tooltip"]), values),
    st.sampled_from([",", ", ", " ", " ,\n"]),
)


@st.composite
def dot_texts(draw):
    count = draw(st.integers(1, 5))
    node = st.integers(0, count - 1).map("Node{}".format)
    edge = st.builds("{}{}{} {}".format, node, st.sampled_from(["->", " -> "]), node, attributes)
    statements = [f"Node{n} {draw(attributes)}" for n in range(count)] + draw(
        st.lists(edge, max_size=5)
    )
    end = st.sampled_from([";\n", "\n", ";\r\n", "; // a -> b\n", " /* } */ "])
    return (
        'digraph "g" {\n' + "".join(s + draw(end) for s in draw(st.permutations(statements))) + "}"
    )


def as_we_read(text):
    graph = read_dot(text)
    return _comparable(((n, a) for n, a, _ in graph.nodes), graph.edges)


def as_graphviz_reads(text):
    graph = pygraphviz.AGraph(string=text)
    edges = [(edge[0], edge[1], edge.attr) for edge in graph.edges()]
    return _comparable(((node, node.attr) for node in graph.nodes()), edges)


def _comparable(nodes, edges):
    def chosen(found):
        kept = {
            key: found.get(key) for key in ("label", "color", "URL", "tooltip", "headlabel", "dir")
        }
        return sorted((key, value) for key, value in kept.items() if value and value != "\\N")

    return (
        sorted((str(name), chosen(found)) for name, found in nodes),
        sorted((str(tail), str(head), chosen(found)) for tail, head, found in edges),
    )


@given(dot_texts())
def test_our_dot_reader_agrees_with_graphviz(text):
    assert as_we_read(text) == as_graphviz_reads(text)


@pytest.mark.parametrize("name", ["cpp-1.9.1-dot-uml", *BOTH_FORMATS])
def test_it_agrees_on_what_doxygen_wrote(site, name):
    files = sorted(site(name).glob("*.dot"))
    assert files
    for file in files[:: 1 + len(files) // 80]:
        assert as_we_read(file.read_text()) == as_graphviz_reads(file.read_text()), file.name


def meaning(name, kind, body):
    kind, graph = parse(name, kind, body)
    nodes = graph.nodes
    return (
        kind,
        sorted(nodes, key=str),
        sorted(
            ((nodes[e.source], nodes[e.target], e.relation, e.detail) for e in graph.edges), key=str
        ),
        sorted((nodes[child], nodes[parent]) for child, parent in graph.parents),
        graph.subject is not None and nodes[graph.subject],
        graph.truncated,
    )


@pytest.mark.parametrize("name", BOTH_FORMATS)
def test_doxygens_dot_and_svg_give_the_same_facts(site, name):
    graphs = [dot for dot in site(name).glob("*.dot") if kind_of_graph(dot.stem) != Kind.OTHER]
    assert graphs
    for dot in graphs:
        svg = dot.with_suffix(".svg")
        assert meaning(dot.name, Kind.UNKNOWN, dot.read_bytes()) == meaning(
            svg.name, Kind.UNKNOWN, svg.read_bytes()
        )


names = st.lists(
    st.sampled_from(["geo::", "Box", "_x", "\\< T \\>", "\\lNext", "Größe"]), min_size=1, max_size=4
)
styles = st.sampled_from(
    [
        *(
            f'color="{colour}"'
            for colour in ("midnightblue", "steelblue1", "darkgreen", "firebrick4")
        ),
        'color="darkorchid3",style="dashed",label=" one\\ntwo_\\lwrapped"',
        'color="steelblue1",label=" +a\\n#b\\n..."',
        'color="orange",label=" \\< int \\>"',
    ]
)


@settings(max_examples=40)
@given(
    st.lists(names, min_size=2, max_size=5),
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), styles), max_size=6),
    st.booleans(),
)
def test_any_class_graph_gives_the_same_facts_as_dot_and_as_svg(labels, edges, is_uml):
    lines = ['digraph "g" { node [shape=record,style=filled];']
    for number, parts in enumerate(labels):
        label = "N" + "".join(parts)
        label = f"{{{label}\\n|+ field\\l|+ run()\\l}}" if is_uml else label
        look = f'fillcolor="white",URL="$class{number}.html"' if number else 'fillcolor="grey75"'
        lines.append(
            f'Node{number} [label="{label}",color="{"red" if number == 3 else "black"}",{look}];'
        )
    lines += [
        f'Node{a % len(labels)} -> Node{b % len(labels)} [dir="back",{style}];'
        for a, b, style in edges
    ]
    dot = "\n".join([*lines, "}"])
    svg = pygraphviz.AGraph(string=dot.replace("$", "")).draw(format="svg", prog="dot")
    kind = Kind.COLLABORATION_GRAPH
    assert meaning("g.dot", kind, dot.encode()) == meaning("g.svg", kind, svg)


@pytest.mark.parametrize("suffix", [".dot", ".svg"])
@pytest.mark.parametrize(
    ("stem", "kind"),
    [("box_8h__incl", Kind.INCLUDE_GRAPH), ("box_8h__dep__incl", Kind.INCLUDED_BY_GRAPH)],
)
def test_arrowheads_tell_the_kind_when_the_name_does_not(site, stem, kind, suffix):
    assert (
        parse(f"a00001{suffix}", Kind.UNKNOWN, (site(CPP) / f"{stem}{suffix}").read_bytes())[0]
        == kind
    )


def test_deeply_nested_dot_is_refused():
    with pytest.raises(Unreadable, match="nested too deeply"):
        read_dot("digraph g {" + "subgraph a {" * 100_000)


def test_the_attributes_that_graphs_share_cannot_be_changed():
    text = 'digraph g { Node1 [label="a"]; }'
    with pytest.raises(TypeError):
        read_dot(text).nodes[0][1]["label"] = "changed"
    assert read_dot(text).nodes[0][1] == {"label": "a"}


@pytest.mark.parametrize(
    ("kind", "nodes", "is_cut_off"),
    [
        (Kind.COLLABORATION_GRAPH, 49, False),
        (Kind.COLLABORATION_GRAPH, 50, True),
        (Kind.COLLABORATION_GRAPH, 51, False),  # so the site has raised the limit
        (Kind.INHERITANCE_GRAPH, 50, False),
    ],
)
def test_a_collaboration_graph_at_the_node_limit_is_cut_off(kind, nodes, is_cut_off):
    others = "".join(f'Node{n} [label="C{n}",URL="$classC{n}.html"];' for n in range(1, nodes))
    dot = f'digraph "g" {{ Node0 [label="C0",fillcolor="grey75"]; {others} }}'
    assert parse("g.dot", kind, dot.encode())[1].truncated == is_cut_off
