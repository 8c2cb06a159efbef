"""Finds the includes that break a rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from ...domain.coverage import LOSSES, Fact
from ...domain.directories import DirectoryGraph, above_depth
from ...domain.errors import Error, WrongUsage
from ...domain.globs import matcher
from ...domain.graph import Digraph
from ...domain.known_includes import files_with_known_includes
from ...domain.model import IncludeRow
from ...domain.names import has_includes, last_part
from ...domain.source_code import SourceFile
from ...store.read import StoredSite
from ..caveats import caveats
from ..unseen import incomplete_crawls, named
from .rules import Acyclic, Forbidden, Globs, Layers, Rule


class Violation(Struct, frozen=True, kw_only=True):
    """Holds one include, or one chain of them, that breaks a rule."""

    rule: str
    file: str
    line: int | None  # of the first include, if the file's listing shows it
    included: str
    chain: list[str]  # from the file to the included one
    evidence: list[str]  # a document that shows each step
    is_certain: bool  # False if a step is inferred, or only a listing shows it
    loop: list[str] | None = None  # for `acyclic`: the way round that it is part of


class Checker:
    """Checks rules against one site, and keeps in `unseen` what it could not look at."""

    def __init__(self, site: StoredSite) -> None:
        unpublished, self.notes = caveats(site, [Fact.INCLUDES])
        if unpublished:
            raise Error(f"no rule can be checked. {unpublished[0]}")
        self._site, self._labels = site, site.file_labels
        rows = sorted(site.includes.values(), key=lambda row: -(row.inferred + row.from_listing))
        self._includes: dict[tuple[int, int], IncludeRow[int]] = {
            (row.file_id, row.included_id): row for row in rows if row.included_id
        }
        self._graph = Digraph(self._labels, sorted(self._includes))
        self.unseen = incomplete_crawls(site)
        # A graph shows all the includes of a file that has no page, if it shows any.
        drawn = {row.file_id for row in rows if site.files[row.file_id].origin == "undocumented"}
        known = files_with_known_includes(site) | drawn
        self._unread = {
            file_id
            for file_id, file in site.files.items()
            if file.origin != "external" and has_includes(file.name) and file_id not in known
        }
        # A page leaves out what stands in `@cond`, so a listing that was not read may have more.
        lost = site.pages_with(LOSSES)
        self._unread |= {n for n, file in site.files.items() if f"{file.refid}_source" in lost}
        stored = {(row.file_id, row.spelling) for row in rows}
        if not any(row.line for row in rows):  # the site was stored before listings gave includes
            self._unread |= {
                source.file_id
                for source in site.sources.values()
                for include in SourceFile(source.text).includes()
                if not include.is_conditional and (source.file_id, include.spelling) not in stored
            }
        self._namesakes = defaultdict(set)
        for file_id, file in site.files.items():
            self._namesakes[file.name].add(file_id)
        self._ambiguous = [row for row in rows if not row.included_id]

    def check(self, rules: Sequence[Rule]) -> list[Violation]:
        return [
            violation
            for rule in rules
            for violation in sorted(self._violations(rule), key=lambda v: (v.file, v.included))
        ]

    def _violations(self, rule: Rule) -> Iterator[Violation]:
        if isinstance(rule, Acyclic):
            return self._loops(rule)
        if isinstance(rule, Forbidden):
            bans = [(self._matching(rule, rule.source), self._matching(rule, rule.to))]
        elif isinstance(rule, Layers):
            layers = self._parts(rule, rule.layers)
            bans = [(layer, set[int]().union(*layers[:n])) for n, layer in enumerate(layers)]
        else:
            parts = self._parts(rule, rule.parts)
            bans = [(part, set[int]().union(*parts) - part) for part in parts]
        for sources, banned in (ban for ban in bans if ban[1]):
            if rule.indirect:
                sources = sources.union(*map(self._graph.reached_from, sources))
            self._note_unseen(rule, sources, set(self._labels) if rule.indirect else banned)
        return (
            self._violation(rule, chain)
            for sources, banned in bans
            for source in (sources if banned else ())
            for chain in self._graph.paths_from(source, None if rule.indirect else 1)
            if chain[-1] in banned
        )

    def _note_unseen(self, rule: Rule, sources: set[int], targets: set[int]) -> None:
        """Notes the includes that might lead from the sources to the targets, unknown to us."""
        unread = {self._labels[file_id] for file_id in sources & self._unread}
        ambiguous = {
            f"{row.spelling} in {self._labels[row.file_id]}"
            for row in self._ambiguous
            if row.file_id in sources and self._namesakes[last_part(row.spelling or "")] & targets
        }
        blind = f"the rule '{rule.name}' could not be checked for"
        for line in (
            *named(f"{blind} files whose includes are not all known", unread),
            *named(f"{blind} includes that match several files", ambiguous),
        ):
            if line not in self.unseen:
                self.unseen.append(line)

    def _matching(self, rule: Rule, globs: Globs) -> set[int]:
        file_ids: set[int] = set()
        for glob in [globs] if isinstance(globs, str) else globs:
            matches = matcher([glob])
            if not (ids := {row_id for row_id, path in self._labels.items() if matches(path)}):
                own = (f.label for f in self._site.files.values() if f.origin == "site")
                hint = f"the site's paths look like {min(own, default='nothing')}"
                raise WrongUsage(f"in the rule '{rule.name}', '{glob}' matches no file; {hint}")
            file_ids |= ids
        return file_ids

    def _parts(self, rule: Rule, parts: Sequence[Globs]) -> list[set[int]]:
        """Returns the files of each part.

        One that several match goes to the smallest, so parts can nest.
        """
        matched = [self._matching(rule, globs) for globs in parts]
        taken: set[int] = set()
        for number in sorted(range(len(parts)), key=lambda number: len(matched[number])):
            matched[number] -= taken
            if not matched[number]:
                raise WrongUsage(
                    f"in the rule '{rule.name}', {parts[number]!r} has no file of its own; "
                    "remove it, or narrow the other patterns"
                )
            taken |= matched[number]
        return matched

    def _loops(self, rule: Acyclic) -> Iterator[Violation]:
        """Yields every include that lies on a loop, so that a baseline hides no new one."""
        site, within = self._site, self._matching(rule, rule.within)
        self._note_unseen(rule, within, within)
        if rule.level == "file":
            files = Digraph((), filter(within.issuperset, sorted(self._includes)))
            for pair, way in files.edges_on_loops():
                yield self._violation(rule, list(pair), [self._labels[file] for file in way])
            return
        graph = DirectoryGraph(site, above_depth(site, rule.depth), within=within)
        if not graph.files:
            raise Error(
                f"the rule '{rule.name}' is on directories, which the site does not show; "
                'use level = "file"'
            )
        for ends, steps in graph.graph.edges_on_loops():
            for pair in graph.includes[ends]:
                yield self._violation(rule, list(pair), [step.label for step in steps])

    def _violation(self, rule: Rule, chain: list[int], loop: list[str] | None = None) -> Violation:
        steps = [self._includes[pair] for pair in pairwise(chain)]
        documents = (self._site.artifacts[step.artifact_id] for step in steps)
        paths = [self._labels[row_id] for row_id in chain]
        return Violation(
            rule=rule.name,
            file=paths[0],
            line=steps[0].line,
            included=paths[-1],
            chain=paths,
            evidence=[document.url or document.path for document in documents],
            is_certain=all(step.is_certain for step in steps),
            loop=loop,
        )
