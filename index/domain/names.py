"""Knows Doxygen's conventions for the names of pages, files and entities."""

import hashlib
import re

from .target import Target

SUBDIR = r"d[0-9a-f]/d[0-9a-f]{2}/"
DIRECTORY_PAGE = re.compile(r"dir_[0-9a-f]{32}")
RELATION_PAGE = re.compile(r"dir_\d{6}_\d{6}")
NUMBERED_PAGE = re.compile(rf"(?:{SUBDIR})?a\d{{5,}}")  # with SHORT_NAMES
MEMBER_ANCHOR = re.compile(r"g?a[0-9a-f]{32}")
CLASS_KEYWORDS = (
    *("class", "struct", "union", "interface", "enum", "protocol", "category", "exception"),
    *("service", "singleton"),
)
_FACTLESS = re.compile(
    r"(functions|globals|namespacemembers|modulemembers)(_\w+)?|classes"
    r"|graph_legend|doxygen_crawl|deprecated|todo|bug|test|citelist"
)
# An escaped dot, told from an escaped underscore before an 8 by pairing underscores off.
FILE_PAGE = re.compile(r"(?:[^_]|_[^8])*_8(?!_8).*")
_MEMBER_SUFFIX = re.compile(r"_g?a[0-9a-f]{32}$")
_LISTING_SUFFIXES = ("_source", "-source")  # a hyphen before 1.5.9
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm", ".cu")
_C_HEADER = re.compile(r"[^.]*|.*\.(h|hh|[hitc]pp|[ht]xx|h\+\+|inl|inc|tcc|cuh|ixx|cppm|ino)", re.I)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_HASHED_FROM = 128


def stem_of(path: str) -> str:
    return path.rpartition(".")[0] or path


def last_part(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def file_refid(page: str) -> str:
    """Returns the refid of the file that a page or a listing shows. A class's page will not do."""
    return page[: -len("_source")] if page.endswith(_LISTING_SUFFIXES) else page


def owner_page(page: str) -> str:
    """Returns the owner's page for a member's own page, which SEPARATE_MEMBER_PAGES gives it."""
    return _MEMBER_SUFFIX.sub("", page)


def is_factless(stem: str) -> bool:
    """Tells whether a page only repeats what others say."""
    return bool(_FACTLESS.fullmatch(last_part(stem))) and not FILE_PAGE.fullmatch(last_part(stem))


def has_includes(name: str) -> bool:
    """Tells whether a file is in a language with `#include`. A header may have no extension."""
    return is_c_source(name) or is_header(name)


def is_header(name: str) -> bool:
    return bool(_C_HEADER.fullmatch(name)) and not is_c_source(name)


def is_generic(page: str) -> bool:
    """Tells whether a page is a C# generic's, whose parameters are no specialisation's."""
    return page.endswith("-g")


def is_c_source(name: str) -> bool:
    return name.endswith(_C_SOURCES)


def keyword_of(target: Target) -> str | None:
    """Returns `struct` for the page `structFoo`, and for `#structFoo` in another page."""
    name = target.anchor or last_part(target.page)
    return next((word for word in CLASS_KEYWORDS if name.startswith(word)), None)


def published_stem(name: str, in_subdirs: bool) -> str:
    """Returns the path, without extension, at which Doxygen puts this escaped name."""
    if len(name) >= _HASHED_FROM:
        name = name[: _HASHED_FROM - 32] + _md5(name).hex()
    return subdir_of(name) + name if in_subdirs else name


def subdir_of(name: str) -> str:
    digest = _md5(name)
    return f"d{digest[14] & 15:x}/d{digest[15]:02x}/"


def enum_anchor(qualified_name: str, name: str) -> str:
    return "a" + _md5(qualified_name + name).hex()


def _md5(text: str) -> bytes:
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).digest()


def picture_extension(path: str) -> str:
    """Returns a picture's extension, or `bin` for one that a program might take for a page."""
    extension = path.rpartition(".")[2].lower()
    return extension if extension in "png jpg jpeg gif svg webp bmp avif ico".split() else "bin"


def tidy(text: str) -> str:
    """Puts one space in place of each run of white space, no-break spaces included."""
    return " ".join(text.split())


def split_words(name: str) -> list[str]:
    """Splits an identifier: `vtkSTLReader` gives `vtk`, `stl` and `reader`."""
    return [word.lower() for word in _WORD.findall(name)]


def squeeze(text: str) -> str:
    return "".join(text.split())


def plain(name: str) -> str:
    """Returns a name with no spaces and `.` for `::`, as both vary with Doxygen's version."""
    return squeeze(name).replace("::", ".")


def scoped(name: str) -> str:
    """Returns the name with `::`, which tag files and XML use in every language."""
    return name if "::" in name or "<" in name or "[" in name else name.replace(".", "::")


def unescaped(refid: str, prefix: str = "") -> str:
    """Returns the name that an author gave a group or a page, as far as its refid tells."""
    return last_part(refid).removeprefix(prefix).replace("__", "_")


# A project's own time.h does not make <time.h> its own.
SYSTEM_HEADER = re.compile(
    r"(assert|complex|ctype|dirent|endian|errno|error|fcntl|features|fenv|float|getopt|glob|io"
    r"|inttypes|limits|locale|malloc|math|memory|netdb|poll|process|pthread|regex|sched|search"
    r"|semaphore|setjmp|signal|stdarg|stdatomic|stdbool|stddef|stdint|stdio|stdlib|strings?"
    r"|syslog|termios|threads|time|unistd|utime|wchar|wctype|windows)\.h"
)
