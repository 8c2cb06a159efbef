"""Gives each member one row and one owner, however many pages list it, and then its relations.

It may import `resolve.corpus`, `text` and `domain`.
"""

from ...domain.registry import Model
from ..corpus import Corpus
from .free import FreeMembers
from .listed import ListedMembers
from .of_classes import ClassMembers
from .order import number_members
from .overrides import resolve_overrides
from .references import resolve_references
from .rows import MemberRegistry
from .signatures import resolve_parameters, resolve_type_uses
from .using import resolve_using


def resolve_members(corpus: Corpus, model: Model) -> MemberRegistry:
    members = MemberRegistry(corpus, model)
    of_classes = ClassMembers(corpus, model, members)
    of_classes.resolve()
    FreeMembers(corpus, model, members).resolve()
    model.member_files += members.files
    resolve_overrides(corpus, model, members, of_classes.bases)
    resolve_parameters(model, model.members)
    resolve_type_uses(model, members)
    members.unread_references = resolve_references(model, members)
    number_members(model)
    resolve_using(corpus, model, members, of_classes.bases)
    from_listings = ListedMembers(corpus, model, members).resolve()
    resolve_parameters(model, from_listings)
    model.members |= from_listings
    return members
