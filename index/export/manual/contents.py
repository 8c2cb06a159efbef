"""Writes the pages that stand for no one entity: the home page, the lists and the limits."""

from collections.abc import Iterator
from itertools import chain

from ...analysis.caveats import caveats
from ...analysis.model import Entity, Site
from ...domain.coverage import Fact
from ...domain.names import tidy
from ...text.html_prose import HtmlWriter
from .dialects import Plain
from .pages import PageWriter
from .places import Places

_DIAGRAMS = "The diagrams that Doxygen draws, and the listings of files, are not included."
_NEEDS = (Fact.CLASSES, Fact.MEMBERS, Fact.INHERITANCE, Fact.DESCRIPTIONS)


def title_of(site: Site) -> str:
    return tidy(" ".join(filter(None, (site.about.project, site.about.version))) or "API")


def limits_of(site: Site) -> list[str]:
    needs = [fact for fact in _NEEDS if fact != Fact.INHERITANCE or not site.stored.is_c]
    missing_pictures = caveats(site.stored, [Fact.IMAGES])[1]
    return list(dict.fromkeys(chain(*caveats(site.stored, needs), missing_pictures)))


def source_of(site: Site) -> str:
    place = f" at {site.about.url}" if site.about.url else ""
    return f"The API of {title_of(site)}, rebuilt from its Doxygen site{place}."


def top_pages(
    site: Site, places: Places, dialect: type[Plain] | type[HtmlWriter]
) -> Iterator[tuple[str, list[str]]]:
    """Yields the path and the blocks of each of those pages."""
    writer = PageWriter(site, places, dialect, up="")
    text, extension = writer.text, places.extension
    titles = {table: site.stored.word_for(table.title()) for table in places.by_table}
    links = [text.link(title, f"{table}{extension}", "") for table, title in titles.items()]
    links.append(text.link("About this manual", f"about{extension}", ""))
    main = places.main_page
    yield (
        f"index{extension}",
        [
            text.heading(1, text.escape(title_of(site))),
            text.blocks(main.blocks) if main and main.blocks else _in_place_of_main(writer, places),
            text.heading(2, "Reference"),
            text.paragraph(" · ".join(links)),
        ],
    )
    for table, pages in places.by_table.items():
        rows = [_row(writer, entity) for _, entity in pages]
        yield (
            f"{table}{extension}",
            [text.heading(1, titles[table]), text.table(["Name", "Description"], rows)],
        )
    notes = (
        text.paragraph(text.escape(note)) for note in (source_of(site), _DIAGRAMS, *limits_of(site))
    )
    yield f"about{extension}", [text.heading(1, "About this manual"), *notes]


def _row(writer: PageWriter, entity: Entity) -> list[str]:
    return [writer.link(entity, entity.name), writer.brief(entity.summary)]


def _in_place_of_main(writer: PageWriter, places: Places) -> str:
    """Returns the first list, which is the best way into a site with no main page."""
    table = next(iter(places.by_table), "")
    rows = [_row(writer, entity) for _, entity in places.by_table.get(table, ())]
    return writer.text.table([table.title(), "Description"], rows) if rows else ""
