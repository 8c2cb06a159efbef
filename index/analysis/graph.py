"""The graph algorithms that SQL does badly. Written out, as a library costs 0.2 s to import."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)
Edges = Mapping[N, Iterable[N]]  # has every node as a key


def components(edges: Edges[N]) -> list[list[N]]:
    """Strongly connected components, each after all that it leads to (iterative Tarjan)."""
    low: dict[N, int] = {}
    stack: list[N] = []
    found: list[list[N]] = []
    for root in edges:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(edges[root]))]
        while path:
            node, position, successors = path[-1]
            for successor in successors:
                if successor not in low:
                    low[successor] = len(stack)
                    path.append((successor, len(stack), iter(edges[successor])))
                    stack.append(successor)
                    break
                low[node] = min(low[node], low[successor])
            else:
                path.pop()
                if low[node] == position:
                    found.append(stack[position:])
                    del stack[position:]
                    low.update(dict.fromkeys(found[-1], len(edges)))
                elif path:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
    return found


def reach_sizes(edges: Edges[N]) -> dict[N, int]:
    """How many other nodes each one leads to. Sets are bits, freed once their last user is done."""
    users = dict.fromkeys(edges, 0)
    for successors in edges.values():
        for successor in successors:
            users[successor] += 1
    reach: dict[N, int] = {}
    sizes: dict[N, int] = {}
    for component in components(edges):
        bits = ((1 << len(component)) - 1) << len(sizes)
        for node in component:
            for successor in edges[node]:
                bits |= reach.get(successor, 0)
                users[successor] -= 1
                if not users[successor]:
                    reach.pop(successor, None)
        reach.update((node, bits) for node in component if users[node])
        sizes.update(dict.fromkeys(component, bits.bit_count() - 1))
    return sizes


def layers(edges: Edges[N]) -> dict[N, int]:
    """0 for what leads nowhere; else one more than the highest below. A cycle shares a layer."""
    layer: dict[N, int] = {}
    for component in components(edges):
        below = (layer.get(successor, -1) for node in component for successor in edges[node])
        layer.update(dict.fromkeys(component, 1 + max(below, default=-1)))
    return layer


def shortest_loop(start: N, edges: Edges[N], within: set[N]) -> list[N]:
    """Starts at `start` and does not repeat it; empty if there is no loop."""
    came_from: dict[N, N] = {}
    queue = deque([start])
    while queue and start not in came_from:
        node = queue.popleft()
        for successor in edges[node]:
            if successor in within and successor not in came_from:
                came_from[successor] = node
                queue.append(successor)
    if start not in came_from:
        return []
    loop = [came_from[start]]
    while loop[-1] != start:
        loop.append(came_from[loop[-1]])
    return loop[::-1]


def reverse(edges: Edges[N]) -> dict[N, list[N]]:
    flipped: dict[N, list[N]] = {node: [] for node in edges}
    for node, successors in edges.items():
        for successor in successors:
            flipped[successor].append(node)
    return flipped
