"""Writes ordinary uses of a declaration, for a compiler to try with both releases."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ....domain.declaration import PURE
from ....domain.signatures.parameters import template_names
from ....domain.signatures.splitting import bare_name
from ....domain.signatures.types import Type
from ....domain.source_code import words_in
from ....domain.verdicts import Rule
from ...model import Class, Member
from ...model.members import MACROS
from ..library import Library
from ..overloads import Overload
from .bases import is_only_a_helper
from .spelling import SELF, Scope, scopes_of, written_type

_PREFIX_OPERATORS = ("+", "-", "*", "&", "!", "~", "++", "--")
_ALIAS = re.compile(r"\bnamespace\s+(\w+)\s*=")
_STRING = Type("std::basic_string<char>")
_MOST_FIELDS = 50
_OWN_NAMESPACE = "dts_probe"


class Probe(NamedTuple):
    """Holds one use. It says nothing if its `setting` fails, as when a type in it is gone."""

    entity: Class | Member
    name: str  # of the change that it would show
    rule: Rule | None  # what it tests. None for the plain use, which many rules can break
    setting: str
    use: str
    end: str  # closes what the setting opens
    holder: "Probe | None" = None  # its setting instantiates the class template round this one

    def code(self, number: int, with_use: bool) -> str:
        """Writes its two lines, in a namespace that no probe of another number has."""
        setting = self.setting.replace(_OWN_NAMESPACE, f"dts_probe{number}", 1)
        return f"{setting}\n{self.use * with_use}{self.end}"


class _Call(NamedTuple):
    """Describes one way to call a function."""

    rule: Rule | None
    parameters: str  # of the function that makes the call
    arguments: list[str]
    template_arguments: str
    keeps_result: bool = False


class ProbeWriter:
    """Writes the probes of the old release's classes and members."""

    def __init__(self, old: Library, new: Library) -> None:
        self._old, self._new = old, new
        self._namespace_aliases = set(_ALIAS.findall("\n".join(new.snapshot.sources.values())))

    def _probe(
        self,
        scope: Scope,
        entity: Class | Member,
        rule: Rule | None,
        use: str,
        types: Sequence[str] = (),
        name: str | None = None,
        derives: bool = False,
    ) -> Probe:
        """Wraps a use, in which `dts_0` and so on stand for `types`, in namespaces of its own."""
        if self._namespace_aliases.isdisjoint(scope.namespaces):
            namespaces, used = [*scope.namespaces, _OWN_NAMESPACE], []
        else:  # an alias cannot be opened
            namespaces, used = [_OWN_NAMESPACE], list(accumulate(scope.namespaces, "{}::{}".format))
        opening = "".join(f"namespace {namespace} {{ " for namespace in namespaces)
        opening += "".join(f"using namespace ::{namespace}; " for namespace in used)
        inner = [f"struct dts_derived : {SELF} {{"] * derives
        inner += (f"using dts_{n} = {scope.type(type_)};" for n, type_ in enumerate(types))
        setting = opening + " ".join([*scope.aliases_for(" ".join([*inner, use])), *inner])
        end, holder = " }" * len(namespaces), None
        if scope.is_in_template and SELF in setting:
            whole = f"{opening}{' '.join(scope.aliases_for(SELF))} char dts_size[sizeof({SELF})];"
            holder = Probe(
                self._old.classes.get(scope.key, entity), "", None, _one_line(whole), "", end
            )
        lines = _one_line(setting), _one_line(use)
        return Probe(entity, name or entity.name, rule, *lines, " };" * derives + end, holder)

    def of_class(self, class_: Class) -> Iterator[Probe]:
        """Yields uses that name a class, derive from it, make, copy, destroy and convert it."""
        own = f"{class_.name}::{bare_name(class_.name)}"
        fields = list(self._old.fields(class_.key).values())
        for scope in scopes_of(self._old, self._new, class_):
            if class_.protection not in (None, "public"):
                return
            named = scope.aliases.pop(SELF)
            yield self._probe(scope, class_, None, named.replace(SELF, "dts_named", 1))
            scope.aliases[SELF] = named
            yield self._probe(scope, class_, Rule.MADE_FINAL, f"struct dts_derived : {SELF} {{}};")
            for name, use in (
                (own, f"void dts_use() {{ {SELF} made; }}"),
                (own, f"void dts_use(const {SELF} &from) {{ {SELF} made(from); }}"),
                (
                    own,
                    f"void dts_use({SELF} &from) {{ {SELF} made(static_cast<{SELF} &&>(from)); }}",
                ),
                (
                    f"{class_.name}::operator=",
                    f"void dts_use({SELF} &to, const {SELF} &from) {{ to = from; }}",
                ),
                (
                    f"{class_.name}::~{bare_name(class_.name)}",
                    f"void dts_use({SELF} *made) {{ delete made; }}",
                ),
            ):
                yield self._probe(scope, class_, Rule.CONSTRUCTION_CHANGED, use, name=name)
            use = f"dts_derived(const dts_derived &from) : {SELF}(from) {{}}"
            yield self._probe(scope, class_, Rule.CONSTRUCTION_CHANGED, use, (), own, derives=True)
            if 0 < len(fields) <= _MOST_FIELDS and not any(m.declared.args for m in fields):
                parameters, arguments = _parameters(len(fields))
                use = f"void dts_use({parameters}) {{ {SELF} made = {{{', '.join(arguments)}}}; }}"
                types = list(map(written_type, fields))
                if not self._old.named(class_.key, bare_name(class_.key)):
                    yield self._probe(scope, class_, Rule.CONSTRUCTION_CHANGED, use, types, own)
            for base in self._old.snapshot.bases.get(class_.key, {}).values():
                use = f"void dts_use({SELF} *derived) {{ dts_0 *base = derived; }}"
                if not is_only_a_helper(self._old, base):
                    yield self._probe(scope, class_, Rule.BASE_REMOVED, use, base.instances[:1])

    def of_macro(self, macro: Member) -> Iterator[Probe]:
        """Yields a use of a macro that stood for a number or a string, and now has another body."""
        name, value = macro.short_name, self._old.value_of(macro)
        bodies = {now.value or "" for now in self._new.named(MACROS, name)} - {macro.value}
        # An open bracket would spoil the probes that follow.
        is_closed = all(b.count("(") == b.count(")") and not re.search("[{};]", b) for b in bodies)
        if bodies and is_closed and not macro.declared.args and value is not None:
            if isinstance(value, str):
                rule, use = Rule.TYPE_CHANGED, f'const char *dts_text = "" {name};'
            else:
                rule, use = Rule.NO_LONGER_CONSTANT, f"constexpr long double dts_number = ({name});"
            yield Probe(macro, macro.name, rule, f"namespace {_OWN_NAMESPACE} {{", use, " }")

    def of_member(self, member: Member, heir: Class | None = None) -> Iterator[Probe]:
        """Writes the uses of a member, or those that reach it through a class that inherits it."""
        for scope in scopes_of(self._old, self._new, heir or member):
            arguments = scope.choose_arguments(member.template_parameters)
            explicit = f"<{', '.join(arguments)}>" if member.template_parameters else ""
            name = f"{heir.name}::{member.short_name}" if heir else member.name
            uses_of = self._of_function if member.category == "function" else self._of_data
            for rule, use, types, derives in uses_of(scope, member, explicit):
                if not (heir and rule):
                    yield self._probe(scope, heir or member, rule, use, types, name, derives)

    def _of_function(
        self, scope: Scope, member: Member, explicit: str
    ) -> Iterator[tuple[Rule | None, str, list[str], bool]]:
        """Yields a function's uses: each one's rule, code and types, and whether it derives."""
        function = Overload(self._old, member)
        types = [p.type or "" for p in function.parameters if p.type != "..."]
        parameters, arguments = _parameters(len(types))
        result = member.short_name[8:] if function.is_conversion else member.parsed.written_result
        is_protected, kept = member.protection == "protected", f"dts_{len(types)}"
        types.append(
            result if result and not re.search(r"\b(?:auto|decltype)\b", result) else "void"
        )
        if function.can_be_overridden:
            qualifiers = " ".join(
                [*sorted(function.qualifiers, reverse=True), *function.marks & {"noexcept"}]
            )
            head = "~dts_derived" if function.is_destructor else f"{kept} {member.short_name}"
            yield Rule.OVERRIDES_BROKEN, f"{head}({parameters}) {qualifiers} override;", types, True
        if function.is_destructor or member.protection == "private":
            return
        temporaries = re.sub(r"\bdts_\d+", r"dts_moved<\g<0>>", parameters)
        # A parameter that the arguments do not give must be written out.
        named = template_names(member.template_parameters)
        is_deduced = words_in(" ".join(types[:-1])).issuperset(filter(None, named))
        usual = "" if is_deduced else explicit
        calls = [_Call(None, parameters, arguments, usual, types[-1].split()[-1:] != ["void"])]
        if calls[0].keeps_result or any("*" not in type_ for type_ in types[:-1]):
            calls.append(_Call(None, temporaries, arguments, usual))
        pairs = zip(arguments, function.types, strict=False)
        literals = ['"text"' if type_.value == _STRING else name for name, type_ in pairs]
        if literals != arguments:
            calls.append(_Call(None, parameters, literals, usual))
        for count in range(function.required, len(arguments)):
            calls.append(_Call(Rule.DEFAULT_REMOVED, parameters, arguments[:count], usual))
        if explicit and not function.is_constructor:
            calls.append(_Call(Rule.TEMPLATE_CHANGED, parameters, arguments, explicit))
        for rule, declared, given, instance, keeps_result in calls:
            needed = types if keeps_result or function.is_conversion else types[:-1]
            if function.is_constructor:
                argument_list, members = ", ".join(given), self._old.members_of(member.scope)
                made = f"{SELF} made{f'({argument_list})' if given else ''};"
                yield rule, f"void dts_use({declared}) {{ {made} }}", needed, False
                if is_protected or any(m.declared.virtualness == PURE for m in members):
                    use = f"dts_derived({declared}) : {SELF}({argument_list}) {{}}"
                    yield rule, use, needed, True
                continue
            object_ = _object(function, "dts_derived" if is_protected else SELF)
            call = _call(scope, function, given, instance)
            body = _KEEP.format(kept, call) if keeps_result else f"{call};"
            head = f"static void dts_use({', '.join(filter(None, [object_, declared]))})"
            yield rule, f"{head} {{ {body} }}", needed, is_protected
        is_implicit = "explicit" not in function.marks
        if is_implicit and function.is_constructor and arguments and function.required < 2:
            use = f"void dts_use(dts_0 from) {{ {SELF} made = from; }}"
            yield Rule.MADE_EXPLICIT, use, types, False
        elif is_implicit and function.is_conversion:
            use = f"void dts_use({_object(function, SELF)}) {{ {kept} kept = dts_object; }}"
            yield Rule.MADE_EXPLICIT, use, types, False

    def _of_data(
        self, scope: Scope, member: Member, explicit: str
    ) -> Iterator[tuple[Rule | None, str, list[str], bool]]:
        """Yields the uses of a variable, a typedef, an enum or an enumerator, in the same form."""
        derives, type_ = member.protection == "protected", written_type(member)
        enum = member.enum if member.enum and "scoped" in member.enum.declared.marks else None
        name = (
            scope.prefix + (f"{enum.short_name}::" if enum else "") + member.short_name + explicit
        )
        is_field = member.is_field
        object_ = f"{'dts_derived' if derives else SELF} &dts_object" if is_field else ""
        name = f"dts_object.{member.short_name}" if is_field else name
        uses: list[tuple[Rule | None, str, str]] = []  # each with its parameter and its body
        if member.category in ("typedef", "enum"):
            uses.append((None, "", f"using named = {name};"))
        else:
            uses.append((None, object_, f"(void){name};"))
        if member.category == "enum":
            uses.append((Rule.MADE_SCOPED, f"{name} value", "long long number = value;"))
        elif member.category == "typedef" and "{" not in type_:
            type_ = re.sub(r"^(const )?(?:struct|union|enum) ", r"\1", type_)
            uses.append((Rule.TYPE_CHANGED, "dts_0 value", f"{name} same = value; value = same;"))
        elif member.category == "variable" and "{" not in type_:
            assigned = ", ".join(filter(None, [object_, "dts_0 value"]))
            uses.append((Rule.TYPE_CHANGED, object_, f"dts_0 value = {name};"))
            uses.append((Rule.TYPE_CHANGED, assigned, f"{name} = value;"))
            if not is_field:
                uses.append((Rule.NO_LONGER_CONSTANT, "", f"constexpr auto value = {name};"))
        for rule, parameter, body in uses:
            types = [type_] if "dts_0" in parameter + body else []
            yield rule, f"static void dts_use({parameter}) {{ {body} }}", types, derives


