"""Works out the namespaces and the classes that have pages: their full names, kinds and homes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..domain.coverage import Problem
from ..domain.description import UNDESCRIBED, Description
from ..domain.facts import CLASS_GRAPHS, IndexEntry, Kind, ParsedPage
from ..domain.model import ClassRow, NamespaceRow
from ..domain.names import CLASS_KEYWORDS, is_generic, keyword_of, squeeze
from ..domain.registry import Model
from ..domain.signatures.splitting import split_arguments, split_scope
from ..domain.target import Link, Target
from .corpus import UNNAMED, Corpus, most_common
from .file_finder import FileFinder

_SEPARATORS = ("::", ".", "\\")
_ENGLISH_TITLE = re.compile(
    r"(.+?) (Class|Struct|Union|Interface|Enum|Protocol|Category|Exception|Type|Namespace|Module"
    r"|Package)(?: Template)? Reference|Package (.+)"
)
_GENERIC_MARK = re.compile(r"(-\d+)?-g$")  # C#, in page names and breadcrumbs from 1.10


class Naming(NamedTuple):
    """Holds the name that one document gives a class or a namespace."""

    kind: Kind
    target: Target | None
    parts: tuple[str, ...]  # outermost scope first; one part where the source gives a whole name
    brief: str | None = None


def resolve_scopes(corpus: Corpus, model: Model, finder: FileFinder) -> None:
    by_refid = corpus.pages(Kind.CLASS) | corpus.pages(Kind.NAMESPACE)
    pages: dict[Target | None, ParsedPage] = {
        Target(refid): page for refid, page in by_refid.items()
    }
    namings: dict[tuple[Target | None, tuple[str, ...]], Naming] = {}
    for naming in _namings(corpus):
        namings.setdefault((naming.target, () if naming.target else naming.parts), naming)
    separators = {key: _separator(n, pages.get(n.target)) for key, n in namings.items()}
    usual = most_common(separators.values()) or "::"
    keywords = {
        e.link.target: e.keyword for p in corpus.all_pages() for e in p.entries if e.keyword
    }
    inline: dict[Target | None, Description] = {
        Target(page.refid, anchor): description
        for page in corpus.all_pages()
        for anchor, description in page.inline_descriptions
    }
    for key, naming in namings.items():
        target, page = naming.target, pages.get(naming.target)
        name = (separators[key] or usual).join(naming.parts)
        if page and name.count("<") > name.count(">"):
            name = _whole_name(name, page)
        if name.count("<") > name.count(">") and page:
            message = f"Doxygen seems to have misread the declaration of {name}"
            model.report(corpus.evidence(page), Problem.DOUBTFUL, message)
        description = corpus.described(naming.brief)
        description = (page.description if page else inline.get(target, UNDESCRIBED)) | description
        declared = page.declaration if page else None
        url = corpus.url(target.page, target.anchor) if target else None
        if naming.kind == Kind.NAMESPACE:
            model.namespaces[target.key if target else f"~{name}"] = NamespaceRow(
                refid=target.page if target else None, name=name, description=description, url=url
            )
        elif target:
            model.classes[target.key] = ClassRow(
                refid=None if target.page.startswith(UNNAMED) else target.page,
                name=name,
                # A forward declaration can give a class the page name of a struct.
                kind=_keyword_in_title(page) or keywords.get(target) or keyword_of(target),
                origin="site",
                file_id=_declaring_file(target, page, corpus, finder),
                anchor=target.anchor or None,
                description=description,
                url=url,
                template_parameters=declared.template_parameters if declared else None,
                specifiers=declared.specifiers if declared else None,
                line=page.line if page else None,
                include=page.include if page else None,
            )
    _shorten_generics(model)
    _nest(model)


def _namings(corpus: Corpus) -> Iterator[Naming]:
    """Yields every naming of a class or a namespace, the best source first."""
    for name in ("annotated", "namespaces"):
        yield from _from_index(corpus.entries(name))
    unnamed = []
    for kind in (Kind.NAMESPACE, Kind.CLASS):
        for page in corpus.pages(kind).values():
            own, english = Target(page.refid), _ENGLISH_TITLE.fullmatch(page.title)
            if page.crumbs and page.crumbs[-1].key in (page.refid, None):
                parts = tuple(_GENERIC_MARK.sub("", crumb.label) for crumb in page.crumbs)
                yield Naming(kind, own, parts)
            elif english:
                yield Naming(kind, own, (_primary(english[1] or english[3], own),))
            else:
                unnamed.append(Naming(kind, own, (page.title,)))
    # A label may lack its scope or be an alias: the subject's is best, and then the longest.
    labels = sorted(
        _mentions(corpus), key=lambda m: (m[0], -len(m[2].label), m[2].label, m[2].key, m[1])
    )
    for _, kind, link in labels:
        if link.target and not corpus.is_gone(link.target.page):
            yield Naming(kind, link.target, (_primary(link.label, link.target),))
    yield from unnamed


def _from_index(entries: Sequence[IndexEntry]) -> Iterator[Naming]:
    chains: list[tuple[str, ...]] = []
    for entry in entries:
        above = () if entry.parent is None else chains[entry.parent]
        chains.append((*above, entry.link.label))
        if entry.kind == Kind.NAMESPACE or (entry.kind == Kind.CLASS and entry.link.target):
            yield Naming(entry.kind, entry.link.target, chains[-1], entry.brief)


def _mentions(corpus: Corpus) -> set[tuple[int, Kind, Link]]:
    """Collects the links to classes and namespaces, each with a rank for its label."""
    mentions: set[tuple[int, Kind, Link]] = set()
    links: set[Link] = set()
    for drawn in corpus.graphs(*CLASS_GRAPHS):
        links.update(drawn.graph.nodes)
        if drawn.graph.subject is not None:
            mentions.add((0, Kind.CLASS, drawn.graph.nodes[drawn.graph.subject]))
    mentions.update((1, Kind.CLASS, entry.link) for entry in corpus.entries("hierarchy"))
    for page in corpus.all_pages():
        entries = (e for e in page.entries if e.kind in (Kind.CLASS, Kind.NAMESPACE))
        is_qualified = page.kind in (Kind.FILE, Kind.GROUP)
        mentions.update((1 if is_qualified else 3, entry.kind, entry.link) for entry in entries)
        links.update(box.link for box in page.lineage.diagram or ())
        for sentence in page.lineage.sentences:
            if sentence.lists_bases is not None:
                links.update(relative.link for relative in sentence.relatives)
    mentions.update((2, Kind.CLASS, link) for link in links)
    return {mention for mention in mentions if mention[2].target}


def _primary(label: str, target: Target) -> str:
    """Drops the template parameters, unless the page's name shows a specialisation."""
    is_special = "_3" in target.key and target.key.endswith("_4")
    return label if is_special or is_generic(target.key) else split_arguments(label)[0]


