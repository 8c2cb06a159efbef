"""Holds what we read from listings against Doxygen's own XML of the same headers.

    python -m benchmarks.listings /usr/include/libxml2/libxml

Each argument is a library's headers. Doxygen runs on them with its defaults, which give
listings and few pages, and with EXTRACT_ALL and macros expanded.
It exits 1 if a target is missed.
"""

import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

import doxygen_to_sqlite

LEAST_FOUND, MOST_WRONG = 0.98, 0.002
Name = tuple[str, str, str]  # its file's name, its kind and its own name

_COMMON = "QUIET=YES WARNINGS=NO GENERATE_LATEX=NO HAVE_DOT=NO RECURSIVE=YES FILE_PATTERNS=*.h*"
_XML = "GENERATE_HTML=NO GENERATE_XML=YES XML_PROGRAMLISTING=NO EXTRACT_ALL=YES EXTRACT_STATIC=YES"
_ROWS = """select f.name, m.kind, m.name, m.from_listing
    from members m left join files f on f.id = m.file_id
    where m.name != '' and m.kind != 'enumvalue'"""
_PAGELESS = "select name from files group by name having max(has_page) = 0"


def doxygen(headers: Path, folder: Path, settings: str) -> None:
    folder.mkdir()
    paths = [f'INPUT="{headers}"', f'INCLUDE_PATH="{headers}" "{headers.parent}"']
    text = "\n".join([*paths, *_COMMON.split(), *settings.split(), ""])
    subprocess.run(
        ["doxygen", "-"], input=text.encode(), cwd=folder, check=True, capture_output=True
    )


def files_of(headers: Path) -> list[Path]:
    return [headers] if headers.is_file() else list(filter(Path.is_file, headers.rglob("*")))


def without_conditions(headers: Path, folder: Path) -> Path:
    for file in files_of(headers):
        copy = folder / file.relative_to(headers.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(re.sub(rb"(?m)^\s*#\s*(if|el|endif)(.*\\\n)*.*", b"", file.read_bytes()))
    return folder / headers.name


def names_in(folder: Path) -> set[Name]:
    names = set()
    for path in (folder / "xml").glob("*.xml"):
        tree = etree.parse(path, etree.XMLParser(recover=True))
        for member in tree.xpath(
            "//compounddef[@kind='file' or @kind='namespace' or @kind='group']//memberdef"
        ):
            name, place = re.sub(r"\s", "", member.findtext("name")), member.find("location")
            # With no type, it is a macro's call that Doxygen took for a function.
            is_real = member.get("kind") in ("define", "enum") or "".join(
                member.find("type").itertext()
            )
            if name[:1] not in "@" and "::" not in name and is_real:
                for file in filter(None, map(place.get, ("file", "declfile", "bodyfile"))):
                    names.add((Path(file).name, member.get("kind"), name))
    return names


def measure(headers: Path, folder: Path) -> Counter[str]:
    doxygen(headers, folder / "site", "")
    doxygen(headers, folder / "active", f"{_XML} MACRO_EXPANSION=YES")
    # We also keep what lies in inactive branches. Doxygen shows most of that in one of two ways.
    doxygen(
        without_conditions(headers, folder / "copy"),
        folder / "plain",
        f"{_XML} MACRO_EXPANSION=YES",
    )
    doxygen(headers, folder / "all", f"{_XML} ENABLE_PREPROCESSING=NO")
    doxygen_to_sqlite.crawl(folder / "site.db", str(folder / "site/html"))
    db = sqlite3.connect(folder / "site.db")
    pageless = {name for (name,) in db.execute(_PAGELESS)}
    rows = [
        (f, kind, re.sub(r"\s", "", name), is_listed)
        for f, kind, name, is_listed in db.execute(_ROWS)
    ]
    ours = {row[:3] for row in rows if row[3]}
    documented = {row[2] for row in rows if not row[3]}
    active, inactive = (
        names_in(folder / "active"),
        names_in(folder / "all") | names_in(folder / "plain"),
    )
    wanted = {name for name in active if name[0] in pageless and name[2] not in documented}
    known = {name[1:] for name in active | inactive}
    # Without preprocessing, Doxygen lists no macros. A `#define` in the real header proves one.
    for text in (file.read_text(errors="replace") for file in files_of(headers)):
        known |= {("define", name) for name in re.findall(r"#\s*define\s+(\w+)", text)}
    missed, wrong = wanted - ours, {name for name in ours if name[1:] not in known}
    print(f"{headers}: missed {len(missed)} of {len(wanted)}, {len(wrong)} wrong of {len(ours)}")
    for label, names in (("missed", missed), ("wrong", wrong)):
        for name in sorted(names)[:: len(names) // 5 + 1]:
            print(f"    {label}: {' '.join(name)}")
    return Counter(wanted=len(wanted), missed=len(missed), ours=len(ours), wrong=len(wrong))


def main() -> int:
    total: Counter[str] = Counter()
    for headers in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            total += measure(Path(headers).resolve(), Path(folder))
    if not (total["wanted"] and total["ours"]):
        sys.exit(__doc__)
    found, wrong = 1 - total["missed"] / total["wanted"], total["wrong"] / total["ours"]
    print(f"found {found:.2%} of {total['wanted']:,}; wrong {wrong:.2%} of {total['ours']:,}")
    return int(found < LEAST_FOUND or wrong > MOST_WRONG)


if __name__ == "__main__":
    sys.exit(main())
