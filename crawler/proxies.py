"""Chooses the proxy for a URL from the environment, as curl does, or else from the system."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def proxy_for(origin: str) -> str | None:
    proxies, parts = getproxies(), urlsplit(origin)
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    exempt = re.split(r"[\s,]+", proxies.get("no", "").lower())
    if not proxy or any(_covers(entry, parts.hostname or "", parts.netloc) for entry in exempt):
        return None
    if proxy_bypass(parts.netloc):  # the exceptions in the settings of macOS and Windows
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, host: str, host_and_port: str) -> bool:
    """Tells whether one entry of NO_PROXY, a network or the end of a name, takes in the host."""
    with suppress(ValueError):
        network = ipaddress.ip_network(re.sub(r"[][]", "", entry), strict=False)
        return ipaddress.ip_address(host) in network
    ending = entry.rpartition("://")[2].lstrip("*.")
    return entry == "*" or (
        bool(ending) and any(f".{name}".endswith(f".{ending}") for name in (host, host_and_port))
    )
