"""Gives each member one row and one owner, however many pages list it, and then its relations."""

from index.domain.model import Model
from index.resolve.corpus import Corpus
from index.resolve.members.free import FreeMembers
from index.resolve.members.of_classes import ClassMembers
from index.resolve.members.order import number_members
from index.resolve.members.overrides import resolve_overrides
from index.resolve.members.references import resolve_references
from index.resolve.members.rows import Members
from index.resolve.members.signatures import resolve_parameters, resolve_type_uses
from index.resolve.members.using import resolve_using


def resolve_members(corpus: Corpus, model: Model) -> Members:
    members = Members(corpus, model)
    of_classes = ClassMembers(corpus, model, members)
    of_classes.resolve()
    FreeMembers(corpus, model, members).resolve()
    resolve_overrides(corpus, model, members, of_classes.bases)
    resolve_parameters(model)
    resolve_type_uses(model, members)
    members.unread_references = resolve_references(model, members)
    number_members(model)
    resolve_using(corpus, model, members, of_classes.bases)
    return members
