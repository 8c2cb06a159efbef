"""Writes a history as text, Markdown or JSON."""

from collections.abc import Iterator

import msgspec

from ..domain.history import Event, History, Release
from ..domain.verdicts import Verdict
from .document import ReportSection, render
from .markdown import code_span, literal
from .terminal import json_text, safe


def render_history(history: History, format_: str) -> str:
    if format_ == "json":
        return json_text(msgspec.to_builtins(history))
    if history.releases is not None:
        section = ReportSection(
            key="releases",
            title="Releases, each with its changes since the one above",
            columns=("site", "version", "classes", "members", *Verdict),
            rows=list(map(_row, history.releases)),
            notes=history.notes,
        )
        return render(history.project or "An unnamed project", {}, [section], format_)
    is_markdown = format_ == "markdown"
    lines = [f"# {code_span(history.name or '')}" if is_markdown else safe(history.name), ""]
    for event in history.events or ():
        lines.append(f"- {literal(_headline(event))}" if is_markdown else safe(_headline(event)))
        for label, text in _details(event):
            lines.append(
                f"    - {label} {code_span(text)}" if is_markdown else f"    {label}  {safe(text)}"
            )
    return "\n\n".join(["\n".join(lines), *map(literal if is_markdown else safe, history.notes)])


def _row(release: Release) -> list[object]:
    counts = (release.changes[verdict] if release.changes else None for verdict in Verdict)
    return [release.site, release.version, release.classes, release.members, *counts]


def _headline(event: Event) -> str:
    where = event.site if event.version in (None, event.site) else f"{event.version} ({event.site})"
    return f"{where}: {what_happened(event)}"


def what_happened(event: Event) -> str:
    more = [text for text in (event.verdict, event.detail) if text and text != event.event]
    return event.event + (f" ({'; '.join(more)})" if more else "")


def _details(event: Event) -> Iterator[tuple[str, str]]:
    old = event.old if event.old != event.new else None
    pairs = ("was", old), ("now" if old else "as ", event.new), ("use", event.replacement)
    return ((label, text) for label, text in pairs if text)
