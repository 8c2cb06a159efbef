"""Fills the tables that hold the parts of signatures: parameters, and the types used."""

from functools import cache

from ...domain.declaration import doxygen_kind
from ...domain.model import MemberRow, ParameterRow, TypeUseRow
from ...domain.registry import Model
from ...domain.target import Target
from ...text.describe import PARAMETER
from .rows import MemberRegistry, is_constructor_or_destructor


def resolve_parameters(model: Model, rows: dict[str, MemberRow[str]]) -> None:
    for key, row in rows.items():
        if not row.declaration.parameters:
            continue
        sections = row.description.sections
        texts = {s.name: s for s in reversed(sections) if s.kind == PARAMETER} if sections else {}
        for position, parameter in enumerate(row.declaration.parameters, 1):
            text = texts.get(parameter.name or parameter.type)
            model.parameters.append(
                ParameterRow(
                    member_id=key,
                    position=position,
                    parameter=parameter,
                    direction=text.direction if text else None,
                    description=text.text or None if text else None,
                )
            )


def resolve_type_uses(model: Model, members: MemberRegistry) -> None:
    @cache
    def type_at(target: Target) -> tuple[str | None, str | None]:
        """Returns the key of the class that a link leads to, or else of the typedef or the enum."""
        if target.key in model.classes:
            return target.key, None
        key = members.find(target)
        is_type = key and doxygen_kind(model.members[key].declaration) in ("typedef", "enum")
        return None, key if is_type else None

    uses: dict[TypeUseRow[str], None] = {}
    for key, member in members.sources.items():
        for role, link in member.type_links:
            if role == "value" or not link.target:
                continue
            if role == "returns" and _has_no_result(model.members[key]):
                continue  # what stands before its name is a macro
            class_, type_ = type_at(link.target)
            if class_ or type_ not in (None, key):
                uses[TypeUseRow(member_id=key, class_id=class_, type_id=type_, role=role)] = None
    model.type_uses += uses


def _has_no_result(row: MemberRow[str]) -> bool:
    is_untyped_method = bool(row.class_id) and not row.declaration.type
    return is_untyped_method and is_constructor_or_destructor(row.qualified_name)
