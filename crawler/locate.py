"""Finds the tree on a host, from any of its pages or from a page that leads to it."""

import asyncio
import re
from itertools import product
from urllib.parse import unquote, urlsplit

from .address import origin_of
from .documents import Tree
from .errors import CrawlError, Disallowed, FetchError, IsArchive, Missing, Refused, Unavailable
from .links import is_page, page_links
from .recognise import (
    ARCHIVE,
    INDEX_NAMES,
    PAGE_EXTENSIONS,
    describe_packed,
    describe_remade,
    is_doxygen_page,
    root_of,
)
from .sources.web import FetchedPage, Web, WebSource

_LINKS_PER_STEP = (20, 16)
_LIKELY_SCORE = 1
_EXTENSION_IN_PAGE = re.compile(rb"""(?:SearchBox\(.*'|initNavTree\('index|"index)(\.\w+)['"]""")


class Locator:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._asked: set[str] = set()
        self._pages: dict[str, FetchedPage] = {}
        self._elsewhere: dict[str, int] = {}
        self._trees: dict[str, Tree | None] = {}
        self._obstacle: str | None = None

    async def locate(self, url: str) -> Tree:
        start, failure = await self._start(url)
        step = [start] if start else []
        await self._examine(step)
        for budget in _LINKS_PER_STEP:
            if start and not self._confirmed_trees():
                step = await self._follow_links(step, origin_of(start.url), budget)
                await self._examine(step)
        if not self._confirmed_trees():
            await self._try_by_name(start.url if start else url)
        trees = self._confirmed_trees()
        if len(trees) == 1:
            return trees[0]
        if trees:
            urls = ", ".join(sorted(tree.url or "" for tree in trees))
            raise CrawlError(f"found several Doxygen sites; give one of them as SITE: {urls}")
        raise CrawlError(failure or self._explain_nothing_found(url))

    def _confirmed_trees(self) -> list[Tree]:
        return [tree for tree in self._trees.values() if tree]

    def _explain_nothing_found(self, url: str) -> str:
        for page in self._pages.values():
            if remade := describe_remade(page.body):
                return f"{page.url} is {remade}"
        if self._obstacle:
            return self._obstacle
        likely = [link for link, score in self._elsewhere.items() if score >= _LIKELY_SCORE]
        likely = sorted(likely or self._elsewhere, key=lambda link: -self._elsewhere[link])[:5]
        if likely:
            return (
                f"found no Doxygen site on the host of {url}, but it links to other hosts; "
                f"if one is the site, give it as SITE: {', '.join(likely)}"
            )
        return (
            f"found no Doxygen site with class or file lists within two links of {url}; "
            "give the address of one of its pages"
        )

    async def _start(self, url: str) -> tuple[FetchedPage | None, str | None]:
        """Fetches the typed address, the only one that may redirect to another host."""
        self._asked.add(url)
        try:
            page = await self._web.get(url, "http")
        except FetchError as error:
            failure = f"cannot read {url}: {error}"
            if isinstance(error, Disallowed):
                raise CrawlError(failure) from None
            return None, failure + ("; check the address" if isinstance(error, Missing) else "")
        if (packed := describe_packed(page.body)) == ARCHIVE:
            raise IsArchive(page.body)
        if packed:
            raise CrawlError(f"{url} is {packed}")
        self._remember(page)
        return page, None

    def _remember(self, page: FetchedPage) -> None:
        self._asked.add(page.url)
        self._pages[page.url.partition("?")[0]] = page

    async def _follow_links(
        self, pages: list[FetchedPage], origin: str, budget: int
    ) -> list[FetchedPage]:
        scores: dict[str, int] = {}
        for page in pages:
            for link, score in page_links(page.url, page.body).items():
                if urlsplit(link).netloc != urlsplit(origin).netloc:
                    if not re.search(r"//(www\.)?(doxygen\.(org|nl)|w3\.org)/", link):
                        self._elsewhere[link] = score
                elif link not in self._asked:
                    scores[link] = score + 2 * link.startswith(page.url)
        best = sorted(scores, key=lambda link: (-scores[link], link))[:budget]
        return [page for page in await asyncio.gather(*map(self._visit, best)) if page]

    async def _visit(self, url: str) -> FetchedPage | None:
        if url in self._asked:
            return None
        self._asked.add(url)
        try:
            page = await self._web.get(url, f"{origin_of(url)}/")
        except Missing:
            return None
        except Unavailable as error:
            self._obstacle = self._obstacle or f"cannot read {url}: {error}"
            if isinstance(error, Refused) and not isinstance(error, Disallowed):
                self._obstacle += "; found no Doxygen site elsewhere near the address"
            return None
        self._remember(page)
        return page

    async def _try_by_name(self, url: str) -> None:
        """Asks for index pages, as a tree may have no default page, or somebody else's."""
        path = url.partition("?")[0]
        is_file = path.endswith(PAGE_EXTENSIONS) or not is_page(urlsplit(path).path)
        folder = root_of(path) if is_file else path.rstrip("/") + "/"
        obstacle = self._obstacle
        for name in ("index.html", "annotated.html", "files.html", "index.xhtml"):
            if not self._confirmed_trees() and (page := await self._visit(folder + name)):
                await self._examine([page])
        self._obstacle = obstacle

    async def _examine(self, pages: list[FetchedPage]) -> None:
        for page in pages:
            path = page.url.partition("?")[0]
            if not is_doxygen_page(page.body):
                continue
            # Without a redirect, `/api` may be the folder's front page or the page `api.html`.
            roots = [root_of(path)]
            if not path.endswith(("/", *PAGE_EXTENSIONS)):
                roots.insert(0, f"{path}/")
            for root in roots:
                if root not in self._trees:
                    self._trees[root] = await self._confirm(root, page)
                if self._trees[root]:
                    break

    async def _confirm(self, root: str, page: FetchedPage) -> Tree | None:
        """Returns the tree at this root, if there is an index beside the page."""
        source = WebSource(self._web, root)
        extensions = _extensions(page)
        for url, known in self._pages.items():
            if url == root:
                for extension in extensions:
                    source.keep(f"index{extension}", known)
            elif url.startswith(root):
                source.keep(unquote(url.removeprefix(root)), known)
        # The front page is first, so that a host which sends it for every path is found out.
        for name, extension in product(("index", *INDEX_NAMES), extensions):
            try:
                body = await source.peek(name + extension)
            except Unavailable as error:
                if name != "index":
                    self._obstacle = f"cannot read {root}{name}{extension}: {error}"
                continue
            if body and name != "index" and is_doxygen_page(body):
                return Tree(unquote(root.partition("://")[2]).rstrip("/"), root, extension, source)
        return None


def _extensions(page: FetchedPage) -> list[str]:
    """Returns what the tree's pages may end in, likeliest first."""
    named = [ext for ext in PAGE_EXTENSIONS if urlsplit(page.url).path.endswith(ext)]
    hinted = [hint.decode() for hint in _EXTENSION_IN_PAGE.findall(page.body)]
    known = [extension for extension in hinted + named if extension in PAGE_EXTENSIONS]
    return list(dict.fromkeys(known or [".html", ".xhtml"]))
