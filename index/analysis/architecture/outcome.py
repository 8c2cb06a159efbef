"""Sets violations against a baseline, and writes what is left."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from ...domain.errors import WrongUsage
from ...text.annotations import annotation
from ...text.terminal import count, json_text, safe, without_ci_commands
from .violations import Violation

_HEADER = "# Accepted violations: rule, file and included file, with tabs between."


def _line(violation: Violation) -> str:
    return "\t".join(
        safe(part).strip() for part in (violation.rule, violation.file, violation.included)
    )


def read_baseline(path: Path) -> set[str]:
    if not path.is_file():
        raise WrongUsage(f"there is no file {path}; make it with --write-baseline")
    lines = {line.strip() for line in path.read_text("utf-8-sig", "replace").splitlines()} - {""}
    if any(line.count("\t") != 2 and not line.startswith("#") for line in lines):
        raise WrongUsage(f"{path} is not a baseline, and was left as it is; choose another file")
    return {line for line in lines if line.count("\t") == 2}


def write_baseline(path: Path, violations: Sequence[Violation]) -> None:
    if path.exists():
        read_baseline(path)  # so that no other file is lost to a slip
    lines = [_HEADER, *sorted(set(map(_line, violations)))]
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


class Outcome:
    """Holds the violations that a baseline does not accept, and writes them in each format."""

    def __init__(
        self,
        violations: Sequence[Violation],
        baseline: set[str],
        notes: Sequence[str],
        unseen: Sequence[str],
    ) -> None:
        self.new = [violation for violation in violations if _line(violation) not in baseline]
        self._accepted = len(violations) - len(self.new)
        self._fixed = sorted(baseline - set(map(_line, violations)))
        self._notes, self._unseen = notes, unseen

    def json(self) -> str:
        whole = {"violations": self.new, "accepted": self._accepted, "fixed": self._fixed}
        return json_text(
            msgspec.to_builtins(whole | {"notes": self._notes, "unseen": self._unseen})
        )

    def text(self) -> str:
        return "\n".join([*_text(self.new), self._summary(), *map(safe, self._notes)])

    def annotations(self, repository_paths: Mapping[str, str]) -> str:
        """Returns commands for GitHub Actions, and the whole list, since it shows only ten."""
        errors = (_annotation(v, repository_paths.get(v.file, v.file)) for v in self.new)
        warnings = (annotation("warning", note) for note in (*self._notes, *self._unseen))
        lines = map(without_ci_commands, _text(self.new))
        return "\n".join([*errors, *lines, self._summary(), *warnings])

    def _summary(self) -> str:
        parts = [count(len(self.new), "violation") if self.new else "No violation"]
        if self._unseen:
            parts[0] += " in what could be checked"
        if self._accepted:
            parts.append(f"the baseline accepts {self._accepted:,} more")
        if self._fixed:
            parts.append(f"{len(self._fixed):,} in the baseline are gone")
        return "; ".join(parts) + "."


def _story(violation: Violation) -> str:
    """Writes the chain of includes behind a violation."""
    loop = f", in the loop {' -> '.join(violation.loop)}" if violation.loop else ""
    return " -> ".join(violation.chain) + loop + ("" if violation.is_certain else " (not certain)")


def _text(violations: Sequence[Violation]) -> Iterator[str]:
    for number, violation in enumerate(violations):
        if not number or violation.rule != violations[number - 1].rule:
            yield f"Broken: {safe(violation.rule)}"
        yield f"  {safe(_story(violation))}"
        yield from (f"      see {safe(document)}" for document in violation.evidence)


def _annotation(violation: Violation, path: str) -> str:
    message = f"{_story(violation)} ({violation.evidence[0]})"
    return annotation("error", message, file=path, line=violation.line, title=violation.rule)
