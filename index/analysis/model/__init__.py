"""Presents a stored site as objects, which read their rows when they are asked.

The manual, the comparisons, the exports and the browser all go through these, so that they agree on
who owns a member, what a class inherits and what a typed name means. It may import `store`, `text`
and `domain`, and nothing else of `analysis`.
"""

from .classes import Base, Class
from .containers import Concept, Directory, File, Group, Guide, Module, Namespace
from .entity import Entity
from .members import Member
from .site import Site

__all__ = [
    "Base",
    "Class",
    "Concept",
    "Directory",
    "Entity",
    "File",
    "Group",
    "Guide",
    "Member",
    "Module",
    "Namespace",
    "Site",
]
