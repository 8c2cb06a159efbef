"""Gives each member one row and one owner, however many pages list it, and then its relations."""

from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.resolve.corpus import Corpus
from doxygen_to_sqlite.resolve.members.free import FreeMembers
from doxygen_to_sqlite.resolve.members.listed import ListedMembers
from doxygen_to_sqlite.resolve.members.of_classes import ClassMembers
from doxygen_to_sqlite.resolve.members.order import number_members
from doxygen_to_sqlite.resolve.members.overrides import resolve_overrides
from doxygen_to_sqlite.resolve.members.references import resolve_references
from doxygen_to_sqlite.resolve.members.rows import MemberRegistry
from doxygen_to_sqlite.resolve.members.signatures import resolve_parameters, resolve_type_uses
from doxygen_to_sqlite.resolve.members.using import resolve_using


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
    listed = ListedMembers(corpus, model, members).resolve()
    resolve_parameters(model, listed)
    model.members |= listed
    return members
