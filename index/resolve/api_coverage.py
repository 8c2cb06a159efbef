"""Says how much of the documentation and of the declarations the site gave us, and why."""

from ..domain.coverage import Fact, Status
from ..domain.declaration import NOT_VIRTUAL
from ..domain.facts import Kind
from ..domain.languages import Language
from ..domain.registry import Model
from ..text.terminal import count
from .coverage import Coverage
from .members.rows import MemberRegistry

_TYPES_OPTIONAL = (Language.PYTHON, Language.PHP)


def resolve_api_coverage(model: Model, members: MemberRegistry, coverage: Coverage) -> None:
    on_pages = [row for row in model.members.values() if not row.from_listing]
    rows = [row for row in on_pages if not row.enum_id]
    blockless = [key for key, member in members.sources.items() if member.declared_as is None]
    # What a header with no page declares has no text or detail for us to lack.
    partly = coverage.lost_members()
    of_all = model.coverage[Fact.MEMBERS]
    unread = coverage.lost_pages(Kind.MEMBER_PAGE)
    record = coverage.record

    described = any(row.tree for row in model.texts.values())
    record(
        Fact.DESCRIPTIONS, described, "no page has any", "all that the pages show", partly, unread
    )
    bare = [
        member.declared_as is not None
        for member in members.sources.values()
        if not member.description.text and member.declaration.kind not in ("enum", "enumvalue")
    ]
    record(
        Fact.UNDOCUMENTED,
        bare,
        "everything is documented, or the site hides what is not",
        "the site was built with EXTRACT_ALL",
        of_all.status == Status.PARTIAL and of_all.reason,
        sum(bare) * 2 <= len(bare) and "without EXTRACT_ALL, a site leaves some out",
    )
    deprecated = any(row.section.kind == "deprecated" for row in model.sections)
    record(
        Fact.DEPRECATIONS,
        deprecated,
        "nothing is marked, or the site hides the marks",
        "all that the pages mark; an attribute or a macro alone may leave no mark",
        partly,
        unread,
    )
    selectors = sum(model.members[key].name.endswith(":") for key in blockless)
    record(
        Fact.PARAMETERS,
        rows,
        "no page lists a member",
        "from each member's row",
        partly,
        selectors and f"not shown for {count(selectors, 'method')}",
    )
    unlinked = sum(
        row.from_listing and row.declaration.is_callable for row in model.members.values()
    )
    untyped = sum(members.language_in(row.file_id) in _TYPES_OPTIONAL for row in rows)
    for fact in (Fact.TYPE_USES, Fact.TYPEDEF_USES):
        record(
            fact,
            model.type_uses or untyped < len(rows),
            "its signatures have no types that link" if rows else "no page lists a member",
            "all that signatures link to",
            untyped and f"{count(untyped, 'member')} in a language whose signatures need no types",
            partly,
            unlinked and f"not for the {count(unlinked, 'function')} that only listings show",
        )
    record(
        Fact.VALUES,
        any(row.declaration.value for row in on_pages),
        "no page shows one",
        "all that the pages show; Doxygen hides one of over 30 lines",
        partly,
        unread,
    )
    unlabelled = sum(row.declaration.specifiers is None for row in rows)
    record(
        Fact.SPECIFIERS,
        len(rows) - unlabelled,
        "no member has labels",
        "from each member's labels",
        partly,
        unlabelled and f"no labels for {count(unlabelled, 'member')}",
    )
    has_lines = any(row.line for row in rows) or any(row.line for row in model.classes.values())
    record(
        Fact.LINES,
        has_lines,
        "the site was built without SOURCE_BROWSER",
        "of each definition that the site links to",
        partly,
        unread,
    )
    record(
        Fact.ORDER,
        any(row.position for row in rows),
        "the site sorts members by name" if rows else "no page lists a member",
        "as the pages list them",
        partly,
    )
    derived = {edge.derived_id for edge in model.inheritance.values()}
    unstated = set(blockless) - {row.member_id for row in model.overrides}
    silent = sum(
        row.class_id in derived and row.declaration.virtualness not in (None, NOT_VIRTUAL)
        for row in map(model.members.__getitem__, unstated)
    )
    record(
        Fact.OVERRIDES,
        model.overrides or (rows and model.coverage[Fact.INHERITANCE].is_shown),
        "the site shows no inheritance",
        "all that the pages state",
        partly,
        unread,
        silent and f"nothing is stated of {count(silent, 'virtual method')}",
    )
    lost = members.unread_references
    record(
        Fact.REFERENCES,
        model.member_references or lost,
        "the site was built without REFERENCES_RELATION",
        "all that the pages link",
        partly,
        unread,
        lost and f"{count(lost, 'link')} could not be placed",
    )
    for fact, found, kinds in (
        (Fact.GUIDES, model.guides, (Kind.GUIDE, Kind.EXAMPLE)),
        (Fact.CONCEPTS, model.concepts, (Kind.CONCEPT,)),
        (Fact.MODULES, model.modules, (Kind.MODULE,)),
    ):
        gap = coverage.lost_pages(*kinds)
        record(fact, found, "the site lists none", "all that the site lists", gap)
