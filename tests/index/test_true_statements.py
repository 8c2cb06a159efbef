"""What a page or a search says is held against the site, for every thing of a fixture."""

import json
import subprocess

import pytest

from doxygen_to_sqlite.analysis.manual.pages import entry_of
from doxygen_to_sqlite.analysis.manual.source import source_of
from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.mcp.server import Tools
from doxygen_to_sqlite.store.database import reading
from doxygen_to_sqlite.store.sites import all_sites
from tests.support import crawl, rows, run

POT = """#pragma once
namespace lib {
struct Pot;
/** A pot. */
struct Pot {
    /** Makes one. */
    Pot();
    /** Fills it. */
    int fill(int drops);
    /** Fills it up. */
    int fill() const;
    int drops;
};
/** Empties it. @relates Pot */
int drain(Pot pot);
enum Grain { Fine, Rough };
typedef struct {
    int lids;
} Box;
#include "pot.inl"
}
"""
INLINE = "\n" * 5 + "inline int Pot::fill(int drops) { return 0; }\n\ninline Pot::Pot() {}\n"
FILTER = '#!/bin/sh\necho; echo; echo\ncat "$1"\n'


def entities_of(db):
    with reading(db) as connection:
        site = Site(all_sites(connection)[0])
        for entity in (*(c for c in site.classes if c.origin == "site"), *site.members):
            yield entity, entry_of(entity, site)


@pytest.mark.parametrize("options", ["", "INPUT_FILTER=./filter.sh"])
def test_every_excerpt_and_every_place_holds_its_thing(built, db, tmp_path, options):
    (tmp_path / "built").mkdir()
    (tmp_path / "built/filter.sh").write_text(FILTER)
    (tmp_path / "built/filter.sh").chmod(0o755)
    files = {"pot.h": POT, "pot.inl": INLINE}
    crawl(db, built(files, f"EXTRACT_ALL=YES SOURCE_BROWSER=YES FILE_PATTERNS=*.h {options}"))
    excerpts = {}
    for entity, entry in entities_of(db):
        word, excerpt = entity.name.rpartition("::")[2], source_of(entity)
        assert entity.file.name == "pot.h"
        assert word in excerpt if excerpt else options and word in ("Box", "lids")
        excerpts[entity.signature] = excerpt
        if entry.defined_at:
            file, line = entry.defined_at.split(":")
            assert word in files[file].split("\n")[int(line) - 1] or word == "Box"
    assert "drops;" in excerpts["struct Pot"] and "() const" in excerpts["int fill() const"]
    assert "(int drops)" in excerpts["int fill(int drops)"]


def test_every_include_line_compiles_and_none_is_guessed(built, db, tmp_path):
    files = {"lib/sub/a.h": "struct A {}; int a();", "lib/b.h": "#include <lib/sub/a.h>\nint b();"}
    crawl(db, built(files, "EXTRACT_ALL=YES SHOW_HEADERFILE=NO"))
    lines = {entity.name: entry.include for entity, entry in entities_of(db)}
    assert lines == {"A": "<lib/sub/a.h>", "a": "<lib/sub/a.h>", "b": None}
    command = ["g++", "-fsyntax-only", "-xc++", "-", f"-I{tmp_path / 'built'}"]
    subprocess.run(command, input=f"#include {lines['A']}\nA one;", text=True, check=True)


def test_a_typedef_and_its_struct_share_their_users(built, db):
    header = "typedef struct oid { int n; } oid; int parse(oid *out); int raw(struct oid *in);"
    crawl(db, built({"a.h": header}, "EXTRACT_ALL=YES OPTIMIZE_OUTPUT_FOR_C=YES"))

    with reading(db) as connection:
        site = Site(all_sites(connection)[0])
        for type_ in (*site.classes, *site.members.where(kind="typedef")):
            users = {row["member"] for row in ask(site, "usages", [type_]).records()}
            assert users >= {"parse", "raw"}


def test_a_guide_is_found_by_its_section_and_a_copy_only_once(built, db):
    filler = "\n\n".join(f"Paragraph {n} is about the kiln, a glaze and clay." for n in range(80))
    guide = f"# Guide\n\n## Basics {{#basics}}\n\n{filler}\n\n## Examples {{#examples}}\n\n"
    heirs = "".join(f"struct Pot{n} : Vessel {{}};" for n in range(12))
    files = {
        "guide.md": guide + "This shows how to fire a glaze in the kiln.",
        "a.h": f"struct Vessel {{ /** Pours it out. */ void pour(); }}; {heirs}",
    }
    crawl(db, built(files, "EXTRACT_ALL=YES INLINE_INHERITED_MEMB=YES"))
    [first, *_] = json.loads(
        run("query", db, "search", "fire a glaze in the kiln", "--json").stdout
    )
    assert first["name"] == "Guide" and first["snippet"].startswith("In “Examples”: This shows")
    for text in ("pour", "pours it out"):
        found = json.loads(run("query", db, "search", text, "--json").stdout)
        assert [row["name"] for row in found if row["kind"] == "function"] == ["Vessel::pour"]
    lines = Tools(db).search("Pot").split("\n")
    assert len(lines) == 13 and "page=2" in lines[-1] and "\ta.h\t" in lines[2]


def test_a_header_of_no_known_directory_borrows_no_path_from_another(built, db):
    files = {"lib/a.h": "#include <lib/deep/b.h>\nint a();", "lib/deep/b.h": "int b();"}
    crawl(db, built(files, "EXTRACT_ALL=YES INCLUDE_PATH=."))
    rows(db, "update files set directory_id = null")
    lines = {entity.name: entry.include for entity, entry in entities_of(db)}
    assert lines == {"a": None, "b": "<lib/deep/b.h>"}


def test_an_enum_changes_when_its_enumerators_do(built, db):
    for name, values in (("1.0", "Fine"), ("2.0", "Fine, Rough")):
        crawl(db, built({"a.h": f"enum Grain {{ {values} }};"}, "EXTRACT_ALL=YES", name), name=name)
    assert "2.0: changed (compatible; 1 member: Rough)" in run("history", db, "Grain").stdout
