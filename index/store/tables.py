"""Maps each record of the registry to its table's columns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, get_args, get_origin

from msgspec import Struct

from doxygen_to_sqlite.domain.model import Tables
from doxygen_to_sqlite.store.schema import blank_database


class Table:
    def __init__(self, attribute: str, record: Any) -> None:
        self.attribute = attribute  # of a `Model` or a `StoredSite`
        self.record: type[Struct] = get_origin(record) or record

    @cached_property
    def name(self) -> str:
        """Its name in SQL, where a private table's starts with an underscore."""
        private = f"_{self.attribute}"
        return private if _columns(private) else self.attribute

    @cached_property
    def targets(self) -> dict[str, str]:
        """Each column that points at a row, and that row's table."""
        sql = 'select "from", "table" from pragma_foreign_key_list(?)'
        return dict(blank_database().execute(sql, [self.name]))

    def references(self, row: Any) -> Iterator[tuple[str, str, Any]]:
        """Each column of the record that points at a row, that row's table, and its id or key."""
        for column, table in self.targets.items():
            if column != "site_id" and (target := getattr(row, column)) is not None:
                yield column, table, target

    @cached_property
    def searched(self) -> list[str]:
        """The columns of its search index, if it has one."""
        return _columns(f"{self.name}_fts")

    @cached_property
    def getters(self) -> dict[str, Callable[[Any], Any]]:
        """Each column but `id`, `site_id` and `key`, and what takes its value from a record."""
        paths = dict(_paths(self.record))
        names = (name for name in _columns(self.name) if name not in ("id", "site_id", "key"))
        return {name: attrgetter(paths[name]) for name in names}

    @cached_property
    def build(self) -> Callable[[Sequence[Any]], Any]:
        """Makes a record of a row that has the columns of `getters`."""
        return _builder(self.record, list(self.getters))


def _columns(table: str) -> list[str]:
    rows = blank_database().execute("select name from pragma_table_info(?)", [table])
    return [name for (name,) in rows]


def _nested(annotation: Any) -> type[Struct] | None:
    return annotation if isinstance(annotation, type) and issubclass(annotation, Struct) else None


def _paths(record: type[Struct]) -> Iterator[tuple[str, str]]:
    """Each column that the record could fill, and the dotted path to its value."""
    for field, column in zip(
        record.__struct_fields__, record.__struct_encode_fields__, strict=True
    ):
        if nested := _nested(record.__annotations__[field]):
            yield from ((name, f"{field}.{path}") for name, path in _paths(nested))
        else:
            yield column, field


def _builder(record: type[Struct], columns: list[str]) -> Callable[[Sequence[Any]], Any]:
    places, flags, parts = {}, [], {}
    for field, column in zip(
        record.__struct_fields__, record.__struct_encode_fields__, strict=True
    ):
        annotation = record.__annotations__[field]
        if nested := _nested(annotation):
            parts[field] = _builder(nested, columns)
        elif column in columns:
            places[field] = columns.index(column)
            if bool in (annotation, *get_args(annotation)):
                flags.append(field)

    def build(row: Sequence[Any]) -> Any:
        values = {field: row[place] for field, place in places.items()}
        for field in flags:
            values[field] = None if values[field] is None else bool(values[field])
        for field, part in parts.items():
            values[field] = part(row)
        return record(**values)

    return build


TABLES = [Table(name, get_args(rows)[1]) for name, rows in Tables.__annotations__.items()]
# Their rows are worked out from the other tables, or describe one crawl.
COMPUTED = """problems coverage directory_includes file_metrics directory_metrics cycles
    cycle_members""".split()
_BY_RECORD = {table.record: table for table in TABLES}


def table_of(record: Any) -> Table:
    return _BY_RECORD[get_origin(record) or record]
