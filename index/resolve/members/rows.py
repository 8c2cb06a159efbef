"""Makes the one row that each member gets, however many pages list it."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ...domain.coverage import Problem
from ...domain.declaration import Declaration, Parameter
from ...domain.facts import Kind, ParsedMember, ParsedPage
from ...domain.languages import Language, language_of, usual_language
from ...domain.model import MemberFileRow, MemberRow, key_of
from ...domain.registry import Model
from ...domain.signatures.parameters import parameter_from
from ...domain.signatures.splitting import bare_name, split_list, split_scope
from ...domain.target import Target, key_at
from ...text.declarations import write_member
from ..corpus import Corpus

_DOTTED = (Language.PYTHON, Language.JAVA, Language.CSHARP)
_WORD = re.compile(r"[\w$.]+")
_UNTYPED = (Language.PYTHON, Language.FORTRAN)
# From 1.14 or so, an anonymous union is a class, but the source reaches its fields without it.
_ANONYMOUS = re.compile(r"(?:^|::)\[\w+\]\.__unnamed\d+__")


class Place(Struct, frozen=True):
    """Says where a member was found, and who owns it."""

    page: str  # that lists the member
    class_id: str | None
    namespace_id: str | None
    file: str | None

    @property
    def owner(self) -> str:
        return self.class_id or self.namespace_id or self.page


class MemberRegistry:
    """Adds members' rows to the model, and finds them again by any link that leads to them."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus, self._model = corpus, model
        self.aliases: dict[Target, str] = {}  # other places that show a member
        self.sources: dict[str, ParsedMember] = {}  # what each row was made from
        self.files: dict[MemberFileRow[str], None] = {}
        self.unread_references = self.unsure_in_listings = 0
        self.declared_in_listings: dict[str, dict[str, int]] = {}  # by file: each one's line
        self._by_group_anchor: dict[str, str] = {}
        # Each member as its own page shows it, which is where its block is.
        self._at_home: dict[str, dict[str, ParsedMember]] = defaultdict(dict)
        for page in corpus.all_pages():
            self._at_home[page.refid].update((m.anchor, m) for m in page.members if not m.home)
        groups: dict[str, list[str]] = defaultdict(list)
        for page in corpus.pages(Kind.GROUP).values():
            for member in page.members:
                if not member.home and page.refid not in groups[member.anchor]:
                    groups[member.anchor].append(page.refid)
        # Two functions with one signature share an anchor, even in different groups.
        self._only_group = {anchor: pages[0] for anchor, pages in groups.items() if not pages[1:]}
        # Possible owners, by name.
        self.namespaces = {row.name: key for key, row in model.namespaces.items()}
        self.classes = {row.name: key for key, row in model.classes.items() if row.origin == "site"}
        names = (*self.namespaces, *self.classes)
        dotted = sum("::" not in name and "." in name for name in names)
        self._usual_separator = "." if dotted > sum("::" in name for name in names) else "::"
        own_files = {key: row.name for key, row in model.files.items() if row.origin != "external"}
        self._languages: dict[str | None, Language | None] = {
            key: language_of(name) for key, name in own_files.items()
        }
        self._usual_language = usual_language(own_files.values())

    def language_in(self, file: str | None) -> Language:
        return self._languages.get(file) or self._usual_language

    def find(self, target: Target | None) -> str | None:
        """Returns the key of the member that a link leads to."""
        if not target or not target.anchor:
            return None
        page = target.page.removesuffix(f"_{target.anchor}")  # SEPARATE_MEMBER_PAGES
        if (key := key_at(page, target.anchor)) in self._model.members:
            return key
        return (
            self.aliases.get(Target(page, target.anchor))
            or self.aliases.get(target)
            or self._by_group_anchor.get(target.anchor)
        )

    def at_home(self, member: ParsedMember) -> ParsedMember:
        """Returns the member, merged with what the page that documents it shows."""
        home = self._only_group.get(member.anchor) or member.home
        documented = self._at_home[home].get(member.anchor) if home else None
        if not documented or documented is member:
            return member
        own, other = member.declaration, documented.declaration
        enumerators = {split_scope(value.name)[1]: value for value in member.enumerators}
        for value in documented.enumerators:
            in_table = enumerators.get(name := split_scope(value.name)[1], value)
            declaration = replace(
                value.declaration, value=in_table.declaration.value or value.declaration.value
            )
            enumerators[name] = replace(value, home=value.home or home, declaration=declaration)
        has_block = documented.declared_as is not None and len(own.parameters) == len(
            other.parameters
        )
        marks = sorted({*own.marks, *other.marks})
        return replace(
            member,
            declaration=replace(
                own,
                protection=own.protection or other.protection,
                virtualness=own.virtualness or other.virtualness,
                value=own.value or other.value,
                specifiers=", ".join(marks) if marks else other.specifiers,
                parameters=other.parameters if has_block and other.kind else own.parameters,
            ),
            description=member.description | documented.description,
            defined_in=member.defined_in or documented.defined_in,
            line=member.line or documented.line,
            mentions=documented.mentions,
            declared_as=member.declared_as or documented.declared_as,
            enumerators=tuple(enumerators.values()),
        )

    def add(
        self,
        member: ParsedMember,
        page: str,
        *,
        class_id: str | None = None,
        namespace_id: str | None = None,
        file: str | None,
    ) -> str:
        """Adds a member that `page` lists, with its enumerators, and returns its key."""
        member = self.at_home(member)
        place = Place(page, class_id, namespace_id, file if file in self._model.files else None)
        scope, name = self._scope_and_name(member, place)
        is_dotted = "." in scope and "{" not in scope  # unlike `anonymous_namespace{a.cpp}`
        separator = "::" if "::" in scope else "." if is_dotted else self._separator_in(file)
        key = key_at(place.owner, member.anchor)
        if key in self._model.members:
            return key
        if not name:
            member = replace(member, declaration=replace(member.declaration, kind="anonymous enum"))
        shown_name = name or "(anonymous enum)"
        self._store(
            key, member, place, name, scope + separator + shown_name if scope else shown_name
        )
        is_scoped = member.is_scoped or separator == "."  # as every enum is in C#
        for position, value in enumerate(member.enumerators, 1):
            short = split_scope(value.name)[1]
            own_key = key_at(place.owner, value.anchor) if value.anchor else key_of(key, short)
            declaration = replace(value.declaration, protection=member.declaration.protection)
            value = replace(
                value, declaration=declaration, home=value.home if value.anchor else member.home
            )
            if own_key not in self._model.members:
                whole = separator.join(filter(None, (scope, name if is_scoped else "", short)))
                self._store(own_key, value, place, short, whole)
                row = self._model.members[own_key]
                self._model.members[own_key] = replace(
                    row,
                    enum_id=key,
                    position=position,
                    url=row.url if value.anchor else self._model.members[key].url,
                )
        return key

    def declared_in(self, key: str, member: ParsedMember, files: list[str]) -> None:
        """Notes that these files list the member too, and so its enumerators."""
        model, scope = self._model, self._model.members[key].namespace_id
        for file in files:
            self.aliases[Target(file, member.anchor)] = key
            self.files[MemberFileRow(member_id=key, file_id=file)] = None
            for value in member.enumerators:
                if value.anchor and (own := key_at(scope or "", value.anchor)) in model.members:
                    self.aliases[Target(file, value.anchor)] = own

    def _scope_and_name(self, member: ParsedMember, place: Place) -> tuple[str, str]:
        scope, name = scope_of(member), split_scope(member.name)[1]
        if not place.class_id:
            namespace = place.namespace_id
            return (self._model.namespaces[namespace].name if namespace else scope), name
        owner = _ANONYMOUS.sub("", self._model.classes[place.class_id].name)
        # On its own page, a class qualifies a name with itself only by mistake. C# qualifies one
        # with the interface that it implements, and a friend can be of any scope.
        is_whole = place.class_id == place.page and (
            not scope or bare_name(scope) != bare_name(owner)
        )
        return owner, member.name if is_whole else name

    def _store(
        self, key: str, member: ParsedMember, place: Place, name: str, qualified_name: str
    ) -> None:
        declaration, language = member.declaration, self.language_in(place.file)
        if not place.class_id:
            protection = None if declaration.protection == "public" else declaration.protection
            declaration = replace(declaration, protection=protection, virtualness=None)
        is_dotted = qualified_name.endswith(f".{name}")
        if declaration.args and declaration.kind == "variable" and is_dotted:
            declaration = _with_whole_annotation(declaration)
        if language in _UNTYPED:
            declaration = replace(
                declaration, parameters=tuple(map(_named, declaration.parameters))
            )
        home = member.home or place.page
        if group := self._only_group.get(member.anchor):  # wherever its links lead
            self._by_group_anchor.setdefault(member.anchor, key)
            home = group if member.home is None else home
        if home != place.owner and member.anchor:
            shown_in = home.removesuffix(f"_{member.anchor}")  # SEPARATE_MEMBER_PAGES
            self.aliases.setdefault(Target(shown_in, member.anchor), key)
        self.sources[key] = member
        if name in ("__declspec", "__attribute__") and declaration.is_callable:
            message = f"Doxygen seems to have misread a declaration, as it names a function {name}"
            self._model.report(self._corpus.path_of.get(home, home), Problem.DOUBTFUL, message)
        signature = _signature(name, declaration, language, bool(place.class_id))
        is_method = place.class_id and declaration.is_callable and language == Language.CPP
        if declaration.type and is_method and is_constructor_or_destructor(qualified_name):
            # What stands before its name is a macro or a specifier, and the signature keeps it.
            declaration = replace(declaration, type=None)
        if declaration.value and declaration.value.startswith("="):  # a macro's body can
            declaration = replace(declaration, value=declaration.value[1:].strip() or None)
        defined_in = member.defined_in if member.defined_in in self._model.files else None
        self._model.members[key] = MemberRow(
            class_id=place.class_id,
            namespace_id=place.namespace_id,
            file_id=place.file,
            page=home,
            anchor=member.anchor,
            name=name,
            qualified_name=qualified_name,
            declaration=declaration,
            description=member.description,
            url=self._corpus.url(home, member.anchor),
            signature=signature,
            line=member.line,
            definition_file_id=defined_in,
        )

    def _separator_in(self, file: str | None) -> str:
        """Returns what joins scopes in a file's language, since a site can mix languages."""
        language = self._languages.get(file)
        if language in _DOTTED:
            return "."
        return "::" if language == Language.CPP else self._usual_separator


