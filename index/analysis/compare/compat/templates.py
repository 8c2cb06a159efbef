"""Judges a change to a list of template parameters."""

from ....domain.signatures.parameters import template_names
from ....domain.signatures.splitting import split_declared
from ....domain.signatures.types import Type, read_type
from ....domain.verdicts import Rule
from ...model import Class, Member
from ..meanings import template_of


def _parameters(entity: Class | Member) -> list[tuple[str, str | None]]:
    """Returns each template parameter's sort and default, without its name."""
    text = template_of(entity) if isinstance(entity, Class) else entity.template_parameters
    scope = entity.key if isinstance(entity, Class) else entity.scope
    names, own_scope = template_names(text), f"{scope.partition('.')[0]}::"

    def lookup(name: str) -> Type | None:
        return Type(f"${names.index(name)}" if name in names else name.removeprefix(own_scope))

    return [
        (
            str(read_type(declared.removesuffix(name or ""), lookup)),
            default and str(read_type(default, lookup)),
        )
        for (declared, default), name in zip(split_declared(text or ""), names, strict=True)
    ]


def template_change(was: Class | Member, now: Class | Member) -> Rule | None:
    """Returns the rule for a change of template parameters, or None if they are the same."""
    old, new = _parameters(was), _parameters(now)
    extra = new[len(old) :]
    if (
        (was.template_parameters is None) != (now.template_parameters is None)
        or len(new) < len(old)
        or any(not default and "..." not in sort for sort, default in extra)
    ):
        return Rule.TEMPLATE_CHANGED
    pairs = list(zip(old, new, strict=False))
    if any(a[0] != b[0] for a, b in pairs):
        are_values = all(
            a[0] == b[0] or Type(a[0]).is_number & Type(b[0]).is_number for a, b in pairs
        )
        return Rule.SIGNATURE_CHANGED if are_values else Rule.TEMPLATE_CHANGED
    if any(a[1] and not b[1] for a, b in pairs):
        return Rule.DEFAULT_REMOVED
    if any(a[1] and a[1] != b[1] for a, b in pairs):
        return Rule.DEFAULT_CHANGED
    return Rule.SIGNATURE_CHANGED if extra else Rule.RELAXED if old != new else None
