"""Decides whether what was just read may replace the site that is stored."""

from collections import Counter

from ..domain.coverage import Fact, Problem, Status
from ..domain.errors import Error
from ..domain.facts import Kind
from ..domain.model import Id
from ..domain.registry import Model, Tables
from ..store.read import StoredSite
from .carry_over import lost_documents

_FEW = 5
_SHARED, _SHARED_IF_RENAMED = 0.1, 0.5  # the least part of their names that two releases share
_LOSSES: dict[str, str] = {
    Problem.UNREADABLE: "become unreadable",
    Problem.DEAD_LINK: "gone, though the site still links to them",
}


def check_source(old: StoredSite | None, source: str) -> None:
    if old and old.source != source:
        raise Error(f"the site '{old.name}' was made by `{old.source}`; choose another with --name")


def check_keeps_members(old: StoredSite | None) -> None:
    """Refuses to put the structure alone in the place of a full crawl."""
    if old and not old.coverage_of(Fact.MEMBERS).is_unknown:
        raise Error(
            f"--structure-only would delete the members and the text of '{old.name}', and rows of "
            "yours may refer to them; choose another --name, or give --force to delete them"
        )


def check_is_no_worse(old: StoredSite, model: Model, is_offline: bool) -> None:
    advice = "crawl in the database was kept; try again later, or replace it with --force"
    # Offline, a document that no crawl ever fetched is no loss.
    problems = lost_documents(old, model) if is_offline else model.problems.values()
    unfetched = [row for row in problems if row.kind == Problem.UNAVAILABLE]
    if old.about.complete and unfetched:
        cause = f"{unfetched[0].path}: {unfetched[0].message}"
        raise Error(f"some documents could not be fetched ({cause}), so the complete {advice}")
    if loss := _lost_documents(old, model) or _lost_rows(old, model):
        raise Error(f"{loss}, so the {advice}")


def _lost_documents(old: StoredSite, model: Model) -> str | None:
    """Says so if the site still links to many documents that can no longer be read.

    A site that is half copied or half deployed would take rows, and users' links, with it.
    """
    kinds = {row.path: row.kind for row in old.artifacts.values()}
    newly = [row for row in lost_documents(old, model) if row.kind in _LOSSES]
    lost, had = Counter(kinds[row.path] for row in newly), Counter(kinds.values())
    if index := next((row for row in newly if kinds[row.path] == Kind.INDEX), None):
        return f"the index {index.path} cannot be read ({index.message})"
    if len(newly) > _FEW or any(count > max(1, had[kind] / 2) for kind, count in lost.items()):
        first = newly[0]
        return (
            f"{len(newly):,} documents have {_LOSSES[first.kind]} ({first.path}: {first.message})"
        )
    return None


def _lost_rows(old: StoredSite, model: Model) -> str | None:
    """Says so if most rows of a kind would go, and the site does not show that they are gone."""
    for fact, now in (
        (Fact.CLASSES, sum(row.origin == "site" for row in model.classes.values())),
        (Fact.FILES, sum(row.origin == "site" for row in model.files.values())),
        (Fact.MEMBERS, len(model.members)),
    ):
        before, coverage = old.count(fact) or 0, model.coverage[fact]
        is_misread = any(row.kind == Problem.NOT_UNDERSTOOD for row in model.problems.values())
        is_unindexed = fact != Fact.MEMBERS and coverage.status != Status.COMPLETE
        if before > max(_FEW, 2 * now) and (is_misread or is_unindexed):
            return f"only {now:,} of {before:,} {fact} were found ({coverage.reason})"
    return None


def check_is_same_project(old: StoredSite, model: Model) -> None:
    """Goes by the names of classes and files, since a project's own name can hold its version."""
    was, now = old.about.project or "", model.site.project or ""
    before, after = _names(old), _names(model)
    enough = _SHARED_IF_RENAMED if was.casefold() != now.casefold() else _SHARED
    if len(before & after) < enough * min(len(before), len(after)):
        raise Error(
            f"the site '{old.name}' holds another project ({was or 'unnamed'}, which has few "
            f"classes or files in common with {now or 'this one'}); choose another --name, or "
            "replace it with --force"
        )


def _names(site: Tables[Id]) -> set[str]:
    classes = {row.name for row in site.classes.values() if row.refid}
    return classes | {row.name for row in site.files.values() if row.refid}
