"""Runs `compat`: says what an upgrade breaks, in order, and what the two sites cannot tell."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

from ..domain.coverage import GAPS, LOSSES, Fact
from ..domain.errors import Error
from ..domain.languages import Language
from ..domain.names import last_part
from ..domain.signatures.splitting import bare_name
from ..domain.source_code import SourceFile, words_in
from ..domain.verdicts import Comparison, Verdict
from ..store.read import StoredSite
from ..store.releases import are_releases
from ..text.terminal import count
from .caveats import caveats
from .compare.compat import judged, shows_an_api
from .compare.compat.judge import NATIVE, Judge
from .compare.compat.order import in_order
from .compare.library import Library
from .model import Site
from .model.header_paths import GENERATED
from .unseen import gaps_in_api, incomplete_crawls, named
from .uses.builds import Project
from .uses.changes import UsedChanges
from .uses.project import read_project

_ON_PAGES = (Fact.MEMBERS, Fact.VALUES, Fact.SPECIFIERS, Fact.ORDER)
_OF_CLASSES = (Fact.INHERITANCE, Fact.BASE_PROTECTION)
_EXAMPLES = 5
_UNRELATED = "These do not seem to be releases of one project."
_RULES = {
    Language.CPP: "No compiler checked these verdicts: they go by the declarations alone.",
    **dict.fromkeys(
        (Language.JAVA, Language.CSHARP),
        "The rules for {} apply: C++'s, but for layout, virtual tables, inlining and headers.",
    ),
    **dict.fromkeys(
        (Language.PYTHON, Language.PHP),
        "The rules for {} apply: names, parameters, bases and deprecation. Nothing is binary.",
    ),
}


_ONE_AT_A_TIME = RLock()  # so that a server never starts compilers without bound
_MOST_KEPT = 16
_kept: dict[object, Comparison] = {}


def compat(
    old: StoredSite, new: StoredSite, exclude: Sequence[str] = (), used_by: Sequence[Path] = ()
) -> Comparison:
    """Compares two releases. With `used_by`, it keeps the changes that those files touch."""
    for site in (old, new):
        if not shows_an_api(site):
            raise Error(f"nothing can be said of an upgrade, as {site.why_no_members}")
    project = Project(read_project(used_by), used_by)
    with _ONE_AT_A_TIME, TemporaryDirectory() as folder:
        judge = judged(Site(old), Site(new), exclude, Path(folder))
        used = UsedChanges(judge, project) if used_by else None
    words = {word for file in used.unchecked for word in file.lines_by_word} if used else None
    compiler = judge.old.compiled.compiler
    return Comparison(
        old=old.name,
        new=new.name,
        compiler=compiler.name if compiler else None,
        changes=in_order(used.changes() if used else judge.changes, judge.old),
        cannot_tell=sorted(judge.cannot_tell),
        notes=_notes(judge) + (used.notes if used else []),
        unseen=_unseen(judge, words) + (used.unseen if used else []),
        files_read=len(project.files) if used else None,
    )


def kept_compat(old: StoredSite, new: StoredSite, exclude: Sequence[str] = ()) -> Comparison:
    """Compares two releases only once, for a server that is asked about them again and again."""
    key = _key(old, new, exclude)
    if comparison := _kept.get(key):
        return comparison
    with _ONE_AT_A_TIME:
        if key not in _kept:
            if len(_kept) == _MOST_KEPT:
                del _kept[next(iter(_kept))]
            _kept[key] = compat(old, new, exclude)
        return _kept[key]


def is_kept(old: StoredSite, new: StoredSite) -> bool:
    """Tells whether `kept_compat` already has the answer for two releases."""
    return _key(old, new, ()) in _kept


def _key(old: StoredSite, new: StoredSite, exclude: Sequence[str]) -> object:
    return *((site.id, site.name, site.crawled_at, site.checksum) for site in (old, new)), *exclude


def _unseen(judge: Judge, used_words: set[str] | None) -> list[str]:
    """Lists what may hide a break. Given the words of a user's code, only what it may touch."""

    def matters(name: str) -> bool:
        is_used = used_words is None or words_in(bare_name(name)) <= used_words
        return is_used and not judge.is_excluded(name)

    unseen = incomplete_crawls(judge.old.site, judge.new.site)
    snapshots = judge.old.snapshot, judge.new.snapshot
    are_compiled = all(side.compiled.compiler and side.has_all(Fact.SOURCES) for side in snapshots)
    for side in snapshots:
        kinds = LOSSES if are_compiled else GAPS  # a compiler reads what a page's reader could not
        unseen += gaps_in_api(side.site, lambda name: not judge.is_excluded(name), kinds)
        refused = side.compiled.tree.refused if side.compiled.tree else {}
        for why in sorted(set(refused.values())):
            paths = [p for p in refused if refused[p] == why and not judge.is_excluded(p)]
            unseen += named(f"in {side.name}, each of these headers {why}", paths)
    needs = f"{judge.new.site.name} newly includes headers of others, which this machine lacks"
    unseen += named(
        needs, [path for path in _new_dependencies(judge) if not judge.is_excluded(path)]
    )
    doubt = f"{judge.new.site.name} does not show these, and nothing proves that it only hides them"
    return unseen + named(doubt, list(filter(matters, judge.maybe_removed)))


