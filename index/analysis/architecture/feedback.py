"""Finds the lightest set of edges whose removal leaves a graph with no cycle.

That is the set that points backwards in the best order of the nodes. networkx has no such search.
"""

from collections.abc import Mapping

from ...domain.graph import Digraph

EXACT_UP_TO = 16
Weights = Mapping[tuple[int, int], int]


def lightest_cut(weights: Weights) -> tuple[list[tuple[int, int]], bool]:
    """Returns the edges to remove, and whether it is proven that no lighter set exists."""
    nodes = sorted({node for edge in weights for node in edge})
    matrix = [[weights.get((source, target), 0) for target in nodes] for source in nodes]
    is_exact = len(nodes) <= EXACT_UP_TO
    order = _best_order(matrix) if is_exact else _good_order(matrix)
    place = {nodes[node]: number for number, node in enumerate(order)}
    cut = sorted(edge for edge in weights if place[edge[0]] > place[edge[1]])
    return (cut if is_exact else _without_spares(cut, weights)), is_exact


def _best_order(matrix: list[list[int]]) -> list[int]:
    """Finds the best order of each subset from those of the subsets with one node fewer."""
    count = len(matrix)
    halves = [(_subset_sums(row[:8]), _subset_sums(row[8:])) for row in matrix]
    cost, last = [0] * (1 << count), [0] * (1 << count)
    for subset in range(1, 1 << count):
        low, high = subset & 255, subset >> 8
        cost[subset], last[subset] = min(
            (cost[subset ^ (1 << node)] + lows[low] + highs[high], node)
            for node, (lows, highs) in enumerate(halves)
            if subset >> node & 1
        )
    order, subset = [], (1 << count) - 1
    while subset:
        order.append(last[subset])
        subset ^= 1 << last[subset]
    return order[::-1]


def _subset_sums(weights: list[int]) -> list[int]:
    sums = [0]
    for weight in weights:
        sums += [total + weight for total in sums]
    return sums


def _good_order(matrix: list[list[int]]) -> list[int]:
    """Starts with the net includers, then moves each node to its best place until none gains."""
    surplus = [sum(row) - sum(other[node] for other in matrix) for node, row in enumerate(matrix)]
    order = sorted(range(len(matrix)), key=lambda node: -surplus[node])
    has_gained = True
    while has_gained:
        has_gained = False
        for node in list(order):
            was = order.index(node)
            order.remove(node)
            costs = [0]
            for other in order:
                costs.append(costs[-1] + matrix[node][other] - matrix[other][node])
            has_gained |= min(costs) < costs[was]
            order.insert(costs.index(min(costs)) if min(costs) < costs[was] else was, node)
    return order


def _without_spares(cut: list[tuple[int, int]], weights: Weights) -> list[tuple[int, int]]:
    """Drops from a cut each edge that can stay without closing a loop, heaviest first."""
    kept = sorted(weights.keys() - cut)
    needed: list[tuple[int, int]] = []
    for source, target in sorted(cut, key=lambda edge: -weights[edge]):
        closes_a_loop = source in Digraph((), kept).reached_from(target)
        (needed if closes_a_loop else kept).append((source, target))
    return sorted(needed)
