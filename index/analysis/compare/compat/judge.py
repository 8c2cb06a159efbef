"""Collects the changes, and knows what each of the two sites would have shown."""

from collections.abc import Callable

from index.analysis.compare.compat.library import Library, Member
from index.analysis.compare.compat.visibility import Visibility
from index.domain.languages import Language
from index.domain.model import ClassRow, ConceptRow, FileRow, MemberRow
from index.domain.names import tidy
from index.domain.verdicts import Change, Rule, Verdict

Thing = Member | ClassRow[int] | ConceptRow[int] | FileRow[int]
ACCESS = {"public": 0, None: 0, "package": 1, "protected": 2, "private": 3}
NATIVE = (Language.CPP, Language.OBJECTIVE_C, Language.FORTRAN)
_INTERPRETED = (Language.PYTHON, Language.PHP)
_NATIVE_ONLY = (Rule.LAYOUT_CHANGED, Rule.VIRTUAL_TABLE_CHANGED, Rule.INLINING_CHANGED)


def _row(thing: Thing) -> MemberRow[int] | ClassRow[int] | ConceptRow[int] | FileRow[int]:
    return thing.row if isinstance(thing, Member) else thing


def _written(thing: Thing | None) -> str | None:
    if thing is None or isinstance(thing, FileRow):
        return thing.label if thing else None
    return tidy(thing.row.written if isinstance(thing, Member) else thing.signature or thing.name)


class Judge:
    def __init__(self, old: Library, new: Library, is_excluded: Callable[[str], bool]) -> None:
        self.old, self.new, self._is_excluded = old, new, is_excluded
        self.changes: dict[Change, None] = {}
        self.cannot_tell: set[str] = set()
        self.visibility = Visibility(old, new)
        self.is_one_version = self.visibility.is_one_version

    def say(
        self,
        rule: Rule,
        was: Thing | None,
        now: Thing | None,
        *,
        uncertain: bool = False,
        replacement: str | None = None,
        detail: tuple[str | None, str | None] | None = None,
    ) -> None:
        """`detail` stands for the two declarations, where they do not show what changed."""
        thing, library = (was, self.old) if was else (now, self.new)
        assert thing
        row = _row(thing)
        name = getattr(row, "qualified_name", None) or getattr(row, "label", None) or row.name
        file_id = getattr(row, "file_id", None)
        file = name if isinstance(row, FileRow) else library.site.file_labels.get(file_id or 0)
        language = library.site.language_in(file_id)
        if (
            self._is_excluded(name)
            or (file and self._is_excluded(file))
            or (language not in NATIVE and rule in _NATIVE_ONLY)
            or (language == Language.PYTHON and _is_private_by_name(row.name))
        ):
            return
        if language in _INTERPRETED and rule.verdict == Verdict.BINARY:
            rule = Rule.RELAXED
        old, new = detail or (_written(was), _written(now))
        change = Change(
            verdict=rule.verdict,
            kind=rule.kind,
            name=name,
            old=old,
            new=new,
            replacement=replacement,
            why=rule.why,
            uncertain=uncertain,
            file=file,
            old_url=_row(was).url if was else None,
            new_url=_row(now).url if now else None,
        )
        self.changes[change] = None

    def is_absent(self, member: Member, lacking: Library) -> bool:
        """Whether a site that does not show the member would have, had it been there."""
        is_sure = self.visibility.would_show(lacking, member)
        if not is_sure and not self._is_excluded(member.row.qualified_name):
            self.cannot_tell.add(member.row.qualified_name)
        return is_sure


def _is_private_by_name(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")
