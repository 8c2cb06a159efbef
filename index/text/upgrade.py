"""Writes a comparison as a migration guide, or as JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import msgspec

from doxygen_to_sqlite.domain.verdicts import Change, Comparison, Verdict
from doxygen_to_sqlite.text.markdown import code_span, destination, literal
from doxygen_to_sqlite.text.terminal import json_text, safe

TITLES = {
    Verdict.SOURCE: "May stop compiling",
    Verdict.BINARY: "Compiles, but must be rebuilt",
    Verdict.DEPRECATED: "Deprecated",
    Verdict.COMPATIBLE: "Compatible",
}
_EXAMPLES = 5
_WIDEST = 300


def render_comparison(comparison: Comparison, format_: str) -> str:
    if format_ == "json":
        return json_text(msgspec.to_builtins(comparison))
    is_markdown = format_ == "markdown"
    text = literal if is_markdown else safe
    lines = [
        ("# " if is_markdown else "") + text(f"From {comparison.old} to {comparison.new}"),
        "",
        summary(comparison),
    ]
    for verdict, changes in groupby(comparison.changes, lambda change: change.verdict):
        lines += ["", f"## {TITLES[verdict]}" if is_markdown else TITLES[verdict].upper()]
        for (kind, why), alike in groupby(changes, lambda change: (change.kind, change.why)):
            lines += [
                "",
                f"**{kind.capitalize()}.** {literal(why)}\n"
                if is_markdown
                else f"{kind.capitalize()}: {why}",
            ]
            lines += (
                line for change in alike for line in (_markdown if is_markdown else _text)(change)
            )
    lines += ["", "## Limits\n" if is_markdown else "LIMITS"]
    return "\n".join(
        [*lines, *(("- " if is_markdown else "  ") + text(note) for note in limits(comparison))]
    )


def summary(comparison: Comparison) -> str:
    counts = Counter(change.verdict for change in comparison.changes)
    found = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return f"Changes: {found}." if found else "No change was found in what both sites show."


def limits(comparison: Comparison) -> list[str]:
    unsure = comparison.cannot_tell
    examples = ", ".join(unsure[:_EXAMPLES]) + (
        ", … (the JSON has all)" if unsure[_EXAMPLES:] else ""
    )
    note = f"Cannot tell for {len(unsure):,} that only one site shows: {examples}."
    return [note, *comparison.notes] if unsure else comparison.notes


def _sides(change: Change) -> Iterator[tuple[str, str, str | None]]:
    for label, text, url in (
        ("was", change.old, change.old_url),
        ("now", change.new, change.new_url),
    ):
        if text:
            yield label, text if len(text) <= _WIDEST else f"{text[:_WIDEST]}…", url


def _text(change: Change) -> Iterator[str]:
    yield f"  {safe(change.name)}" + (" (uncertain)" if change.uncertain else "")
    for label, text, url in _sides(change):
        if text != change.name or url:
            yield f"    {label}  {safe(text)}" + (f"\n         {safe(url)}" if url else "")
    if change.replacement:
        yield f"    use  {safe(change.replacement)}"


def _markdown(change: Change) -> Iterator[str]:
    yield f"- {code_span(change.name)}" + (" (uncertain)" if change.uncertain else "")
    for label, text, url in _sides(change):
        yield f"  - {f'[{label}]({destination(url)})' if url else label} {code_span(text)}"
    if change.replacement:
        yield f"  - use {code_span(change.replacement)}"
