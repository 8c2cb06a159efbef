"""A ready-made question, answered as the command answers it."""

import msgspec

from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import NotFound, View
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.store.sites import all_sites, choose_site
from doxygen_to_sqlite.text.terminal import csv_text

_ROWS_SHOWN = 500


def build(view: View, site_id: int) -> WebPage:
    """Site 0 is the one that `site` names, or else the one added last."""
    question, sites = all_questions().get(view.argument("question")), all_sites(view.db)
    if not question or not sites:
        raise NotFound
    view.enter_site(site_id or max(site.id for site in sites))
    values = {name: view.argument(name) for name in question.parameters if name != "site"}
    page = WebPage(question.name, "question", question.summary, template="ask.html")
    page.extra = {"values": values, "error": None}
    try:
        if view.argument("site").strip():
            view.enter_site(choose_site(view.db, view.argument("site")).id)
        is_download = view.argument("download") == "csv"
        if is_download or all(values[name].strip() for name in question.arguments):
            answer = ask(
                view.model, question.name, [values[n] for n in question.arguments], _globs(values)
            )
            page.listings = [view.answer("Answer", answer, _ROWS_SHOWN)]
            page.listings[0].notes = answer.notes
            page.extra["csv"] = view.here(download="csv")
            if is_download:
                page.download = f"{question.name}.csv", csv_text(answer.columns, answer.rows)
    except Error as error:
        page.extra["error"] = str(error)
    return page


def _globs(values: dict[str, str]) -> list[str]:
    """As the canned query takes them: a JSON list, or with commas between."""
    text = values.get("exclude", "")
    try:
        return msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return [glob for glob in text.split(",") if glob.strip()]
