"""Writes a comparison as a migration guide, as a compiler's messages, or as JSON."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from os.path import relpath
from textwrap import wrap

import msgspec
from msgspec.structs import replace

from ..domain.verdicts import Change, Comparison, Verdict
from .annotations import annotation
from .markdown import code_span, destination, literal
from .terminal import count, json_text, safe, without_ci_commands

TITLES = {
    Verdict.SOURCE: "May stop compiling",
    Verdict.BINARY: "Compiles, but must be rebuilt",
    Verdict.DEPRECATED: "Deprecated",
    Verdict.COMPATIBLE: "Compatible",
}
USUALLY_LISTED = (Verdict.SOURCE, Verdict.DEPRECATED)
Marker = Callable[[str], str]

_MOVED = "Moved, but still in an umbrella header"
_EXAMPLES, _OVERLOADS = 5, 2
_WIDEST = 300
_SEVERITY = {Verdict.SOURCE: "error", Verdict.DEPRECATED: "warning"}


def render_comparison(
    comparison: Comparison,
    format_: str,
    listed: tuple[Verdict, ...] = USUALLY_LISTED,
    mark: Marker = "«{}»".format,
) -> str:
    """Changes with other verdicts than `listed` are only counted."""
    if format_ == "json":
        return json_text(msgspec.to_builtins(comparison))
    writer = _Markdown() if format_ == "markdown" else _Text(mark)
    if not comparison.compiler:  # then none is checked, and a note says so once
        comparison = replace(
            comparison, changes=[replace(c, checked=True) for c in comparison.changes]
        )
    changes = [change for change in comparison.changes if change.verdict in listed]
    lines = [writer.heading(f"From {comparison.old} to {comparison.new}", 1), ""]
    lines += writer.paragraphs(_opening(comparison, changes))
    if format_ != "markdown" and any(change.uses for change in changes):
        lines += ["", *(safe("{}:{}: {}: {}".format(*parts)) for parts in _diagnostics(changes))]
    else:
        lines += _sections(changes, writer)
    reasons = {change.kind.capitalize(): change.why for change in changes}
    for title, notes in (
        ("Why these matter", [f"{kind}: {why}" for kind, why in sorted(reasons.items())]),
        ("Limits", limits(comparison)),
    ):
        lines += ["", writer.heading(title, 2), *writer.items(notes)] if notes else []
    if format_ == "github":  # which shows only ten annotations, so the whole text follows them
        return "\n".join(
            [*_annotations(comparison, changes), without_ci_commands("\n".join(lines))]
        )
    return "\n".join(lines)


def _annotations(comparison: Comparison, changes: list[Change]) -> Iterator[str]:
    for file, line, severity, message in _diagnostics(changes):
        yield annotation(severity.replace("note", "notice"), message, file=relpath(file), line=line)
    for change in (change for change in changes if change.uses is None):
        yield annotation(_SEVERITY.get(change.verdict, "notice"), _message(change))
    yield from (annotation("warning", note) for note in comparison.unseen)


def verdicts_to_list(fail_on: str | None) -> tuple[Verdict, ...]:
    """Adds to the usual ones whatever can fail the gate."""
    if fail_on == Verdict.BINARY:
        return tuple(Verdict)
    return USUALLY_LISTED + (Verdict.BINARY,) * (fail_on == Verdict.DEPRECATED)


def summary(comparison: Comparison) -> str:
    counts = Counter(change.verdict for change in comparison.changes)
    found = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    if comparison.files_read is None:
        return f"Changes: {found}." if found else "No change was found in what both sites show."
    files = count(comparison.files_read, "source file")
    return f"Changes that touch your {files}: {found or 'none was found'}."


def limits(comparison: Comparison) -> list[str]:
    unsure = comparison.cannot_tell
    examples = ", ".join(unsure[:_EXAMPLES]) + (
        ", … (the JSON has all)" if unsure[_EXAMPLES:] else ""
    )
    note = f"Cannot tell for {len(unsure):,} that only one site shows: {examples}."
    return [note, *comparison.notes] if unsure else comparison.notes


def _opening(comparison: Comparison, listed: list[Change]) -> Iterator[str]:
    yield summary(comparison)
    breaks = [change for change in listed if change.verdict == Verdict.SOURCE]
    if groups := list(dict.fromkeys(c.group for c in breaks if c.group and not c.umbrella)):
        rest = f", and {len(groups) - _EXAMPLES:,} more" if groups[_EXAMPLES:] else ""
        yield f"Code may stop compiling where it uses {', '.join(groups[:_EXAMPLES])}{rest}."
    if moves := sum(bool(change.umbrella) for change in breaks):
        yield f"{moves:,} of the source changes only move a name within an umbrella header."
    if left_out := len(comparison.changes) - len(listed):
        yield f"Not listed, since code still compiles: {count(left_out, 'change')}. Add --all."


def _diagnostics(changes: list[Change]) -> list[tuple[str, int, str, str]]:
    """Gives a file, a line, a severity and a message for each name on each of the user's lines."""
    by_place: dict[tuple[str, int, str], tuple[str, int, str, str]] = {}
    for change in changes:
        for use in change.uses or ():
            message = _message(change) + " (doubtful match)" * use.doubtful
            parts = use.file, use.line, _SEVERITY.get(change.verdict, "note"), message
            by_place.setdefault((use.file, use.line, change.name), parts)
    return sorted(by_place.values(), key=lambda parts: parts[:2])


