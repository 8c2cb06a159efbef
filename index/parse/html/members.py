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
from .details import MemberBlock
from .markup import HtmlNode, brief_of, text_of, without_more
from .prose import ProseReader
from .rows import Row
from .sentences import with_brief
from .type_links import type_links

_ENUMERATOR = re.compile(r"[^\W\d][\w:.]*")


def read_member(
    row: Row, section: SummarySection, detail: MemberBlock, links: Links
) -> ParsedMember | None:
    """Returns the member of a row, or None if the row is not a member's."""
    declaration = _declaration(
        section,
        row.prefix,
        row.suffix,
        row.sign,
        row.template,
        labels=detail.labels,
        is_callable=detail.is_callable,
        parameters=detail.parameters,
        value=detail.value,
    )
    if not (declaration and row.anchor):
        return None
    if declaration.kind != "enum" and (row.is_unnamed or not row.name):
        return None
    if row.hides_static and not declaration.is_static and detail.labels is None:
        declaration = replace(declaration, is_static=None)
    member = ParsedMember(
        anchor=row.anchor,
        name="" if row.is_unnamed else row.name,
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
    prefix: str,
    suffix: str,
    sign: str,
    template: str | None,
    *,
    labels: tuple[str, ...] | None,
    is_callable: bool | None,
    parameters: tuple[Parameter, ...] | None,
    value: str | None,
) -> Declaration | None:
    """Reads a declaration from the row's text, and adds what its block says."""
    is_alias = tidy(prefix) == "using"
    if is_alias and value and not suffix.strip():
        suffix = f"= {tidy(value).removeprefix('=')}"
    if sign:
        prefix, is_callable = tidy(prefix).removeprefix("(").removesuffix(")"), True
    declaration = declare(section, prefix, suffix, labels, is_callable)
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
    anchor: str, detail: MemberBlock, links: Links, in_class: bool
) -> ParsedMember | None:
    """Reads a member that has only a block, as a constructor has when its row is hidden."""
    head, name = detail.head or "", (detail.title or "").partition("()")[0].strip("◆ \xa0\n")
    scope = r"(?:[\w:]|<[^<>]*>)*::" if in_class else r"(?<![\w:])"
    named = re.search(rf"{scope}{re.escape(name)}(?=$| ?[=[])", head)
    has_unnamed_type = "@" in head or "..." in head
    if not (name and named) or has_unnamed_type or (in_class and not detail.is_callable):
        return None
    prefix = head[: named.start()]
    suffix = detail.args if detail.is_callable else head[named.end() :]
    declaration = declare(SummarySection(), prefix, suffix, detail.labels, detail.is_callable)
    if not declaration:
        return None
    parameters = _parameters(declaration, detail.parameters or ())
    declaration = replace(declaration, parameters=parameters)
    return replace(member_of_block(anchor, detail, links), name=name, declaration=declaration)


def member_of_block(anchor: str, detail: MemberBlock, links: Links) -> ParsedMember:
    """Reads a block whose row is on another page, as with SEPARATE_MEMBER_PAGES."""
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


def _description(brief: HtmlNode | None, detail: MemberBlock, links: Links) -> Description:
    blocks, words = detail.text.blocks, None
    if brief:
        words = brief_of(without_more(brief))
        is_repeated = blocks and blocks[0].text == words
        blocks = with_brief(blocks, blocks[:1] if is_repeated else ProseReader(links).inside(brief))
    return _describe(blocks, words, links.extension, detail.text.aside)


def _value(initialiser: str | None, declaration: Declaration) -> str | None:
    if not initialiser or declaration.kind == "define":
        return initialiser or None
    return initialiser.removeprefix("=").strip() or None


def _parameters(declaration: Declaration, in_block: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    """Returns the row's parameters. The block, if there is one, tells a name from a type."""
    args = declaration.args or ""
    is_macro = declaration.kind == "define" or "#define" in declaration.marks
    has_list = declaration.is_callable or is_macro or declaration.kind in ("friend", "related")
    if not has_list or not args.startswith("(") or "typedef" in declaration.marks:
        return ()
    items = split_declared(args[1:])
    if is_macro:
        return tuple(Parameter(name=name) for name, _ in items)
    if [name for name, _ in items] == ["void"]:
        return ()
    in_row = [parameter_from(*item) for item in items]
    if len(in_row) != len(in_block):
        return tuple(in_row)
    return tuple(map(_merged_parameter, in_row, in_block, (declared for declared, _ in items)))


def _merged_parameter(in_row: Parameter, in_block: Parameter, declared: str) -> Parameter:
    """Takes the block's name, which is the one that the text uses, and its type if need be."""
    if not in_block.name and squeeze(in_block.type or "") != squeeze(declared):
        return in_row
    return replace(
        in_block,
        type=in_row.type if in_row.name and in_row.type else in_block.type,
        default_value=in_row.default_value,
    )


def _enumerators(
    row: Row, enum: ParsedMember, detail: MemberBlock, links: Links
) -> tuple[ParsedMember, ...]:
    """Joins the row's enumerators, which have values, with the block's, which have text."""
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
    enumerators = {}
    for name, value in _enumerators_in_row(tidy(row.suffix)) or dict.fromkeys(linked).items():
        page, anchor = (to.page, to.anchor) if (to := linked.get(name)) else (None, "")
        in_row = ParsedMember(
            anchor=anchor, name=name, home="" if page == links.stem else page, declaration=plain
        )
        enumerator = described.get(short := split_scope(name)[1], in_row)
        declaration = replace(plain, value=value or enumerator.declaration.value)
        enumerators[short] = replace(enumerator, name=name, declaration=declaration)
    for name, enumerator in described.items():
        declaration = replace(plain, value=enumerator.declaration.value)
        enumerators.setdefault(name, replace(enumerator, declaration=declaration))
    return tuple(enumerators.values())


def _enumerators_in_row(suffix: str) -> list[tuple[str, str | None]]:
    values: list[tuple[str, str | None]] = []
    for name, value in split_declared(suffix.partition("{")[2]):
        if _ENUMERATOR.fullmatch(name):
            values.append((name, value))
        elif values and values[-1][1]:  # the comma was inside a value
            values[-1] = values[-1][0], f"{values[-1][1]}, {name}"
    return values
