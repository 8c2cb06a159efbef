"""Which types stand in for which, by the implicit conversions of C++."""

from index.analysis.compare.compat.library import Library
from index.analysis.compare.compat.signature import Signature
from index.analysis.compare.compat.spelling import Type
from index.domain.names import bare_name

_TEXT = Type("char", True, ("*",))
_STRINGS = ("std::string", "std::string_view")


def converts(given: Type, wanted: Type, library: Library, by_constructor: bool = True) -> bool:
    """Whether all that could be passed as `given` can be passed as `wanted`."""
    if (
        wanted.name.startswith("$")
        and not wanted.name.startswith("$class")
        and "::" not in wanted.name
    ):
        wanted = wanted._replace(name=given.name)  # it is deduced
        if not wanted.value.suffix and (wanted.reference != "&" or wanted.is_const):
            return True
    if wanted.reference == "&" and not wanted.is_read_only:
        is_writable = given.reference == "&" and not given.is_read_only
        return is_writable and _is_same_object(given.value, wanted.value, library)
    if wanted.reference == "&&" and given.reference != "&&":
        return False
    given, wanted = given.value, wanted.value
    if _is_same_object(given, wanted, library) or wanted.suffix == ("...",):
        return True
    if wanted.is_number:
        enum = library.enum_named(given.name) if not given.suffix else None
        is_pointer_test = wanted.name == "bool" and given.suffix == ("*",)
        return (
            given.is_number or is_pointer_test or bool(enum and "scoped" not in enum.declared.marks)
        )
    if given.suffix == wanted.suffix == ("*",) and wanted.is_const >= given.is_const:
        return wanted.name in ("void", given.name) or library.is_derived(given.name, wanted.name)
    if wanted.name in _STRINGS and not wanted.suffix:
        return given._replace(is_const=True) == _TEXT or given == Type(_STRINGS[0])
    if wanted == Type(f"std::optional<{given}>"):
        return True
    return by_constructor and not wanted.suffix and _is_made_from(given, wanted, library)


def _is_same_object(given: Type, wanted: Type, library: Library) -> bool:
    is_plain = not (given.suffix or wanted.suffix)
    return given == wanted or (is_plain and library.is_derived(given.name, wanted.name))


def _is_made_from(given: Type, wanted: Type, library: Library) -> bool:
    for member in library.named(wanted.name, bare_name(wanted.name)):
        made, declared = Signature(library, member), member.declared
        if (
            made.required <= 1 <= len(made.types)
            and declared.protection == "public"
            and {"explicit", "= delete"}.isdisjoint(made.marks)
            and converts(given, made.types[0], library, by_constructor=False)
        ):
            return True
    return False


def is_known(type_: Type, library: Library) -> bool:
    """Whether the site shows enough of it to be sure what it converts to."""
    bare = Type(type_.name)
    is_declared = type_.name in library.classes or library.enum_named(type_.name)
    return bare.is_number or type_.name in ("void", *_STRINGS) or bool(is_declared)
