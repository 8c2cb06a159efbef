"""Which types stand in for which, by the implicit conversions of C++."""

from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.analysis.model.inheritance import ACCESS
from doxygen_to_sqlite.domain.signatures.splitting import bare_name
from doxygen_to_sqlite.domain.signatures.types import Type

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
        made, declared = Overload(library, member), member.declared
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


def accepts(now: Overload, was: Overload) -> bool:
    """Whether every call of the old one is a call of the new one."""
    is_variadic = bool(now.types) and "..." in now.types[-1].suffix
    return (
        now.required <= was.required
        and (len(now.types) >= len(was.types) or is_variadic)
        and _objects_fit(was, now)
        and "= delete" not in now.marks
        and ACCESS[now.declared.protection] <= ACCESS[was.declared.protection]
        and all(
            # What a typedef stands for is judged once, with the typedef.
            a.type == b.type or converts(given, wanted, now.library)
            for a, b, given, wanted in zip(
                was.parameters, now.parameters, was.types, now.types, strict=False
            )
        )
    )


def _objects_fit(was: Overload, now: Overload) -> bool:
    if now.declared.is_static:
        return True
    loses_const = "const" in was.qualifiers - now.qualifiers
    gains = now.qualifiers - was.qualifiers - {"const"}
    return not loses_const and (not gains or (gains == {"&"} and "const" in now.qualifiers))
