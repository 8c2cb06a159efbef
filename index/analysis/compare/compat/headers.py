"""Judges headers that are gone, and declarations that moved from one header to another."""

from collections.abc import Sequence

from doxygen_to_sqlite.analysis.compare.changes import Structure
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.model import Entity
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.names import is_header, last_part
from doxygen_to_sqlite.domain.signatures.splitting import bare_name
from doxygen_to_sqlite.domain.verdicts import Rule


def judge_files(judge: Judge, diff: Structure) -> None:
    added = {file.new.row.name: file.name for file in reversed(diff.files.sure) if file.new}
    for file in diff.files.sure:
        if file.old and is_header(last_part(file.name)):
            judge.say(Rule.HEADER_REMOVED, file.old, None, replacement=added.get(file.old.row.name))


def judge_header(judge: Judge, before: Sequence[Entity], after: Sequence[Entity]) -> None:
    """For all the declarations of one name."""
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
    listed = judge.new.snapshot.listed.headers.get(was)
    if listed and bare_name(before[0].name) in listed.skipped | listed.unread:
        return  # it may still be declared there, as under `#ifndef` of its own name
    # The one that includes the most, among those that brought it in and still do.
    covering = (
        header
        for header in judge.old.umbrellas
        if judge.old.brings_in(header, old) and judge.new.brings_in(header, new)
    )
    judge.say(
        Rule.HEADER_CHANGED,
        before[0],
        after[0],
        detail=(was, now),
        replacement=now,
        uncertain=not judge.new.snapshot.has_all(Fact.INCLUDES),
        cause=f"moved from {was} to {now}",
        umbrella=next(covering, None),
    )
