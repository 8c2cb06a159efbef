"""Holds the short list of changes to a type that are safe. Any other is for a compiler to judge."""

from ...domain.languages import Language
from ...domain.signatures.types import Type
from .library import Library
from .overloads import Overload

# Java and C# convert a number only to one that is later in this list.
_WIDENING = ("byte", "short", "int", "long", "float", "double")


def fits(given: Type, wanted: Type, language: Language) -> bool:
    """Tells whether a value of one type surely does where another is wanted."""
    if given == wanted:
        return True
    if language != Language.CPP:
        names = [type_.name for type_ in (given, wanted) if type_.name in _WIDENING]
        is_plain = len(names) == 2 and not (given.suffix or wanted.suffix)
        return is_plain and _WIDENING.index(names[0]) < _WIDENING.index(names[1])
    if wanted.reference and not (wanted.reference == "&" and wanted.is_read_only):
        return False
    given, wanted = given.value, wanted.value
    is_more_const = given.suffix == ("*",) and wanted == given._replace(is_const=True)
    return (given.is_number and wanted.is_number) or is_more_const or given == wanted


def _is_base_of(wanted: Type, given: Type, library: Library) -> bool:
    """Tells whether a parameter now takes a public, direct base of the class that it took."""
    base = library.snapshot.bases.get(given.name, {}).get(wanted.name)
    is_by_address = bool(given.suffix) or library.site.language != Language.CPP  # or it is sliced
    is_alike = given.suffix == wanted.suffix and given.suffix in ((), ("&",), ("*",))
    is_alike &= wanted.is_const or not given.is_const
    return bool(base and base.edge.protection == "public" and is_by_address and is_alike)


def takes_as_many(was: Overload, now: Overload) -> bool:
    """Tells whether the new function accepts every number of arguments that the old one did."""
    is_open = any("..." in str(type_) for type_ in now.types)
    return now.required <= was.required and (is_open or len(was.types) <= len(now.types))


def takes_the_calls(was: Overload, now: Overload) -> bool:
    """Tells whether every call of one function surely fits another."""
    pairs = zip(was.types, now.types, strict=False)
    return (
        takes_as_many(was, now)
        and now.qualifiers in (was.qualifiers, was.qualifiers | {"const"})
        and all(
            fits(given, wanted, was.language)
            or _is_base_of(wanted, given, now.library)
            or str(wanted) == " ..."
            for given, wanted in pairs
        )
    )