def _message(change: Change) -> str:
    now = f"; now {_short(change.new)}" if change.new and not change.replacement else ""
    advice = f"; use {change.replacement}" if change.replacement else ""
    return f"{change.name}: {_kind(change)}{now}{advice}{_doubts([change])}"


def _doubts(changes: list[Change]) -> str:
    words = ["uncertain"] * all(change.uncertain for change in changes)
    words += ["not checked"] * (not any(change.checked for change in changes))
    return f" ({', '.join(words)})" if words else ""


def _sections(changes: list[Change], writer: "_Text | _Markdown") -> Iterator[str]:
    def title(change: Change) -> str:
        return _MOVED if change.umbrella else TITLES[change.verdict]

    for heading, section in groupby(sorted(changes, key=lambda c: bool(c.umbrella)), title):
        yield from ("", writer.heading(heading, 2))
        for name, in_group in groupby(section, lambda change: change.group):
            yield from ("", writer.heading(name or "Others", 3))
            for _, entry in groupby(in_group, lambda change: change.cause or change.name):
                yield from _entry(list(entry), writer)


def _entry(changes: list[Change], writer: "_Text | _Markdown") -> Iterator[str]:
    """Writes the changes that have one cause, or one name."""
    first, names = changes[0], list(dict.fromkeys(change.name for change in changes))
    kinds = ", ".join(dict.fromkeys(map(_kind, changes)))
    kinds += _doubts(changes)
    if first.cause and (names[1:] or first.umbrella):
        examples = [
            f"{c.name} → {c.replacement}" if c.replacement and c.replacement != c.new else c.name
            for c in sorted(changes, key=lambda change: not change.replacement)
            if c.name not in first.cause.split()
        ][:_EXAMPLES]
        rest = len(names) - len(examples) - (first.name in first.cause.split())
        still = (
            f", which {first.umbrella} includes" if first.umbrella not in (None, first.new) else ""
        )
        yield from writer.folded(first.cause + still + _doubts(changes), examples, max(rest, 0))
    else:
        yield writer.entry(first.name, kinds)
        for change in changes[:_OVERLOADS]:
            yield from writer.sides(change)
        if changes[_OVERLOADS:]:
            yield writer.detail(f"and {len(changes) - _OVERLOADS:,} more of this name")
        shown = {change.new for change in changes}
        left = dict.fromkeys(o for c in changes for o in c.overloads_left if o not in shown)
        yield from (writer.labelled("has", _short(text)) for text in list(left)[:_OVERLOADS])
        advice = dict.fromkeys(filter(None, (change.replacement for change in changes)))
        yield from (writer.labelled("use", name) for name in advice)
    places = {
        f"{u.file}:{u.line}{' (doubtful)' * u.doubtful}": 0 for c in changes for u in c.uses or ()
    }
    yield from (writer.detail(f"used at {place}") for place in places)


def _kind(change: Change) -> str:
    return "an overload removed" if change.overloads_left else change.kind


def _short(text: str) -> str:
    return text if len(text) <= _WIDEST else f"{text[:_WIDEST]}…"


