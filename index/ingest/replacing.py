"""Decides whether what was just read may replace the site that is stored."""

from collections import Counter

from index.domain.coverage import Fact, Problem, Status
from index.domain.errors import Error
from index.domain.model import Id, Model, Tables
from index.store.read import StoredSite

_FEW = 5
_LOSSES: dict[str, str] = {
    Problem.UNREADABLE: "become unreadable",
    Problem.DEAD_LINK: "gone, though the site still links to them",
}


def check_source(old: StoredSite | None, source: str) -> None:
    if old and old.source != source:
        raise Error(f"the site '{old.name}' was made by `{old.source}`; choose another with --name")


def check_is_no_worse(old: StoredSite, model: Model) -> None:
    advice = "crawl in the database was kept; try again later, or replace it with --force"
    if old.about.complete and not model.site.complete:
        first = next(row for row in model.problems.values() if row.kind == Problem.UNAVAILABLE)
        cause = f"{first.path}: {first.message}"
        raise Error(f"some documents could not be fetched ({cause}), so the complete {advice}")
    if loss := _lost_documents(old, model) or _lost_rows(old, model):
        raise Error(f"{loss}, so the {advice}")


def _lost_documents(old: StoredSite, model: Model) -> str | None:
    """Says so if the site still links to many documents that can no longer be read.

    A site that is half copied or half deployed would take rows, and users' links, with it.
    """
    bad = {row.path for row in old.problems.values() if row.kind == Problem.UNREADABLE}
    kinds = {row.path: row.kind for row in old.artifacts.values() if row.path not in bad}
    newly = [row for row in model.problems.values() if row.kind in _LOSSES and row.path in kinds]
    lost, had = Counter(kinds[row.path] for row in newly), Counter(kinds.values())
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
        before, shown = old.count(fact) or 0, model.coverage[fact]
        is_misread = any(row.kind == Problem.NOT_UNDERSTOOD for row in model.problems.values())
        is_unindexed = fact != Fact.MEMBERS and shown.status != Status.COMPLETE
        if before > max(_FEW, 2 * now) and (is_misread or is_unindexed):
            return f"only {now:,} of {before:,} {fact} were found ({shown.reason})"
    return None


def other_project(old: StoredSite, model: Model) -> str | None:
    """A warning, if the name is being taken from what seems to be another project."""
    was, now = old.about.project, model.site.project
    if was and now and was.casefold() != now.casefold():
        return f"'{old.name}' held the project {was}, which {now} has now replaced"
    names = _names(old)
    if names and names.isdisjoint(_names(model)):
        return f"'{old.name}' held a project with no class or file in common; it is now replaced"
    return None


def _names(site: Tables[Id]) -> set[str]:
    classes = {row.name for row in site.classes.values() if row.refid}
    return classes | {row.name for row in site.files.values() if row.refid}
