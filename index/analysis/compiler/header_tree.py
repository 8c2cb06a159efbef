"""Writes a site's headers into a folder, and has a compiler read them as one translation unit."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from ...domain.graph import Digraph
from ...domain.names import SYSTEM_HEADER, last_part
from ...domain.source_code import SourceFile, without_comments
from .command import Compilation, Compiler

_STANDARDS = ("gnu++17", "gnu++20", "gnu++14")  # the first that gives the fewest errors is used
_SECONDS, _SECONDS_PER_MB = 40, 20
_ROUNDS = 6
_STUBS = "stubs/a/b/c"  # deep, so that a missing "../config.h" has a place too
_LINE_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:line\b|\d).*", re.M)
_READS_A_FILE = re.compile(r"^[ \t]*#[ \t]*(include\w*|import|embed)\b[ \t]*(.*)", re.M)
# Such a macro comes from a header that the build makes, which a site seldom has.
_DECORATION = re.compile(
    r"\b([A-Z]\w*_(?:EXPORTS?|API|DLL[A-Z]*|DECL(?:SPEC)?|PUBLIC|DEPRECATED(?:_EXPORT)?))\b(\()?"
)
_INCLUDES_INSIDE = re.compile(r"^namespace \w+\s*\{[^{}]{0,2000}?^#\s*include", re.M)
_UNIT = "<unit>"
CODE = "<probes>"
LOCAL_FILE = "includes a file of this machine that is no header of the system's or of yours"
TOO_COSTLY = "takes the compiler past its limit on time or memory"


class HeaderTree:
    """Holds the headers of one release. Paths are those that an `#include` would use."""

    def __init__(self, compiler: Compiler, texts: Mapping[str, str], folder: Path) -> None:
        self.compiler, self.folder, self.root = compiler, folder, folder / "include"
        self.front = folder / "front"  # for what must be found before any installed header
        self.texts = dict(texts)
        self.refused: dict[str, str] = {}  # headers that were not read in full, each with why
        self.errors: dict[str, str] = {}  # headers that do not compile, each with its first error
        self.compiling: set[str] = set()  # those that `compile` puts before its code
        self.missing: set[str] = set()  # what they include, and neither site nor machine has
        self.standard = _STANDARDS[0]
        self.seconds = _SECONDS + _SECONDS_PER_MB * sum(map(len, texts.values())) / 2**20
        self._unit: list[str] = []
        self._decorations: list[str] = []
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(texts, key=len):
            self._by_name.setdefault(last_part(path), []).append(path)
        edges = [
            (path, included)
            for path, text in texts.items()
            for include in SourceFile(text).includes()
            if (included := self.find(include.spelling, "" if include.style == "<" else path))
        ]
        self.includes = Digraph(sorted(texts), edges)
        (folder / _STUBS).mkdir(parents=True)
        self.root.mkdir()
        for path in texts:
            self._write(path, allows_computed=True)

    @property
    def flags(self) -> list[str]:
        """Lists the flags that make a compiler find these headers before any installed copy."""
        # A tree that lacks its top folder must not put its own locale.h in the system's place.
        root = "-idirafter" if any(map(SYSTEM_HEADER.fullmatch, self.texts)) else "-I"
        folders = f"-I{self.front}", f"{root}{self.root}", f"-idirafter{self.folder / _STUBS}"
        return [*folders, *self._decorations]

    def find(self, spelling: str, includer: str = "") -> str | None:
        """Finds the header that a spelling means, as a compiler would."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), spelling))
        return next((p for p in (beside, spelling) if p in self.texts and p != includer), None)

    def ending_in(self, spelling: str) -> list[str]:
        """Finds the headers of which a site shows more of the path than a spelling has, or less."""
        namesakes = self._by_name.get(last_part(spelling), ())
        return [p for p in namesakes if p.endswith(f"/{spelling}") or spelling.endswith(f"/{p}")]

    def _write(self, path: str, allows_computed: bool) -> None:
        """Writes a header without the directives that could name any file of this machine."""

        def checked(directive: re.Match[str]) -> str:
            literal = re.match(r'[<"]([^>"]*)', directive[2])
            beside = posixpath.join(posixpath.dirname(path), literal[1]) if literal else None
            name = "" if beside is None else posixpath.normpath(beside)
            is_outside = name.startswith(("/", "../../../")) or directive[1] == "embed"
            if is_outside or not (
                allows_computed or (literal and (name in self.texts or ".." not in literal[1]))
            ):
                self.refused[path] = LOCAL_FILE
                return ""
            return directive[0]

        write_file(
            self.root / path, _READS_A_FILE.sub(checked, _LINE_DIRECTIVE.sub("", self.texts[path]))
        )

    def add_stub(self, spelling: str, text: str = "") -> None:
        """Writes a header that the compiler finds only if it finds no other."""
        stub = Path(os.path.normpath(self.folder / _STUBS / spelling))
        if stub.is_relative_to(self.folder / "stubs"):
            write_file(stub, text)

    def path_of(self, file: str) -> str | None:
        """Gives the header that a path in the compiler's output means."""
        path = os.path.normpath(file).removeprefix(f"{self.root}/")
        return path if path in self.texts else None

    def is_tainted(self, run: Compilation, folders: Iterable[str] = ()) -> bool:
        """Tells whether a run read a file whose text must not be shown."""
        allowed = tuple(f"{f}/" for f in (str(self.folder), *self.compiler.folders, *folders))
        files = (os.path.join(self.folder, file) for _, file in run.opened)
        return not all(
            os.path.realpath(file).startswith(allowed)
            or (".." not in file and file.startswith(allowed))
            for file in files
        )

    def preprocess(self, wanted: Collection[str]) -> str:
        """Returns the preprocessed text of these headers, and finds out which of them compile."""
        includers = self.includes.reversed()
        groups = (
            group for group in self.includes.components() if not set(group).isdisjoint(wanted)
        )
        tops = [
            min(group, key=len)  # box.h, and not the box-inl.h that it includes and is included by
            for group in groups
            if set(group).issuperset(
                other for path in group for other in includers.successors(path) if other in wanted
            )
        ]
        tops.sort(key=lambda path: (-len(self.includes.reached_from(path)), path))
        # A header that includes another inside a namespace counts on that one being read already,
        # if that one opens a namespace of its own.
        hosts = (path for path in tops if _INCLUDES_INSIDE.search(self.texts[path]))
        guests = (guest for path in hosts for guest in self.includes.successors(path))
        whole = (path for path in guests if re.search(r"^namespace\b", self.texts[path], re.M))
        self._unit = list(dict.fromkeys([*whole, *tops]))
        for _ in range(_ROUNDS):
            listing = self._run_unit(["-M", "-MG"])
            for name in re.findall(r"(?:\\ |[^\s\\])+", listing.output.partition(": ")[2]):
                if not os.path.lexists(self.folder / name):
                    self._stand_in_for(name.replace("\\ ", " "))
            reached = {self.path_of(file) for _, file in listing.opened}
            unreached = {*wanted} - reached - self.refused.keys() - {*self._unit}
            if not unreached and not listing.has_hit_limit:
                break
            # What only another platform includes comes last, and its own includes after it.
            self._unit += (
                sorted(p for p in unreached if unreached.isdisjoint(includers.successors(p)))
                or sorted(unreached)[:1]
            )
        if any(path.is_file() for path in (self.folder / "stubs").rglob("*")):
            self._define_decorations(self._run_unit(["-E", "-dM"]).output)
        check = self._choose_standard()
        preprocessed = self._run_unit(["-E", "-dD"])
        in_order = [path for _, file in preprocessed.opened if (path := self.path_of(file))]
        self._keep_what_compiles(check, in_order)
        return preprocessed.output

    def _stand_in_for(self, spelling: str) -> None:
        """Gives a missing file an empty stub, or one that leads to the header that it must mean."""
        meant = self.ending_in(spelling) if "/" in spelling else []
        self.missing |= set() if meant else {spelling}
        self.add_stub(spelling, f'#include "{self.root / meant[0]}"\n' if len(meant) == 1 else "")

    def _define_decorations(self, macros: str) -> None:
        """Defines the likes of `LIB_EXPORT`, where code has one and no header defines it."""
        defined = set(re.findall(r"^#define (\w+)", macros, re.M))
        code = without_comments("\n".join(self.texts.values()))
        tested = set(re.findall(r"\w+", " ".join(re.findall(r"^\s*#\s*(?:el)?if.*", code, re.M))))
        heads = re.findall(r"(?:^|\b(?:class|struct|extern) +)[ \t]*([A-Z]\w+\(?)", code, re.M)
        for name, bracket in sorted(
            {m.groups() for m in map(_DECORATION.match, heads) if m}, key=str
        ):
            if name not in defined | tested and not (bracket and "DEPRECATED" not in name):
                value = "__attribute__((deprecated))" * ("DEPRECATED" in name)
                self._decorations.append(f"-D{name}{'(...)' * bool(bracket)}={value}")

    def _choose_standard(self) -> Compilation:
        """Picks the C++ standard that gives the fewest errors, and returns the run with it."""
        runs = {}
        for self.standard in _STANDARDS:
            runs[self.standard] = self._run_unit(["-fsyntax-only"])
            if not runs[self.standard].errors or any(f[:5] == "-std=" for f in self.compiler.flags):
                break
        self.standard = min(runs, key=lambda standard: len(runs[standard].errors))
        return runs[self.standard]

    def _keep_what_compiles(self, check: Compilation, in_order: list[str]) -> None:
        """Leaves out of the unit each header that has an error, or includes one that has."""
        spreading: set[str | None] = set()
        for _ in range(_ROUNDS):
            opened = {self.path_of(file) or "" for _, file in check.opened} - {""}
            if not (check.errors or check.has_hit_limit):
                self.compiling = opened - self.refused.keys()
                return
            for error in check.errors:
                if error.places[0][0] == _UNIT:  # what follows this header is not to blame
                    unclosed = self._unit[min(error.places[0][1] // 2, len(self._unit)) - 1]
                    self.errors[unclosed] = self.refused[unclosed] = "leaves a brace open"
                    break
                if path := next(filter(None, (self.path_of(f) for f, _ in error.places)), None):
                    self.errors.setdefault(path, error.message)
            # A header for another platform is named by others, but only we have included it.
            included, top = set[str | None](), None
            for depth, file in check.opened:
                top = self.path_of(file) if depth == 1 else top
                included |= {self.path_of(file)} if depth > 1 and top not in self.errors else set()
            spreading |= included & self.errors.keys()
            self._unit, covered = [], set[str | None]()
            for path in dict.fromkeys(in_order):
                reach = self.includes.reached_from(path)
                if path not in covered and path not in self.errors and spreading.isdisjoint(reach):
                    self._unit.append(path)
                    covered |= included.intersection(reach)
            check = self._run_unit(["-fsyntax-only"])

    def _run_unit(self, arguments: list[str]) -> Compilation:
        """Runs the compiler on the unit, which loses each header that passes a limit."""
        for attempt in range(_ROUNDS):
            run = self.compile("", self._unit, arguments)
            tops = [
                path for depth, file in run.opened if depth == 1 and (path := self.path_of(file))
            ]
            if self.is_tainted(run) and not attempt:
                for path in self.texts:
                    self._write(path, allows_computed=False)
            elif self.is_tainted(run):
                break
            elif not run.has_hit_limit:
                return run
            elif tops and tops[-1] in self._unit:
                self.refused[tops[-1]] = TOO_COSTLY
                self._unit.remove(tops[-1])
        why = LOCAL_FILE if self.is_tainted(run) else TOO_COSTLY
        self.refused |= dict.fromkeys(self._unit, why)
        self._unit = []
        return Compilation("", [], [], True)

    def compile(
        self,
        code: str,
        headers: Sequence[str] | None = None,
        arguments: Sequence[str] = ("-fsyntax-only",),
    ) -> Compilation:
        """Compiles code, as the file `CODE`, after these headers or else all that compile."""
        included = self._unit if headers is None else headers
        with NamedTemporaryFile("w", dir=self.folder, encoding="utf-8") as file:
            file.write(f'#line 1 "{_UNIT}"\n')
            for n, path in enumerate(included):  # the second line holds only in the global scope
                file.write(f'#include "{self.root / path}"\n')
                file.write(f"struct dts_end{n}; typedef ::dts_end{n} dts_ended{n};\n")
            file.write(f'#line 1 "{CODE}"\n{code}\n')
            file.flush()
            flags = [f"-std={self.standard}", *self.flags, *self.compiler.flags]
            flags += ["-w", "-Wno-narrowing", *arguments]
            return self.compiler.run([*flags, file.name], self.folder, self.seconds)


def write_file(file: Path, text: str) -> None:
    with suppress(OSError):  # a file and a folder of one name; the compiler will miss one
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
