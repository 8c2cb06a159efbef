"""A stored site as objects, which read their rows when they are asked.

The manual, the comparisons, the exports and the browser all go through these, so that they agree
on who owns a member, what a class inherits and what a typed name means.
"""

from doxygen_to_sqlite.analysis.model.classes import Base, Class
from doxygen_to_sqlite.analysis.model.containers import (
    Concept,
    Directory,
    File,
    Group,
    Guide,
    Module,
    Namespace,
)
from doxygen_to_sqlite.analysis.model.entity import Entity
from doxygen_to_sqlite.analysis.model.members import Member
from doxygen_to_sqlite.analysis.model.site import Site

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
