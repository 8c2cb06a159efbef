"""What an upgrade breaks, in order, with the limits of what the two sites can tell."""

from collections.abc import Sequence
from pathlib import Path

from ..domain.coverage import Fact
from ..domain.errors import Error
from ..domain.languages import Language
from ..domain.signatures.splitting import bare_name
from ..domain.source_code import words_in
from ..domain.verdicts import Comparison, Verdict
from ..store.read import StoredSite
from ..store.releases import are_releases
from .caveats import caveats
from .compare.compat import judged, shows_an_api
from .compare.compat.judge import NATIVE, Judge
from .compare.compat.order import in_order
from .compare.library import Library
from .model import Site
from .unseen import gaps_in_api, incomplete_crawls, named
from .uses.changes import keep_used
from .uses.project import read_project

_ON_PAGES = (Fact.MEMBERS, Fact.VALUES, Fact.SPECIFIERS, Fact.ORDER)
_OF_CLASSES = (Fact.INHERITANCE, Fact.BASE_PROTECTION)
_UNRELATED = "These do not seem to be releases of one project."
_RULES = {
    Language.CPP: "The rules of C and C++ apply, as for g++ on 64-bit Linux.",
    **dict.fromkeys(
        (Language.JAVA, Language.CSHARP),
        "The rules for {} apply: C++'s, but for layout, virtual tables, inlining and headers.",
    ),
    **dict.fromkeys(
        (Language.PYTHON, Language.PHP),
        "The rules for {} apply: names, parameters, bases and deprecation. Nothing is binary.",
    ),
}


def compat(
    old: StoredSite, new: StoredSite, exclude: Sequence[str] = (), used_by: Sequence[Path] = ()
) -> Comparison:
    """With `used_by`, only the changes that the source files there touch."""
    for site in (old, new):
        if not shows_an_api(site):
            raise Error(f"{site.name} shows no members, so nothing can be said of an upgrade")
    sources = read_project(used_by)
    judge = judged(Site(old), Site(new), exclude)
    changes = keep_used(judge, sources) if used_by else judge.changes
    return Comparison(
        old=old.name,
        new=new.name,
        changes=in_order(changes, judge.old),
        cannot_tell=sorted(judge.cannot_tell),
        notes=_notes(judge),
        unseen=_unseen(judge, {w for s in sources for w in words_in(s.code)} if used_by else None),
        files_read=len(sources) if used_by else None,
    )


def _unseen(judge: Judge, used_words: set[str] | None) -> list[str]:
    """Lists what may hide a break. Given the words of a user's code, only what it may touch."""

    def matters(name: str) -> bool:
        is_used = used_words is None or words_in(bare_name(name)) <= used_words
        return is_used and not judge.is_excluded(name)

    unseen = incomplete_crawls(judge.old.site, judge.new.site)
    snapshots = judge.old.snapshot, judge.new.snapshot
    are_listed = all(side.listed.is_used and side.has_all(Fact.SOURCES) for side in snapshots)
    for side in snapshots:
        if not are_listed:
            unseen += gaps_in_api(side.site, lambda name: not judge.is_excluded(name))
        too_large = [path for path in side.listed.too_large if not judge.is_excluded(path)]
        unseen += named(f"{side.name} has headers whose macros grow too large to expand", too_large)
    doubt = f"{judge.new.site.name} does not show these, and nothing proves that it only hides them"
    return unseen + named(doubt, list(filter(matters, judge.maybe_removed)))


def _notes(judge: Judge) -> list[str]:
    language = judge.old.site.language
    rules = _RULES.get(language, "For {}, only names, parameters and types are judged.")
    sides = judge.old, judge.new
    return [
        rules.format(language),
        *(() if are_releases(judge.old.site, judge.new.site) else [_UNRELATED]),
        *(f"{side.site.name}: {note}" for side in sides for note in _limits(judge, side)),
    ]


def _limits(judge: Judge, library: Library) -> list[str]:
    site, listed = library.site, library.snapshot.listed
    has_classes = not site.is_c
    if listed.is_used and library.snapshot.has_all(Fact.SOURCES):
        needs: tuple[Fact, ...] = (Fact.SOURCES,)
    else:
        needs = _ON_PAGES + (_OF_CLASSES if has_classes else ())
    found = [note for group in caveats(site, needs) for note in group]
    hides_private = not (listed.is_used or judge.visibility.shows_private(library))
    if site.language in NATIVE and has_classes and hides_private:
        found.append("It shows no private members, so a class's layout may have changed unseen.")
    if listed.too_large:
        found.append(f"Macros grow too large to expand in {', '.join(listed.too_large)}.")
    return found


def is_as_bad_as(comparison: Comparison, verdict: str) -> bool:
    return any(change.verdict.rank <= Verdict(verdict).rank for change in comparison.changes)
