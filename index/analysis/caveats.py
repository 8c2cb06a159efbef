"""Says what an answer needs that its site does not show."""

from collections.abc import Sequence

from ..domain.coverage import Fact, Status
from ..store.read import StoredSite

_INSTEAD = ' See "Dependencies without includes" in docs/cookbook.md.'


def caveats(site: StoredSite, needs: Sequence[Fact]) -> tuple[list[str], list[str]]:
    """Returns sentences on the facts that the site lacks, and on those that it has in part."""
    unpublished, partial = [], []
    for row in (site.coverage_of(fact) for fact in Fact if fact in needs):
        if row.status == Status.NOT_PUBLISHED:
            unpublished.append(f"This site does not publish {row.fact}: {row.reason}.")
        elif row.status == Status.PARTIAL:
            partial.append(f"This site shows {row.fact} only in part: {row.reason}.")
        elif row.status != Status.COMPLETE:
            unpublished.append(f"Nothing is known of {row.fact}: {row.reason}.")
    if Fact.INCLUDES in needs and not site.coverage_of(Fact.INCLUDES).is_shown:
        unpublished[-1] += _INSTEAD if site.coverage_of(Fact.TYPE_USES).is_shown else ""
    if needs and not site.about.complete:
        partial.append("The crawl is incomplete: some documents were missing or out of date.")
    if Fact.COLLABORATIONS in needs and not unpublished:
        partial.append("Doxygen draws no link for many template types, such as std::vector<T>.")
    return unpublished, partial


def unknown_facts(site: StoredSite, facts: Sequence[Fact]) -> list[str]:
    """Returns a sentence on each of these facts that the site was never read for."""
    return caveats(site, [f for f in facts if site.coverage_of(f).is_unknown])[0]
