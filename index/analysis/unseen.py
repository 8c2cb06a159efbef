"""Says what a gate could not look at. `cli.output.exit_with_verdict` then keeps it from passing."""

from collections.abc import Callable, Collection, Iterator

from ..domain.coverage import GAPS, Fact
from ..store.read import StoredSite

_EXAMPLES = 5


def named(what: str, names: Collection[str]) -> list[str]:
    """Returns a line that says `what` of the first few names, or no line if there are none."""
    rest = f", and {len(names) - _EXAMPLES:,} more" if len(names) > _EXAMPLES else ""
    return [f"{what}: {', '.join(sorted(names)[:_EXAMPLES])}{rest}"] if names else []


def incomplete_crawls(*sites: StoredSite) -> list[str]:
    return [
        f"the crawl of {site.name} is incomplete, so this may be wrong; crawl it again"
        for site in sites
        if not site.about.complete
    ]


def gaps_in_api(
    site: StoredSite,
    matters: Callable[[str], bool] = lambda name: True,
    kinds: Collection[str] = GAPS,
) -> Iterator[str]:
    """Yields what may hide a declaration of the site. `matters` is asked of each page's subject."""
    lost = site.pages_with(kinds)
    if lost:
        subjects = [(file.refid, file.label) for file in site.files.values()]
        subjects += [(f"{refid}_source", label) for refid, label in subjects]
        for rows in (site.classes, site.namespaces, site.groups, site.concepts):
            subjects += [(row.refid, row.name) for row in rows.values()]
        names = {name for refid, name in subjects if refid in lost and matters(name)}
        names |= {f"the index {page}" for page in lost & {"annotated", "files", "namespaces"}}
        yield from named(f"{site.name} has pages that could not be read, or not fully", names)
    for fact in (Fact.CLASSES, Fact.MEMBERS):
        if (row := site.coverage_of(fact)).is_unknown:
            yield f"the {fact} of {site.name} are unknown: {row.reason}"
