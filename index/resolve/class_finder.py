"""Says which class a link means. An instance links to its template's page, so labels count too."""

import re
from collections import defaultdict

from msgspec.structs import replace

from ..domain.facts import CLASS_GRAPHS, Kind
from ..domain.languages import Language, usual_language
from ..domain.model import ClassRow
from ..domain.names import squeeze
from ..domain.registry import Model
from ..domain.signatures.splitting import (
    arguments_in_title,
    bare_name,
    split_arguments,
    split_scope,
)
from ..domain.target import Link
from .corpus import Corpus

_ESCAPE = re.compile(r"_1_1|_([_a-z])")
_SCOPED_PAGE = re.compile(r"(?:^|/)(?:class|struct)((?:[^\W_]|_[_a-z]|_1_1)+)\.x?html$")


class ClassFinder:
    """Gives each linked or unlinked class name a key. That of an external class starts with `~`."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._model = model
        self._is_cpp = usual_language(row.name for row in model.files.values()) == Language.CPP
        self._keys: dict[Link, str] = {}
        self._externals: dict[str, ClassRow[str]] = {}
        self._families: dict[str, str] = {}
        # How each class writes its own arguments: "" if it has none. Absent if we cannot know.
        self._own_arguments: dict[str, set[str]] = defaultdict(set)
        for refid, page in corpus.pages(Kind.CLASS).items():
            self._own_arguments[refid].add(squeeze(arguments_in_title(page.title)))
        for drawn in corpus.graphs(*CLASS_GRAPHS):
            graph = drawn.graph
            primaries = [edge.target for edge in graph.edges if edge.relation == "instance"]
            for number in primaries if graph.subject is None else (graph.subject, *primaries):
                target, label = graph.nodes[number].key, graph.nodes[number].label
                if target and (number == graph.subject or target not in self._own_arguments):
                    self._own_arguments[target].add(squeeze(split_arguments(label)[1]))

    def key(self, link: Link) -> str:
        """Returns the key of the class that a link means, and adds a row for a new instance."""
        if link not in self._keys:
            self._keys[link] = self._identify(link)
        return self._keys[link]

    def family(self, key: str) -> str:
        """Returns the key that stays the same however a document spells the class."""
        return self._families.get(key, key)

    def keep(self, key: str) -> str:
        """Makes sure that the class is a row. An external one is not until an edge needs it."""
        if key in self._externals:
            self._model.classes.setdefault(key, self._externals[key])
        return key

    def name(self, key: str) -> str:
        return (self._model.classes.get(key) or self._externals[key]).name

    def short_name(self, family: str) -> str:
        return family[1:] if family.startswith("~") else bare_name(self.name(family))

    def _scope_in_address(self, link: Link) -> str:
        """Recovers what HIDE_SCOPE_NAMES took from a label, from a link into another site."""
        page_name = _SCOPED_PAGE.search(link.outside or "")
        if not page_name or split_scope(link.label)[0] or not self._is_cpp:
            return ""
        name = _ESCAPE.sub(lambda escape: escape[1].upper() if escape[1] else "::", page_name[1])
        *scopes, name = name.split("::")
        return "".join(f"{scope}::" for scope in scopes) if name == bare_name(link.label) else ""

    def _identify(self, link: Link) -> str:
        template = self._model.classes.get(link.key or "")
        if not template or not link.key:
            label = self._scope_in_address(link) + link.label
            key = f"~{squeeze(label)}"
            self._externals.setdefault(key, ClassRow(name=label, origin="external"))
            if link.outside and not self._externals[key].external_url:
                self._externals[key] = replace(self._externals[key], external_url=link.outside)
            self._families[key] = f"~{bare_name(link.label)}"
            return key
        arguments = split_arguments(link.label)[1]
        own = self._own_arguments.get(link.key, set())
        is_alias = bare_name(link.label) != bare_name(template.name)
        if own == {""} or not (arguments or (is_alias and own)):
            return link.key
        in_own_name = squeeze(split_arguments(template.name)[1])
        if not is_alias and squeeze(arguments) in {*own, in_own_name}:
            return link.key
        name = link.label if is_alias else split_arguments(template.name)[0] + arguments
        key = f"{link.key} {squeeze(name if is_alias else arguments)}"
        row = ClassRow(
            name=name, kind=template.kind, origin="instance", template_id=link.key, url=template.url
        )
        self._model.classes.setdefault(key, row)
        self._families[key] = link.key
        return key
