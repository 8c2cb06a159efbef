"""Finds where one file uses a class, a member or a header of the library."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from doxygen_to_sqlite.analysis.compare.overloads import is_conversion
from doxygen_to_sqlite.analysis.model import Class, Entity, File, Member
from doxygen_to_sqlite.analysis.model.members import MACROS
from doxygen_to_sqlite.analysis.uses.names import Names
from doxygen_to_sqlite.analysis.uses.project import ProjectFile, is_spelled
from doxygen_to_sqlite.domain.names import last_part
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments, split_scope
from doxygen_to_sqlite.domain.source_code import words_in

_ARGUMENTS = re.compile(r"(?:<[^;{}()]*?>)?\s*")
_DECLARATOR = re.compile(r"(?:<[^;{}()]*?>)?\s*(?:const\s+)?(>+|[*&]|::|\w+)?\s*([({=;,]?)")
_HOLDERS = {"unique_ptr", "shared_ptr", "optional", "auto", "decltype", "reference_wrapper"}


_MOST_RIVALS = 20


def _is_overload(other: Member, member: Member) -> bool:
    return other.category == "function" and other.parsed.key.types != member.parsed.key.types


class Occurrence(NamedTuple):
    place: int
    is_doubtful: bool


class Finder:
    def __init__(self, source: ProjectFile, names: Names) -> None:
        self.source, self._names, self._library = source, names, names.library
        self.places = source.places
        self.family = cache(self._family)

    @cached_property
    def headers(self) -> set[str]:
        """The library's that it brings in."""
        return set().union(*map(self._names.included_by, self.source.visible_includes))

    def _family(self, key: str, with_derived: bool = True) -> set[str]:
        """With the user's own aliases and derived classes."""
        names = set((self._names.of_family if with_derived else self._names.of_class)(key))
        derived = [(c.name, c.bases) for c in self.source.visible_classes if with_derived]
        links = [*self.source.visible_aliases.items(), *derived]
        while more := {name for name, words in links if names.intersection(words)} - names:
            names |= more
        return names

    def _could_have(self, entity: Entity, names: set[str]) -> bool:
        """With no include of the library's, it may get one from a header that we were not given."""
        is_named = any(name in source.places for name in names for source in self.source.seen)
        paths = self._library.headers_of(entity)
        own = {last_part(source.path) for source in self.source.seen}
        quoted = (i.spelling for source in self.source.seen for i in source.includes if i.is_quoted)
        has_unknown = any(
            last_part(q) not in own and not self._names.included_by(q) for q in quoted
        )
        return is_named or has_unknown or not paths.isdisjoint(self.headers)

    def uses(self, entity: Entity) -> Iterator[Occurrence]:
        if isinstance(entity, Class):
            scope, name = split_scope(entity.key)
            yield from self._named(bare_name(name), scope, entity)
        elif not isinstance(entity, Member):
            yield from self._named(bare_name(entity.name), split_scope(entity.name)[0], entity)
        elif entity.scope == MACROS:
            yield from (
                Occurrence(place, False) for place in self.places.get(entity.short_name, ())
            )
        elif entity.in_class and entity.short_name.lstrip("~") == bare_name(entity.scope):
            yield from self._constructions(entity)
        elif re.match(r"operator\b", entity.short_name):
            yield from self._operations(entity)
        else:
            name = entity.short_name.rpartition(".")[2]
            rivals = [m for m in self._library.named(entity.scope, name) if _is_overload(m, entity)]
            for place, is_doubtful in self._named(name, entity.scope, entity):
                if self._takes(entity, end := place + len(name)):
                    is_shared = any(self._takes(rival, end) for rival in rivals[:_MOST_RIVALS])
                    yield Occurrence(place, is_doubtful or is_shared)

    def includes(self, file: File) -> Iterator[int]:
        """Their lines."""
        path = self._library.snapshot.file(file.id) or ""
        return (found.line for found in self.source.includes if is_spelled(path, found.spelling))

    def _named(self, name: str, scope: str, entity: Entity) -> Iterator[Occurrence]:
        for place in self.places.get(name, ()):
            if (is_sure := self._means(name, place, scope, entity)) is not False:
                yield Occurrence(place, is_sure is None)

    def _means(self, name: str, place: int, scope: str, entity: Entity) -> bool | None:
        """Whether the name there means that of the scope. None if we cannot tell."""
        source, (sign, word) = self.source, self.source.before(place)
        in_class = scope in self._library.snapshot.classes
        holders = self.family(scope) if in_class else {bare_name(scope)}
        enum = entity.enum if isinstance(entity, Member) else None
        if sign == "::" and word:
            meant = {word, *source.visible_aliases.get(word, ())}
            return bool(meant & holders) or word == (enum and enum.short_name)
        if sign == "." and not (in_class and isinstance(entity, Member)):
            return False
        if sign == "." and word != "this":
            return self._is_object(word, place, holders, entity)
        if in_class:  # it is inherited
            is_inside = any(class_.name in holders for class_ in source.visible_classes)
            return (
                None
                if is_inside or scope.rpartition(".")[2] in source.visible_namespaces
                else False
            )
        if not scope or not source.visible_namespaces.isdisjoint((bare_name(scope), name)):
            is_own = any(v.place < place for v in source.variables.get(name, ())[:1])
            return (None if is_own else True) if self._could_have(entity, set()) else None
        is_call = source.after(place + len(name))[:1] == "(" and entity.kind in (
            "function",
            "friend",
        )
        return None if is_call and self._could_have(entity, set()) else False  # by its arguments

    def _is_object(self, word: str, place: int, family: set[str], entity: Entity) -> bool | None:
        is_own_variable = word and not self.source.before(place - 1 - len(word)).sign
        types = [v.type for v in self.source.declared(word, place)] if word else []
        found = {self._is_of(words, family) for words in types}
        if True in found:
            return True if len(found) == 1 else None
        if found == {False} and is_own_variable:
            return False
        return None if self._could_have(entity, family) else False

    def _is_of(self, words: list[str], family: set[str]) -> bool | None:
        if family.intersection(words):
            return True if "std" not in words or _HOLDERS.intersection(words) else None
        own = {class_.name for class_ in self.source.visible_classes}
        is_known = words[-1] in self._names.all_classes or words[-1] in own or words[0] == "std"
        return False if is_known and "iterator" not in words[-1] else None

    def _takes(self, member: Member, end: int) -> bool:
        """False only if a call follows that has too many arguments for it, or too few."""
        gap = _ARGUMENTS.match(self.source.code, end)
        bracket = gap.end() if gap else end
        is_call = member.category == "function" and self.source.code[bracket : bracket + 1] == "("
        return not is_call or self.fits(member, bracket)

    def fits(self, member: Member, bracket: int) -> bool:
        given, signature = self.source.arguments_at(bracket), member.parsed
        if given is None or given == ["void"] or "..." in (member.declared.args or ""):
            return True
        return signature.required <= len(given) <= len(signature.parameters)

    def objects(self, family: set[str]) -> Iterator[tuple[str, int]]:
        """Each name and place of a variable that may be of one of these classes."""
        source = self.source
        declared = (v for seen in source.seen for found in seen.variables.values() for v in found)
        for name in {variable.name for variable in declared if family.intersection(variable.type)}:
            for place in self.places.get(name, ()):
                if any(family.intersection(v.type) for v in source.declared(name, place)):
                    yield name, place

    def deduced(self, family: set[str]) -> Iterator[tuple[int, bool]]:
        """The places of each `auto` variable that may be of one, and whether it is a loop's."""
        givers = set().union(*(self._names.giving.get(name, ()) for name in family))
        for name, start, end, words, is_loop in self.source.auto_variables:
            if givers.intersection(words) or (is_loop and "begin" in givers):
                places = self.places[name]
                later = places[bisect_left(places, start) : bisect_left(places, end)]
                yield from ((place, is_loop) for place in later)

    def _constructions(self, member: Member) -> Iterator[Occurrence]:
        source, names = self.source, self.family(member.scope, False)
        scope = split_scope(member.scope)[0]
        for name in names:
            hits = self._named(name, scope, member.class_ or member)
            own = (Occurrence(place, False) for place in self.places.get(name, ()))
            for place, is_doubtful in hits if name in self._names.of_class(member.scope) else own:
                found = _DECLARATOR.match(source.code, place + len(name))
                sign, opener = (found[1] or "", found[2]) if found else ("", "")
                if sign in ("*", "&", "::") or not found:
                    continue
                if opener in ("(", "{") and not self.fits(member, found.end() - 1):
                    continue
                is_plain = opener in ("(", "{") or (opener == ";" and not member.parsed.required)
                if is_plain or opener == "=" or not member.parsed.required or sign[:1] == ">":
                    yield Occurrence(place, is_doubtful or not is_plain)
        for name, place in self.objects(names):  # as in a list of initialisers, or `a = {1, 2}`
            call = re.match(r"\s*(?:=\s*(?=\{))?[({]", source.after(place + len(name)))
            if call and self.fits(member, source.code.index(call[0][-1], place)):
                yield Occurrence(place, True)

    def _operations(self, member: Member) -> Iterator[Occurrence]:
        types = (type_.name for type_ in member.parsed.key.types)
        read = (self._library.types.read(member.scope, name).name for name in types)
        keys = [member.scope] if member.in_class else [split_arguments(name)[0] for name in read]
        classes = [key for key in keys if key in self._library.snapshot.classes]
        family = set().union(*map(self.family, classes))
        if is_conversion(member):
            yield from self.whole_objects(family)
            return
        sign = member.short_name.removeprefix("operator").strip()[:2].rstrip(")]")
        beside = re.compile(rf"(?<![-+*/<>=!&|]){re.escape(sign)}(?![<>=&|])")
        places = [place for _, place in self.objects(family)]
        for place, is_loop in self.deduced(family):  # a loop uses its iterator's operators unseen
            yield from [Occurrence(place, True)] if is_loop and sign in ("*", "++", "!=") else ()
            places.append(place)
        places += (place for name in family for place in self.places.get(name, ()))
        yield from (Occurrence(p, True) for p in places if beside.search(self.source.line_round(p)))

    def whole_objects(self, family: set[str]) -> Iterator[Occurrence]:
        """Where one is passed, assigned or returned, and so may be copied or converted."""
        for name, place in self.objects(family):
            is_declaration = any(
                self.source.line_at(v.place) == self.source.line_at(place)
                for v in self.source.variables.get(name, ())
            )
            after = self.source.after(place + len(name))
            if not after.startswith((".", "->")) and not (is_declaration and after[:1] in ";({"):
                yield Occurrence(place, True)

    def user_classes(self, names: Iterable[str]) -> Iterator[Occurrence]:
        """Where classes of these names are defined, or objects of them are made."""
        for name in names:
            for place in self.places.get(name, ()):
                found = _DECLARATOR.match(self.source.code, place + len(name))
                if not found or found[1] not in ("*", "&", "::"):
                    yield Occurrence(place, True)

    def holders_of(self, key: str) -> set[str]:
        """The user's classes that derive from a class, or have a field of it."""
        family, found = self.family(key, False), set()
        for source in self.source.seen:
            variables = (v for named in source.variables.values() for v in named if v.is_object)
            places = [v.place for v in variables if family.intersection(v.type)]
            ends = {source.end_of_block(place) for place in places}
            found |= {
                c.name for c in source.classes if c.end in ends or family.intersection(c.bases)
            }
        return found

    def results_of(self, hit: Occurrence, is_type: bool) -> Iterator[Occurrence]:
        """The later uses of what is declared with this type, or is `auto` and starts from this."""
        source = self.source
        start = max(source.code.rfind(sign, max(hit.place - 400, 0), hit.place) for sign in ";{}")
        for name in words_in(source.code[start + 1 : hit.place + 200].partition(";")[0]):
            for variable in source.variables.get(name, ()):
                is_here = start < variable.place <= hit.place
                word = re.match(r"\w+", source.after(hit.place))
                has_it = (word[0] if is_type and word else "auto") in variable.type
                head = source.code[variable.place : hit.place] if is_here else ""
                takes_it = is_type and head.count("(") > head.count(")") and f"{name}(" in head
                if is_here and (has_it or takes_it):
                    end = source.end_of_block(variable.place)
                    later = (place for place in self.places[name] if hit.place < place < end)
                    yield from (
                        Occurrence(place, True) for place in later if not source.before(place).sign
                    )
