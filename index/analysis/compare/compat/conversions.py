"""Which types stand in for which, by the implicit conversions of C++."""

import re
from enum import IntEnum

from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.compare.overloads import Overload, is_conversion
from doxygen_to_sqlite.analysis.model import Member
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments, split_scope
from doxygen_to_sqlite.domain.signatures.standard import parts_of, standard_ancestors
from doxygen_to_sqlite.domain.signatures.types import Type

_DEDUCED = re.compile(r"\$\d+")
_PROMOTED = {"float": "double"} | dict.fromkeys(
    ("bool", "char", "char signed", "char unsigned", "short", "short unsigned", "wchar_t"), "int"
)
_PATH = "std::filesystem::path"
_TEXTS = ("basic_string", "basic_string_view")
_POINTERS = ("shared_ptr", "weak_ptr", "unique_ptr")


class Rank(IntEnum):
    """The best first. A call goes to the overload whose every conversion is as good."""

    EXACT = 0
    QUALIFIED = 1  # a pointer gains const
    PROMOTION = 2
    TO_BASE = 3
    CONVERSION = 4
    POINTER_TO_BOOL = 5
    USER_DEFINED = 6
    ELLIPSIS = 7


def converts(given: Type, wanted: Type, library: Library) -> bool:
    return conversion(given, wanted, library) is not None


def conversion(given: Type, wanted: Type, library: Library, by_user: bool = True) -> Rank | None:
    """None unless all that could be passed as `given` can be passed as `wanted`."""
    if wanted == Type("", suffix=("...",)):
        return Rank.ELLIPSIS
    wanted = wanted._replace(suffix=tuple(part for part in wanted.suffix if part != "..."))
    given = given._replace(suffix=tuple(part for part in given.suffix if part != "..."))
    if _DEDUCED.fullmatch(wanted.name) and not wanted.value.suffix:
        takes_all = wanted.reference != "&" or wanted.is_const or given.reference == "&"
        return Rank.EXACT if takes_all else None
    if "$" in wanted.name and _is_deducible(given.name, wanted.name):
        wanted = wanted._replace(name=given.name, is_const=wanted.is_const or given.is_const)
    if wanted.reference == "&" and not wanted.is_read_only:
        is_writable = given.reference == "&" and not given.is_read_only
        return _as_object(given.value, wanted.value, library) if is_writable else None
    rank = _standard(given.value, wanted.value, library)
    if wanted.reference == "&&" and given.reference != "&&" and rank in (Rank.EXACT, Rank.TO_BASE):
        return None
    if rank is None and by_user and _is_user_defined(given, wanted.value, library):
        return Rank.USER_DEFINED
    return rank


def _is_deducible(given: str, pattern: str) -> bool:
    parts = _DEDUCED.split(pattern.replace(" ...", ""))
    return 1 < len(parts) < 6 and bool(re.fullmatch(".+".join(map(re.escape, parts)), given))


def _as_object(given: Type, wanted: Type, library: Library) -> Rank | None:
    if given == wanted:
        return Rank.EXACT
    is_plain = not (given.suffix or wanted.suffix)
    return Rank.TO_BASE if is_plain and _is_derived(given.name, wanted.name, library) else None


def _is_derived(name: str, base: str, library: Library) -> bool:
    key, template = split_arguments(name)[0], parts_of(base)[0]
    outside = [name, *library.outside_ancestors(key)]
    is_standard = any(template in standard_ancestors(parts_of(other)[0]) for other in outside)
    return split_arguments(base)[0] in library.ancestors(key) or base in outside[1:] or is_standard