def _whole_name(cut: str, page: ParsedPage) -> str:
    """Reads a specialisation's name from its title, for when the index has cut it short."""
    start = page.title.find(cut.partition("<")[0] + "<")
    nested = re.match(r".*>(::\w+)*", page.title[start:]) if start >= 0 else None
    return nested[0] if nested else cut


def _shorten_generics(model: Model) -> None:
    """Drops a C# generic's parameters, unless only they tell it from another class."""
    uses = Counter(split_arguments(row.name)[0] for row in model.classes.values())
    for key, row in model.classes.items():
        name, parameters = split_arguments(row.name)
        if is_generic(key):
            model.classes[key] = replace(
                row,
                name=name if uses[name] == 1 else row.name,
                template_parameters=row.template_parameters or parameters[1:-1].strip() or None,
            )


def _separator(naming: Naming, page: ParsedPage | None) -> str | None:
    """Returns what joins the parts of a name, such as a dot in Java. Only the title shows it."""
    if not page or len(naming.parts) < 2:
        return None
    title, last = squeeze(page.title), squeeze(naming.parts[-1]).partition("<")[0]
    return next((separator for separator in _SEPARATORS if separator + last in title), None)


def _keyword_in_title(page: ParsedPage | None) -> str | None:
    english = _ENGLISH_TITLE.fullmatch(page.title) if page else None
    word = (english[2] or "").lower().replace("type", "struct") if english else None
    return word if word in (*CLASS_KEYWORDS, "module") else None  # old versions' word for Fortran's


def _declaring_file(
    target: Target, page: ParsedPage | None, corpus: Corpus, finder: FileFinder
) -> str | None:
    if page and page.declared_in:
        return finder.of_project(page.declared_in)
    return target.page if target.page in corpus.pages(Kind.FILE) else None


def _nest(model: Model) -> None:
    """Links each class and namespace to its namespace, unless an unknown scope lies between."""
    namespaces = {row.name: key for key, row in model.namespaces.items()}
    classes = {row.name for row in model.classes.values()}

    def namespace_of(name: str) -> str | None:
        scope = split_scope(name)[0]
        while scope and scope not in namespaces and (scope in classes or scope.endswith(">")):
            scope = split_scope(scope)[0]
        return namespaces.get(scope)

    for key, namespace in model.namespaces.items():
        model.namespaces[key] = replace(namespace, parent_id=namespace_of(namespace.name))
    for key, row in model.classes.items():
        model.classes[key] = replace(row, namespace_id=namespace_of(row.name))