def _new_dependencies(judge: Judge) -> list[str]:
    """Lists the missing headers that old includes now bring in, unless a build makes them."""
    old, new = judge.old.compiled.tree, judge.new.compiled.tree
    if not (old and new and (missing := new.missing - old.missing)):
        return []
    own_folders = {path.partition("/")[0] for path in new.texts}
    reached = new.includes.reached_from_any(old.texts.keys() & new.texts.keys())
    includes = (include for path in reached for include in SourceFile(new.texts[path]).includes())
    bracketed = {include.spelling for include in includes if include.style == "<"}
    return [
        path
        for path in missing & bracketed
        if path.partition("/")[0] not in own_folders and not GENERATED.fullmatch(last_part(path))
    ]


def _notes(judge: Judge) -> list[str]:
    """Says who checked the verdicts, and what limits them."""
    language = judge.old.site.language
    rules = _RULES.get(language, "For {}, only names, parameters and types are judged.")
    sides, compiler = (judge.old, judge.new), judge.old.compiled.compiler
    if compiler and judge.old.compiled.tree:
        rules = f"{compiler.name} checked these verdicts, but for those marked otherwise."
    elif compiler:
        rules = "The two sites list the same headers, so there was nothing to compile."
    return [
        rules.replace("{}", language),
        *(() if are_releases(judge.old.site, judge.new.site) else [_UNRELATED]),
        *(f"{side.site.name}: {note}" for side in sides for note in _limits(judge, side)),
    ]


def _limits(judge: Judge, library: Library) -> list[str]:
    """Lists what one release's site, or its compiler, could not show."""
    site, compiled = library.site, library.compiled
    has_classes = not site.is_c
    if compiled.compiler and library.snapshot.has_all(Fact.SOURCES):
        needs: tuple[Fact, ...] = (Fact.SOURCES,)
    else:
        needs = _ON_PAGES + (_OF_CLASSES if has_classes else ())
    notes = [note for group in caveats(site, needs) for note in group]
    hides_private = not (compiled.compiler or judge.visibility.shows_private(library))
    if site.language in NATIVE and has_classes and hides_private:
        notes.append("It shows no private members, so a class's layout may have changed unseen.")
    for path, why in sorted(compiled.tree.refused.items())[:_EXAMPLES] if compiled.tree else ():
        notes.append(f"The header {path} {why}, so it was not read.")
    if compiled.tree and (errors := compiled.tree.errors):
        path = next(iter(errors))
        headers = count(len(errors), "header")
        notes.append(f"{headers} cannot be compiled here, such as {path}: {errors[path]}")
    return notes


def is_as_bad_as(comparison: Comparison, verdict: str) -> bool:
    """Tells whether any change has this verdict or a worse one."""
    return any(change.verdict.rank <= Verdict(verdict).rank for change in comparison.changes)
