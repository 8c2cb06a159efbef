"""Writes a declaration as it would stand in the source."""

import re
from collections.abc import Iterable, Sequence

from ..domain.declaration import NOT_VIRTUAL, PURE, Declaration, Parameter
from ..domain.languages import Language
from ..domain.signatures.splitting import split_list
from ..domain.signatures.tokens import tokenize

# In the order in which they are written.
_LEADING = "extern mutable thread_local explicit consteval constinit constexpr".split()
_MODIFIERS = "new abstract sealed override final readonly async synchronized transient".split()
_ACCESSORS = ("get", "set", "init", "add", "remove")
_UNKNOWN_ACCESS = "/* access unknown */"  # with no word there, C++ would mean private or public
_ENDING = re.compile(r" ?= ?(0|delete|default)$")
_SPLIT_POINTER = re.compile(r"(.*\([\w: ]*[*&^] ?(?:const)?)\)$")


def write_member(name: str, declared: Declaration, language: Language, in_class: bool) -> str:
    kind, marks = declared.kind, declared.marks
    if kind == "define" or "#define" in marks:
        return _words(f"#define {name}{declared.args or ''}", declared.value)
    if kind == "enumvalue":
        return name + _initialiser(declared.value)
    if kind in ("enum", "anonymous enum"):
        is_scoped = "scoped" in marks and language == Language.CPP
        keyword = "enum class" if is_scoped else "enum"
        return _words(keyword, name, declared.type and f": {declared.type}")
    if language == Language.PYTHON:
        return _python(name, declared)
    if language == Language.FORTRAN and kind == "variable":
        return f"{declared.type or ''} :: {name}{declared.args or ''}{_initialiser(declared.value)}"
    if language == Language.FORTRAN:
        return _declarator(name, declared)
    if declared.is_callable and declared.args is None:
        return _objective_c(name, declared)
    if language in (Language.JAVA, Language.CSHARP):
        return _java_or_csharp(name, declared, language, in_class)
    return _cpp(name, declared)


def write_class(
    kind: str | None,
    name: str,
    template: str | None,
    requires: str | None,
    marks: Iterable[str],
    bases: Sequence[tuple[str, str | None, bool | None]],
    language: Language,
) -> str:
    """Writes a class's head. Each base is a name, a protection and whether it is virtual."""
    marks, names = set(marks), [base for base, _, _ in bases]
    if language == Language.PYTHON:
        return f"class {name}" + (f"({', '.join(names)})" if names else "")
    if language == Language.FORTRAN:
        return _words("type" + "".join(f", extends({base})" for base in names), "::", name)
    if language == Language.CPP and kind in ("class", "struct", "union", None):
        names = [
            _words(access or _UNKNOWN_ACCESS, "virtual" if virtual else None, base)
            for base, access, virtual in bases
        ]
        head = _words(
            write_template(template),
            requires and f"requires {requires}",
            kind or "class",
            name,
            "final" if "final" in marks else None,
        )
    else:
        generic = f"<{template}>" if template and not name.endswith(">") else ""
        head = _words(
            *(m for m in ("static", *_MODIFIERS) if m in marks), kind or "class", name + generic
        )
    return _words(head, names and f": {', '.join(names)}")


def wrapped_at_parameters(signature: str, name: str, width: int = 80) -> str:
    """Breaks a signature that is too long after its `template`, and at each parameter."""
    if len(signature) <= width or signature.startswith("#") or "\n" in signature:
        return signature
    tokens, head = tokenize(signature), ""
    if tokens.texts[0] == "template" and 1 in tokens.closers:
        end = tokens.starts[tokens.closers[1]] + 1
        head, signature = signature[:end] + "\n", signature[end:].lstrip()
    call = re.search(rf"(?<![\w:]){re.escape(name)} ?\(", signature)
    items, end = split_list(signature, call.end()) if call else ([], 0)
    if len(signature) <= width or not (call and items):
        return head + signature
    parameters = ",\n".join(f"    {signature[item.start : item.end].strip()}" for item in items)
    return f"{head}{signature[: call.end()]}\n{parameters}\n{signature[end:]}"