# An object that a call gives must have the old one's members too, which a conversion does not show.
_KEEP = (
    "{0} kept = {1}; static_assert(dts_derives<dts_bare<{0}>, dts_bare<decltype({1})>>::value, "
    '"the result is of another class");'
)


def _parameters(count: int) -> tuple[str, list[str]]:
    """Returns a list of parameters, and the arguments that pass them on."""
    declared = ", ".join(f"dts_{number} dts_a{number}" for number in range(count))
    return declared, [
        f"static_cast<dts_passed<decltype(dts_a{n})>>(dts_a{n})" for n in range(count)
    ]


def _object(function: Overload, class_: str) -> str:
    """Writes the parameter that a method is called on, or nothing for another function."""
    return (
        f"{'const ' * ('const' in function.qualifiers)}{class_} &dts_object" * function.has_object
    )


def _one_line(code: str) -> str:
    return " ".join(code.split())


def _call(scope: Scope, function: Overload, arguments: list[str], explicit: str) -> str:
    """Writes a call of a function. An operator goes by its sign, wherever it is declared."""
    name, argument_list = function.member.short_name, ", ".join(arguments)
    object_ = (
        "static_cast<dts_self &&>(dts_object)" if "&&" in function.qualifiers else "dts_object"
    )
    operands, sign = [object_] * function.has_object + arguments, name[8:].strip()
    if function.is_conversion:
        return f"static_cast<dts_0>({object_})"
    if function.is_operator and sign in ("()", "[]"):
        return f"{object_}{sign[0]}{argument_list}{sign[1]}"
    if function.is_operator and len(operands) == 1 and sign in _PREFIX_OPERATORS:
        return f"({sign}{operands[0]})"
    if function.is_operator and len(operands) == 2:
        return f"({operands[0]} {sign} {operands[1] * (sign not in ('++', '--'))})"
    prefix = "" if function.member.kind == "friend" else scope.prefix
    return f"{f'{object_}.' if function.has_object else prefix}{name}{explicit}({argument_list})"
