"""Compares what was loaded with what the site itself lists. Only agreement earns `complete`."""

from collections import defaultdict
from collections.abc import Iterator

from ..domain.coverage import Fact, Problem
from ..domain.facts import Kind, MemberIndex
from ..domain.names import stem_of
from ..domain.registry import Model
from ..text.terminal import count
from .corpus import Corpus

_INDEXED = {
    "annotated": (Fact.CLASSES,),
    "files": (Fact.FILES, Fact.DIRECTORIES),
    "namespaces": (Fact.NAMESPACES,),
    "topics": (Fact.GROUPS,),
    "modules": (Fact.GROUPS,),
    "pages": (Fact.GUIDES,),
    "examples": (Fact.GUIDES,),
    "concepts": (Fact.CONCEPTS,),
    "hierarchy": (Fact.INHERITANCE,),
}
Finding = tuple[tuple[Fact, ...], str]


def cross_check(corpus: Corpus, model: Model, merged: set[str]) -> dict[Fact, list[str]]:
    """Returns the ways in which each kind of fact falls short, and reports each page at fault.

    `merged` holds the anchors that turned out to be other members'.
    """
    gaps: dict[Fact, list[str]] = defaultdict(list)
    for facts, reason in (
        *_index_rows(corpus, model),
        *_member_anchors(corpus, model, merged),
        *_member_indexes(corpus, model),
        *_drawn_relatives(corpus, model),
        *_other_runs(corpus, model),
        *_unread_texts(corpus, model),
    ):
        for fact in facts:
            gaps[fact].append(reason)
    return gaps


def _index_rows(corpus: Corpus, model: Model) -> Iterator[Finding]:
    """Finds the indexes that have links which we could not place."""
    for name, facts in _INDEXED.items():
        index, path = corpus.indexes.get(name), corpus.path_of.get(name, "")
        if index and index.missed:
            read = sum(entry.link.target is not None for entry in index.entries)
            lost = f"{len(index.missed):,} of {count(read + len(index.missed), 'link')}"
            message = f"{lost} in {path} could not be placed, such as {index.missed[0]}"
        elif index and not index.entries and name == "annotated":  # it is written only if needed
            message = f"{path} lists nothing that we can read"
        else:
            continue
        model.report(path, Problem.NOT_UNDERSTOOD, message)
        yield facts, message


def _member_anchors(corpus: Corpus, model: Model, merged: set[str]) -> Iterator[Finding]:
    """Finds the members that a page has an anchor for, and that got no row."""
    loaded = {row.anchor for row in model.members.values()} | merged
    on_pages: set[str] = set()
    example = None
    for page in corpus.all_pages():
        on_pages.update(page.anchors)
        # A class's member is listed again, qualified, where it is defined outside the class.
        loaded |= {m.anchor for m in page.members if page.kind != Kind.CLASS and ">::" in m.name}
        if missed := set(page.anchors) - loaded:
            place = f"{corpus.evidence(page)}#{min(missed)}"
            example = example or place
            message = f"{count(len(missed), 'member')} could not be read, such as {place}"
            model.report(corpus.evidence(page), Problem.NOT_UNDERSTOOD, message)
    if example:
        lost = f"{len(on_pages - loaded):,} of the {len(on_pages):,} that pages list"
        yield (Fact.MEMBERS,), f"{lost} could not be read, such as {example}"


def _member_indexes(corpus: Corpus, model: Model) -> Iterator[Finding]:
    """Finds the pages that only an A to Z list links to, and that are missing or of no known kind.

    A page that we read is checked by itself, since the lists also link to anchors that it lacks.
    """
    asked = {stem_of(a.path) for a in corpus.artifacts if a.kind != Kind.OTHER}
    asked |= {stem_of(f.path) for f in corpus.failures if f.problem or f.kind != Kind.UNKNOWN}
    missed: set[str] = set()
    for artifact in corpus.artifacts:
        if isinstance(index := artifact.facts, MemberIndex) and (pages := index.pages - asked):
            message = f"it lists members of {min(pages)}, a page that nothing else leads to"
            model.report(artifact.path, Problem.NOT_UNDERSTOOD, message)
            missed |= pages
    if missed:
        lost = f"the A to Z lists lead to {count(len(missed), 'page')} that we could not place"
        yield (Fact.MEMBERS,), f"{lost}, such as {min(missed)}"


def _drawn_relatives(corpus: Corpus, model: Model) -> Iterator[Finding]:
    """Finds the classes that have an inheritance diagram, and yet no base and no child."""
    ends = {end for row in model.inheritance.values() for end in (row.derived_id, row.base_id)}
    ends |= {model.classes[end].template_id or end for end in ends}
    reported = " ".join(row.message for row in model.problems.values())
    alone = [
        name
        for refid, page in corpus.pages(Kind.CLASS).items()
        if refid not in ends
        and "<" not in page.title  # its diagram may show only its instances
        and (page.lineage.diagram or any(g.kind == Kind.INHERITANCE_GRAPH for g in page.graphs))
        and (name := model.classes[refid].name) not in reported
    ]
    if alone:
        lost = f"no relative is known of {count(len(alone), 'class')} with a diagram"
        yield (Fact.INHERITANCE,), f"{lost}, such as {alone[0]}"


def _other_runs(corpus: Corpus, model: Model) -> Iterator[Finding]:
    """Finds the pages that name another version, of the project or of Doxygen, than the indexes."""
    site = model.site
    others = [
        corpus.evidence(page)
        for page in corpus.all_pages()
        if page.banner.version not in (None, site.version or page.banner.version)
        or page.banner.doxygen_version
        not in (None, site.doxygen_version or page.banner.doxygen_version)
    ]
    if others and not corpus.is_loose:
        for path in others:
            model.report(path, Problem.DISAGREEMENT, "it names another version than the indexes do")
        reason = f"another run of Doxygen wrote {count(len(others), 'page')}, such as {others[0]}"
        yield (Fact.CLASSES, Fact.MEMBERS), reason


def _unread_texts(corpus: Corpus, model: Model) -> Iterator[Finding]:
    pages = [page for page in corpus.all_pages() if page.unread_text]
    for page in pages:
        message = f'it has a text that we could not place: "{page.unread_text}…"'
        model.report(corpus.evidence(page), Problem.NOT_UNDERSTOOD, message)
    if pages:
        lost = f"{count(len(pages), 'page')} with text that we could not place"
        yield (Fact.DESCRIPTIONS,), f"{lost}, such as {corpus.evidence(pages[0])}"
