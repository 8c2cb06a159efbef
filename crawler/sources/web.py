"""Fetches from a host through the cache, which also stands in when the host fails."""

import hashlib
import re
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from ..cache import Cache, CachedDocument
from ..documents import Document, Request
from ..errors import Disallowed, FetchError, Missing, NotCached, Refused, Unavailable
from ..pacing import parse_http_date
from ..recognise import can_repeat, is_foreign_page, is_whole

if TYPE_CHECKING:
    from ..client import Client


_WEAK = "W/"


class FetchedPage(NamedTuple):
    url: str
    body: bytes
    stale_because: str | None = None
    modified: str | None = None


def _sendable(validator: str | None) -> str | None:
    """Returns a validator if it can go back in a header. Another would fail every request."""
    return validator if validator and validator.isascii() and validator.isprintable() else None


def _conditions(copy: CachedDocument, with_date: bool) -> dict[str, str]:
    if copy.etag:
        # Apache adds a suffix to the tag of what it compresses, and then does not recognise it.
        plain = re.sub(r'-(?:gzip|br)"$', '"', copy.etag)
        return {"if-none-match": ", ".join(dict.fromkeys((copy.etag, plain)))}
    if with_date and copy.modified and not copy.modified.startswith(_WEAK):
        return {"if-modified-since": copy.modified}
    return {}


def _date_of(headers: dict[str, str]) -> str | None:
    """Returns Last-Modified, marked as weak if the document could change within that second."""
    modified = _sendable(headers.get("last-modified"))
    written, now = parse_http_date(modified), parse_http_date(headers.get("date"))
    is_settled = written and now and (now - written).total_seconds() > 1
    return modified and (modified if is_settled else _WEAK + modified)


class Web:
    def __init__(self, client: "Client | None", cache: Cache) -> None:
        self._client = client  # None when offline
        self._cache = cache
        self._first_with_body: dict[bytes, str] = {}
        self._confirms_dates = True  # until a 304 comes without one

    async def get(
        self, url: str, within: str, path: str | None = None, afresh: bool = False
    ) -> FetchedPage:
        """Fetches a URL. With `path`, the answer must look like that document of a tree."""
        copy = self._cache.get(url)
        if copy and ((copy.is_fresh and not afresh) or not self._client):
            return self._page(copy, path)
        if not self._client:
            raise NotCached("not in the cache; crawl once without --offline")
        try:
            entry = await self._download(self._client, url, within, path, copy)
            return self._page(entry, path if entry is copy else None)  # a new one is noted already
        except Missing:
            self.note_absent(url)
            raise
        except Unavailable as error:
            # A refusal may mean that a login has expired, and says nothing for the old copy.
            if not (copy and path) or copy.body is None or isinstance(error, Refused):
                raise
            return self._page(copy, path)._replace(stale_because=str(error))

    def note_absent(self, url: str) -> None:
        self._cache.put(url, CachedDocument(url, None))

    async def _download(
        self, client: "Client", url: str, within: str, path: str | None, copy: CachedDocument | None
    ) -> CachedDocument:
        validators = {copy.url: _conditions(copy, self._confirms_dates)} if copy else {}
        final, answer = await client.get(url, validators, within)
        if copy and answer.status == 304 and not copy.etag:
            # It says only "not newer", which an older build is too. The same date is the proof.
            date = answer.headers.get("last-modified")
            self._confirms_dates = date is not None
            if date != copy.modified:
                final, answer = await client.get(url, {}, within)
        if copy and answer.status == 304:
            self._cache.confirm(url)
            return copy
        if path:
            self._check_genuine(path, answer.body)
            if copy and copy.body and not is_whole(path, answer.body) and is_whole(path, copy.body):
                raise Unavailable("the host sent it empty or cut off")
        etag = _sendable(answer.headers.get("etag"))
        entry = CachedDocument(final, answer.body, etag, _date_of(answer.headers))
        self._cache.put(url, entry)
        if final != url and not path:  # so that --offline knows either address
            self._cache.put(final, entry)
        return entry

    def _page(self, entry: CachedDocument, path: str | None) -> FetchedPage:
        if entry.body is None:
            raise Missing("HTTP 404")
        if path:
            self.twin_of(path, entry.body)
        return FetchedPage(
            entry.url, entry.body, modified=entry.modified and entry.modified.removeprefix(_WEAK)
        )

    def twin_of(self, path: str, body: bytes) -> str | None:
        """Returns an earlier path that had this body, which shows it to be a stand-in."""
        if can_repeat(path, body):
            return None
        first = self._first_with_body.setdefault(hashlib.sha256(body).digest(), path)
        # A disk that ignores case merges two names, and the front page's extension is a guess.
        is_same = first.rpartition(".")[0].lower() == path.rpartition(".")[0].lower()
        return None if is_same else first

    def _check_genuine(self, path: str, body: bytes) -> None:
        if is_foreign_page(path, body):
            raise Refused("the host sent an error, login or bot-check page in its place")
        if first := self.twin_of(path, body):
            raise Refused(f"the host sent the same page as for {first}")


class WebSource:
    """Fetches the documents under one root."""

    def __init__(self, web: Web, root: str) -> None:
        self.root = root
        self._web = web
        self._kept: dict[str, Document | FetchError] = {}
        self._refuses_unknown_names: bool | None = None

    def keep(self, path: str, page: FetchedPage) -> None:
        """Hands over a page that was fetched while looking for the tree."""
        if not is_foreign_page(path, page.body) and not self._web.twin_of(path, page.body):
            self._kept[path] = Document(Request(path, "page"), page.body, modified=page.modified)

    async def peek(self, path: str) -> bytes | None:
        """Looks for a page, and keeps the outcome for the walk."""
        try:
            self._kept[path] = document = await self.fetch(Request(path, "page", guessed=True))
        except FetchError as error:
            self._kept[path] = error
            if isinstance(error, Missing):
                return None
            raise
        if document.stale_because:  # only the host can say that the site is still there
            raise Unavailable(document.stale_because)
        return document.body()

    async def fetch(self, request: Request) -> Document:
        if (kept := self._kept.pop(request.path, None)) and not request.afresh:
            if isinstance(kept, FetchError):
                raise kept
            return kept._replace(request=request)
        if ".." in request.path.split("/"):
            raise Missing("outside the tree")
        url = self.root + quote(request.path)
        try:
            page = await self._web.get(url, self.root, request.path, request.afresh)
        except Refused as error:
            if request.guessed and not isinstance(error, Disallowed) and await self._hides_404():
                self._web.note_absent(url)
                raise Missing(str(error)) from None
            raise
        return Document(request, page.body, page.stale_because, page.modified)

    async def _hides_404(self) -> bool:
        """Tells whether the host answers an unknown name with 403, as S3 does, or its own page."""
        if self._refuses_unknown_names is None:
            name = "no-such-page.html"
            try:
                await self._web.get(self.root + name, self.root, name)
                self._refuses_unknown_names = True
            except FetchError as error:
                self._refuses_unknown_names = isinstance(error, Refused)
        return self._refuses_unknown_names