def write_template(parameters: str | None) -> str:
    return "" if parameters is None else f"template <{parameters}>"


def _words(*parts: object) -> str:
    return " ".join(map(str, filter(None, parts)))


def _initialiser(value: str | None) -> str:
    return "" if value is None else f" = {value}"


def _declarator(name: str, declared: Declaration, without: Iterable[str] = ()) -> str:
    type_, args = declared.type or "", declared.args or ""
    for word in without:
        type_ = re.sub(rf"\b{word}\b ?", "", type_)
    # From 1.14 or so, a pointer's bracket closes before its name. `API(char *)` is a result.
    may_be_pointer = args[:1] == "(" and not declared.is_callable
    if may_be_pointer and (pointer := _SPLIT_POINTER.fullmatch(type_)):
        type_, args = pointer[1], f"){args}"
    type_, args = type_.strip(), f" {args}" if args[:1].isidentifier() else args
    return f"{type_}{'' if type_[-1:] in '*&^' else ' '}{name}{args}"


def _cpp(name: str, declared: Declaration) -> str:
    kind, marks = declared.kind, declared.marks
    head = _words(
        write_template(declared.template_parameters),
        declared.requires and f"requires {declared.requires}",
    )
    if "using" in marks:
        return _words(head, f"using {name} = {declared.type or '…'}")
    leading = [word for word in _LEADING if word in marks]
    declarator = _declarator(name, declared, leading)
    is_override = "override" in marks or "final" in marks
    words = _words(
        head,
        "friend" if kind == "friend" else None,
        "typedef" if kind == "typedef" or "typedef" in marks else None,
        "static" if declared.is_static else None,
        "virtual" if declared.virtualness not in (None, NOT_VIRTUAL) and not is_override else None,
        *leading,
        _ENDING.sub(r" = \1", declarator) if "=" in declarator else declarator,
        *(mark for mark in marks if mark.startswith(":")),
    )
    return words + _initialiser(declared.value)


def _java_or_csharp(name: str, declared: Declaration, language: Language, in_class: bool) -> str:
    marks = declared.marks
    access = declared.protection if in_class else None
    if access == "package":
        access = "internal" if language == Language.CSHARP else None
    modifiers = [
        word
        for word in _MODIFIERS
        if word in marks or (word == "abstract" and declared.virtualness == PURE)
    ]
    is_virtual = language == Language.CSHARP and declared.virtualness == "virtual" and not modifiers
    accessors = " ".join(
        f"{mark};" for word in _ACCESSORS for mark in marks if mark.rpartition(" ")[2] == word
    )
    return _words(
        access,
        "static" if declared.is_static else None,
        "virtual" if is_virtual else None,
        *modifiers,
        "event" if declared.kind == "event" else None,
        _declarator(name, declared, modifiers),
        accessors and f"{{ {accessors} }}",
    ) + _initialiser(declared.value)


def _python(name: str, declared: Declaration) -> str:
    type_ = declared.type if declared.type != "def" else None
    if not declared.is_callable:
        return _python_name(Parameter(name=name, type=type_, default_value=declared.value))
    parameters = ", ".join(map(_python_name, declared.parameters))
    return f"def {name}({parameters})" + (f" -> {type_}" if type_ else "")


def _python_name(parameter: Parameter) -> str:
    stars, annotation = re.split(r"(?!\*)", parameter.type or "", maxsplit=1)
    annotation = annotation.strip()
    text = f"{stars}{parameter.name or ''}" + (f": {annotation}" if annotation else "")
    return text + _initialiser(parameter.default_value)


def _objective_c(name: str, declared: Declaration) -> str:
    labels = name.split(":")[:-1]
    if len(labels) == len(declared.parameters) > 0:
        pairs = zip(labels, declared.parameters, strict=True)
        name = " ".join(f"{label}:({p.type}){p.name or ''}" for label, p in pairs)
    return f"{'+' if declared.is_static else '-'} ({declared.type or 'id'}){name}"
