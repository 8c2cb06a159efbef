"""Tells whether a site would have shown a thing, given its version of Doxygen and its options.

What one site has and the other lacks is a change only if the other would have shown it. Below,
`lacking` is the site that does not have the thing.
"""

import re
from collections import Counter
from functools import cache
from posixpath import splitext

from ...domain.coverage import Fact
from ...domain.declaration import OUTSIDER_KINDS
from ...domain.names import has_includes, is_c_source, plain, stem_of
from ...domain.signatures.splitting import bare_name
from ...domain.source_code import words_in
from ..model import Class, Entity, File, Member
from .library import Library

_OPTIONAL = ("private", "package", "static", *OUTSIDER_KINDS)
_RARE = 3  # so few that a library may simply have lost them all


def _option_for(member: Member) -> str:
    """Groups members by the option of Doxygen that decides whether they are shown."""
    if member.kind in OUTSIDER_KINDS:
        return member.kind
    if member.row.anchor and member.protection in ("private", "package"):
        return member.protection
    return "static" if member.declared.is_static and not member.row.class_id else "always"


def _varies_by_doxygen_version(member: Member) -> bool:
    """Tells whether only some versions of Doxygen show such a member.

    That is so of a `using` declaration, and of a default constructor or destructor with no brief.
    """
    is_special = member.in_class and member.short_name.lstrip("~") == bare_name(member.scope)
    return member.kind == "using" or (is_special and not (member.brief or member.parsed.parameters))


class _Shown:
    """Sums up what one site is seen to show."""

    def __init__(self, library: Library) -> None:
        snapshot, model = library.snapshot, library.model
        self.options = Counter(_option_for(m) for m in model.members if not m.row.from_listing)
        self.has_undocumented = snapshot.has_all(Fact.UNDOCUMENTED)
        self.extensions = {splitext(path)[1] for path in snapshot.files}
        self.listed_extensions = {
            splitext(path)[1] for path, file in snapshot.files.items() if file.origin == "site"
        }
        self.namespaces = {
            plain(n.name) for n in model.namespaces if n.refid in snapshot.pages_read
        }
        self.classes_by_name: dict[str, list[Class]] = {}
        for class_ in (class_ for class_ in library.classes.values() if "<" not in class_.name):
            self.classes_by_name.setdefault(bare_name(class_.name), []).append(class_)


