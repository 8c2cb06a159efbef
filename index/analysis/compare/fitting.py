"""Holds the short list of changes to a type that are safe. Any other is for a compiler to judge."""

from ...domain.languages import Language
from ...domain.signatures.types import Type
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
            fits(given, wanted, was.language) or str(wanted) == " ..." for given, wanted in pairs
        )
    )
