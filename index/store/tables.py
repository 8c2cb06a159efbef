"""Maps each record of the registry to its table's columns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, get_args, get_origin

from msgspec import Struct

from ..domain.registry import DetailTables, Model, Tables
from .schema import blank_database, columns_of

_CELLS_AT_ONCE = 2500
_LARGE_ROWS = ("sources", "images", "guides")


class Table:
    def __init__(self, attribute: str, record: Any) -> None:
        self.attribute = attribute  # of a `Model` or a `StoredSite`
        self.record: type[Struct] = get_origin(record) or record
        self.identity: tuple[str, ...] = getattr(self.record, "identity", ())  # see store.keys

    @cached_property
    def rows_at_once(self) -> int:
        """Returns the size of a batch. It is small, as the connection keeps each statement."""
        return 8 if self.name in _LARGE_ROWS else _CELLS_AT_ONCE // (len(self.getters) + 2)

    def rows_in(self, model: Model) -> list[Any]:
        rows = getattr(model, self.attribute)
        return rows if isinstance(rows, list) else list(rows.values())

    @cached_property
    def name(self) -> str:
        """Returns its name in SQL, where a private table's starts with an underscore."""
        private = "_subject_rows" if self.attribute == "subjects" else f"_{self.attribute}"
        return private if columns_of(private) else self.attribute

    @cached_property
    def targets(self) -> dict[str, str]:
        """Maps each column that points at a row to that row's table."""
        sql = 'select "from", "table" from pragma_foreign_key_list(?)'
        return dict(blank_database().execute(sql, [self.name]))

    def references(self, row: Any) -> Iterator[tuple[str, str, Any]]:
        """Yields each column of a row that points at another, with that one's table and id."""
        for column, table in self.targets.items():
            if column != "site_id" and (target := getattr(row, column)) is not None:
                yield column, table, target

    @cached_property
    def has_key(self) -> bool:
        return "key" in columns_of(self.name)

    @cached_property
    def flags(self) -> list[str]:
        """Lists the columns that hold a bool."""
        return [name for name, _, type_ in _paths(self.record) if _is_flag(type_)]

    @cached_property
    def getters(self) -> dict[str, Callable[[Any], Any]]:
        """Maps each column but `id`, `site_id` and `key` to what reads it from a record."""
        paths = {name: path for name, path, _ in _paths(self.record)}
        names = (name for name in columns_of(self.name) if name not in ("id", "site_id", "key"))
        return {name: attrgetter(paths[name]) for name in names}

    @cached_property
    def build(self) -> Callable[[Sequence[Any]], Any]:
        """Returns what makes a record of a row that has the columns of `getters`."""
        return _builder(self.record, list(self.getters))


def _nested(annotation: Any) -> type[Struct] | None:
    return annotation if isinstance(annotation, type) and issubclass(annotation, Struct) else None


def _is_flag(annotation: Any) -> bool:
    return bool in (annotation, *get_args(annotation))


def _paths(record: type[Struct]) -> Iterator[tuple[str, str, Any]]:
    """Yields each column that the record could fill, the dotted path to its value, and its type."""
    for field, column in zip(
        record.__struct_fields__, record.__struct_encode_fields__, strict=True
    ):
        if nested := _nested(record.__annotations__[field]):
            yield from ((name, f"{field}.{path}", type_) for name, path, type_ in _paths(nested))
        else:
            yield column, field, record.__annotations__[field]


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
            if _is_flag(annotation):
                flags.append(field)

    def build(row: Sequence[Any]) -> Any:
        values = {field: row[place] for field, place in places.items()}
        for field in flags:
            values[field] = None if values[field] is None else bool(values[field])
        for field, part in parts.items():
            values[field] = part(row)
        return record(**values)

    return build


TABLES = [
    Table(name, get_args(rows)[-1])
    for name, rows in (Tables.__annotations__ | DetailTables.__annotations__).items()
]
# Their rows are worked out from the other tables, or describe one crawl.
COMPUTED = """problems coverage directory_includes file_metrics directory_metrics cycles
    cycle_members""".split()
_BY_RECORD = {table.record: table for table in TABLES}


def table_of(record: Any) -> Table:
    return _BY_RECORD[get_origin(record) or record]


def table_named(name: str) -> Table:
    return next(table for table in TABLES if table.name == name)
