import json
import os
import re
import subprocess

import pytest

import doxygen_to_sqlite
from tests.index.analysis.test_compat import build, compat, needs_doxygen
from tests.support import misuse, run

pytestmark = needs_doxygen

BOTH = """#pragma once
#include "size.h"
namespace gfx {
struct Clock { void reset(); void move(int x, int y); };
struct Source { virtual ~Source(); virtual %(type)s read() = 0; };
struct Cursor { %(type)s operator*(); void operator++(); bool operator!=(Cursor); };
struct Rows { Cursor begin(); Cursor end(); };
"""
OLD = {
    "gfx.h": BOTH % {"type": "int"}
    + """typedef unsigned char Byte;
struct Keys { enum Key { A, B }; static bool isDown(Key key); };
struct Sprite { Sprite(); Sprite(Size size); void move(int x, int y); void move(Size by); };
struct Window { Size size(); bool poll(int &event); void resize(Size to); };
struct Lock { void take(); };
typedef int (*Callback)(int);
struct Options { Callback done; };
}""",
    "size.h": "#pragma once\nnamespace gfx { struct Size { Size(int w, int h); int width; }; }",
    "gone.h": "#define GFX_OLD 1",
    "deprecated.h": "#define GFX_LEGACY 1\nint gfx_legacy(int a);",
    "marked.h": "[[deprecated]] int gfx_dry(); /** @deprecated Use Clock. */ int gfx_tick();",
}
NEW = OLD | {
    "gfx.h": BOTH % {"type": "long *"}
    + """namespace Keys { enum class Key { A, B }; bool isDown(Key key); }
struct Sprite { Sprite(Size size); void move(Size by); };
struct Window { Window(const Window &) = delete; Size *size(); int poll(); void resize(Size to); };
typedef int (*Callback)(char *);
struct Options { Callback done; };
}""",
    "size.h": "#pragma once\nnamespace gfx { struct Size { Size(int side); int width; }; }",
}
del NEW["gone.h"]
HEADER = """#include <gfx.h>
struct Game {
    Game();
    gfx::Window &window;
    gfx::Sprite hero;
};
"""
PROGRAM = """#include "game.h"
// gfx::Byte in a comment, and below in a string
const char *text = "gfx::Lock lock; hero.move(1, 2)";
extern gfx::Window shared;
Game::Game() : window(shared) {}
int on_done(int);
struct Mine : gfx::Source {
    int read() override { return 1; }
};
void play(Game &game, gfx::Clock clock, gfx::Size size, gfx::Options options) {
    clock.move(1, 2);
    game.hero.move(size);
    game.hero.move(1, 2);
    gfx::Byte byte = 1;
    byte += 1;
    gfx::Lock lock;
    lock.take();
    gfx::Keys::isDown(gfx::Keys::Key::A);
    gfx::Keys::isDown(gfx::Keys::B);
    int event;
    while (game.window.poll(event)) {}
    auto now = shared.size();
    now.width += 1;
    shared.resize({1, 2});
    gfx::Sprite made(size);
    gfx::Sprite blank;
    gfx::Window copy = shared;
    options.done = on_done;
    using namespace gfx;
    Byte other;
    for (auto row : Rows()) {
        on_done(row);
    }
}
"""
UNRELATED = "struct Car { void move(int, int); };\nCar car();\nvoid drive() { car().move(1, 2); }"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    (folder / "src").mkdir()
    for name, text in (("game.h", HEADER), ("game.cpp", PROGRAM), ("car.cpp", UNRELATED)):
        (folder / "src" / name).write_text(text)
    return build(folder, OLD, NEW)


def uses_in(result):
    found = (
        use
        for change in result["changes"]
        if change["verdict"] == "source"
        for use in change["uses"]
    )
    return {(use["file"].rpartition("/")[2], use["line"]) for use in found}


@pytest.mark.sampled
def test_every_line_that_the_compiler_rejects_is_listed_and_no_other(pair, compiler):
    flags = ["-std=c++17", "-fsyntax-only", *["-fno-spell-checking"] * (compiler == "clang")]
    old, new = (
        subprocess.run(
            [os.environ["CXX"], *flags, f"-I{side}", "src/game.cpp"],
            cwd=pair.parent,
            capture_output=True,
            text=True,
        )
        for side in ("old", "new")
    )
    errors = re.findall(r"src/([\w.]+):(\d+):\d+: error", new.stderr)
    rejected = {(file, int(line)) for file, line in errors}
    listed = uses_in(compat(pair, "--used-by", pair.parent / "src"))
    assert old.returncode == 0 and len(rejected) >= 10
    assert listed == rejected
    assert not any(file == "car.cpp" for file, _ in listed)


