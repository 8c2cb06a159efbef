"""What is stored where a site leaves a choice, or says two things."""

from tests.support import crawl, edit, rows

FILE = "/** @file */\n"
PAIR = {"a.h": "/** B */ struct Base {};\n/** D */ struct Derived : Base {};"}
GRAPHS = "HAVE_DOT=YES DOT_CLEANUP=NO DOT_IMAGE_FORMAT=svg COLLABORATION_GRAPH=NO"
EVIDENCE = """select path, protection from inheritance join artifacts a on a.id = artifact_id"""


def test_an_include_that_could_mean_two_files_means_neither(built, db):
    files = {"app/a.h": '#include "util.h"\n#include "only.h"\n', "one/only.h": ""}
    files |= {"one/util.h": "", "two/util.h": ""}
    crawl(db, built({path: FILE + text for path, text in files.items()}))
    sql = """select spelling, f.path from includes left join files f on f.id = included_id
        order by 1"""
    assert rows(db, sql) == [("only.h", "one/only.h"), ("util.h", None)]


def test_a_base_is_taken_from_the_best_source_that_is_left(built, db):
    tree = built(PAIR, GRAPHS)
    for picture in tree.glob("*.svg"):
        picture.unlink()
    for graph in tree.glob("*.dot"):  # newer versions draw a public base in another blue
        graph.write_text(graph.read_text().replace("steelblue1", "midnightblue"))
    edit(tree / "structBase__inherit__graph.dot", "midnightblue", "darkgreen")
    edit(tree / "inherit_graph_0.dot", "midnightblue", "firebrick4")
    # Cut off, so that it wins by its rank, and not as the whole of the class's bases.
    edit(tree / "structDerived__inherit__graph.dot", "}", 'Node9 [label="More",color="red"];}')
    for source, protection in [
        ("structDerived__inherit__graph.dot", "public"),
        ("structBase__inherit__graph.dot", "protected"),
        ("inherit_graph_0.dot", "private"),
        ("hierarchy.html", "public"),
    ]:
        assert rows(crawl(db, tree, force=True), EVIDENCE) == [(source, protection)]
        (tree / source).unlink()


def test_the_hierarchy_outranks_a_classs_own_line_and_that_its_bases(built, db):
    tree = built(PAIR, "CLASS_GRAPH=TEXT")
    for source in ("hierarchy.html", "structDerived.html"):
        assert rows(crawl(db, tree, force=True), EVIDENCE) == [(source, "public")]
        (tree / source).unlink()
