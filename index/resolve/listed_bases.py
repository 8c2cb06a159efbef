"""Checks the bases that the pages show against the head of each class in its listing."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from ..domain.coverage import Problem
from ..domain.languages import Language, language_of
from ..domain.model import InheritanceRow, key_of
from ..domain.names import squeeze, tidy
from ..domain.registry import Model
from ..domain.signatures.splitting import bare_name, split_arguments, split_scope
from ..domain.source_code import BaseSpecifier, ListedHead, words_in
from ..domain.target import Link, Target
from .class_finder import ClassFinder
from .corpus import Corpus

_FINAL = re.compile(r"final|sealed", re.I)


class HeadsRead(NamedTuple):
    """Names the classes whose bases a listing could not confirm."""

    unsettled: list[str]  # an #if or a macro decides the head
    unlisted: list[str]  # no listing shows the head


class ListedBases:
    """Adds the bases, protections and positions that only a class's head shows."""

    def __init__(self, corpus: Corpus, model: Model, classes: ClassFinder) -> None:
        self._corpus, self._model, self._finder = corpus, model, classes
        self._own = {key: row for key, row in model.classes.items() if row.origin == "site"}
        self._by_name = {squeeze(row.name): key for key, row in self._own.items()}
        self._listings = {
            file: (path, listing)
            for file, (path, listing) in corpus.listings.items()
            if file in model.files and language_of(model.files[file].name) in (Language.CPP, None)
        }
        self._macros = {name for _, shown in self._listings.values() for name in shown.macro_names}
        self._edges: dict[str, list[str]] = defaultdict(list)
        for key, edge in model.inheritance.items():
            self._edges[edge.derived_id].append(key)
        self._heads: dict[tuple[str, str], list[ListedHead]] = defaultdict(list)  # by file and word
        self._lines: dict[str, list[tuple[str, int]]] = defaultdict(list)  # by class
        # How many more classes of each name the listings define than have a page.
        self._hidden: Counter[str] = Counter()
        self._hidden.subtract(bare_name(r.name) for r in self._own.values() if r.name[-1:] != ">")
        for file, (_, listing) in self._listings.items():
            for head in listing.class_heads:
                for word in set(head.words):
                    self._heads[file, word].append(head)
                    self._hidden[word] += not (head.is_specialisation or head.is_conditional)
            for target, line in listing.declared if listing.class_heads else ():
                if target.key in self._own:
                    self._lines[target.key].append((file, line))
        self._namesakes = Counter(self._place(key) for key in self._own)

    def resolve(self) -> HeadsRead:
        unconfirmed = HeadsRead([], [])
        for key, row in self._own.items():
            if not (head := self._head_of(key)):
                unconfirmed.unlisted.append(row.name)
            elif not self._take_bases(key, *head):
                message = f"an #if or a macro decides the bases of {row.name}, so it may have more"
                self._model.report(self._listings[head[0]][0], Problem.DOUBTFUL, message)
                unconfirmed.unsettled.append(row.name)
        self._pass_on_to_instances()
        self._drop_unused_externals()
        return unconfirmed

    def _place(self, key: str) -> tuple[str, str, bool]:
        row = self._own[key]
        return row.file_id or "", bare_name(row.name), row.name.endswith(">")

    def _head_of(self, key: str) -> tuple[str, ListedHead] | None:
        """Finds a class's head by the line that links to it, or else by its name."""
        file, name, is_specialisation = place = self._place(key)
        candidates = [
            (listed_in, head)
            for listed_in, line in self._lines.get(key, ())
            for head in self._heads.get((listed_in, name), ())
            if head.lines[0] <= line <= head.lines[1]
        ]
        if not candidates and self._namesakes[place] == 1:
            heads = self._heads.get((file, name), ())
            candidates = [
                (file, head) for head in heads if head.is_specialisation == is_specialisation
            ]
        is_one_class = len(candidates) == 1 or all(head.is_conditional for _, head in candidates)
        return candidates[0] if candidates and is_one_class else None

    def _take_bases(self, key: str, file: str, head: ListedHead) -> bool:
        """Completes the bases of a class, and tells whether its head settles them."""
        name, evidence = bare_name(self._own[key].name), self._listings[file][0]
        after_name = head.words[len(head.words) - head.words[::-1].index(name) :]
        if head.bases is None or not all(map(_FINAL.search, after_name)):
            return False
        edges = [k for k in self._edges[key] if not self._model.inheritance[k].doubtful]
        places = self._match(edges, head.bases)
        missing = [place for place in range(len(head.bases)) if place not in places.values()]
        unmatched = len(edges) - len(places)  # Doxygen has seen through a typedef or a macro
        parameters = head.parameter_words | self._parameters_around(key)
        is_settled = not self._has_other_branch(key, file, head)
        for place in missing if is_settled and not unmatched else ():
            base = head.bases[place]
            if base.name in self._macros and base.name not in parameters:
                is_settled = False
            elif edge := self._add(key, base, parameters, evidence):
                places[edge] = place
        is_whole = not unmatched and len(places) > 1
        order = sorted(places, key=places.__getitem__)
        for edge, place in places.items():
            self._fill(
                edge, head.bases[place], order.index(edge) + 1 if is_whole else None, evidence
            )
        has_others = len(missing) > unmatched or (head.has_branches and missing)
        return is_settled and not (unmatched and has_others)

    def _has_other_branch(self, key: str, file: str, head: ListedHead) -> bool:
        """Tells whether another branch of an #if seems to give the class other bases."""
        place = self._place(key)
        return (
            head.is_conditional
            and self._namesakes[place] == 1
            and any(
                other.is_conditional and other.bases != head.bases
                for other in self._heads[file, place[1]]
                if other.is_specialisation == head.is_specialisation
            )
        )

    def _match(self, edges: list[str], bases: list[BaseSpecifier]) -> dict[str, int]:
        """Gives each edge the place of its base in the head, where the names leave no doubt."""
        model, places = self._model, dict[str, int]()
        base_names = {key: model.classes[model.inheritance[key].base_id].name for key in edges}
        for spell in (squeeze, lambda name: squeeze(split_scope(name)[1]), bare_name):
            ours = {key: spell(name) for key, name in base_names.items() if key not in places}
            theirs = [
                None if place in places.values() else spell(base.written)
                for place, base in enumerate(bases)
            ]
            places |= {
                key: theirs.index(name)
                for key, name in ours.items()
                if theirs.count(name) == [*ours.values()].count(name) == 1
            }
        return places

    def _parameters_around(self, key: str) -> set[str]:
        """Collects the words in the template parameters of a class and of those that hold it."""
        words, name = set[str](), self._own[key].name
        while name:
            if outer := self._own.get(self._by_name.get(squeeze(name), "")):
                words |= words_in(outer.template_parameters or "")
            name = split_scope(name)[0]
        return words

    def _add(self, key: str, base: BaseSpecifier, parameters: set[str], path: str) -> str | None:
        """Adds an edge for a base that only the listing shows, and returns its key."""
        label = tidy(re.sub(r"\s*([<,])\s*", r"\1 ", base.written).replace(">", " >"))
        label = label.removeprefix("::")
        base_key = None if label in parameters else self._look_up(base.written, self._own[key].name)
        row = self._own.get(base_key or "")
        target = Target(row.refid, row.anchor or "") if row and row.refid else None
        base_id = self._finder.key(Link(target, label))
        if base_id == key or (edge := key_of(key, base_id)) in self._model.inheritance:
            return None
        self._model.inheritance[edge] = InheritanceRow(
            derived_id=key, base_id=self._finder.keep(base_id), artifact_id=path, from_listing=True
        )
        return edge

    def _look_up(self, written: str, derived: str) -> str | None:
        """Finds a base in the scopes around a class, unless one with no page could be meant."""
        name, scope = squeeze(written), derived
        if self._hidden[bare_name(name)] > 0 and not split_scope(name)[0]:
            return None
        while scope:
            scope = "" if name.startswith("::") else split_scope(scope)[0]
            whole = f"{squeeze(scope)}::{name.removeprefix('::')}".removeprefix("::")
            if key := self._by_name.get(whole) or self._by_name.get(split_arguments(whole)[0]):
                return key
        return None

    def _fill(self, key: str, base: BaseSpecifier, position: int | None, evidence: str) -> None:
        """Fills an edge's protection, virtualness and position from its base specifier."""
        model = self._model
        edge = model.inheritance.pop(key)
        if edge.protection not in (None, base.protection):
            message = (
                f"shows {base.name} as a {base.protection} base of "
                f"{model.classes[edge.derived_id].name}, "
                f"but {edge.artifact_id} as a {edge.protection} one, which was kept"
            )
            model.report(evidence, Problem.DISAGREEMENT, message)
        edge = replace(
            edge,
            base_id=self._with_scope(edge.base_id, base),
            protection=edge.protection or base.protection,
            is_virtual=base.is_virtual if edge.is_virtual is None else edge.is_virtual,
            position=position or edge.position,
        )
        model.inheritance[key_of(edge.derived_id, edge.base_id)] = edge

    def _with_scope(self, key: str, base: BaseSpecifier) -> str:
        """Gives an external base the namespace that its label lacks, as with HIDE_SCOPE_NAMES."""
        row, scope = self._model.classes[key], split_scope(base.written.removeprefix("::"))[0]
        is_plain = re.fullmatch(r"[\w:]+", scope) and self._macros.isdisjoint(words_in(scope))
        if row.origin != "external" or split_scope(row.name)[0] or not is_plain:
            return key
        return self._finder.keep(
            self._finder.key(Link(None, f"{scope}::{row.name}", row.external_url))
        )

    def _pass_on_to_instances(self) -> None:
        """Gives an instance whose other bases are drawn those that only its template's head has."""
        model, added = self._model, defaultdict(list)
        for edge in (edge for edge in model.inheritance.values() if edge.from_listing):
            if model.classes[edge.base_id].name not in self._parameters_around(edge.derived_id):
                added[edge.derived_id].append(edge)
        for key, edges in self._edges.items():
            if (template := model.classes[key].template_id) and edges:
                have = {bare_name(model.classes[model.inheritance[e].base_id].name) for e in edges}
                for edge in added.get(template, ()):
                    if bare_name(model.classes[edge.base_id].name) not in have:
                        copy = replace(edge, derived_id=key, position=None)
                        model.inheritance[key_of(key, edge.base_id)] = copy

    def _drop_unused_externals(self) -> None:
        model = self._model
        used = {end for e in model.inheritance.values() for end in (e.derived_id, e.base_id)}
        used |= {end for e in model.collaborations.values() for end in (e.owner_id, e.target_id)}
        for key in model.classes.keys() - used - {row.class_id for row in model.type_uses}:
            if model.classes[key].origin == "external":
                del model.classes[key]