def _standard(given: Type, wanted: Type, library: Library) -> Rank | None:
    if (rank := _as_object(given, wanted, library)) is not None:
        return rank
    is_pointer = given.suffix[-1:] == ("*",) or "(" in given.suffix
    if wanted.is_number:
        enum = library.enum_named(given.name) if not given.suffix else None
        if enum and "scoped" not in enum.declared.marks:
            promoted = library.types.type_of(enum).name or "unsigned"
            is_promoted = wanted.name in (promoted, _PROMOTED.get(promoted), "int")
            return Rank.PROMOTION if is_promoted and wanted.name != "unsigned" else Rank.CONVERSION
        if given.is_number:
            return Rank.PROMOTION if _PROMOTED.get(given.name) == wanted.name else Rank.CONVERSION
        return Rank.POINTER_TO_BOOL if is_pointer and wanted.name == "bool" else None
    if given == Type("nullptr_t") and "*" in wanted.suffix:
        return Rank.CONVERSION
    if not is_pointer or wanted.suffix[-1:] != ("*",) or "(" in given.suffix:
        return None
    if wanted.name == "void" and wanted.suffix == ("*",):
        is_const = given._replace(suffix=given.suffix[:-1]).is_read_only
        return Rank.CONVERSION if wanted.is_const >= is_const else None
    if wanted.is_const < given.is_const:
        return None
    if given.suffix == wanted.suffix == ("*",) and _is_derived(given.name, wanted.name, library):
        return Rank.TO_BASE
    # Below a level that gains const, every level must have it.
    all_const = ("*", "const") * (given.suffix.count("*") - 1) + ("*",)
    return Rank.QUALIFIED if (given.name, all_const) == (wanted.name, wanted.suffix) else None


def _is_user_defined(given: Type, wanted: Type, library: Library) -> bool:
    def fits(source: Type, target: Type) -> bool:
        return conversion(source, target, library, by_user=False) is not None

    bases = library.outside_ancestors(split_arguments(given.name)[0])
    sources = (given, *(given._replace(name=base) for base in bases))
    if not wanted.suffix and any(_is_standard_source(one, wanted, library) for one in sources):
        return True
    template = split_arguments(wanted.name)[0] if not wanted.suffix else "?"
    for made in _implicit(library, library.named(template, bare_name(template))):
        if made.required <= 1 <= len(made.types) and not made.is_constrained:
            parameter = made.types[0]
            if parameter.name == "$class0" and (arguments := parts_of(wanted.name)[1]):
                parameter = parameter._replace(name=arguments[0])
            if fits(given, parameter):
                return True
    source = split_arguments(given.name)[0] if not given.value.suffix else "?"
    members = (m for key in (source, *library.ancestors(source)) for m in library.members_of(key))
    operators = _implicit(library, [member for member in members if is_conversion(member)])
    return any(fits(operator.result(), wanted) for operator in operators)


def _implicit(library: Library, members: list[Member]) -> list[Overload]:
    found = (Overload(library, member) for member in members if member.protection == "public")
    return [overload for overload in found if {"explicit", "= delete"}.isdisjoint(overload.marks)]


def _is_standard_source(given: Type, wanted: Type, library: Library) -> bool:
    """Whether a type of the standard library is made from it."""
    (source, held), (target, arguments) = parts_of(given.name), parts_of(wanted.name)
    value, first = given.value, Type.from_text(arguments[0] if arguments else "")
    character = value.name if value.suffix == ("*",) else None
    character = held[0] if source in _TEXTS and held and not value.suffix else character
    if wanted.name == _PATH:
        return character in ("char", "wchar_t", "char16_t", "char32_t")
    if target in _TEXTS:
        return character == first.name and source != "basic_string_view"
    if target in ("optional", "variant"):
        alternatives = map(Type.from_text, arguments)
        return any(
            conversion(given, one, library, target == "optional") is not None
            for one in alternatives
        )
    if target in _POINTERS and source in ("shared_ptr", target) and held and not value.suffix:
        pointer, other = (t._replace(suffix=("*",)) for t in (Type.from_text(held[0]), first))
        is_allowed = target != "unique_ptr" or source == target
        return is_allowed and _standard(pointer, other, library) is not None
    if target == "span":
        return source in ("vector", "array") and held[:1] == [first.name] and first.is_const
    if target == "function":  # from a pointer to such a function
        return first.name == value.name and str(first) == str(value).replace("( * ) ", "")
    return target == "any"


def is_known(type_: Type, library: Library) -> bool:
    """Whether we know enough of it to be sure what it converts to."""
    name = split_arguments(type_.name)[0]
    is_declared = name in library.snapshot.classes or library.named(*split_scope(name))
    is_basic = Type(name).is_number or name in ("void", "", "FILE", "va_list") or name[0] == "$"
    return bool(is_basic or is_declared or name.startswith("std::"))
