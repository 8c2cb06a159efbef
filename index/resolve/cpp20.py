"""Works out the concepts and the modules of C++20."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ..domain.description import Description
from ..domain.facts import Kind, ParsedPage
from ..domain.model import ConceptRow, ModuleRow
from ..domain.registry import Model
from ..domain.signatures.splitting import split_scope
from ..domain.target import Target
from ..text.declarations import write_template
from ..text.describe import describe_brief
from .corpus import Corpus
from .file_finder import FileFinder
from .members.rows import MemberRegistry


def resolve_concepts(corpus: Corpus, model: Model, finder: FileFinder) -> None:
    namespaces = {row.name: key for key, row in model.namespaces.items()}
    for refid, name, description, page in _named(corpus, Kind.CONCEPT, "concepts", "::"):
        declared = page.declaration if page else None
        template = declared.template_parameters if declared else None
        value = declared.value if declared else None
        scope, short = split_scope(name)
        model.concepts[refid] = ConceptRow(
            refid=refid,
            name=name,
            namespace_id=namespaces.get(scope),
            file_id=finder.of_project(page.declared_in) if page and page.declared_in else None,
            template_parameters=template,
            value=value,
            signature=f"{write_template(template)} concept {short}".strip()
            + (f" = {value}" if value else ""),
            line=page.line if page else None,
            description=description,
            url=corpus.url(refid),
        )


def resolve_modules(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    for refid, name, description, page in _named(corpus, Kind.MODULE, "modules", "."):
        model.modules[refid] = ModuleRow(
            refid=refid, name=name, description=description, url=corpus.url(refid)
        )
        for entry in page.entries if page else ():
            if entry.link.key and (row := model.classes.get(entry.link.key)):
                model.classes[entry.link.key] = replace(row, module_id=refid)
        for member in page.members if page else ():
            if key := members.find(Target(member.home or refid, member.anchor)):
                model.members[key] = replace(model.members[key], module_id=refid)


def _named(
    corpus: Corpus, kind: Kind, index: str, separator: str
) -> Iterator[tuple[str, str, Description, ParsedPage | None]]:
    """Yields each concept's or module's refid, its name, its description and its page."""
    pages, names = dict(corpus.pages(kind)), list[str]()
    for entry in corpus.entries(index):
        prefix = "" if entry.parent is None else names[entry.parent] + separator
        names.append(prefix + entry.link.label)
        if entry.kind == kind and entry.link.page:
            page, brief = pages.pop(entry.link.page, None), describe_brief(entry.brief)
            yield entry.link.page, names[-1], page.description | brief if page else brief, page
    for refid, page in pages.items():
        yield refid, re.sub(r" \w+ Reference$", "", page.title), page.description, page
