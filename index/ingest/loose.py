"""Loads loose files, having worked out where each lay in its site."""

import re
from collections.abc import Iterable
from pathlib import Path

from doxygen_to_sqlite.crawler.errors import Unavailable
from doxygen_to_sqlite.crawler.recognise import PAGE_EXTENSIONS, describe_packed
from doxygen_to_sqlite.crawler.settings import Settings

from ..domain.errors import Error, NotDoxygen, Unreadable
from ..domain.facts import Artifact, Index, Kind, ParsedPage
from ..domain.names import SUBDIR, last_part, stem_of, subdir_of
from ..parse import Reading, parse, read_artifact
from ..resolve import resolve
from ..resolve.corpus import Corpus
from ..store.database import check_can_fill, writing
from ..store.loose import keep_files, kept_files
from ..store.sites import check_name, site_named
from ..store.write import write_site
from .replacing import check_source

_LINK_FROM_SUBDIR = re.compile(rf'href="\.\./\.\./(?:{SUBDIR}|doxygen\.css|dir_[0-9a-f])'.encode())
_COPY_NUMBER = re.compile(r" \(\d+\)$")  # a browser adds it to a second download
_DOXYGEN_GRAPH = re.compile(rb"\bNode\d+\b|dir_[0-9a-f]{32}")


def read_files(files: Iterable[Path], settings: Settings) -> dict[str, bytes]:
    """Reads the files, and gives each its place in the site that it came from."""
    bodies: dict[str, bytes] = {}
    for file in files:
        body = _read(file, settings)
        path = _place(file, body)
        _check_is_doxygens(file, path, body, settings)
        if bodies.setdefault(path, body) != body:
            raise Error(f"two different files are both {path}; load each with a --name of its own")
    return bodies


def _read(file: Path, settings: Settings) -> bytes:
    if file.is_dir():
        raise Error(f"{file} is a folder; `crawl` reads a whole site")
    try:
        settings.check_size(file.stat().st_size)
        body = file.read_bytes()
    except (OSError, Unavailable) as error:
        raise Error(f"cannot read {file}: {getattr(error, 'strerror', error)}") from None
    if packed := describe_packed(body):
        raise Error(f"{file} is {packed}")
    return body


def _place(file: Path, body: bytes) -> str:
    suffix = file.suffix.lower().replace(".gv", ".dot")
    if suffix not in (".dot", ".svg", *PAGE_EXTENSIONS):
        raise Error(f"{file} is not a Doxygen page or graph; give .html, .dot or .svg files")
    name = _COPY_NUMBER.sub("", file.stem)
    if suffix == ".dot" or not _LINK_FROM_SUBDIR.search(body):
        return name + suffix  # DOT links start at the root, wherever the file lay
    # CREATE_SUBDIRS: a link to itself shows the folder, and else Doxygen's rule gives it.
    own = re.search(rf"({SUBDIR}){re.escape(name)}\.".encode(errors="replace"), body)
    return (own[1].decode() if own else subdir_of(name)) + name + suffix


def _check_is_doxygens(file: Path, path: str, body: bytes, settings: Settings) -> None:
    """Refuses a file that Doxygen did not write. A damaged one passes, to become a problem."""
    try:
        parse(path, Kind.UNKNOWN, body, Reading(settings.max_document_mb))
    except Exception as error:
        is_graph = path.endswith((".dot", ".svg"))
        is_foreign = not body.strip() or (is_graph and not _DOXYGEN_GRAPH.search(body))
        if isinstance(error, NotDoxygen) or is_foreign:
            reason = error if isinstance(error, Unreadable) else "it is not Doxygen's"
            raise Error(
                f"cannot load {file}: {reason}; give files as Doxygen wrote them, in UTF-8"
            ) from None


def _check_spoils_nothing(kept: dict[str, bytes], given: dict[str, bytes], how: Reading) -> None:
    for path in sorted(kept.keys() & given.keys()):
        problem = read_artifact(path, Kind.UNKNOWN, given[path], how).problem
        if problem and not read_artifact(path, Kind.UNKNOWN, kept[path], how).problem:
            raise Error(f"cannot load {path}: {problem}; the copy in the database was kept")


def _corpus_of(bodies: dict[str, bytes], reading: Reading) -> Corpus:
    """Parses the files, pages first: they tell the kind of a graph whose name does not."""
    kinds: dict[str, Kind] = {}
    artifacts: list[Artifact] = []
    for path in sorted(bodies, key=lambda path: (path.endswith((".dot", ".svg")), path)):
        kind = kinds.get(last_part(stem_of(path)), Kind.UNKNOWN)
        artifacts.append(read_artifact(path, kind, bodies[path], reading))
        if isinstance(page := artifacts[-1].facts, ParsedPage | Index):
            reading = reading._replace(roots=reading.roots | page.roots)
        if isinstance(page, ParsedPage):
            kinds |= {last_part(embed.stem): embed.kind for embed in page.graphs}
    return Corpus(artifacts)


def load(database: Path, files: Iterable[Path], settings: Settings, name: str = "loose") -> str:
    """Adds files to a site of loose ones, which it rebuilds, and returns the site's name."""
    name, reading = check_name(name), Reading(settings.max_document_mb)
    check_can_fill(database)
    given = read_files(files, settings)
    with writing(database) as db:
        check_source(site_named(db, name), "load")
        kept = kept_files(db, name)
        _check_spoils_nothing(kept, given, reading)
        model = resolve(_corpus_of(kept | given, reading))
        keep_files(db, write_site(db, name, "load", model), given)
    return name
