"""Sets violations against a baseline, and writes what is left."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from index.analysis.architecture.violations import Violation
from index.domain.errors import Error
from index.text.terminal import count, safe

_HEADER = "# Accepted violations: rule, file and included file, with tabs between."


def _line(violation: Violation) -> str:
    return "\t".join(
        safe(part).strip() for part in (violation.rule, violation.file, violation.included)
    )


def read_baseline(path: Path) -> set[str]:
    lines = {line.strip() for line in path.read_text("utf-8-sig", "replace").splitlines()} - {""}
    if any(line.count("\t") != 2 and not line.startswith("#") for line in lines):
        raise Error(f"{path} is not a baseline: each line has three parts, with tabs between")
    return {line for line in lines if line.count("\t") == 2}


def write_baseline(path: Path, violations: Sequence[Violation]) -> None:
    if path.exists():
        read_baseline(path)  # so that no other file is lost to a slip
    lines = [_HEADER, *sorted(set(map(_line, violations)))]
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def render_outcome(
    violations: Sequence[Violation], baseline: set[str], notes: Sequence[str], format_: str
) -> tuple[str, bool]:
    """The text, and whether there is a violation that the baseline does not accept."""
    new = [violation for violation in violations if _line(violation) not in baseline]
    accepted, fixed = len(violations) - len(new), sorted(baseline - set(map(_line, violations)))
    if format_ == "json":
        whole = {"violations": new, "accepted": accepted, "fixed": fixed, "notes": notes}
        return json.dumps(msgspec.to_builtins(whole), indent=2), bool(new)
    summary = count(len(new), "violation") if new else "No violation"
    summary += f"; the baseline accepts {accepted:,} more" * bool(accepted)
    summary += f"; {len(fixed):,} in the baseline are gone" * bool(fixed)
    is_github = format_ == "github"
    lines = [*(map(_annotation, new) if is_github else _text(new)), f"{summary}."]
    lines += (f"::warning::{_data(note)}" if is_github else safe(note) for note in notes)
    return "\n".join(lines), bool(new)


def _story(violation: Violation) -> str:
    loop = f", in the loop {' -> '.join(violation.loop)}" if violation.loop else ""
    return " -> ".join(violation.chain) + loop + " (not certain)" * (not violation.is_certain)


def _text(violations: Sequence[Violation]) -> Iterator[str]:
    for number, violation in enumerate(violations):
        if not number or violation.rule != violations[number - 1].rule:
            yield f"Broken: {safe(violation.rule)}"
        yield f"  {safe(_story(violation))}"
        yield from (f"      see {safe(document)}" for document in violation.evidence)


def _data(text: str) -> str:
    return safe(text).replace("%", "%25")


def _annotation(violation: Violation) -> str:
    file, title = (
        _data(text).replace(":", "%3A").replace(",", "%2C")
        for text in (violation.file, violation.rule)
    )
    message = _data(f"{_story(violation)} ({violation.evidence[0]})")
    return f"::error file={file},title={title}::{message}"
