"""Decides which graphs to fetch, and whether as DOT or as SVG."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from doxygen_to_sqlite.crawler.documents import Request

from ..domain.facts import CALL_GRAPHS, CLASS_GRAPHS, FILE_GRAPHS, Embed, Kind
from .lean import Lean

FAMILIES = {
    **dict.fromkeys((*CLASS_GRAPHS, Kind.SOME_CLASS_GRAPH), "class"),
    **dict.fromkeys((*FILE_GRAPHS, Kind.SOME_FILE_GRAPH), "file"),
    **dict.fromkeys((*CALL_GRAPHS, Kind.SOME_CALL_GRAPH), "call"),
    Kind.DIRECTORY_GRAPH: "directory",
}


class GraphPlan:
    def __init__(self, with_calls: bool, lean: Lean | None, read: Container[str]) -> None:
        """Starts a plan.

        `read` holds the paths of the documents so far, and grows with the crawl.
        """
        self._with_calls, self._lean, self._read = with_calls, lean, read
        self.waiting: dict[str, Embed] = {}
        self._has_only_dot: dict[tuple[str, bool], bool] = {}

    def add(self, embeds: Iterable[Embed]) -> None:
        self.waiting |= {e.stem: e for e in embeds if self._with_calls or not e.anchor}

    def rounds(self) -> Iterator[list[Request]]:
        """Asks for the graphs. No page links to a DOT file, so two of each family are probed."""
        families: dict[tuple[str, bool], list[Embed]] = defaultdict(list)
        for _, embed in sorted(self.waiting.items()):
            families[FAMILIES[embed.kind], embed.has_svg].append(embed)
        self.waiting = {}
        probes = {
            family: _ends([embed for embed in embeds if embed.is_named] or embeds)
            for family, embeds in families.items()
            if family not in self._has_only_dot
        }
        yield [_shown_first(embed) for some in probes.values() for embed in some]
        for family, some in probes.items():
            formats_read = {
                kind for e in some for kind in ("dot", "svg") if f"{e.stem}.{kind}" in self._read
            }
            self._has_only_dot[family] = formats_read == {"dot"}
        tried = {embed for some in probes.values() for embed in some}
        readable = {
            embed: _dot_first(embed) if self._has_only_dot[family] else _shown_first(embed)
            for family, embeds in families.items()
            for embed in embeds
            if embed not in tried and (embed.has_svg or self._has_only_dot[family])
        }
        for wanted in self._lean.rounds(list(readable)) if self._lean else [list(readable)]:
            yield [readable[embed] for embed in wanted]


def _ends(embeds: list[Embed]) -> list[Embed]:
    return list(dict.fromkeys((embeds[0], embeds[-1])))


def _shown_first(embed: Embed) -> Request:
    """Asks for the SVG that the page shows, as a DOT file may be left from an earlier run."""
    dot = Request(f"{embed.stem}.dot", embed.kind, guessed=True)
    return Request(f"{embed.stem}.svg", embed.kind, dot) if embed.has_svg else dot


def _dot_first(embed: Embed) -> Request:
    svg = Request(f"{embed.stem}.svg", embed.kind) if embed.has_svg else None
    return Request(f"{embed.stem}.dot", embed.kind, svg, guessed=not embed.is_named)
