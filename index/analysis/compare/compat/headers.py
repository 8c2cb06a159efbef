"""Judges headers that are gone, and declarations that moved from one header to another."""

from collections.abc import Sequence

from ....domain.coverage import Fact
from ....domain.names import is_header, last_part
from ....domain.signatures.splitting import bare_name
from ....domain.verdicts import Rule
from ....parse.source.interface import Interface
from ...model import Entity
from .judge import Judge


def judge_files(judge: Judge) -> None:
    """Records each header that is gone."""
    added = [*judge.pairing.files_only_in(judge.new)]
    by_name = {file.row.name: path for path, file, is_sure in reversed(added) if is_sure}
    for path, file, is_sure in judge.pairing.files_only_in(judge.old):
        if is_sure and is_header(last_part(path)):
            heir = by_name.get(file.row.name)
            judge.record_change(Rule.HEADER_REMOVED, file, None, replacement=heir)


def judge_dropped_includes(judge: Judge) -> None:
    """Finds each header that no other includes, and that no longer brings in what it did."""
    old, new = judge.old, judge.new
    compiling = old.compiled.compiling & new.compiled.compiling
    if not compiling:
        return
    included = {path for header in old.snapshot.files for path in old.pulled_in(header)}
    for top in sorted(compiling - included):
        for path in sorted(compiling.intersection(old.pulled_in(top) - new.pulled_in(top))):
            header = new.compiled.headers.get(path, Interface())
            if header.classes or any(m.declaration.kind != "define" for m in header.members):
                was, now = old.snapshot.files[top], new.snapshot.files[top]
                detail = f"#include <{path}>", None
                judge.record_change(
                    Rule.HEADER_CHANGED, was, now, detail=detail, replacement=path, checked=True
                )


def judge_header(judge: Judge, before: Sequence[Entity], after: Sequence[Entity]) -> None:
    """Records that a name's declarations moved to a header that the old one does not include."""
    old, new = (
        {path for entity in entities for path in side.headers_of(entity)}
        for side, entities in ((judge.old, before), (judge.new, after))
    )
    kept = old & judge.new.snapshot.files.keys()  # a header that is gone is a change of its own
    if not (kept and new) or any(judge.new.brings_in(header, new) for header in kept):
        return
    if bare_name(before[0].name).startswith("_"):
        return  # a stand-in for something of the compiler's, or private
    was, now = min(kept), min(new)
    old_header = judge.new.compiled.headers.get(was)
    if old_header and bare_name(before[0].name) in old_header.skipped | old_header.unread:
        return  # it may still be declared there, as under `#ifndef` of its own name
    # The one that includes the most, among those that brought it in and still do.
    covering = (
        header
        for header in judge.old.umbrellas
        if judge.old.brings_in(header, old) and judge.new.brings_in(header, new)
    )
    judge.record_change(
        Rule.HEADER_CHANGED,
        before[0],
        after[0],
        detail=(was, now),
        replacement=now,
        uncertain=not judge.new.snapshot.has_all(Fact.INCLUDES),
        cause=f"moved from {was} to {now}",
        umbrella=next(covering, None),
    )
