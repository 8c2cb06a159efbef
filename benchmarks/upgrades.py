"""Holds `compat` against g++, on the headers of two releases of a library.

    python -m benchmarks.upgrades old/include new/include

It writes a use of each name in Doxygen's XML of the old headers, and compiles it against both
releases. A name breaks if one of its uses no longer compiles. Precision is over the names that
`compat` calls `source` and that have a use. A break is found if its name or its class is called so.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

import doxygen_to_sqlite
from benchmarks.listings import doxygen

_XML = "GENERATE_HTML=NO GENERATE_XML=YES XML_PROGRAMLISTING=NO EXTRACT_ALL=YES MACRO_EXPANSION=YES"
_GCC = ["g++", "-std=c++17", "-fsyntax-only", "-w", "-xc++", "-"]
_KEYWORDS = re.compile(r"\b(?:virtual|static|inline|constexpr|explicit|friend|mutable|extern)\b")


class Use(NamedTuple):
    name: str
    code: str
    types: str = ""  # names only the types that `code` needs. If they are gone, it proves nothing


def text_of(node, path: str) -> str:
    found = node.find(path)
    return "" if found is None else _KEYWORDS.sub("", " ".join("".join(found.itertext()).split()))


def uses_in(xml: Path) -> Iterator[Use]:
    for path in sorted(xml.glob("*.xml")):
        for compound in etree.parse(path, etree.XMLParser(recover=True)).iterfind("compounddef"):
            kind, name = compound.get("kind"), compound.findtext("compoundname")
            is_class = kind in ("class", "struct", "union")
            if is_class:
                yield Use(name, f"{name} *ID;")
                yield Use(name, f"struct ID : {name} {{}};")
                short = name.rpartition("::")[2]
                yield Use(f"{name}::{short}", f"void ID() {{ {name} a; }}")
                yield Use(f"{name}::{short}", f"void ID({name} &a) {{ {name} b(a); }}")
                yield Use(f"{name}::operator=", f"void ID({name} &a) {{ a = a; }}")
            if is_class or kind in ("namespace", "file"):
                for member in compound.iterfind(".//memberdef[@prot='public']"):
                    yield from uses_of(member, "" if kind == "file" else name, is_class)


def uses_of(member, scope: str, in_class: bool) -> Iterator[Use]:
    kind, short = member.get("kind"), member.findtext("name")
    name = f"{scope}::{short}".removeprefix("::")
    around = f"struct ID : {scope} {{ %s }};" if in_class else f"namespace {scope} {{ %s }}"
    if kind == "define":
        yield Use(name, f"\n#ifndef {name}\n#error gone\n#endif")
    elif kind in ("typedef", "enum"):
        yield Use(name, f"{name} *ID;")
        for value in member.iterfind("enumvalue/name"):
            whole = f"{name if member.get('strong') == 'yes' else scope}::{value.text}"
            yield Use(whole.removeprefix("::"), f"long ID = (long){whole};")
    elif kind == "variable":
        type_ = text_of(member, "type") + text_of(member, "argsstring")
        read = f"static void ID_({f'{scope} &o' if in_class else ''}) {{ id<{type_}> const &v = "
        read += f"{f'o.{short}' if in_class else name}; }}"
        yield Use(name, around % read, around % f"void ID_(id<{type_}> &);")
    elif kind == "function" and short[0] != "~":
        yield from calls_of(member, name, scope if in_class else None, around)


def calls_of(member, name: str, class_: str | None, around: str) -> Iterator[Use]:
    short, result = member.findtext("name"), text_of(member, "type").strip()
    listed = [p for p in member.iterfind("param") if text_of(p, "type") not in ("void", "...")]
    types = [f"id<{text_of(p, 'type')}{text_of(p, 'array')}>" for p in listed]
    const = "const" if member.get("const") == "yes" else ""
    needs = around % f"id<{result or 'void'}> ID_({', '.join(types)});"
    for count in range(sum(p.find("defval") is None for p in listed), len(types) + 1):
        declared = [f"{type_} a{n}" for n, type_ in enumerate(types[:count])]
        passed = ", ".join(
            f"std::move(a{n})" if "&&" in type_ else f"a{n}"
            for n, type_ in enumerate(types[:count])
        )
        if class_ and short == class_.rpartition("::")[2]:
            is_implicit = count == 1 and member.get("explicit") != "yes"
            call = f"const ::{class_} &o = {passed}" if is_implicit else f"new ::{class_}({passed})"
        elif class_ and member.get("static") != "yes":
            call, declared = f"o.{short}({passed})", [f"{const} ::{class_} &o", *declared]
        else:
            call = f"::{name}({passed})"
        call = f"id<{result}> r = {call}" if result not in ("", "void") else call
        yield Use(name, around % f"static void ID_({', '.join(declared)}) {{ {call}; }}", needs)
    if member.get("virt", "non-virtual") != "non-virtual":
        ending = f"{const} {'noexcept' if member.get('noexcept') == 'yes' else ''} override;"
        yield Use(name, around % f"{result} {short}({', '.join(types)}) {ending}", needs)


def errors_in(source: str, include: Path) -> str:
    command = [*_GCC, f"-I{include}", "-fno-diagnostics-show-caret"]
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


def prelude_of(include: Path) -> str:
    """Includes every header that compiles beside the others."""
    names = sorted(
        (path.relative_to(include) for path in include.rglob("*.h*")),
        key=lambda path: (len(path.parts), len(path.name), path),
    )
    lines = [f"#include <{name}>" for name in ("utility", "cstddef", "cstdint", "cstdio", *names)]
    while errors := errors_in("\n".join(lines), include):
        bad = {int(number) for number in re.findall(r"<stdin>:(\d+)", errors)} or {len(lines)}
        lines = [line for number, line in enumerate(lines, 1) if number not in bad]
    return "\n".join([*lines, "template <class T> using id = T;\n"])


def rejected(prelude: str, codes: list[str], include: Path) -> set[int]:
    """Each use is a file of its own to the compiler. One that spoils the next is tried apart."""
    bad: set[int] = set()
    while True:
        parts = (
            f'#line 1 "use{n}"\n{code.replace("ID_", f"f{n}").replace(" ID", f" u{n}")}\n'
            for n, code in enumerate(code.replace("*ID", "* ID") for code in codes)
            if n not in bad
        )
        errors = errors_in(prelude + "".join(parts), include)
        found = re.findall(r"^use(\d+):[\d:]* +(?:error|required from here)", errors, re.M)
        if not found:
            return bad
        bad.update(map(int, found))


def truth_of(old: Path, new: Path, work: Path) -> dict[str, dict[str, str]]:
    doxygen(old, work / "xml", _XML + " PREDEFINED=__cplusplus=201703L")
    uses = [u for u in uses_in(work / "xml/xml") if "@" not in u.name + u.code]
    uses = [u for u in uses if u.code.count("(") == u.code.count(")") and "<" not in u.name]
    failed = rejected(prelude_of(old), [use.code for use in uses], old)
    uses = [use for number, use in enumerate(uses) if number not in failed]
    prelude = prelude_of(new)
    untried = rejected(prelude, [use.types for use in uses], new)
    uses = [use for number, use in enumerate(uses) if number not in untried]
    breaks = {uses[n].name: uses[n].code for n in rejected(prelude, [u.code for u in uses], new)}
    return {"breaks": breaks, "safe": {u.name: u.code for u in uses if u.name not in breaks}}


def score(old: Path, new: Path, work: Path, settings: str) -> None:
    truth = truth_of(old, new, work)
    (work / "truth.json").write_text(json.dumps(truth, indent=1))
    for name, include in (("old", old), ("new", new)):
        doxygen(include, work / name, f"STRIP_FROM_PATH={include} {settings}")
        doxygen_to_sqlite.crawl(work / "pair.db", work / name / "html", name=name)
    with doxygen_to_sqlite.open(work / "pair.db") as db:
        changes = db.compat("old", "new")["changes"]
    said = {c["name"].replace(" ", "") for c in changes if c["verdict"] == "source"}
    breaks, safe = ({name.replace(" ", "") for name in names} for names in truth.values())
    missed = {name for name in breaks if {name, name.rpartition("::")[0]}.isdisjoint(said)}
    print(f"precision {len(said & breaks)} of {len(said & (breaks | safe))}", end="; ")
    print(f"recall {len(breaks - missed)} of {len(breaks)}; {len(safe)} names are safe")
    print("".join(f"false: {name}\n" for name in sorted(said & safe)), end="")
    print("".join(f"missed: {name}\n" for name in sorted(missed)), end="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("include", type=lambda text: Path(text).resolve(), nargs=2)
    parser.add_argument("--doxygen", default="EXTRACT_ALL=YES", help="the sites' settings")
    parser.add_argument("--keep", type=Path, help="a new folder for the sites and the uses")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        score(*args.include, folder, args.doxygen)
