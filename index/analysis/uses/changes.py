"""Keeps the changes that touch a user's code, each with its lines."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ...domain.source_code import words_in
from ...domain.verdicts import Change, Rule, Use, Verdict
from ..compare.compat.judge import Finding, Judge
from ..compare.listings import tree_of
from ..compiler.command import Compilation, Diagnostic
from ..model import Entity, File, Member
from .builds import Project
from .project import ProjectFile, word_for

_MOST_NOTES = 10
# Many lines name a class, but these changes to it can only cause an error with such a word.
_SIGNS = {
    Rule.MADE_FINAL: "final",
    Rule.MADE_ABSTRACT: "abstract",
    Rule.BASE_REMOVED: "base|conver|member|bind|initiali|no matching|cast",
}
_CONSTRUCTOR = re.compile(r"\b(\w+)::\1$")
_OF_MAKING = re.compile(r"construct|initiali|conver|deleted|no matching|\b(\w+)(?:<.*>)?::\1\(")
_UNKNOWN_NAME = re.compile(r"'(\w+)' (?:was not |un)declared|use of undeclared identifier '(\w+)'")
_OF_WHOLE_CLASS = (Rule.LAYOUT_CHANGED, Rule.VIRTUAL_TABLE_CHANGED)


class UsedChanges:
    """Finds the changes that a project meets.

    It asks the compiler where it can, and matches words in the files that do not compile.
    """

    def __init__(self, judge: Judge, project: Project) -> None:
        self._judge, self._project = judge, project
        self._findings = {c: f for c, f in judge.changes.items() if f.rule != Rule.ADDED}
        self._uses: dict[Change, set[Use]] = defaultdict(set)
        self._rejected: set[Change] = set()  # those that an error in the user's code bears out
        self._declared: dict[tuple[ProjectFile, str], Change] = {}  # by the words of its lines
        self.notes: list[str] = []
        self.unseen: list[str] = []
        self.unchecked = set(project.files)  # the files that no compiler has accepted
        self._by_word: dict[str, list[Change]] = defaultdict(list)
        for change in self._findings:
            self._by_word[self._word_for(change)].append(change)
        units = self._compile() if judge.old.compiled.compiler else []
        self._find_mentions(units)

    def _word_for(self, change: Change) -> str:
        _, was, now, _ = self._findings[change]
        return was.row.name if isinstance(was, File) else word_for(change.name, was or now)

    def changes(self) -> dict[Change, Finding]:
        """Returns the changes that the project meets, each with the lines that use it."""

        def in_order(uses: set[Use]) -> tuple[Use, ...]:
            sure = {(use.file, use.line) for use in uses if not use.doubtful}
            kept = (use for use in uses if not (use.doubtful and (use.file, use.line) in sure))
            return tuple(sorted(kept, key=lambda use: (use.file, use.line)))

        findings = {}
        for change, uses in self._uses.items():
            if uses:
                used = replace(change, uses=in_order(uses))
                if change in self._rejected:
                    used = replace(used, checked=True, uncertain=False)
                findings[used] = self._findings[change]
        return findings

    def _compile(self) -> list[ProjectFile]:
        """Records the errors that only the new headers give. Returns the files that it checked."""
        old, new, project = self._judge.old.snapshot, self._judge.new.snapshot, self._project
        if not old.compiled.headers:  # no header differs
            self.unchecked = set()
            return []
        before = project.compile_all(project.prepare(old))
        spelled = {include.spelling for file in project.files for include in file.includes}
        gone = {
            path for path, site_path in old.compiled.paths.items() if site_path not in new.files
        }
        gone |= {
            s
            for s in spelled
            if gone.intersection(tree_of(old).ending_in(s)) and (tree_of(old).front / s).exists()
        }
        units = [file for file, run in before.items() if not self._is_refused(file, run, "old")]
        after = project.compile(project.prepare(new, gone), units)
        for file, run in after.items():
            known = {error.places[0] for error in before[file].errors}
            errors = [error for error in run.errors if error.places[0] not in known]
            # A header that fails by itself may only lack what the site does not have.
            faults = [
                e for e in errors if tree_of(new).path_of(e.places[0][0]) in tree_of(new).errors
            ]
            if not self._is_refused(file, run._replace(diagnostics=faults), "new"):
                self.unchecked -= {file, *project.files_opened_by(before[file])}
                for error in errors:
                    self._record(file, error)
        if self.notes[_MOST_NOTES:]:
            self.notes[_MOST_NOTES:] = [
                f"{len(self.notes) - _MOST_NOTES:,} more files do not compile either."
            ]
        return [file for file in units if file not in self.unchecked]

    def _is_refused(self, file: ProjectFile, run: Compilation, which: str) -> bool:
        """Tells whether a file failed to compile with the old or the new headers, and notes why."""
        errors = [error for error in run.errors if "[-Werror" not in error.message]
        if run.has_hit_limit:
            self.unseen.append(f"{file.path} takes the compiler past its limit on time or memory")
        elif errors:
            self.notes.append(
                f"{file.path} does not compile with the {which} headers, so its words were matched "
                f"instead: {errors[0].message}"
            )
        return bool(errors) or run.has_hit_limit

    def _record(self, unit: ProjectFile, error: Diagnostic) -> None:
        """Attaches an error to the change that it names, or else to one that its line names."""
        place = self._project.place_of(error)
        if not place and error.places[0][0].startswith(str(tree_of(self._judge.new.snapshot).root)):
            return  # it follows an error in the same header, which had the way there
        file, line = place or (unit, 1)
        said = words_in(error.message.partition("did you mean")[0])
        written = words_in(file.lines[line - 1]) if line <= len(file.lines) else set()
        headers = {i.spelling.rpartition("/")[2] for i in file.includes if i.line == line}

        def likeness(change: Change) -> tuple[object, ...]:
            word, whole = self._word_for(change), words_in(change.name)
            return (
                word in said and word in written,
                whole <= said,
                word in said,
                len(whole & said),
                change.checked,
                len(whole),
            )

        changes = [
            c for word in sorted(said | written | headers) for c in self._by_word.get(word, ())
        ]
        # Any message may name a class, without being about its constructor.
        is_of_making = _OF_MAKING.search(error.message)
        breaks = [
            c
            for c in changes
            if c.verdict == Verdict.SOURCE and (is_of_making or not _CONSTRUCTOR.search(c.name))
            if re.search(_SIGNS.get(self._findings[c].rule, ""), error.message)
        ]
        unknown = _UNKNOWN_NAME.match(error.message)  # as its declaration was rejected
        earlier = self._declared.get((file, unknown[1] or unknown[2])) if unknown else None
        if not (change := max(breaks, key=likeness, default=earlier)):
            rule = Rule.COMPILER_ERROR
            change = Change(
                verdict=rule.verdict,
                kind=rule.kind,
                name=error.message,
                old=None,
                new=None,
                why=rule.why,
                checked=True,
            )
            self._findings[change] = Finding(rule, None, None)
        self._declared |= {(file, word): change for word in written}
        if not self._judge.is_excluded(change.name):
            self._uses[change].add(Use(file.path, line, False))
            self._rejected.add(change)

    def _find_mentions(self, units: Sequence[ProjectFile]) -> None:
        """Finds the uses of what still compiles, and all uses in the files that do not."""
        files, old = self._project.files, self._judge.old
        subjects = {change: self._subject(finding) for change, finding in self._findings.items()}
        mild = {
            entity: None
            for change, entity in subjects.items()
            if entity
            and change.verdict != Verdict.SOURCE
            and any(word_for(entity.name, entity) in file.lines_by_word for file in files)
        }
        certain = self._project.uses_of(old.snapshot, list(mild), units) if units else {}
        for change, entity in subjects.items():
            if not entity:
                continue
            is_settled = change.verdict == Verdict.SOURCE or entity in certain
            if change.verdict != Verdict.SOURCE:
                self._uses[change] |= certain.get(entity, set())
            is_macro = isinstance(entity, Member) and entity.category == "define"
            for file in self.unchecked if is_settled else files:
                name = change.name if self._findings[change].was else entity.name
                self._uses[change].update(
                    file.mentions(entity, name, not is_macro or file in self.unchecked)
                )

    def _subject(self, finding: Finding) -> Entity | None:
        """Returns the old thing whose users a change affects."""
        entity = finding.was or finding.now
        is_of_class = not finding.was or finding.rule in _OF_WHOLE_CLASS
        if isinstance(entity, Member) and entity.in_class and is_of_class:
            return self._judge.old.classes.get(entity.scope)
        return entity
