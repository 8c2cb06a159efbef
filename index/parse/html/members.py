"""Makes a `ParsedMember` of a row and its block."""

import re
from functools import lru_cache

from msgspec.structs import replace

from ...domain.declaration import (
    Declaration,
    Parameter,
    protection_from,
    specifiers_from,
    virtualness_from,
)
from ...domain.description import Description
from ...domain.facts import ParsedMember
from ...domain.names import squeeze, tidy
from ...domain.signatures.parameters import parameter_from
from ...domain.signatures.splitting import split_declared, split_scope, split_template
from ...domain.target import Target
from ...text.describe import describe
from ..links import Links
from .declarations import SummarySection, declare
from .details import Detail
from .markup import HtmlNode, brief_of, text_of, without_more
from .prose import ProseReader
from .rows import Row
from .sentences import with_brief
from .type_links import type_links

_ENUMERATOR = re.compile(r"[^\W\d][\w:.]*")


def read_member(
    row: Row, section: SummarySection, detail: Detail, links: Links
) -> ParsedMember | None:
    """None for a row that is not a member."""
    declaration = _declaration(
        section,
        row.left,
        row.right,
        row.sign,
        row.template,
        labels=detail.labels,
        is_callable=detail.is_callable,
        parameters=detail.parameters,
        value=detail.value,
    )
    is_unnamed = row.is_unnamed
    if not (declaration and row.anchor):
        return None
    if declaration.kind != "enum" and (is_unnamed or not row.name):
        return None
    if row.hides_static and not declaration.is_static and detail.labels is None:
        declaration = replace(declaration, is_static=None)
    member = ParsedMember(
        anchor=row.anchor,
        name="" if is_unnamed else row.name,
        home=row.home,
        declaration=declaration,
        description=_description(row.brief, detail, links),
        defined_in=detail.text.defined_in,
        line=detail.text.line,
        type_links=tuple(type_links(row, declaration, links)),
        mentions=detail.text.mentions,
        declared_as=detail.head,
    )
    if declaration.kind != "enum":
        return member
    enumerators = _enumerators(row, member, detail, links)
    return replace(member, enumerators=enumerators, is_scoped="scoped" in declaration.marks)


# A large API repeats itself: VTK has 25,000 declarations among its 105,000 members.
@lru_cache(maxsize=8192)
def _declaration(
    section: SummarySection,
    left: str,
    right: str,
    sign: str,
    template: str | None,
    *,
    labels: tuple[str, ...] | None,
    is_callable: bool | None,
    parameters: tuple[Parameter, ...] | None,
    value: str | None,
) -> Declaration | None:
    """From the row's text, and then what its block adds."""
    is_alias = tidy(left) == "using"
    if is_alias and value and not right.strip():
        right = f"= {tidy(value).removeprefix('=')}"
    if sign:
        left, is_callable = tidy(left).removeprefix("(").removesuffix(")"), True
    declaration = declare(section, left, right, labels, is_callable)
    if not declaration:
        return None
    template, requires = split_template(template) if template else (None, None)
    return replace(
        declaration,
        is_static=sign == "+" if sign else declaration.is_static,
        value=declaration.value or (None if is_alias else _value(value, declaration)),
        template_parameters=template,
        requires=requires,
        parameters=(parameters or ()) if sign else _parameters(declaration, parameters or ()),
    )


def member_without_row(
    anchor: str, detail: Detail, links: Links, in_class: bool
) -> ParsedMember | None:
    """One that has only a block, as a constructor has when its row is hidden."""
    head, name = detail.head or "", (detail.title or "").partition("()")[0].strip("◆ \xa0\n")
    scope = r"(?:[\w:]|<[^<>]*>)*::" if in_class else r"(?<![\w:])"
    named = re.search(rf"{scope}{re.escape(name)}(?=$| ?[=[])", head)
    if (
        not (name and named)
        or "@" in head
        or "..." in head
        or (in_class and not detail.is_callable)
    ):
        return None
    left, right = head[: named.start()], detail.args if detail.is_callable else head[named.end() :]
    declaration = declare(SummarySection(), left, right, detail.labels, detail.is_callable)
    if not declaration:
        return None
    parameters = _parameters(declaration, detail.parameters or ())
    declaration = replace(declaration, parameters=parameters)
    return replace(member_of_block(anchor, detail, links), name=name, declaration=declaration)