class Visibility:
    """Tells a thing that is gone from one that a site merely does not show."""

    def __init__(self, old: Library, new: Library) -> None:
        self._other = {old: new, new: old}
        self._shown = {side: _Shown(side) for side in (old, new)}
        self.both_know = cache(
            lambda fact: all(not s.site.coverage_of(fact).is_unknown for s in (old, new))
        )
        versions = {side.site.about.doxygen_version for side in (old, new)}
        self.is_one_version = len(versions) == 1 and self.both_know(Fact.SPECIFIERS)
        hide_alike = self._shown[old].has_undocumented == self._shown[new].has_undocumented
        self._seem_built_alike = hide_alike and self.is_one_version

    def rests_on_a_lost_page(self, *entities: Entity | None) -> bool:
        """Tells whether a difference may only come from a page that one of the sites has lost."""
        old, new = (side.snapshot for side in self._other)
        if ("hierarchy" in old.pages_read) != ("hierarchy" in new.pages_read):
            members = (entity for entity in entities if isinstance(entity, Member))
            named = (side.named(m.scope, m.short_name) for m in members for side in self._other)
            if any(member.kind == "using" for namesakes in named for member in namesakes):
                return True  # only the bases tell a `using` declaration from a member
        lost = old.pages_lost | new.pages_lost
        for entity in filter(None, entities) if lost else ():
            holder = entity.class_ if isinstance(entity, Member) else None
            is_paged = isinstance(entity, File) or not holder and not isinstance(entity, Class)
            page = stem_of(entity.row.page or "") if isinstance(entity, Member) else None
            file = entity if isinstance(entity, File) else entity.file if is_paged else None
            if lost & {entity.refid, page, holder and holder.refid, file and file.refid}:
                return True
        return False

    def shows_private(self, library: Library) -> bool:
        return bool(self._shown[library].options["private"])

    def _by_listings(self, lacking: Library, entity: Class | Member) -> bool | None:
        """Tells whether the compiler would have seen the thing, or None if the pages must tell."""
        compiled, own = lacking.compiled, self._other[lacking].snapshot
        is_member = isinstance(entity, Member)
        holder = entity.class_ if isinstance(entity, Member) and entity.in_class else None
        if holder and (class_ := lacking.snapshot.classes.get(holder.key)):
            header = compiled.headers.get(lacking.snapshot.file(class_.file_id) or "")
            header_class = compiled.classes.get(holder.key)
            doubts = (
                [header_class.unread, header.unread, header.skipped]
                if header_class and header
                else None
            )
        else:
            path = own.file(entity.file_id)
            is_gone = path not in lacking.snapshot.files and lacking.snapshot.has_all(Fact.SOURCES)
            is_gone = is_gone and bool(entity.file and self.would_show_file(lacking, entity.file))
            is_read = path in own.compiled.headers and (is_gone or path in compiled.headers)
            doubts = [compiled.doubts] if is_read else None
        words = words_in(entity.short_name if isinstance(entity, Member) else bare_name(entity.key))
        if doubts and not any(words <= doubted for doubted in doubts):
            return True
        on_pages = own.compiled.on_pages(entity)
        is_unshown = not on_pages or (isinstance(on_pages, Member) and on_pages.row.from_listing)
        # What neither compiler would see may be shown for its PREDEFINED alone.
        return (
            False if is_unshown or (doubts and is_member and not own.compiled.has(entity)) else None
        )

    def would_show_file(self, lacking: Library, file: File) -> bool:
        extension = splitext(file.name)[1]
        # An option can leave out all files of one type, but is seldom used on headers.
        is_header = has_includes(file.name) and not is_c_source(file.name)
        is_listed = extension in self._shown[lacking].listed_extensions or (
            is_header and self._seem_built_alike
        )
        is_listed &= file.origin == "site" and not self.rests_on_a_lost_page(file)
        return is_listed and lacking.snapshot.has_all(Fact.FILES)

    def would_show_class(self, lacking: Library, class_: Class) -> bool:
        if (is_sure := self._by_listings(lacking, class_)) is not None:
            return is_sure
        hides_private = self.shows_private(self._other[lacking]) and not self.shows_private(lacking)
        if hides_private and isinstance(class_.owner, Class):  # it may be private
            return False
        return lacking.snapshot.has_all(Fact.CLASSES) and self._would_read(lacking, class_)

    def would_show(self, lacking: Library, member: Member) -> bool:
        if (is_sure := self._by_listings(lacking, member)) is not None:
            return is_sure
        member = self._other[lacking].compiled.members.get(member, [None])[0] or member
        option = _option_for(member)
        is_rare = (
            self._seem_built_alike and self._shown[self._other[lacking]].options[option] < _RARE
        )
        return (
            self._has_page_for(lacking, member)
            and self._would_read(lacking, member)
            and (self._seem_built_alike or not _varies_by_doxygen_version(member))
            and (option not in _OPTIONAL or bool(self._shown[lacking].options[option]) or is_rare)
            and (bool(member.row.anchor) or self.both_know(Fact.UNDOCUMENTED))
        )

    def provably_hides(self, lacking: Library, entity: Class | Member) -> bool:
        """Tells whether the site is seen to leave such a thing out, so that it need not be gone."""
        having = self._other[lacking]
        path = having.snapshot.file(entity.file_id)
        was, now = (side.snapshot.sources.get(path) for side in (having, lacking))
        if was is not None and now is not None:
            name = entity.short_name if isinstance(entity, Member) else bare_name(entity.key)
            word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            if was == now or 0 < len(word.findall(was)) <= len(word.findall(now)):
                return True
            if word.search(was) and not word.search(now):
                return False
        if entity.protection in ("private", "package") or not self._would_read(lacking, entity):
            return True
        if not isinstance(entity, Member):
            return isinstance(entity.owner, Class) and not self.shows_private(lacking)
        if entity.row.from_listing:  # a site without that header's listing cannot show it
            return now is None
        if self._seem_built_alike:
            return False
        option = _option_for(entity)
        is_left_out = option in _OPTIONAL and not self._shown[lacking].options[option]
        file = lacking.snapshot.files.get(path or "")
        has_no_page = not entity.in_class and not (file and file.row.has_page)
        return is_left_out or has_no_page or _varies_by_doxygen_version(entity)

    def _would_read(self, lacking: Library, entity: Class | Member) -> bool:
        """Tells whether Doxygen would have read the thing's file, and kept it if it has no text."""
        if not self.is_one_version and self._versions_may_disagree(lacking, entity):
            return False
        seen, file = self._shown[lacking], entity.file
        is_read = not file or splitext(file.name)[1] in seen.extensions or self._seem_built_alike
        is_described = bool(entity.row.description.text or entity.brief)
        hides_more = (
            self._shown[self._other[lacking]].has_undocumented and not seen.has_undocumented
        )
        return is_read and (is_described or not hides_more)

    def _versions_may_disagree(self, lacking: Library, entity: Class | Member) -> bool:
        """Tells whether versions may differ on its owner, on modules or on what `using` copies."""
        if entity.row.module_id and not lacking.site.modules:
            return True
        if isinstance(entity, Member):
            return any(
                other.row.owner[0] != entity.row.owner[0] or "[" in other.scope
                for other in lacking.anywhere(entity.short_name)
                if (other.kind, other.name) == (entity.kind, entity.name)
            )
        namesakes = self._shown[self._other[lacking]].classes_by_name.get(
            bare_name(entity.name), []
        )
        twins = (other for other in namesakes if entity.file_id in (None, other.file_id))
        return "<" not in entity.name and any(other != entity for other in twins)

    def _has_page_for(self, lacking: Library, member: Member) -> bool:
        snapshot = lacking.snapshot
        if class_ := member.class_:
            owner = snapshot.classes.get(class_.key)
            return owner is not None and owner.refid in snapshot.pages_read
        if member.row.namespace_id and member.scope in self._shown[lacking].namespaces:
            return True
        path = self._other[lacking].snapshot.file(member.file_id)
        if file := snapshot.files.get(path or ""):
            return file.refid in snapshot.pages_read
        return snapshot.has_all(Fact.FILES if path else Fact.MEMBERS)
