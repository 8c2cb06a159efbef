"""Chooses what a graph shows when it cannot show everything. Whatever it hides, it counts."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..domain.graph import Digraph

NODE_BUDGET = 30  # shared between the directions
CHILDREN_AT_FIRST = 10
CHILDREN_A_CLICK = 20
MOST_NODES = 130  # in one direction, however many folds are opened


@dataclass
class Branches:
    """Holds one direction from the centre, as a tree."""

    parents: dict[int, int] = field(default_factory=dict)  # of each node that is shown
    folds: dict[int, int] = field(default_factory=dict)  # a shown node, and how many it hides
    is_full: bool = False


def fold(
    centre: int,
    neighbours: Digraph[int],
    depth: int,
    budget: int,
    clicks: Mapping[int, int],
) -> Branches:
    """Shows each node that the centre leads to, or counts it in exactly one fold."""
    children, sizes = _tree(centre, neighbours)
    branches = Branches()
    queue = deque([(centre, 0)])
    while queue:
        node, level = queue.popleft()
        ordered = sorted(children[node], key=lambda child: -sizes[child])
        free = min(len(ordered), CHILDREN_AT_FIRST, budget) if level < depth else 0
        # Half a family would look like the whole of it at a glance, except at the centre.
        free = free if free == len(ordered) or node == centre else 0
        budget -= free
        room = MOST_NODES - len(branches.parents)
        wanted = min(free + CHILDREN_A_CLICK * clicks.get(node, 0), len(ordered))
        branches.is_full |= wanted >= room
        for place, child in enumerate(ordered[: min(wanted, room)]):
            branches.parents[child] = node
            # What a click brought in takes nothing from the budget, so nothing else folds away.
            queue.append((child, level + 1 if place < free else depth))
        if hidden := ordered[min(wanted, room) :]:
            branches.folds[node] = sum(sizes[child] for child in hidden)
    return branches


def _tree(centre: int, neighbours: Digraph[int]) -> tuple[dict[int, list[int]], dict[int, int]]:
    """Returns the breadth-first tree, and the size of each node's branch."""
    children: dict[int, list[int]] = {centre: []}
    for parent, node in neighbours.tree_from(centre):
        children[parent].append(node)
        children[node] = []
    sizes: dict[int, int] = {}
    for node in reversed(children):
        sizes[node] = 1 + sum(sizes[child] for child in children[node])
    return children, sizes
