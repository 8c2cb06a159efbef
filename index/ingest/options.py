"""Holds the options that a site remembers, so that the next crawl stores what the last one did."""

import dataclasses
import os
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from doxygen_to_sqlite.crawler.address import parse_base_url
from doxygen_to_sqlite.crawler.settings import Settings

from ..domain.errors import Error
from ..domain.model import SiteRow

_MOST_SECONDS = 1e12


class Options(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Holds the options, in which None means "as before".

    Headers can hold a credential, so are not here.
    """

    calls: bool | None = None
    lean: bool | None = None
    structure_only: bool | None = None
    base_url: str | None = None  # empty turns it off
    ignore_robots: bool | None = None
    concurrency: Annotated[int, Meta(ge=1, le=64)] | None = None
    delay: Annotated[float, Meta(ge=0, lt=_MOST_SECONDS)] | None = None
    max_document_mb: Annotated[int, Meta(ge=1)] | None = None
    max_documents: Annotated[int, Meta(ge=1)] | None = None
    timeout: Annotated[float, Meta(gt=0, lt=_MOST_SECONDS)] | None = None

    def merged_with(self, stored: SiteRow | None, address: str) -> "Options":
        """Returns these options, and for the rest the stored site's that suit the address."""
        try:
            earlier = msgspec.json.decode((stored and stored.options) or "{}", type=Options)
        except msgspec.DecodeError as error:
            raise Error(
                f"the column sites.options is not valid ({error}); set it to NULL"
            ) from None
        values = msgspec.to_builtins(earlier)
        if _host(address) and address != (stored and stored.address):  # it was a folder's
            values.pop("base_url", None)
        if stored and _host(stored.address or "") != _host(address):
            values.pop("ignore_robots", None)  # one host's permission is not another's
        values |= msgspec.to_builtins(self)
        if values.get("base_url"):
            values["base_url"] = parse_base_url(values["base_url"])  # which drops any login
        return Options(**{name: value for name, value in values.items() if value})

    def applied_to(self, settings: Settings) -> Settings:
        values = msgspec.to_builtins(self)
        values.pop("calls", None)
        return dataclasses.replace(settings, **values)

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()


def _host(address: str) -> str:
    """Returns the host and port of a stored address. A path on disk has none."""
    return "" if os.path.isabs(address) else address.split("://", 1)[-1].partition("/")[0]
