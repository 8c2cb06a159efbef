"""Works out the main page, the related pages and the examples, and which is part of which."""

from ..domain.facts import Kind
from ..domain.model import GuideRow
from ..domain.registry import Model
from .corpus import Corpus


def resolve_guides(corpus: Corpus, model: Model) -> None:
    front = corpus.indexes.get("index")
    if front and front.description.text:
        title = front.title or model.site.project or "Main page"
        model.guides["index"] = GuideRow(
            refid="index",
            title=title,
            kind="main page",
            position=1,
            description=front.description,
            url=corpus.url("index"),
        )
    pages = corpus.pages(Kind.GUIDE) | corpus.pages(Kind.EXAMPLE)
    parents: dict[str | None, str | None] = {}
    for name in ("pages", "examples"):
        entries = corpus.entries(name)
        for entry in entries:
            parents.setdefault(
                entry.link.key, None if entry.parent is None else entries[entry.parent].link.key
            )
    known = {*pages, *model.guides}
    if "pages" in corpus.indexes:
        unlisted = [r for r, page in pages.items() if page.kind == Kind.GUIDE and r not in parents]
        parents |= _under_main_page(corpus, unlisted)
    for refid in dict.fromkeys([*(key for key in parents if key in pages), *pages]):
        page = pages[refid or ""]
        above = [crumb.page for crumb in page.crumbs if crumb.page != refid][-1:]
        model.guides[page.refid] = GuideRow(
            refid=page.refid,
            title=page.title,
            kind="example" if page.kind == Kind.EXAMPLE else "page",
            parent_id=next((key for key in (*above, parents.get(refid)) if key in known), None),
            position=len(model.guides) + 1,
            description=page.description,
            url=corpus.url(page.refid),
        )


def _under_main_page(corpus: Corpus, unlisted: list[str]) -> dict[str | None, str | None]:
    """Puts each subpage of the main page, which 1.13 omits, under the one page that links to it."""
    pages = {refid: corpus.pages(Kind.GUIDE)[refid] for refid in unlisted}
    linking: dict[str, set[str]] = {refid: set() for refid in pages}
    front = {"index": corpus.indexes["index"]} if "index" in corpus.indexes else {}
    for refid, page in (front | pages).items():
        for link in page.description.links:
            if link.page in linking and link.page != refid:
                linking[link.page or ""].add(refid)
    return {refid: min(sources) for refid, sources in linking.items() if len(sources) == 1}
