"""Fills the tables that hold the parts of signatures: parameters, and the types used."""

from doxygen_to_sqlite.domain.declaration import doxygen_kind
from doxygen_to_sqlite.domain.model import (
    MemberRow,
    Model,
    ParameterRow,
    TypeUseRow,
    key_of,
)
from doxygen_to_sqlite.resolve.members.rows import MemberRegistry, is_constructor
from doxygen_to_sqlite.text.describe import PARAMETER


def resolve_parameters(model: Model, rows: dict[str, MemberRow[str]]) -> None:
    for key, row in rows.items():
        if not row.declaration.parameters:
            continue
        texts = {s.name: s for s in reversed(row.description.sections) if s.kind == PARAMETER}
        for position, parameter in enumerate(row.declaration.parameters, 1):
            text = texts.get(parameter.name or parameter.type)
            model.parameters[f"{key}\t{position}"] = ParameterRow(
                member_id=key,
                position=position,
                parameter=parameter,
                direction=text.direction if text else None,
                description=text.text or None if text else None,
            )


def resolve_type_uses(model: Model, members: MemberRegistry) -> None:
    for key, member in members.sources.items():
        for role, link in member.type_links:
            made = model.members[key]
            is_made = made.class_id and is_constructor(made.qualified_name)
            if role == "value" or (role == "returns" and is_made and not made.declaration.type):
                continue  # what stands before a constructor's name is a macro
            if link.key and link.key in model.classes:
                row = TypeUseRow(member_id=key, class_id=link.key, role=role)
                model.type_uses[key_of(key, link.key, role)] = row
            elif link.target and (type_ := members.find(link.target)) and type_ != key:
                is_type = doxygen_kind(model.members[type_].declaration) in ("typedef", "enum")
                if is_type:
                    use = TypeUseRow(member_id=key, type_id=type_, role=role)
                    model.type_uses[key_of(key, type_, role)] = use
