"""Decides whether what was just read may replace the site that is stored."""

from index.domain.coverage import Problem
from index.domain.errors import Error
from index.domain.model import Model
from index.store.read import StoredSite

_MOST_NEWLY_UNREADABLE = 5


def check_source(old: StoredSite | None, source: str) -> None:
    if old and old.source != source:
        raise Error(f"the site '{old.name}' was made by `{old.source}`; choose another with --name")


def check_is_no_worse(old: StoredSite, model: Model) -> None:
    advice = "crawl in the database was kept; try again later, or replace it with --force"
    if old.about.complete and not model.site.complete:
        first = next(row for row in model.problems.values() if row.kind == Problem.UNAVAILABLE)
        cause = f"{first.path}: {first.message}"
        raise Error(f"some documents could not be fetched ({cause}), so the complete {advice}")
    # A site that is half copied or half published would take rows, and users' links, with it.
    were_read = {row.path for row in old.artifacts.values()} - {
        row.path for row in old.problems.values() if row.kind == Problem.UNREADABLE
    }
    problems = model.problems.values()
    newly = [row for row in problems if row.kind == Problem.UNREADABLE and row.path in were_read]
    if len(newly) > _MOST_NEWLY_UNREADABLE:
        cause = f"{newly[0].path}: {newly[0].message}"
        raise Error(f"{len(newly):,} documents have become unreadable ({cause}), so the {advice}")
