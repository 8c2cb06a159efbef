"""Makes sense of what a person typed as SITE."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from os.path import exists, expanduser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from .errors import BadAddress, public_query
from .recognise import PAGE_EXTENSIONS, root_of

_HOST = re.compile(r"(?:[^/@\s]+@)?(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[0-9a-f:]+\]|[\w-]+(?=:\d))")
_FILE_NAME = re.compile(r"[^@]*\.(?:zip|tgz|tar(?:\.(?:gz|xz|bz2|zst))?|x?html?)", re.I)


@dataclass(frozen=True)
class Address:
    url: str  # without credentials or fragment
    login: tuple[str, str] | None = field(default=None, repr=False)
    scheme_assumed: bool = False

    @property
    def public_url(self) -> str:
        """Returns the URL with a digest in place of any part of its query that may be secret."""
        plain, _, query = self.url.partition("?")
        public = f"{plain}?{public_query(query)}".removesuffix("?")
        if public_query(query) == query:
            return public
        return f"{public}#query-{hashlib.sha256(query.encode(errors='replace')).hexdigest()[:8]}"

    @property
    def is_loopback(self) -> bool:
        return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(self.url).hostname or ""))


def parse_address(site: str) -> Address | Path:
    typed = site if exists(site) else site.strip().lstrip("\ufeff")
    if not typed:
        raise BadAddress("SITE is empty; give a URL or a folder")
    local = expanduser(typed)
    if exists(local) or any(map(os.path.isfile, Path(local).parents)):  # or inside an archive
        return Path(local).resolve()
    scheme = re.match(r"([A-Za-z][\w+.-]*)://", typed)
    if scheme and scheme[1].lower() == "file":
        from urllib.request import url2pathname

        return parse_address(url2pathname(urlsplit(typed).path))
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise BadAddress(f"{scheme[1]}: addresses are not supported; give an http(s) URL or folder")
    if not scheme and _FILE_NAME.fullmatch(typed.partition("/")[0]):
        raise BadAddress(
            f"there is no file {typed} here; if it is a host, write https:// before it"
        )
    if not scheme and not _HOST.match(typed.removeprefix("//")):
        raise BadAddress(f"{typed} is not a folder here, and does not look like a URL; check it")
    return _parse_url(typed if scheme else f"https://{typed.removeprefix('//')}", not scheme)


def address_to_store(site: str) -> str:
    """Returns SITE without a credential, in a form that finds the same site from any folder."""
    address = parse_address(site)
    if isinstance(address, Path):
        return str(address)
    may_be_plain_http = address.scheme_assumed and address.is_loopback
    return address.public_url.removeprefix("https://" if may_be_plain_http else "")


def lacks_query(stored: str) -> bool:
    """Tells whether `address_to_store` left a part of the query out of this address."""
    return not os.path.isabs(stored) and "#query-" in stored


def parse_base_url(typed: str) -> str:
    """Returns the root of a tree, from its address or that of one of its pages."""
    url = typed.strip()
    if not re.match(r"https?://", url, re.I) and ("://" in url or not _HOST.match(url)):
        raise BadAddress("--base-url must be an http(s) address, such as https://example.org/docs/")
    url = _parse_url(url if "://" in url else f"https://{url}", False).url.partition("?")[0]
    return root_of(url) if url.endswith(PAGE_EXTENSIONS) else url.rstrip("/") + "/"


def _parse_url(url: str, scheme_assumed: bool) -> Address:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host:
        # The text is not repeated: it may hold a password.
        raise BadAddress("SITE is not a valid URL; check its host and port")
    host = f"[{host}]" if ":" in host else host
    if port not in (None, {"http": 80, "https": 443}[parts.scheme]):
        host = f"{host}:{port}"
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    clean = parts._replace(netloc=host, path=parts.path or "/", fragment="")
    return Address(clean.geturl(), login, scheme_assumed)


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])