@lru_cache(maxsize=16384)  # overrides repeat one another, and so share one text
def _signature(name: str, declared: Declaration, language: Language, in_class: bool) -> str:
    return write_member(name, _with_names_of_text(declared), language, in_class)


def _with_names_of_text(declared: Declaration) -> Declaration:
    """Renames the parameters in `args` as the definition does, since the text uses its names."""
    args = declared.args or ""
    if {p.name for p in declared.parameters if p.name} <= set(_WORD.findall(args)):
        return declared
    items = split_list(args, 1)[0]
    for (start, end, _), parameter in reversed(list(zip(items, declared.parameters, strict=False))):
        old = parameter_from(args[start:end], None).name
        if old and parameter.name and len(items) == len(declared.parameters):
            *_, last = re.finditer(rf"(?<!\w){re.escape(old)}(?!\w)", args[start:end])
            place = start + last.start()
            args = args[:place] + parameter.name + args[place + len(old) :]
    return replace(declared, args=args)


def _named(parameter: Parameter) -> Parameter:
    """Takes a parameter of one word for a name and not a type, as in Python and Fortran."""
    if parameter.name or not (parameter.type or "").isidentifier():
        return parameter
    return replace(parameter, name=parameter.type, type=None)


def _with_whole_annotation(variable: Declaration) -> Declaration:
    """Rejoins Python's `list[str]` or `int | None`, which Doxygen splits around the name."""
    args = variable.args or ""
    if not args.startswith(("[", "|")) or not args.strip("[]"):
        return variable  # Java's `a[]`
    return replace(
        variable, type=f"{variable.type or ''}{' ' if args[0] == '|' else ''}{args}", args=None
    )


def scope_of(member: ParsedMember) -> str:
    """Returns the scope in a member's name. An anonymous enum's is in its enumerators' names."""
    return split_scope(member.name or next((value.name for value in member.enumerators), ""))[0]


def home_of(member: ParsedMember, page: ParsedPage) -> str | None:
    """Returns the page that a member's row links to, or None if it has no link."""
    if member.home is None:
        return None
    return member.home.removesuffix(f"_{member.anchor}") or page.refid


def is_constructor_or_destructor(qualified_name: str) -> bool:
    scope, name = split_scope(qualified_name)
    return name.lstrip("~") == bare_name(scope)
