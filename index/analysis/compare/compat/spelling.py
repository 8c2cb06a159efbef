"""Spells a library's classes and types as code outside the library must."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....domain.names import plain
from ....domain.signatures.parameters import template_names
from ....domain.signatures.splitting import bare_name, split_arguments, split_declared, split_scope
from ....domain.source_code import words_in
from ...model import Class, Member
from ..library import Library, outer

SELF = "dts_self"
# For a parameter of type T, `dts_passed` is what a variable passes, and `dts_moved` a temporary.
PRELUDE = (
    "template <class T> using dts_id = T; "
    "template <class T> struct dts_strip { using type = T; using moved = T &&; }; "
    "template <class T> struct dts_strip<const T> : dts_strip<T> {}; "
    "template <class T> struct dts_strip<T &&> : dts_strip<T> {}; "
    "template <class T> struct dts_strip<const T &> : dts_strip<T> {}; "
    "template <class T> struct dts_strip<T &> : dts_strip<T> { using moved = T &; }; "
    "template <class T> using dts_bare = typename dts_strip<T>::type; "
    "template <class T> using dts_moved = typename dts_strip<T>::moved; "
    "template <class T> struct dts_pass { using type = T &; }; "
    "template <class T> struct dts_pass<T &&> { using type = T &&; }; "
    "template <class T> using dts_passed = typename dts_pass<T>::type; "
    "template <class B, class D, bool = __is_class(B)> struct dts_derives { enum { value = 1 }; }; "
    "template <class B, class D> struct dts_derives<B, D, true> "
    "{ enum { value = __is_base_of(B, D) }; };"
)
# What users would give for a template's parameter, by its name. Each probe is written with both.
_ARGUMENTS = {
    r"\w*Char(?:T|Type)?": ("char", "wchar_t"),
    r"\w*(?:It|Iter|Iterator)\d?|In|Out": ("char *", "wchar_t *"),
    r"S|Str|String": ("const char *", "const wchar_t *"),
    r".*": ("int", "float"),
}
_NAME = re.compile(r"(?<![\w.>:])(?:::\s*)?[A-Za-z_]\w*(?:\s*::\s*\w+)*(?=(\s*<)?)")
_SPECIFIERS = re.compile(
    r"\b(?:static|extern|inline|__inline(?:__)?|virtual|explicit|friend|constexpr|consteval|mutable"
    r'|typedef|thread_local|__thread|register)\b|"C(?:\+\+)?"'
)
_DEEPEST = 8  # typedefs that stand for one another


class Scope:
    """Stands for the place of one declaration, with arguments chosen for its templates."""

    def __init__(
        self, old: Library, new: Library, owner: Class | None, key: str, choice: int
    ) -> None:
        self._old, self._new, self.key, self._choice = old, new, key, choice
        self._holders: list[tuple[Class, str]] = []  # innermost first, each with its alias
        self.aliases: dict[str, str] = {}  # declarations that a use may need, by their names
        self.is_template = False
        chain = []
        while owner:
            chain.append(owner)
            owner = old.snapshot.classes.get(outer(owner.key))
        namespace = outer(chain[-1].key) if chain else key
        self.namespaces = namespace.split(".") if namespace else []
        self.prefix = "".join(f"::{name}" for name in self.namespaces) + "::" * bool(namespace)
        for class_ in reversed(chain):
            self._enter(class_, SELF if class_ is chain[0] else f"{SELF}{len(self._holders)}")

        self.is_in_template = self.is_template

    def aliases_for(self, code: str) -> list[str]:
        """Lists the declarations that some code needs, in order."""
        words, needed = words_in(code), []
        for name, declaration in reversed(self.aliases.items()):
            if name in words:
                needed.append(declaration)
                words = words | words_in(declaration)
        return needed[::-1]

    def _enter(self, class_: Class, alias: str) -> None:
        """Declares an alias for a class round the declaration, with its template's arguments."""
        header_class = self._old.compiled.classes.get(class_.key)
        name = header_class.head.name if header_class else split_scope(class_.name)[1]
        given = [] if self._choice else self._as_a_typedef_has_them(class_)
        arguments = self.choose_arguments(class_.template_parameters, given)
        if class_.template_parameters and not name.endswith(">"):
            name += f"<{', '.join(arguments)}>"
        spelled = self.prefix + self.type(name, is_own_name=True)
        self.aliases[alias] = f"using {alias} = {spelled};"
        alias = alias if self.is_template else spelled  # which holds too if it is now a namespace
        self._holders.insert(0, (class_, alias))
        self.prefix = f"{alias}::"

    def _as_a_typedef_has_them(self, class_: Class) -> list[str]:
        """Finds the arguments that the library itself gives a template, as in `Vector2<float>`."""
        siblings = self._old.members_of(outer(class_.key)) if class_.template_parameters else ()
        for member in (
            m for m in siblings if m.category == "typedef" and not m.template_parameters
        ):
            name, arguments = split_arguments(member.declared.type or "")
            if name == bare_name(class_.key) and arguments:
                return [text for text, _ in split_declared(arguments[1:-1])]
        return []

    def choose_arguments(self, parameters: str | None, given: Sequence[str] = ()) -> list[str]:
        """Declares each parameter as an alias or a constant. Returns those that have no default."""
        needed = []
        declared = zip(split_declared(parameters or ""), template_names(parameters), strict=True)
        for item, chosen in zip_longest(declared, given):
            if item is None:
                break
            (text, default), name = item
            self.is_template, name = True, name or f"dts_unnamed{len(self.aliases)}"
            value = chosen or default
            if re.match(r"(?:class|typename)\b\s*(?:\.\.\.)?\s*\w*$", text):
                usual = next(pair for form, pair in _ARGUMENTS.items() if re.fullmatch(form, name))
                self.aliases[name] = f"using {name} = {self.type(value) or usual[self._choice]};"
            elif not (default and name.startswith("dts_")):
                type_ = self.type(text.removesuffix(name))
                constant = self.type(value) if value else f"dts_id<{type_}>(1)"
                self.aliases[name] = f"constexpr auto {name} = {constant};"
            needed += [name] if chosen or not default else []
        return needed

    def type(self, text: str | None, is_own_name: bool = False, depth: int = 0) -> str:
        """Rewrites a type that was written in this scope, so that it can stand outside."""

        def qualified(match: re.Match[str]) -> str:
            name = "".join(match[0].split())
            if is_own_name and not match.start():
                return name
            if depth < _DEEPEST and (gone := self._lost_typedef(name)):  # a caller need not name it
                return f"dts_id<{self.type(written_type(gone), depth=depth + 1)}>"
            first = name.partition("::")[0]
            for holder, alias in self._holders:
                if first == bare_name(holder.key) and not match[1]:
                    return alias + name.removeprefix(first)
                if any(
                    self._declares(key, first)
                    for key in (holder.key, *self._old.ancestors(holder.key))
                ):
                    return f"{alias}::{name}"
            return name

        text = _SPECIFIERS.sub("", text or "")
        text = text.replace("...", "") if self.is_template else text  # a pack has one element
        return _NAME.sub(qualified, text)

    def _declares(self, key: str, name: str) -> bool:
        members = (member for member in self._old.named(key, name) if member.category != "function")
        return f"{key}.{name}" in self._old.snapshot.classes or any(members)

    def _lost_typedef(self, name: str) -> Member | None:
        """Returns the typedef that a name means, if the new release no longer has it."""
        for home in self._old.visible(self.key, name.removeprefix("::")):
            for member in self._old.named(*home):
                is_kept = self._new.named(*home) or plain(member.name) in self._new.snapshot.classes
                is_plain = member.category == "typedef" and not member.template_parameters
                return (
                    member if is_plain and not is_kept and "{" not in written_type(member) else None
                )
        return None


def written_type(member: Member) -> str:
    """Returns the type of a variable, or what a typedef stands for."""
    return f"{member.declared.type or ''}{member.declared.args or ''}"


def scopes_of(old: Library, new: Library, entity: Class | Member) -> Iterator[Scope]:
    """Yields the scope of a declaration, once for each choice of template arguments."""
    owner = entity if isinstance(entity, Class) else entity.class_
    key = owner.key if owner else entity.scope if isinstance(entity, Member) else ""
    for choice in (0, 1):
        scope = Scope(old, new, owner, key, choice)
        yield scope
        if not scope.is_template:
            return
