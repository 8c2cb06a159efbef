"""Knows the standard library's types, as g++ has them on 64-bit Linux."""

import re

from .splitting import split_arguments, split_declared
from .types import Type

_SIGNED = {
    "char signed": "int8_t int_least8_t int_fast8_t",
    "short": "int16_t int_least16_t",
    "int": "int32_t int_least32_t",
    "long": "int64_t int_least64_t int_fast16_t int_fast32_t int_fast64_t intptr_t intmax_t",
}
_NUMBERS = {
    **{name: type_ for type_, names in _SIGNED.items() for name in names.split()},
    **{
        f"u{name}": f"{type_.removesuffix(' signed')} unsigned".removeprefix("int ")
        for type_, names in _SIGNED.items()
        for name in names.split()
    },
    **dict.fromkeys("ptrdiff_t ssize_t off_t off64_t time_t streamsize streamoff".split(), "long"),
    **dict.fromkeys("mode_t uid_t gid_t socklen_t u_int u_int32_t".split(), "unsigned"),
    "size_t": "long unsigned",
    "u_long": "long unsigned",
    "u_char": "char unsigned",
    "u_short": "short unsigned",
    "pid_t": "int",
    "_Bool": "bool",
    "__int64": "long long",
}
_FROM_C = "va_list FILE tm timespec clock_t fpos_t mbstate_t max_align_t wint_t nullptr_t".split()
_OF_CHARACTERS = """string string_view ios streambuf istream ostream iostream stringbuf
    istringstream ostringstream stringstream ifstream ofstream fstream regex""".split()
_PREFIXES = {"": "char", "w": "wchar_t", "u8": "char8_t", "u16": "char16_t", "u32": "char32_t"}
_INSTANCES = {
    prefix + name: f"std::basic_{name}<{character}>"
    for name in _OF_CHARACTERS
    for prefix, character in _PREFIXES.items()
}
_TEMPLATES = """vector deque list forward_list set multiset map multimap unordered_set unordered_map
    unordered_multiset unordered_multimap array queue stack pair tuple optional variant unique_ptr
    shared_ptr weak_ptr function future promise atomic""".split()
_DEFAULT = re.compile(r"std::(?:allocator|char_traits|less|hash|equal_to|default_delete)<.*>")


def standard_name(name: str) -> Type | None:
    """Resolves a standard name: `int16_t` is `short`, and `string` is `std::basic_string<char>`."""
    short = name.removeprefix("std::")
    if short in _FROM_C:
        return Type(short)
    meant = _NUMBERS.get(short) or _INSTANCES.get(short)
    return Type(meant) if meant else Type(f"std::{short}") if short in _TEMPLATES else None


def parts_of(name: str) -> tuple[str, list[str]]:
    """Splits a type into its template's name in `std`, or "" for any other, and its arguments."""
    template, arguments = split_arguments(name)
    argument_list = [text for text, _ in split_declared(arguments[1:-1])]
    return template.removeprefix("std::") if template.startswith("std::") else "", argument_list


def standard_instance(name: str) -> Type | None:
    """Returns an instance of a template in `std`, without its default arguments."""
    template, arguments = parts_of(name)
    if template in ("conditional_t", "enable_if_t"):
        return standard_member(name.replace("_t<", "<", 1), "type")
    while arguments[1:] and _DEFAULT.fullmatch(arguments[-1]):
        if template not in _TEMPLATES and not template.startswith("basic_"):
            break
        arguments.pop()
    return Type(f"std::{template}<{','.join(arguments)}>") if template else None


def standard_member(holder: str, name: str) -> Type | None:
    """Resolves a member type of an instance in `std`, such as `vector<int>::size_type`."""
    template, arguments = parts_of(holder)
    if not (template and arguments):
        return None
    if name == "type" and template == "enable_if":
        return Type.from_text([*arguments, "void"][1])
    if name == "type" and template == "conditional" and len(arguments) == 3:
        chosen = {"1": 1, "true": 1, "0": 2, "false": 2}.get(arguments[0])
        return Type.from_text(arguments[chosen]) if chosen else None
    member_types = {"size_type": "long unsigned", "difference_type": "long"}
    if template in ("basic_string", "vector") and len(arguments) == 1:
        member_types["value_type"] = arguments[0]
        member_types["traits_type"] = f"std::char_traits<{arguments[0]}>"
        member_types["allocator_type"] = f"std::allocator<{arguments[0]}>"
    return Type.from_text(member_types[name]) if name in member_types else None
