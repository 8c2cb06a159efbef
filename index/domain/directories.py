"""Works out which directories depend on which. Tables, commands, rules and pages all use this."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from typing import Generic, NamedTuple

from .graph import Digraph, Loop
from .model import Id
from .registry import Tables

TOP = "."  # the directory of the files at the top of a site
OWN, SUBTREE = "own", "subtree"  # what a directory stands for
OWN_FILES = " (own files)"


class DirectoryNode(NamedTuple, Generic[Id]):
    """Names a directory in the graph."""

    label: str
    id: Id | None  # None for the top level. Of several directories with one path, the first


_Ends = tuple[DirectoryNode[Id], DirectoryNode[Id]]  # of an edge


class Coupling(NamedTuple):
    """Holds how much a directory and the others depend on each other. None is unknown."""

    fan_in: int | None
    fan_out: int | None
    instability: float | None
    layer: int | None


def directory_and_ancestors(site: Tables[Id], directory_id: Id | None) -> list[Id]:
    chain: list[Id] = []
    while directory_id and directory_id not in chain:
        chain.append(directory_id)
        directory_id = site.directories[directory_id].parent_id
    return chain


def top_files(site: Tables[Id]) -> list[Id]:
    """Lists the files that lie beside the top directories. The view `_top_files` is its twin."""
    return [
        file_id
        for file_id, file in (site.files.items() if site.directories else ())
        if file.origin != "external" and not file.directory_id and "/" not in (file.path or "/")
    ]


def above_depth(site: Tables[Id], depth: int | None) -> set[Id]:
    """Returns the directories to open, so that none deeper than `depth` is a node."""
    return {
        directory_id
        for directory_id in site.directories
        if not depth or len(directory_and_ancestors(site, directory_id)) < depth
    }


def top_depth(site: Tables[Id]) -> int:
    """Returns the depth of the top-level directories. A lone one, such as `src`, says nothing."""
    children: dict[str | None, set[str]] = defaultdict(set)
    for row in site.directories.values():
        children[site.directories[row.parent_id].label if row.parent_id else None].add(row.label)
    depth, level = 1, children[None]
    while len(level) == 1 and (level := children.pop(min(level), set())):
        depth += 1
    return depth


class DirectoryGraph(Generic[Id]):
    """Lifts the includes between files to their directories.

    A directory in `opened` stands for its own files, and any other for all that is below it too.
    By default all are open. With the scope SUBTREE, each subtree is set against its siblings.
    Directories that the site shows under one path, as STRIP_FROM_PATH can, are one node.
    """

    def __init__(
        self,
        site: Tables[Id],
        opened: Container[Id] | None = None,
        scope: str = OWN,
        within: Container[Id] | None = None,
    ) -> None:
        self._site: Tables[Id] = site
        self.nodes: dict[Id, DirectoryNode[Id]] = {}
        by_path: dict[str, DirectoryNode[Id]] = {}
        for key, directory in sorted(site.directories.items(), key=lambda item: item[1].refid):
            node: DirectoryNode[Id] = DirectoryNode(directory.label, key)
            self.nodes[key] = by_path.setdefault(directory.path or directory.refid, node)
        self._opened: set[DirectoryNode[Id]] = {
            node for key, node in self.nodes.items() if opened is None or key in opened
        }
        self.trails: dict[Id | None, list[DirectoryNode[Id]]] = {None: [DirectoryNode(TOP, None)]}
        self.trails |= {key: self._trail(key) for key in site.directories}
        at_top = set(top_files(site))
        homes = {
            file_id: self.trails[file.directory_id]
            for file_id, file in site.files.items()
            if (file.directory_id or file_id in at_top) and (within is None or file_id in within)
        }
        self.files: dict[DirectoryNode[Id], list[Id]] = defaultdict(list)
        for file_id, trail in homes.items():
            for node in trail[-1:] if scope == OWN else trail:
                self.files[node].append(file_id)
        # The pairs of files behind each edge, and whether each is certain. An edge may be a loop.
        self.includes: dict[_Ends[Id], dict[tuple[Id, Id], bool]] = {}
        for row in site.includes.values():
            if row.file_id in homes and row.included_id and row.included_id in homes:
                ends = self._ends(homes[row.file_id], homes[row.included_id], scope)
                pairs, pair = self.includes.setdefault(ends, {}), (row.file_id, row.included_id)
                pairs[pair] = pairs.get(pair) or row.is_certain
        self.graph: Digraph[DirectoryNode[Id]] = Digraph(
            sorted(self.files, key=_by_label), self._in_order(self.includes)
        )

    def _trail(self, directory_id: Id) -> list[DirectoryNode[Id]]:
        """Lists the directories from the top down to the node that holds this one."""
        trail = []
        for key in reversed(directory_and_ancestors(self._site, directory_id)):
            trail.append(self.nodes[key])
            if self.nodes[key] not in self._opened:
                break
        return trail

    @staticmethod
    def _ends(
        source: list[DirectoryNode[Id]], target: list[DirectoryNode[Id]], scope: str
    ) -> _Ends[Id]:
        if scope == OWN or source == target:
            return source[-1], target[-1]
        for ours, theirs in zip(source, target, strict=False):
            if ours != theirs:
                return ours, theirs
        shared = min(len(source), len(target))  # one holds the other
        own: DirectoryNode[Id] = DirectoryNode(
            source[shared - 1].label + OWN_FILES, source[shared - 1].id
        )
        return (own, target[shared]) if shared == len(source) else (source[shared], own)

    @staticmethod
    def _in_order(edges: Iterable[_Ends[Id]]) -> list[_Ends[Id]]:
        return sorted(edges, key=lambda edge: tuple(map(_by_label, edge)))

    @cached_property
    def counts(self) -> dict[_Ends[Id], int]:
        """Maps each edge between two different directories to its number of includes."""
        return {ends: len(pairs) for ends, pairs in self.includes.items() if ends[0] != ends[1]}

    @cached_property
    def loops(self) -> list[Loop[DirectoryNode[Id]]]:
        certain = (ends for ends, pairs in self.includes.items() if any(pairs.values()))
        return self.graph.loops(self._in_order(certain), _by_label)

    @cached_property
    def couplings(self) -> dict[DirectoryNode[Id], Coupling]:
        """Measures each directory that holds files. It needs the site's `file_metrics`."""
        metrics = {row.file_id: row for row in self._site.file_metrics.values()}
        dependants, layers, couplings = self.graph.reversed(), self.graph.layers(), {}
        for directory, files in self.files.items():
            fan_in, fan_out = (len(way.successors(directory)) for way in (dependants, self.graph))
            measured = [metrics[file_id] for file_id in files if file_id in metrics]
            if fan_out or any(row.includes is not None for row in measured):
                instability = round(fan_out / (fan_in + fan_out), 3) if fan_in + fan_out else None
                couplings[directory] = Coupling(fan_in, fan_out, instability, layers[directory])
            else:
                couplings[directory] = Coupling(fan_in if measured else None, None, None, None)
        return couplings


def _by_label(directory: DirectoryNode[Id]) -> tuple[str, str]:
    return directory.label, str(directory.id)
