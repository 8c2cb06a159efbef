"""One site's facts by name and path, so that another site's can be laid over them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from sqlite_utils import Database

from index.names import bare_name, last_part, split_scope, squeeze, version_tuple
from index.store.sites import Site

Row = dict[str, Any]

BARE_CONSTRUCTOR = "default constructor or destructor with no brief"


class Include(NamedTuple):
    spelling: str | None
    target: str | None
    from_listing: bool


def plain(name: str) -> str:
    """Spacing and the scope separator vary with the version of Doxygen."""
    return squeeze(name).replace("::", ".")


class Snapshot:
    def __init__(self, db: Database, site: Site) -> None:
        self._db, self._site = db, site
        self.name: str = site["name"]
        self.version = version_tuple(site["doxygen_version"])
        self.status = {row["fact"]: row["status"] for row in self._rows("coverage")}
        self.file_rows = {row["id"]: row for row in self._rows("files")}
        self.class_rows = {row["id"]: row for row in self._rows("classes")}
        self._directories = {
            row["id"]: row["path"] or row["name"] for row in self._rows("directories")
        }
        self.pages_read = {row["path"].rpartition(".")[0] for row in self._rows("artifacts")} - {
            row["path"].rpartition(".")[0]
            for row in self._rows("problems")
            if row["kind"] == "unreadable"
        }
        self.prefix: str | None = ""  # dropped from every path; None leaves only file names

    def _rows(self, table: str) -> list[Row]:
        return list(self._db.query(f"select * from {table} where site_id = ?", [self._site["id"]]))

    @property
    def own_files(self) -> list[Row]:
        return [row for row in self.file_rows.values() if row["origin"] != "external"]

    def _aligned(self, path: str) -> str:
        if self.prefix is None:
            return last_part(path)
        if f"{path}/".startswith(self.prefix):
            return path[len(self.prefix) :] or "."
        return "../" * self.prefix.count("/") + path

    def file(self, file_id: int | None) -> str | None:
        row = self.file_rows.get(file_id)
        if row is None:
            return None
        return (
            row["name"]
            if row["origin"] == "external"
            else self._aligned(row["path"] or row["name"])
        )

    def directory(self, directory_id: int) -> str:
        return self._aligned(self._directories[directory_id])

    @cached_property
    def files(self) -> dict[str, Row]:
        return {self.file(row["id"]) or "": row for row in self.own_files}

    @cached_property
    def classes(self) -> dict[str, Row]:
        return {
            plain(row["name"]): row for row in self.class_rows.values() if row["origin"] == "site"
        }

    @cached_property
    def members(self) -> dict[str, list[Row]]:
        """By owner. Every owner whose page was read is a key, even with no member."""
        namespaces = {row["id"]: row for row in self._rows("namespaces")}
        owners = {
            **{("class_id", row["id"]): (name, row) for name, row in self.classes.items()},
            **{
                ("namespace_id", id_): (f"{plain(row['name'])}.", row)
                for id_, row in namespaces.items()
            },
            **{("file_id", row["id"]): (f"/{path}", row) for path, row in self.files.items()},
        }
        found: dict[str, list[Row]] = {
            name: [] for name, row in owners.values() if row["refid"] in self.pages_read
        }
        for row in self._rows("members"):
            column = next((c for c in ("class_id", "namespace_id", "file_id") if row[c]), "")
            owner, _ = owners.get((column, row.get(column)), ("", None))
            found.get(owner, []).append(row)
        return found

    @cached_property
    def shown_sorts(self) -> set[str]:
        return {self.sort_of(row) for rows in self.members.values() for row in rows} | {"ordinary"}

    @staticmethod
    def sort_of(member: Row) -> str:
        """Some sorts of member are shown only if the site was built with an option."""
        if member["protection"] in ("private", "package"):
            return str(member["protection"])
        is_bare = (member["args"] or "").startswith(("()", "(void)")) and not member["brief"]
        scope, name = split_scope(member["qualified_name"])
        if is_bare and name.lstrip("~") == bare_name(scope):
            return BARE_CONSTRUCTOR
        return "static" if member["is_static"] and not member["class_id"] else "ordinary"

    @cached_property
    def bases(self) -> dict[str, dict[str, Row]]:
        """Versions spell a base with no page in different ways, so it goes by its bare name."""
        found: dict[str, dict[str, Row]] = defaultdict(dict)
        kinds = {row["id"]: row["kind"] for row in self._rows("artifacts")}
        for row in self._rows("inheritance"):
            written = self.class_rows[row["base_id"]]
            base = self.class_rows[written["template_id"] or written["id"]]
            key = plain(base["name"]) if base["origin"] == "site" else bare_name(base["name"])
            bases = found[plain(self.class_rows[row["derived_id"]]["name"])]
            # A class can derive from several instances of one template.
            instances = [written["name"], *(bases[key]["instances"] if key in bases else ())]
            bases[key] = row | {
                "name": base["name"],
                "instances": instances,
                "written": ", ".join(sorted(instances)),
                "shown_in": kinds[row["artifact_id"]],
            }
        return found

    @cached_property
    def includes(self) -> dict[str, list[Include]]:
        """Every file whose includes are known is a key, even with none."""
        rows = self._rows("includes")
        pages_have_lists = any(self.file_rows[row["file_id"]]["has_page"] for row in rows)
        found: dict[str, list[Include]] = {
            path: []
            for path, row in self.files.items()
            if (pages_have_lists and row["refid"] in self.pages_read)
            or f"{row['refid']}_source" in self.pages_read
        }
        for row in rows:
            include = Include(row["spelling"], self.file(row["included_id"]), row["from_listing"])
            found.get(self.file(row["file_id"]) or "", []).append(include)
        return found

    def counts(self, table: str) -> dict[str, int]:
        return {
            f"{self.directory(row['source_id'])} -> {self.directory(row['target_id'])}": row[
                "count"
            ]
            for row in self._rows(table)
            if row["source_id"] != row["target_id"]
        }

    @cached_property
    def cycles(self) -> list[tuple[Row, set[str | None]]]:
        members: dict[int, set[str | None]] = defaultdict(set)
        for row in self._rows("cycle_members"):
            members[row["cycle_id"]].add(
                self.file(row["file_id"]) or self.directory(row["directory_id"])
            )
        return [(row, members[row["id"]]) for row in self._rows("cycles")]

    def is_nested(self, name: str) -> bool:
        return plain(split_scope(name)[0]) in self.classes


def align(old: Snapshot, new: Snapshot) -> None:
    """Drops the leading directories that come from where each site was built."""
    sides = [[row["path"] or row["name"] for row in site.own_files] for site in (old, new)]
    is_vague = any(f["path"] is None for site in (old, new) for f in site.own_files)
    if is_vague or not all(any("/" in path for path in paths) for paths in sides):
        old.prefix = new.prefix = None
        return
    tails: dict[str, list[str]] = defaultdict(list)
    for path in sides[1]:
        for prefix in _prefixes(path):
            tails[path[len(prefix) :]].append(prefix)
    votes = Counter(
        (prefix, other)
        for path in sides[0]
        for prefix in _prefixes(path)
        for other in tails.get(path[len(prefix) :], ())
    )
    shared = [set.intersection(*(set(_prefixes(path)) for path in paths)) for paths in sides]
    # Unless one side has it on every path, a prefix is a directory that really moved.
    eligible = [pair for pair in votes if pair[0] in shared[0] or pair[1] in shared[1]]
    best = max(
        eligible, key=lambda pair: (votes[pair], -len("".join(pair)), pair), default=("", "")
    )
    old.prefix, new.prefix = best


def _prefixes(path: str) -> Iterable[str]:
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]