def member_of_block(anchor: str, detail: Detail, links: Links) -> ParsedMember:
    """What a block says when its row is on another page, as with SEPARATE_MEMBER_PAGES."""
    labels = detail.labels or ()
    declaration = Declaration(
        kind="",
        protection=protection_from(labels),
        virtualness=virtualness_from(labels, "", "") if detail.parameters is not None else None,
        specifiers=specifiers_from(labels, ()),
        parameters=detail.parameters or (),
    )
    return ParsedMember(
        anchor=anchor,
        name="",
        home="",
        declaration=replace(declaration, value=_value(detail.value, declaration)),
        description=_description(None, detail, links),
        defined_in=detail.text.defined_in,
        line=detail.text.line,
        mentions=detail.text.mentions,
        declared_as=detail.head,
        enumerators=detail.enumerators,
    )


# Doxygen copies a description to overrides, and within a group.
_describe = lru_cache(maxsize=2048)(describe)


def _description(brief: HtmlNode | None, detail: Detail, links: Links) -> Description:
    blocks, words = detail.text.blocks, None
    if brief:
        words = brief_of(without_more(brief))
        is_repeated = blocks and blocks[0].text == words
        blocks = with_brief(blocks, blocks[:1] if is_repeated else ProseReader(links).inside(brief))
    return _describe(blocks, words, links.extension, detail.text.aside)


def _value(shown: str | None, declaration: Declaration) -> str | None:
    if not shown or declaration.kind == "define":
        return shown or None
    return shown.removeprefix("=").strip() or None


def _parameters(declaration: Declaration, shown: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    """The row gives the defaults. The block, if there is one, tells a name from a type."""
    args = declaration.args or ""
    is_macro = declaration.kind == "define" or "#define" in declaration.marks
    has_list = declaration.is_callable or is_macro or declaration.kind in ("friend", "related")
    if not has_list or not args.startswith("(") or "typedef" in declaration.marks:
        return ()
    listed = split_declared(args[1:])
    if is_macro:
        return tuple(Parameter(name=name) for name, _ in listed)
    if [name for name, _ in listed] == ["void"]:
        return ()
    own = [parameter_from(*item) for item in listed]
    if len(own) != len(shown):
        return tuple(own)
    return tuple(map(_better, own, shown, (declared for declared, _ in listed)))


def _better(own: Parameter, shown: Parameter, declared: str) -> Parameter:
    """Takes the block's name, which is the one that the text uses, and its type if need be."""
    if not shown.name and squeeze(shown.type or "") != squeeze(declared):
        return own
    return replace(
        shown,
        type=own.type if own.name and own.type else shown.type,
        default_value=own.default_value,
    )


def _enumerators(
    row: Row, enum: ParsedMember, detail: Detail, links: Links
) -> tuple[ParsedMember, ...]:
    """Those in the row, which has their values, and those in the block, which has their text."""
    linked: dict[str, Target] = {}
    for node in (row.right_cell or row.cell).css("a.el"):
        target = links.of(node).target
        # An enumerator's anchor extends its enum's.
        if target and enum.anchor in target.anchor and target.anchor != enum.anchor:
            linked.setdefault(text_of(node), target)
    described = {value.name: value for value in detail.enumerators}
    plain = Declaration(
        kind="enumvalue",
        protection=enum.declaration.protection,
        is_static=enum.declaration.is_static,
    )
    found = {}
    for name, value in _listed_values(tidy(row.right)) or dict.fromkeys(linked).items():
        page, anchor = (to.page, to.anchor) if (to := linked.get(name)) else (None, "")
        listed = ParsedMember(
            anchor=anchor, name=name, home="" if page == links.stem else page, declaration=plain
        )
        shown = described.get(short := split_scope(name)[1], listed)
        found[short] = replace(
            shown, name=name, declaration=replace(plain, value=value or shown.declaration.value)
        )
    for name, shown in described.items():
        found.setdefault(
            name, replace(shown, declaration=replace(plain, value=shown.declaration.value))
        )
    return tuple(found.values())


def _listed_values(right: str) -> list[tuple[str, str | None]]:
    values: list[tuple[str, str | None]] = []
    for name, value in split_declared(right.partition("{")[2]):
        if _ENUMERATOR.fullmatch(name):
            values.append((name, value))
        elif values and values[-1][1]:  # the comma was inside a value
            values[-1] = values[-1][0], f"{values[-1][1]}, {name}"
    return values