def differing_parts(old: str | None, new: str | None) -> list[list[tuple[str, bool]]]:
    """Splits each of the two into parts, with whether a part is one that the other lacks."""
    sides = [re.findall(r"\s*(?:\w+|\S)", text or "") for text in (old, new)]
    changed = [[bool(old and new)] * len(side) for side in sides]
    before, after = ([token.strip() for token in side] for side in sides)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for *starts, size in matcher.get_matching_blocks() if len(sides[0]) < 2000 else ():
        for flags, start in zip(changed, starts, strict=True):
            flags[start : start + size] = [False] * size
    return [list(_runs(*pair)) for pair in zip(sides, changed, strict=True)]


def _runs(tokens: list[str], changed: list[bool]) -> Iterator[tuple[str, bool]]:
    for place in range(1, len(tokens) - 1):  # a lone sign between two changes is noise
        if changed[place - 1] and changed[place + 1] and not tokens[place].strip().isidentifier():
            changed[place] = True
    for is_changed, run in groupby(zip(tokens, changed, strict=True), lambda pair: pair[1]):
        text = "".join(token for token, _ in run)
        if is_changed and text[0] == " ":
            yield " ", False
        yield text.lstrip() if is_changed else text, is_changed


def _shown_sides(change: Change) -> Iterator[tuple[str, list[tuple[str, bool]], str | None]]:
    texts = (text and _short(text) for text in (change.old, change.new))
    urls = change.old_url, change.new_url
    for label, parts, url in zip(("was", "now"), differing_parts(*texts), urls, strict=True):
        is_repeat = label == "was" and change.old == change.new
        if parts and parts != [(change.name, False)] and not is_repeat:
            yield label, parts, url


class _Text:
    def __init__(self, mark: Marker) -> None:
        self._mark = mark

    def heading(self, text: str, level: int) -> str:
        return safe(text.upper() if level == 2 else text)

    def paragraphs(self, texts: Iterator[str]) -> list[str]:
        return list(map(safe, texts))

    def items(self, texts: list[str]) -> list[str]:
        return [f"  {safe(text)}" for text in texts]

    def entry(self, name: str, kinds: str) -> str:
        return safe(f"  {name}: {kinds}")

    def folded(self, cause: str, examples: list[str], rest: int) -> list[str]:
        names = ", ".join(examples) + (f", and {rest:,} more" if rest else "")
        lines = wrap(safe(names), 96, break_long_words=False)
        return [safe(f"  {cause}:"), *(f"    {line}" for line in lines)]

    def sides(self, change: Change) -> Iterator[str]:
        for label, parts, url in _shown_sides(change):
            text = "".join(
                self._mark(safe(part)) if is_new else safe(part) for part, is_new in parts
            )
            yield f"    {label}  {text}" + (f"  {safe(url)}" if url else "")

    def detail(self, text: str) -> str:
        return f"    {safe(text)}"

    def labelled(self, label: str, code: str) -> str:
        return f"    {label}  {safe(code)}"


class _Markdown:
    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {code_span(text) if level == 3 else literal(text)}" + "\n" * (
            level == 3
        )

    def paragraphs(self, texts: Iterator[str]) -> list[str]:
        return [" ".join(map(literal, texts))]

    def items(self, texts: list[str]) -> list[str]:
        return ["", *(f"- {literal(text)}" for text in texts)]

    def entry(self, name: str, kinds: str) -> str:
        return f"- {code_span(name)}: {literal(kinds)}"

    def folded(self, cause: str, examples: list[str], rest: int) -> list[str]:
        names = ", ".join(map(code_span, examples)) + (f", and {rest:,} more" if rest else "")
        return [f"- {literal(cause)}: {names}"]

    def sides(self, change: Change) -> Iterator[str]:
        for label, parts, url in _shown_sides(change):
            text = "".join(_part_in_markdown(*part) for part in parts)
            yield f"    - {f'[{label}]({destination(url)})' if url else label} {text}"

    def detail(self, text: str) -> str:
        return f"    - {literal(text)}"

    def labelled(self, label: str, code: str) -> str:
        return f"    - {label} {code_span(code)}"


def _part_in_markdown(text: str, is_changed: bool) -> str:
    code = code_span(text.strip()) if text.strip() else ""
    return " " * text.startswith(" ") + (f"**{code}**" if is_changed else code)
