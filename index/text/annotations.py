"""Writes the commands with which a step of GitHub Actions annotates a pull request."""

from .terminal import safe


def annotation(level: str, message: str, **properties: object) -> str:
    """Writes a command such as `::error file=a.cpp,line=3::message`, leaving out each None."""
    given = (
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value is not None
    )
    return f"::{' '.join(filter(None, [level, ','.join(given)]))}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return safe(text).replace("%", "%25")