def test_the_text_is_in_a_compilers_format_and_gates_on_what_is_used(pair):
    source = pair.parent / "src"
    flags = ["compat", pair, "old", "new", "--fail-on", "source", "--used-by"]
    text = run(*flags, source, status=1).stdout
    assert (
        f"{source}/game.cpp:19: error: gfx::Keys::B: made scoped; use gfx::Keys::Key::B\n" in text
    )
    assert "game.cpp:17: error: gfx::Lock: removed\n" in text  # a use of the variable of line 16
    assert "your 1 source file: none was found" in run(*flags, source / "car.cpp").stdout
    result = doxygen_to_sqlite.open(pair).compat("old", "new", used_by=source)
    assert result == compat(pair, "--used-by", source)


def test_github_gets_an_annotation_for_each_line(pair, monkeypatch):
    monkeypatch.chdir(pair.parent)
    text = run("compat", pair, "old", "new", "--used-by", pair.parent / "src", "--format", "github")
    assert "::error file=src/game.cpp,line=19::gfx::Keys::B: made scoped; use " in text.stdout


def test_a_file_that_never_compiled_is_named_and_its_words_are_matched(pair, tmp_path):
    (tmp_path / "a.cpp").write_text("#include <elsewhere.h>\ngfx::Byte b;\n")
    flags = ["compat", pair, "old", "new", "--fail-on", "source", "--used-by", tmp_path]
    text = run(*flags, status=1).stdout
    assert re.search(r"a.cpp:2: error: gfx::Byte: removed.*\(doubtful match\)", text)
    assert re.search(r"a.cpp does not compile with the old headers.*elsewhere.h", text)


def test_flags_come_from_a_compilation_database_that_is_never_run(pair, tmp_path):
    (tmp_path / "a.cpp").write_text("#include <gfx.h>\n#ifdef WIDE\ngfx::Byte b;\n#endif\n")
    assert uses_in(compat(pair, "--used-by", tmp_path)) == set()
    command = f"touch ran; c++ -DWIDE -fplugin=./x.so -MF {tmp_path}/ran -MD -c a.cpp"
    entry = {"directory": str(tmp_path), "file": "a.cpp", "command": command}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    assert uses_in(compat(pair, "--used-by", tmp_path)) == {("a.cpp", 3)}
    assert not (tmp_path / "ran").exists()


def test_a_file_as_windows_saves_it_gives_the_same_lines(pair, tmp_path):
    (tmp_path / "A.CPP").write_bytes(
        b"\xef\xbb\xbf#include <gone.h>\r\n// caf\xe9\r\n\r\ngfx::Byte b;\r\n"
    )
    assert uses_in(compat(pair, "--used-by", tmp_path)) == {("A.CPP", 1), ("A.CPP", 4)}


def test_what_cannot_be_read_is_refused_rather_than_passed(pair, tmp_path):
    flags = ["compat", pair, "old", "new", "--used-by"]
    assert "no C or C++ file" in misuse(*flags, tmp_path)
    assert "cannot read" in misuse(*flags, tmp_path / "missing")
    (tmp_path / "wide.cpp").write_text("gfx::Byte b;", encoding="utf-16")
    assert "UTF-16" in misuse(*flags, tmp_path)


def test_deprecated_things_that_the_code_uses(pair, tmp_path):
    code = "#include <all.h>\nint a = gfx_dry();\nint b = gfx_tick() + GFX_LEGACY; // gfx_legacy()"
    (tmp_path / "a.cpp").write_text(code)
    (tmp_path / "all.h").write_text("#include <marked.h>\n#include <deprecated.h>\n")
    flags = ["query", pair, "deprecated", "--site", "old"]
    rows = json.loads(run(*flags, "--used-by", tmp_path, "--json").stdout)
    lines = {row["name"]: [use["line"] for use in row["uses"]] for row in rows}
    assert lines == {"gfx_dry": [2], "gfx_tick": [3], "GFX_LEGACY": [3], "deprecated.h": [2]}
    text = run(*flags, "--used-by", tmp_path).stdout
    assert f"{tmp_path}/a.cpp:3: warning: gfx_tick is deprecated. Use Clock." in text
    assert {"gfx_legacy", "GFX_LEGACY"} < {
        r["name"] for r in json.loads(run(*flags, "--json").stdout)
    }
