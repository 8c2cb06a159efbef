"""Gives each member one row and one owner, however many pages list it."""

from index.domain.model import Model
from index.resolve.corpus import Corpus
from index.resolve.members.free import FreeMembers
from index.resolve.members.of_classes import ClassMembers
from index.resolve.members.rows import Members


def resolve_members(corpus: Corpus, model: Model) -> Members:
    members = Members(corpus, model)
    ClassMembers(corpus, model, members).resolve()
    FreeMembers(corpus, model, members).resolve()
    return members
