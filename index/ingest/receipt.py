"""Records what a crawl read, and with what. If all of it is the same again, so are the rows."""

import hashlib
import zlib
from functools import cache
from pathlib import Path

import msgspec
import selectolax
from lxml import etree
from msgspec import Struct

from doxygen_to_sqlite.crawler.documents import Document, Request, Tree
from doxygen_to_sqlite.crawler.errors import FetchError, Missing
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.walk import Progress, Walk

from ..domain.coverage import Problem
from ..resolve.corpus import Corpus


class Receipt(Struct, frozen=True):
    fingerprint: str
    documents: list[tuple[str, str, str | None]]  # path, kind and SHA-256; None if it was missing


def settings_fingerprint(tree: Tree, settings: Settings, with_calls: bool) -> str:
    """Describes all that decides the rows, apart from the documents themselves."""
    limits = settings.max_document_mb, settings.max_documents
    wanted = with_calls, settings.lean, settings.structure_only
    return repr((_code_digest(), tree.url, tree.location, wanted, limits))


@cache
def _code_digest() -> str:
    """Digests our source and the parsers' versions, which can change while our version stays."""
    digest = hashlib.sha256(f"{selectolax.__version__} {etree.LXML_VERSION}".encode())
    for file in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def receipt_for(corpus: Corpus, fingerprint: str) -> bytes | None:
    """Writes a receipt, if the site answered for every document and one run of Doxygen made all."""
    if any(failure.problem not in (None, Problem.DEAD_LINK) for failure in corpus.failures):
        return None
    documents: list[tuple[str, str, str | None]] = [
        *((artifact.path, str(artifact.kind), artifact.sha256) for artifact in corpus.artifacts),
        *((failure.path, str(failure.kind), None) for failure in corpus.failures),
    ]
    documents.sort(key=lambda document: document[1] != "index")  # the likeliest to have changed
    return zlib.compress(msgspec.msgpack.encode(Receipt(fingerprint, documents)), 1)


class _Changed(Exception):
    pass


class _Comparer:
    def __init__(self, receipt: Receipt, walk: Walk, progress: Progress) -> None:
        self._digests = {path: digest for path, _, digest in receipt.documents}
        self._walk, self._progress = walk, progress

    async def read(self, document: Document) -> list[Request]:
        digest = document.digest()
        if document.stale_because or not digest or digest != self._digests[document.request.path]:
            raise _Changed
        self._progress(self._walk.finished, len(self._digests))
        return []

    def failed(self, request: Request, error: FetchError) -> None:
        if self._digests[request.path] or not isinstance(error, Missing):
            raise _Changed


async def is_unchanged(
    tree: Tree, settings: Settings, packed: bytes | None, fingerprint: str, progress: Progress
) -> bool:
    """Stops at the first difference. The crawl that follows has those answers in the cache."""
    receipt = msgspec.msgpack.decode(zlib.decompress(packed), type=Receipt) if packed else None
    if not receipt or receipt.fingerprint != fingerprint:
        return False
    walk = Walk(tree.source, 2 * settings.concurrency, settings.max_documents)
    requests = (Request(path, kind, guessed=not digest) for path, kind, digest in receipt.documents)
    try:
        await walk.run(requests, _Comparer(receipt, walk, progress))
    except _Changed:
        return False
    return True
