"""Writes the head of each class's declaration, once its bases are known."""

from collections import defaultdict

from msgspec.structs import replace

from index.domain.model import Model
from index.domain.names import split_scope
from index.resolve.members.rows import Members
from index.text.declarations import write_class


def write_class_heads(model: Model, members: Members) -> None:
    bases = defaultdict(list)
    for edge in model.inheritance.values():
        if not edge.doubtful:
            bases[edge.derived_id].append(
                (model.classes[edge.base_id].name, edge.protection, edge.is_virtual)
            )
    for key, row in model.classes.items():
        if row.origin == "site":
            name, marks = split_scope(row.name)[1], (row.specifiers or "").split(", ")
            language = members.language_in(row.file_id)
            signature = write_class(
                row.kind, name, row.template_parameters, marks, bases[key], language
            )
            model.classes[key] = replace(row, signature=signature)
