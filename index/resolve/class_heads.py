"""Writes the head of each class's declaration, once its bases are known."""

from collections import defaultdict

from msgspec.structs import replace

from ..domain.facts import Kind
from ..domain.languages import Language
from ..domain.registry import Model
from ..domain.signatures.splitting import arguments_in_title, split_declared, split_scope
from ..text.declarations import write_class
from .corpus import Corpus
from .members.rows import MemberRegistry


def write_class_heads(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    bases, pages = defaultdict(list), corpus.pages(Kind.CLASS)
    for edge in sorted(model.inheritance.values(), key=lambda edge: edge.position or 0):
        if not edge.doubtful:
            bases[edge.derived_id].append(
                (model.classes[edge.base_id].name, edge.protection, edge.is_virtual)
            )
    for key, row in model.classes.items():
        if row.origin == "site":
            name, marks = split_scope(row.name)[1], (row.specifiers or "").split(", ")
            language = members.language_in(row.file_id)
            template = row.template_parameters
            if template is None and language == Language.CPP and key in pages and name[-1] != ">":
                names = split_declared(arguments_in_title(pages[key].title)[1:-1])
                template = ", ".join(f"… {name}" for name, _ in names) or None  # all it shows
            declared = pages[key].declaration if key in pages else None
            requires = declared.requires if declared else None
            signature = write_class(row.kind, name, template, requires, marks, bases[key], language)
            model.classes[key] = replace(row, signature=signature, requires=requires)
