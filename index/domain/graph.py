"""Searches directed graphs. networkx is imported on first use, as that takes 0.2 s."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from networkx import DiGraph

N = TypeVar("N", bound=Hashable)


class Loop(NamedTuple, Generic[N]):
    """Holds a group in which each node leads to every other, and one way round it."""

    members: list[N]
    steps: list[N]  # without the return to the first
    is_certain: bool


class Digraph(Generic[N]):
    """Holds a directed graph without self-loops. Results follow the order of its input."""

    def __init__(self, nodes: Iterable[N] = (), edges: Iterable[tuple[N, N]] = ()) -> None:
        import networkx

        self._nx = networkx
        self._graph: DiGraph[N] = networkx.DiGraph()
        self._graph.add_nodes_from(nodes)
        self._graph.add_edges_from((source, target) for source, target in edges if source != target)

    def reversed(self) -> "Digraph[N]":
        return Digraph(self._graph, ((target, source) for source, target in self._graph.edges))

    def successors(self, node: N) -> list[N]:
        return list(self._graph[node]) if node in self._graph else []

    def reached_from(self, start: N, depth: int | None = None) -> list[N]:
        """Returns the nodes that `start` leads to, breadth first, without `start`."""
        return [node for _, node in self.tree_from(start, depth)]

    def reached_from_any(self, starts: Iterable[N]) -> set[N]:
        """Returns the starts, and all that they lead to."""
        return {node for level in self._nx.bfs_layers(self._graph, list(starts)) for node in level}

    def tree_from(self, start: N, depth: int | None = None) -> list[tuple[N, N]]:
        """Returns the edges of the breadth-first tree."""
        if start not in self._graph:
            return []
        return list(self._nx.bfs_edges(self._graph, start, depth_limit=depth))

    def paths_from(self, start: N, depth: int | None = None) -> list[list[N]]:
        """Returns a shortest path to each node that `start` leads to."""
        return list(self._nx.single_source_shortest_path(self._graph, start, depth).values())[1:]

    def components(self) -> list[list[N]]:
        """Returns the strongly connected components, each after all that it leads to."""
        condensed = self._nx.condensation(self._graph)
        places = {node: place for place, node in enumerate(self._graph)}
        return [
            sorted(condensed.nodes[number]["members"], key=places.__getitem__)
            for number in reversed(list(self._nx.topological_sort(condensed)))
        ]

    def cycles(self) -> list[list[N]]:
        """Returns the groups in which each node leads to every other."""
        return [group for group in self.components() if len(group) > 1]

    def loops(
        self, certain_edges: Iterable[tuple[N, N]], order: Callable[[N], Any]
    ) -> list[Loop[N]]:
        """Finds a shortest way round each cycle, by certain edges alone if there is one."""
        groups = self.cycles()
        looped = {node for group in groups for node in group}
        certain = Digraph((), filter(looped.issuperset, certain_edges))
        surely_looped = {node for group in certain.cycles() for node in group}
        loops = []
        for group in groups:
            start = min(surely_looped.intersection(group) or group, key=order)
            steps = (certain if start in surely_looped else self).shortest_loop(start)
            loops.append(Loop(sorted(group, key=order), steps, start in surely_looped))
        return sorted(loops, key=lambda loop: order(loop.members[0]))

    def edges_on_loops(self) -> Iterator[tuple[tuple[N, N], list[N]]]:
        """Yields each edge that lies on a loop, with a shortest way round that starts with it."""
        groups = {node: number for number, group in enumerate(self.cycles()) for node in group}
        for source, target in self._graph.edges:
            if groups.get(source, -1) == groups.get(target):
                way_back = self._nx.bidirectional_shortest_path(self._graph, target, source)
                yield (source, target), [source, *way_back]

    def layers(self) -> dict[N, int]:
        """Numbers each node one above the highest that it leads to, from 0. A cycle shares one."""
        layer: dict[N, int] = {}
        for group in self.components():
            below = (layer.get(other, -1) for node in group for other in self._graph[node])
            layer.update(dict.fromkeys(group, 1 + max(below, default=-1)))
        return layer

    def shortest_loop(self, start: N) -> list[N]:
        """Returns a shortest way round from `start`, without repeating it, or an empty list."""
        paths = self._nx.single_source_shortest_path(self._graph, start)
        return next((path for end, path in paths.items() if start in self._graph[end]), [])

    def reach_sizes(self) -> dict[N, int]:
        """Counts the other nodes that each one leads to.

        A search from each would take quadratic time, so sets are bits, freed after their last use.
        """
        users = {node: len(self._graph.pred[node]) for node in self._graph}
        reach: dict[N, int] = {}
        sizes: dict[N, int] = {}
        for group in self.components():
            bits = ((1 << len(group)) - 1) << len(sizes)
            for node in group:
                for successor in self._graph[node]:
                    bits |= reach.get(successor, 0)
                    users[successor] -= 1
                    if not users[successor]:
                        reach.pop(successor, None)
            reach.update((node, bits) for node in group if users[node])
            sizes.update(dict.fromkeys(group, bits.bit_count() - 1))
        return sizes
