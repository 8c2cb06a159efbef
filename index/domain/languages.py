"""Tells the language of a file from its name."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum


class Language(StrEnum):
    """Names a language as Doxygen does. C counts as C++, as it does there."""

    CPP = "C++"
    JAVA = "Java"
    CSHARP = "C#"
    PYTHON = "Python"
    FORTRAN = "Fortran"
    OBJECTIVE_C = "Objective-C"
    PHP = "PHP"
    VHDL = "VHDL"

    @property
    def highlighter(self) -> str:
        """Returns its name after a Markdown fence, and in Pygments."""
        return self.value.lower().replace("++", "pp").replace("#", "sharp")


_EXTENSIONS = {
    extension: language
    for language, extensions in {
        Language.CPP: "h hh hpp hxx h++ c cc cpp cxx c++ cu cuh inl ipp tpp txx tcc ixx cppm ino",
        Language.JAVA: "java",
        Language.CSHARP: "cs",
        Language.PYTHON: "py pyi pyw",
        Language.FORTRAN: "f for f77 f90 f95 f03 f08 f18",
        Language.OBJECTIVE_C: "m mm",
        Language.PHP: "php",
        Language.VHDL: "vhd vhdl",
    }.items()
    for extension in extensions.split()
}


def language_of(file_name: str | None) -> Language | None:
    return _EXTENSIONS.get((file_name or "").rpartition(".")[2].lower())


def usual_language(file_names: Iterable[str]) -> Language:
    counts = Counter(filter(None, map(language_of, file_names)))
    return max(sorted(counts), key=counts.__getitem__, default=Language.CPP)
