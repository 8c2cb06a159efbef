"""Defines the records and the protocol that the crawler shares with its callers."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Request(NamedTuple):
    path: str  # from the root of the tree, not percent-encoded
    kind: str  # the caller's word for it
    fallback: "Request | None" = None
    guessed: bool = False  # nothing links to it, so it may well not exist
    afresh: bool = False  # ask the host, even if this run has done so before


class Document(NamedTuple):
    request: Request
    content: bytes | str  # the name of a file lets another process do the reading
    stale_because: str | None = None  # set when a cached copy stands in
    modified: str | None = None  # changes when the document is written again

    def body(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        with open(self.content, "rb", buffering=0) as file:
            return file.read()

    def digest(self) -> str | None:
        """Returns its SHA-256, or None if its file cannot be read."""
        try:
            return hashlib.sha256(self.body()).hexdigest()
        except OSError:
            return None


class Source(Protocol):
    async def fetch(self, request: Request) -> Document:
        """Returns a document, or raises a FetchError if it cannot be had."""


@dataclass(frozen=True)
class Tree:
    name: str
    url: str | None  # ends in a slash; None if it is not known to be published
    extension: str  # of its pages, with the dot
    source: Source
    location: str | None = None  # the folder, for a tree on disk
    is_on_web: bool = False  # its documents are fetched one by one
    delay: float = 0  # seconds between requests
    # Drops from the cache what this run did not use, but for what lies under these addresses.
    prune: Callable[[Sequence[str]], None] = lambda spared: None
