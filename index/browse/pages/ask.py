"""Answers a ready-made question as the command does: on a page, as CSV or as JSON."""

import json
from typing import Any
from urllib.parse import quote

import msgspec

from ...analysis.questions.answer import Answer
from ...analysis.questions.answers import ask
from ...analysis.questions.catalog import Question, all_questions
from ...analysis.questions.scope import GRAPHED
from ...domain.errors import Error, UnknownName
from ...store.releases import choose_newest, default_site
from ...store.sites import all_sites
from ...text.terminal import csv_text, json_text
from ..view import NotFound, View, is_number
from . import WebPage

_ROWS_SHOWN = 500
_SHAPES = ("objects", "arrays", "array", "arrayfirst")  # as Datasette has them


def build(view: View, site_id: int) -> WebPage:
    """Builds the page. Site 0 is the one that `site` names, or else the newest release."""
    question, sites = all_questions().get(view.argument("question")), all_sites(view.db)
    if not question or not sites:
        raise NotFound
    view.enter_site(site_id or sites[-1].id)
    values = {name: view.argument(name) for name in question.parameters if name != "site"}
    page = WebPage(question.name, "question", question.summary, template="ask.html")
    page.extra = {
        "values": values | ({"depth": view.argument("depth")} if question.name in GRAPHED else {}),
        "has_scope": question.name in (*GRAPHED, "why"),
        "sites": sites,
        "error": None,
    }
    download, answer = view.argument("download"), None
    try:
        notes = _enter_site(view, site_id)
        if answer := _answer(view, question, values):
            _show(view, page, answer._replace(choice_notes=notes), download)
    except Error as error:
        page.extra["error"] = message = str(error).replace("--site", "`site`")
        page.status = (404 if isinstance(error, UnknownName) else 400) if download else 200
        if download == "json":
            known = {"completeness": "unknown", "site": view.site.name} if answer else {}
            failure = {"ok": False, "error": message, "status": page.status}
            page.download = f"{page.title}.json", json_text(failure | known)
        elif download == "csv" and not view.argument("asked"):  # the form's button gets the page
            page.download = "error.txt", f"{message}\n"
    return page


def _enter_site(view: View, site_id: int) -> tuple[str, ...]:
    """Settles on a site, and says which if the visitor named none."""
    named = view.argument("site").strip()
    if site_id and not named:
        return ()
    try:
        [site], notes = choose_newest(view.db, named) if named else default_site(view.db)
    except Error as error:
        raise UnknownName(str(error)) from None
    view.enter_site(site.id)
    return tuple(note.replace("--site", "`site`") for note in notes)


def _answer(view: View, question: Question, values: dict[str, str]) -> Answer | None:
    """Returns None for a form that is yet to be filled in."""
    blank = [name for name in question.arguments if not values[name].strip()]
    is_sent = view.argument("download") or view.argument("asked")
    if blank and (is_sent or len(blank) < len(question.arguments)):
        raise Error(f"Give the {' and the '.join(blank)}.")
    if (depth := view.argument("depth").strip()) and not is_number(depth):
        raise Error("The depth is a whole number.")
    if blank:
        return None
    given, scope = [values[name] for name in question.arguments], view.argument("scope") or None
    return ask(
        view.model, question.name, given, _globs(values), scope, int(depth) if depth else None
    )


def _show(view: View, page: WebPage, answer: Answer, download: str) -> None:
    page.listings = [view.answer("Answer", answer, _ROWS_SHOWN)]
    page.listings[0].notes = answer.notes
    if download and not page.listings[0].is_known:  # a file with no rows would read as none
        raise Error(" ".join(answer.unpublished))
    about = {
        "site": view.site.name,
        "completeness": "partial" if answer.partial or answer.unpublished else "complete",
        "notes": answer.notes,
    }
    page.headers = {
        f"x-doxygen-{name}": quote(str(about[name]), " /:") for name in ("site", "completeness")
    }
    if download == "csv":
        page.download = f"{page.title}.csv", csv_text(answer.columns, answer.rows)
    elif download == "json":
        page.download = f"{page.title}.json", _json(view, answer, about)


def _json(view: View, answer: Answer, about: dict[str, Any]) -> str:
    """Writes the rows in one of the shapes that Datasette gives a query's."""
    is_bare = (
        view.argument("question") == "cuts" or view.argument("scope") or view.argument("depth")
    )
    shape = view.argument("_shape") or ("array" if is_bare else view.addresses.json_shape)
    if shape not in _SHAPES:
        raise Error(f"_shape is one of {', '.join(_SHAPES)}.")
    if answer.query and not is_bare and view.argument("question") != "search":
        cursor = view.db.execute(*answer.query)  # for `asked`, which a canned query has too
        columns = [column[0] for column in cursor.description if column[0] != "_member"]
        answer = answer._replace(columns=columns, rows=[row[: len(columns)] for row in cursor])
    if shape == "array" and view.argument("_nl"):
        return "\n".join(map(json.dumps, answer.records()))
    if shape in ("array", "arrayfirst"):
        return json_text(answer.records() if shape == "array" else [row[0] for row in answer.rows])
    rows = answer.records() if shape == "objects" else answer.rows
    return json_text(
        {"ok": True, **about, "columns": answer.columns, "rows": rows, "truncated": False}
    )


def _globs(values: dict[str, str]) -> list[str]:
    """Reads globs as the canned query takes them: a JSON list, or with commas between."""
    text = values.get("exclude", "")
    try:
        return msgspec.json.decode(text, type=list[str])
    except msgspec.DecodeError:
        return [glob for glob in text.split(",") if glob.strip()]
