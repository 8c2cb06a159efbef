"""What a site may be called. Apart from the store, so that a crawl can check it at once."""

from index.errors import Error


def check_name(name: str) -> str:
    if not name.strip():
        raise Error("a site's name cannot be empty")
    return name.strip()
