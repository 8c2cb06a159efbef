"""A ready-made question, answered as the command answers it."""

import msgspec

from doxygen_to_sqlite.analysis.questions.answer import Answer
from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from doxygen_to_sqlite.analysis.questions.scope import GRAPHED
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import NotFound, View, is_number
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.store.sites import all_sites, choose_site
from doxygen_to_sqlite.text.terminal import csv_text, json_text

_ROWS_SHOWN = 500


def build(view: View, site_id: int) -> WebPage:
    """Site 0 is the one that `site` names, or else the one added last."""
    question, sites = all_questions().get(view.argument("question")), all_sites(view.db)
    if not question or not sites:
        raise NotFound
    view.enter_site(site_id or max(site.id for site in sites))
    values = {name: view.argument(name) for name in question.parameters if name != "site"}
    scope, depth = view.argument("scope") or None, view.argument("depth").strip()
    page = WebPage(question.name, "question", question.summary, template="ask.html")
    page.extra = {
        "values": values | ({"depth": depth} if question.name in GRAPHED else {}),
        "has_scope": question.name in (*GRAPHED, "why"),
        "sites": sites,
        "error": None,
    }
    download = view.argument("download")
    blank = [name for name in question.arguments if not values[name].strip()]
    try:
        if view.argument("site").strip():
            view.enter_site(choose_site(view.db, view.argument("site")).id)
        if blank and (download or view.argument("asked") or len(blank) < len(question.arguments)):
            raise Error(f"Give the {' and the '.join(blank)}.")
        if depth and not is_number(depth):
            raise Error("The depth is a whole number.")
        if not blank:
            given = [values[name] for name in question.arguments]
            answer = ask(
                view.model,
                question.name,
                given,
                _globs(values),
                scope,
                int(depth) if depth else None,
            )
            _show(view, page, answer, download)
    except Error as error:
        page.extra["error"] = str(error)
    return page


def _show(view: View, page: WebPage, answer: Answer, download: str) -> None:
    page.listings = [view.answer("Answer", answer, _ROWS_SHOWN)]
    page.listings[0].notes = answer.notes
    if page.listings[0].is_known:
        page.extra["csv"] = view.here(download="csv")
    elif download:  # a file with no rows would read as none
        raise Error(" ".join(answer.unpublished))
    if download == "csv":
        page.download = f"{page.title}.csv", csv_text(answer.columns, answer.rows)
    elif download == "json":
        page.download = f"{page.title}.json", json_text(answer.records())


def _globs(values: dict[str, str]) -> list[str]:
    """As the canned query takes them: a JSON list, or with commas between."""
    text = values.get("exclude", "")
    try:
        return msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return [glob for glob in text.split(",") if glob.strip()]
