"""Joins graphs, the hierarchy, text lines and diagrams into one list of bases for each class."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from ..domain import quirks
from ..domain.coverage import Problem
from ..domain.facts import CLASS_GRAPHS, Kind, ParsedPage, Sentence
from ..domain.model import InheritanceRow, key_of
from ..domain.names import is_generic, squeeze
from ..domain.registry import Model
from ..domain.signatures.splitting import split_arguments
from .class_finder import ClassFinder
from .corpus import Corpus, Drawn
from .diagrams import direct_bases

# Best first. Each kind of graph takes two ranks, for DOT and for SVG.
_OWN_GRAPH, _OTHER_GRAPH, _HIERARCHY_GRAPH, _HIERARCHY, _OWN_TEXT, _OTHER_TEXT, _DIAGRAM = (
    0, 2, 4, 6, 7, 8, 9,
)  # fmt: skip


class Claim(NamedTuple):
    """Holds one document's word that a class has a base. The lower its rank, the better."""

    rank: int
    path: str
    base: str
    protection: str | None = None
    is_virtual: bool | None = None


class BaseResolver:
    """Collects every claim of a base, and stores those that are credible."""

    def __init__(self, corpus: Corpus, model: Model, classes: ClassFinder) -> None:
        self._corpus, self._model, self._classes = corpus, model, classes
        self._pages = corpus.pages(Kind.CLASS)
        self._claims: dict[str, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        self._whole_graphs: dict[str, str] = {}  # a class, and its own graph if nothing is cut

    def resolve(self) -> None:
        for drawn in self._corpus.graphs(*CLASS_GRAPHS):
            self._read_graph(drawn)
        self._read_hierarchy()
        for is_english in (True, False):
            for page in self._pages.values():
                self._read_sentences(page, is_english)
        for page in self._pages.values():
            if page.refid not in self._claims:
                for link in direct_bases(page, self._pages):
                    claim = Claim(_DIAGRAM, self._corpus.evidence(page), self._classes.key(link))
                    self._claim(page.refid, claim)
        for derived, families in sorted(self._claims.items()):
            for family, claims in sorted(families.items()):
                claims.sort(key=lambda claim: claim[:3])
                if self._is_credible(derived, family, claims):
                    self._store(derived, claims)
        if self._corpus.has(quirks.COPIES_TEMPLATE_BASES):
            self._doubt_copied_bases()
        self._number_bases()

    def _number_bases(self) -> None:
        """Gives bases their positions, from the "Inherits" line or the built-in diagram."""
        edges: dict[str, dict[str, str]] = defaultdict(dict)
        for key, row in self._model.inheritance.items():
            edges[row.derived_id][row.base_id] = key
        for derived, keys in edges.items():
            if len(keys) < 2 or not (page := self._pages.get(derived)):
                continue
            # A line's names that have no link have lost their places.
            lines = (s.relatives for s in page.lineage.sentences if s.lists_bases)
            links = [link for line in lines for link, _, _ in line if link.target]
            order = [self._classes.key(link) for link in links or direct_bases(page, self._pages)]
            for position, base in enumerate(order if sorted(order) == sorted(keys) else (), 1):
                row = self._model.inheritance[keys[base]]
                self._model.inheritance[keys[base]] = replace(row, position=position)

    def _claim(self, derived: str, claim: Claim) -> None:
        if derived != claim.base:
            self._claims[derived][self._classes.family(claim.base)].append(claim)

    def _read_graph(self, drawn: Drawn) -> None:
        graph = drawn.graph
        keys = [self._classes.key(node) for node in graph.nodes]
        is_hierarchy = drawn.kind == Kind.HIERARCHY_GRAPH
        if graph.has_clashing_ids:
            message = "two classes share a node id, a fault of Doxygen; their edges were not used"
            self._model.report(drawn.path, Problem.DISAGREEMENT, message)
        if is_hierarchy and drawn.rank and self._corpus.has(quirks.CLASHING_NODE_IDS):
            return  # Graphviz has merged the clashing nodes, and nothing shows which
        if graph.subject is not None and not graph.truncated:
            self._whole_graphs.setdefault(keys[graph.subject], drawn.path)
        for edge in graph.edges:
            if edge.relation == "base":
                rank = _OWN_GRAPH if edge.source == graph.subject else _OTHER_GRAPH
                rank = drawn.rank + (_HIERARCHY_GRAPH if is_hierarchy else rank)
                self._claim(
                    keys[edge.source], Claim(rank, drawn.path, keys[edge.target], edge.detail[0])
                )

    def _read_hierarchy(self) -> None:
        if index := self._corpus.indexes.get("hierarchy"):
            keys = [self._classes.key(entry.link) for entry in index.entries]
            for key, entry in zip(keys, index.entries, strict=True):
                if entry.parent is not None:
                    path = self._corpus.path_of["hierarchy"]
                    self._claim(key, Claim(_HIERARCHY, path, keys[entry.parent]))

    def _read_sentences(self, page: ParsedPage, is_english: bool) -> None:
        """Reads the claims in a page's "Inherits" and "Inherited by" lines."""
        path, brief = self._corpus.evidence(page), self._model.classes[page.refid].description.brief
        for sentence in page.lineage.sentences:
            is_brief = brief and sentence.text.rstrip(".") == brief.rstrip(".")
            if is_brief or is_english != (sentence.lists_bases is not None):
                continue
            if not is_english and not self._lists_known_children(page, sentence):
                continue
            for link, protection, is_virtual in sentence.relatives:
                other = self._classes.key(link)
                if sentence.lists_bases:
                    self._claim(page.refid, Claim(_OWN_TEXT, path, other))
                else:
                    self._claim(other, Claim(_OTHER_TEXT, path, page.refid, protection, is_virtual))

    def _lists_known_children(self, page: ParsedPage, sentence: Sentence) -> bool:
        """Tells whether a translated line lists known children, whose protection it then gives."""
        return all(
            link.key in self._model.classes
            and page.refid in self._claims.get(self._classes.key(link), ())
            for link, _, _ in sentence.relatives
        )

    def _is_credible(self, derived: str, family: str, claims: list[Claim]) -> bool:
        """Tells whether to keep a base, by the class's own page. Reports any disagreement."""
        best, ranks = claims[0], {claim.rank for claim in claims}
        pair = f"{self._classes.name(derived)} deriving from {self._classes.name(best.base)}"
        has_hierarchy = "hierarchy" in self._corpus.indexes
        if best.rank < _OTHER_GRAPH:
            if has_hierarchy and _HIERARCHY not in ranks and not family.startswith("~"):
                message = f"shows {pair}, but the hierarchy does not; kept"
                self._model.report(best.path, Problem.DISAGREEMENT, message)
            return True
        own_graph, page = self._whole_graphs.get(derived), self._pages.get(derived)
        denier = self._names_twin_instead(derived, family)
        if _HIERARCHY not in ranks:
            # A descendant's graph shows an instance's bases under its template's link.
            is_suspect = has_hierarchy or (page and "<" in page.title)
            # HIDE_UNDOC_CLASSES keeps an external base out of graphs, but not out of the text.
            is_hidden = family.startswith("~") and _OWN_TEXT in ranks
            denier = denier or (own_graph if is_suspect and not is_hidden else None)
        elif family.startswith("~"):
            # Another spelling of a base that the graph has. HIDE_UNDOC_CLASSES draws none.
            denier = own_graph if self._draws_externals(derived) else None
        elif own_graph and not denier:  # a subject is never marked as cut off, though it can be
            self._model.artifacts[own_graph] = replace(
                self._model.artifacts[own_graph], truncated=True
            )
            message = f"shows {pair}, but {own_graph} does not; kept"
            self._model.report(self._corpus.path_of["hierarchy"], Problem.DISAGREEMENT, message)
        if denier and (_HIERARCHY in ranks or best.rank >= _HIERARCHY_GRAPH):
            message = f"shows {pair}, but {denier} does not; left out"
            self._model.report(claims[-1].path, Problem.DISAGREEMENT, message)
        return not denier

    def _draws_externals(self, derived: str) -> bool:
        families = self._claims[derived].items()
        externals = (claims for family, claims in families if family.startswith("~"))
        return any(claim.rank < _OTHER_GRAPH for claims in externals for claim in claims)

    def _names_twin_instead(self, derived: str, family: str) -> str | None:
        """Returns the class's page, if that names a namesake as its base, as after `using`."""
        page, name = self._pages.get(derived), self._classes.short_name(family)
        if not page:
            return None
        own = {box.link.key for box in page.lineage.diagram or ()} | {
            other
            for other, claims in self._claims[derived].items()
            if any(claim.rank in (_OWN_GRAPH, _OWN_GRAPH + 1, _OWN_TEXT) for claim in claims)
        }
        twins = (other for other in self._claims[derived] if other in own)
        if family not in own and any(self._classes.short_name(t) == name for t in twins):
            return self._corpus.evidence(page)
        return None

    def _store(self, derived: str, claims: list[Claim]) -> None:
        """Stores a family of bases as one document spells it, since spellings differ."""
        by_path: dict[str, dict[str, Claim]] = defaultdict(dict)
        for claim in claims:
            by_path[claim.path].setdefault(claim.base, claim)
        own = by_path.get(self._whole_graphs.get(derived, ""))
        chosen = own or max(by_path.values(), key=len)
        for base, claim in chosen.items():
            same = [other for other in claims if other.base == base or len(chosen) == 1]
            protection = next((c.protection for c in (claim, *same) if c.protection), None)
            is_virtual = next((c.is_virtual for c in same if c.is_virtual is not None), None)
            self._model.inheritance[key_of(derived, base)] = InheritanceRow(
                derived_id=self._classes.keep(derived),
                base_id=self._classes.keep(base),
                protection=protection,
                is_virtual=is_virtual,
                artifact_id=claim.path,
            )

    def _doubt_copied_bases(self) -> None:
        """Drops or marks each base that a specialisation shares with its primary template."""
        model = self._model
        primaries = {row.name: key for key, row in model.classes.items() if row.origin == "site"}
        for key, row in list(model.inheritance.items()):
            name, arguments = split_arguments(model.classes[row.derived_id].name)
            is_specialisation = squeeze(arguments) and row.derived_id in self._pages
            if (
                not is_specialisation
                or is_generic(row.derived_id)
                or key_of(primaries.get(name), row.base_id) not in model.inheritance
            ):
                continue
            claims = self._claims[row.derived_id][self._classes.family(row.base_id)]
            has_real_one = any(
                key_of(row.derived_id, claim.base) in model.inheritance
                and claim.base != row.base_id
                for claim in claims
            )
            if has_real_one:
                del model.inheritance[key]
            else:
                model.inheritance[key] = replace(row, doubtful=True)
            message = (
                f"{name}{arguments} is shown deriving from {model.classes[row.base_id].name}, "
                "which this Doxygen copies from the primary template whether it is so or not; "
            )
            message += "left out" if has_real_one else "kept"
            model.report(row.artifact_id, Problem.DOUBTFUL, message)
