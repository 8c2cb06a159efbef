"""Quotes text for Graphviz."""

from .terminal import safe


def dot_string(text: object) -> str:
    """Quotes a value. Graphviz reads backslashes and HTML entities even inside quotes."""
    lines = "\n".join(map(safe, str(text).split("\n")))
    escaped = lines.replace("\\", "\\\\").replace("&", "&amp;")
    return '"' + escaped.replace('"', '\\"').replace("\n", "\\n") + '"'


def dot_attributes(**attributes: object) -> str:
    known = {name: value for name, value in attributes.items() if value is not None}
    return f"[{', '.join(f'{name}={dot_string(value)}' for name, value in known.items())}]"
