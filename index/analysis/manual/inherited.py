"""What a class inherits, by its language's rules for hiding and overriding."""

from typing import NamedTuple

from index.analysis.manual.things import Thing, in_source_order, things
from index.domain.declaration import OUTSIDER_KINDS
from index.domain.languages import Language
from index.domain.model import InheritanceRow
from index.domain.names import bare_name, squeeze
from index.domain.parameters import parameter_types

_HIDE_BY_NAME = (Language.CPP, Language.PYTHON, Language.PHP, Language.FORTRAN)
_ACCESS = ("public", "package", "protected", "private")
_Key = tuple[int, int]  # a site's id and a class's


class Ancestor(NamedTuple):
    written: Thing  # as the derived class names it, such as Box< int >
    documented: Thing  # where its members are
    access: str  # the widest by any way to it
    heirs: set[_Key]  # the classes in the family that derive from it


class Inherited(NamedTuple):
    base: Ancestor
    members: list[Thing]


def narrower(first: str | None, second: str | None) -> str:
    return max(first or "public", second or "public", key=_ACCESS.index)


def _key(class_: Thing) -> _Key:
    return class_.site.id, class_.id


def documented(class_: Thing) -> Thing:
    """An instance's template, or an external class's row in its own site."""
    class_ = class_.followed()
    found = things(class_.site, "classes", id=class_.row.template_id)
    return found[0].followed() if found else class_


def bases_of(class_: Thing) -> list[tuple[Thing, InheritanceRow[int]]]:
    """An instance with no bases of its own has its template's."""
    for holder in (class_, documented(class_)):
        if edges := holder.site.where(InheritanceRow, derived_id=holder.id).values():
            ordered = sorted(edges, key=lambda edge: edge.position or 0)
            return [(things(holder.site, "classes", id=e.base_id)[0], e) for e in ordered]
    return []


def ancestors_of(class_: Thing) -> list[Ancestor]:
    """Nearest first."""
    found: dict[_Key, Ancestor] = {}
    queue = [(class_, "public", frozenset([_key(class_)]))]
    seen = set()
    for derived, access, path in queue:
        for base, edge in bases_of(derived):
            home, reach = documented(base), narrower(access, edge.protection)
            if (step := (_key(base), reach, path)) in seen or _key(home) in path:
                continue
            seen.add(step)
            known = found.get(_key(home), Ancestor(base, home, reach, set()))
            known.heirs.update(path)
            found[_key(home)] = known._replace(access=min(known.access, reach, key=_ACCESS.index))
            queue.append((base, reach, path | {_key(home)}))
    return list(found.values())


def inherited_by(class_: Thing) -> list[Inherited]:
    ancestors, language = ancestors_of(class_), class_.language
    family = [class_, *(ancestor.documented for ancestor in ancestors)]
    members = {_key(c): things(c.site, "members", class_id=c.id) for c in family}
    declared: dict[str, list[tuple[_Key, Thing]]] = {}
    for owner, own in members.items():
        for member in own:
            if member.kind not in OUTSIDER_KINDS:
                declared.setdefault(member.row.name, []).append((owner, member))

    def is_hidden(member: Thing, base: Ancestor) -> bool:
        rivals = [(o, m) for o, m in declared[member.row.name] if o in base.heirs]
        unhiding = {owner for owner, rival in rivals if rival.kind == "using"}
        return any(
            (language in _HIDE_BY_NAME and owner not in unhiding) or _is_like(rival, member)
            for owner, rival in rivals
        )

    return [
        Inherited(
            base,
            in_source_order(
                [
                    member
                    for member in members[_key(base.documented)]
                    if _is_passed_on(member, base, language) and not is_hidden(member, base)
                ]
            ),
        )
        for base in ancestors
        if base.access != "private"
    ]


def _is_passed_on(member: Thing, base: Ancestor, language: Language) -> bool:
    name = member.row.name
    is_special = name.lstrip("~") == bare_name(base.documented.name) or (
        language == Language.CPP and squeeze(name) == "operator="
    )
    is_private = member.row.declaration.protection == "private"
    return not (is_special or is_private or member.kind in OUTSIDER_KINDS)


def _is_like(one: Thing, other: Thing) -> bool:
    return parameter_types(one.row.declaration.args) == parameter_types(other.row.declaration.args)
