"""A ready-made question, answered as the command answers it."""

import csv
import io

from index.analysis.questions.answers import ask
from index.analysis.questions.catalog import Question, all_questions
from index.browse.pages import Page
from index.browse.view import NotFound, View
from index.domain.errors import Error
from index.store.sites import all_sites, choose_site
from index.text.terminal import spreadsheet_cell

_ROWS_SHOWN = 500


def build(view: View, site_id: int) -> Page:
    """Site 0 is the one that `site` names, or else the one added last."""
    question, sites = all_questions().get(view.argument("question")), all_sites(view.db)
    if not question or not sites:
        raise NotFound
    view.enter_site(site_id or max(site.id for site in sites))
    values = {name: view.argument(name) for name in question.parameters if name != "site"}
    page = Page(question.name, "question", question.summary, template="ask.html")
    page.extra = {"values": values, "error": None}
    try:
        if view.argument("site").strip():
            view.enter_site(choose_site(view.db, view.argument("site")).id)
        if view.argument("download") == "csv" and question.sql:
            page.download = f"{question.name}.csv", _csv(view, question, values)
        elif all(values[name].strip() for name in question.arguments):
            _answer(view, page, question, values)
    except Error as error:
        page.extra["error"] = str(error)
    return page


def _answer(view: View, page: Page, question: Question, values: dict[str, str]) -> None:
    globs = values.get("exclude", "").strip("[]").replace('"', "").split(",")
    answer = ask(view.site, question.name, [values[n] for n in question.arguments], globs)
    listing = view.tabulate("Answer", answer.records(), _ROWS_SHOWN)
    listing.notes, listing.is_known = answer.notes, bool(answer.rows or not answer.unpublished)
    if question.sql:
        listing.sql_href = view.sql_href(question.sql, **values, site=view.site.name)
        page.extra["csv"] = view.here(download="csv")
    page.listings = [listing]


def _csv(view: View, question: Question, values: dict[str, str]) -> str:
    """Every row of the canned query, which Datasette would cut short."""
    rows, text = view.db.execute(question.sql, values | {"site": view.site.name}), io.StringIO()
    csv.writer(text).writerow(column[0] for column in rows.description)
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue()
