"""Reads versions as projects really spell them, into the order that `packaging` gives."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.version import Version

_STAGES = {
    "a": "alpha|a|m|milestone",
    "b": "beta|b",
    "rc": "rc|cr|preview|pre",
    ".dev": "dev|devel|develop|development|snapshot|nightly|git|wip",
    ".post": "post|patch|pl|p|sp|u",
}
_VERSION = re.compile(
    rf"""(?<![\d.])(?P<release>\d{{1,20}}(?:(?P<dot>[._-])\d{{1,20}}(?:(?P=dot)\d{{1,20}})*)?)
    (?: (?P<series>\.[x*])(?![^\W_])
      | (?P<letter>[a-z])(?![^\W_]|\.\d)
      | [-._~+ ]?(?P<stage>{"|".join(_STAGES.values())})[-._]?(?P<number>\d{{0,20}})(?![^\W_])
      | -(?P<revision>\d{{1,20}})\b
    )?""",
    re.I | re.X | re.A,
)
_COMMIT = re.compile(r"\b(?!\d{8}[a-z]?\b)g?(?=\d*[a-f])[0-9a-f]{7,64}\b")
_END_OF_SERIES = 10**20  # 4.x is the branch from which every 4.N is cut
_PLACEHOLDER = re.compile(r"[\W_]*|\$[({]?\w+[)}]?|@\w+@")


def is_placeholder(text: str) -> bool:
    """Tells whether a PROJECT_NUMBER is what a build leaves of unset variables, such as `..`."""
    return bool(_PLACEHOLDER.fullmatch(text))


def versions_in(text: str) -> list[str]:
    """Returns each version in the text, as it is spelled there. A commit's hash is none."""
    return [version[0] for version in _VERSION.finditer(_COMMIT.sub(" ", text))]


def parse_version(spelling: str) -> "Version":
    """Converts a spelling from `versions_in` to PEP 440, so that `1.2~rc1` sorts before `1.2`."""
    from packaging.version import Version

    parts = _VERSION.fullmatch(spelling)
    assert parts
    suffix = ""
    if parts["series"]:
        suffix = f".{_END_OF_SERIES}"
    elif parts["letter"]:  # OpenSSL's 1.0.2a and MATLAB's R2023b come after the bare number
        suffix = f".post{ord(parts['letter'].lower())}"
    elif parts["revision"]:
        suffix = f".post{parts['revision']}"
    elif stage := parts["stage"]:
        suffix = next(name for name, words in _STAGES.items() if stage.lower() in words.split("|"))
        suffix += parts["number"] or "0"
    return Version(re.sub("[_-]", ".", parts["release"]) + suffix)
