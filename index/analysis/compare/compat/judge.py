"""Collects the changes that the rules find."""

from collections.abc import Callable

from doxygen_to_sqlite.analysis.compare.compat.successors import Successors
from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.compare.pairing import Pairing
from doxygen_to_sqlite.analysis.model import Entity, File, Member
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.names import tidy
from doxygen_to_sqlite.domain.signatures.splitting import split_scope
from doxygen_to_sqlite.domain.verdicts import Change, Rule, Verdict

NATIVE = (Language.CPP, Language.OBJECTIVE_C, Language.FORTRAN)
_INTERPRETED = (Language.PYTHON, Language.PHP)
_NATIVE_ONLY = (Rule.LAYOUT_CHANGED, Rule.VIRTUAL_TABLE_CHANGED, Rule.INLINING_CHANGED)


class Judge:
    def __init__(self, pairing: Pairing, is_excluded: Callable[[str], bool]) -> None:
        self.pairing, self.old, self.new = pairing, pairing.old, pairing.new
        self.visibility, self.is_one_version = pairing.visibility, pairing.visibility.is_one_version
        self.successors = Successors(self.old, self.new)
        self.changes: dict[Change, None] = {}
        self.cannot_tell: set[str] = set()
        self._is_excluded = is_excluded

    def say(
        self,
        rule: Rule,
        was: Entity | None,
        now: Entity | None,
        *,
        uncertain: bool = False,
        replacement: str | None = None,
        detail: tuple[str | None, str | None] | None = None,
    ) -> None:
        """`detail` stands for the two declarations, where they do not show what changed."""
        entity = was or now
        assert entity
        file, language = entity if isinstance(entity, File) else entity.file, entity.language
        if (
            self._is_excluded(entity.name)
            or (file and self._is_excluded(file.name))
            or (language not in NATIVE and rule in _NATIVE_ONLY)
            or (language == Language.PYTHON and _is_private_by_name(entity.name))
        ):
            return
        if language in _INTERPRETED and rule.verdict == Verdict.BINARY:
            rule = Rule.RELAXED
        old, new = detail or (_written(was), _written(now))
        change = Change(
            verdict=rule.verdict,
            kind=rule.kind,
            name=entity.name,
            old=old,
            new=new,
            replacement=replacement,
            why=rule.why,
            uncertain=uncertain,
            file=file.name if file else None,
            old_url=was.url if was else None,
            new_url=now.url if now else None,
        )
        self.changes[change] = None

    def is_absent(self, member: Member, lacking: Library) -> bool:
        """Whether a site that does not show the member would have, had it been there."""
        is_sure = self.visibility.would_show(lacking, member)
        if not is_sure and not self._is_excluded(member.name):
            self.cannot_tell.add(member.name)
        return is_sure


def _written(entity: Entity | None) -> str | None:
    return tidy(entity.signature or entity.name) if entity else None


def _is_private_by_name(name: str) -> bool:
    last = split_scope(name)[1]
    return last.startswith("_") and not last.endswith("__")
