"""Lays out a manual's page: its head, its summary tables, its text, and then each member."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import replace

from ...analysis.caveats import unknown_facts
from ...analysis.manual.lists import mentions
from ...analysis.manual.pages import entry_of
from ...analysis.model import Class, Entity, Guide, Member, Site
from ...analysis.model.members import in_source_order
from ...domain.coverage import Fact
from ...domain.description import Blocks, Element, Tag
from ...domain.manual import Item, ItemList, ManualEntry
from ...domain.names import tidy
from ...domain.signatures.splitting import split_scope
from ...text.declarations import wrapped_at_parameters
from ...text.html_prose import HtmlWriter
from ...text.manual import web_address
from ...text.type_links import linked_pieces
from .dialects import Plain
from .places import Places

INHERITED = "Inherited members"

_IN_THE_HEAD = ("Bases", "Derived classes")
_NAMED_IN_FULL = ("files", "directories", "guides", "groups")
_MOST_RELATED = 25  # such as the overrides of one method


class PageWriter:
    """Writes pages. `up` leads from one to the top, and `mark` goes before a member's heading."""

    def __init__(
        self,
        site: Site,
        places: Places,
        dialect: type[Plain] | type[HtmlWriter],
        up: str = "../",
        mark: Callable[[Member], str] = lambda _: "",
    ) -> None:
        self._site, self._places, self._up, self._mark = site, places, up, mark
        self.text, self._deeper = (
            dialect(
                lambda target: self._from_here(places.at(target)),
                self._outside,
                level,
                site.stored.language.highlighter,
                lambda address: self._from_here(places.pictures.get(address)),
            )
            for level in (2, 4)
        )
        self._inherited_link = cache(self._link_to_member)

    def _from_here(self, path: str | None) -> str | None:
        return path and self._up + path

    def _outside(self, address: str) -> str | None:
        """Returns the web address of a link, and never a path on this machine."""
        url = web_address(self._site.about.url, address)
        return None if not url or url.startswith("file:") else url

    def link(self, thing: Item | Entity, label: str) -> str:
        own = self._from_here(self._places.of(thing))
        is_title = thing.table in ("guides", "groups")
        markup = self.text.escape(tidy(label)) if is_title else self.text.code(tidy(label))
        return self.text.link(markup, own or (thing.url and self._outside(thing.url)), "")

    def brief(self, text: str | None) -> str:
        return self.text.escape(tidy(text or ""))

    def page(self, path: str, entity: Entity) -> Iterator[str]:
        text, members = self.text, self._site.members.among(self._places.members[path])
        self._site.read_ahead(members)
        entry = entry_of(entity, self._site, is_exported=True)
        lists = _with_authors_groups(
            [group for group in entry.lists if group.title not in _IN_THE_HEAD]
        )
        has_summary = bool(lists) and not isinstance(entity, Guide)
        brief, rest = _split_at_summary(entry) if has_summary else (entry.blocks, ())
        yield text.heading(1, text.escape(tidy(entry.name) or entry.kind or ""))
        if entry.signature:
            yield self._declaration(entity)
        yield text.blocks(brief) or text.paragraph(self.brief(None if rest else entry.brief))
        yield self._facts(entry)
        yield text.paragraph(self.brief(" ".join(unknown_facts(self._site.stored, [Fact.MEMBERS]))))
        if has_summary:
            yield text.heading(2, "Summary")
        yield from map(self._summary, lists)
        if rest:
            has_headings = (rest[0].tag, rest[0].value) == (Tag.HEADING, "1")
            yield from (text.heading(2, "Description") * (not has_headings), text.blocks(rest))
        yield from self._details(lists, {m.id: m for m in in_source_order(members)}, entity)
        if isinstance(entity, Class):
            yield from self._inherited(entity)

    def _declaration(self, entity: Entity) -> str:
        links = {
            link.text: self._from_here(self._places.at_address(link.address))
            if link.target_id
            else self._outside(link.address)
            for link in entity.links("signature")
        }
        for parameter in entity.parameters if isinstance(entity, Member) else ():
            links.pop(parameter.parameter.name or "", None)  # Doxygen links it to any namesake
        if isinstance(entity, Class):
            places = ((base.name, self._places.of(base.documented)) for _, base, _ in entity.bases)
            links |= {name: self._from_here(place) for name, place in places}
        code = wrapped_at_parameters(entity.signature or "", split_scope(entity.name)[1])
        return self.text.declaration(list(linked_pieces(code, links)))

    def _labelled(self, label: str, values: list[str]) -> str:
        rest = f", and {len(values) - _MOST_RELATED:,} more" if values[_MOST_RELATED:] else ""
        return f"{self.text.strong(f'{label}:')} {', '.join(values[:_MOST_RELATED])}{rest}"

    def _facts(self, entry: ManualEntry) -> str:
        lines = [
            self._labelled(
                f.label, [self.link(to, v) if to else self.text.code(v) for v, to in f.values]
            )
            for f in entry.facts
            if f.label != "Defined at"
        ]
        lines += (
            f"{self.text.strong(f'{group.title}:')} "
            + ", ".join(self.link(i, i.name) for i in group.items)
            for group in entry.lists
            if group.title in _IN_THE_HEAD
        )
        if address := entry.url and self._outside(entry.url):
            lines.append(self.text.link("The original page", address, ""))
        return self.text.paragraph("\n".join(lines))

    def _summary(self, listing: ItemList) -> str:
        rows = []
        for name, items in _by_name(listing.items).items():
            brief = next(filter(None, (item.summary for item in items)), None)
            marks = [f"{len(items)} overloads"] * bool(items[1:]) + _shared_badges(items)
            remarks = self.text.escape(f" ({', '.join(marks)})" if marks else "")
            rows.append([self.link(items[0], name) + remarks, self.brief(brief)])
        return self.text.table([self.text.escape(tidy(listing.title)), "Description"], rows)

    def _details(
        self, lists: list[ItemList], own: dict[int, Member], page: Entity
    ) -> Iterator[str]:
        values: dict[int | None, list[Member]] = defaultdict(list)
        for member in [member for member in own.values() if member.row.enum_id in own]:
            values[member.row.enum_id].append(own.pop(member.id))
        sections = [
            (
                group.title,
                group.blocks,
                [own.pop(i.id) for i in group.items if i.table == "members" and i.id in own],
            )
            for group in lists
        ]
        for title, blocks, members in [*sections, ("Other members", (), list(own.values()))]:
            if members or blocks:
                yield self.text.heading(2, self.text.escape(tidy(title)))
                yield self._deeper.blocks(blocks)
            overloads: dict[object, list[Member]] = defaultdict(list)
            for member in members:
                overloads[member.name if member.short_name else member.id].append(member)
            for first, *others in overloads.values():
                name = self.text.escape(first.short_name or first.kind)
                yield self._anchor(first) + self.text.heading(3, name)
                for member in (first, *others):
                    yield "" if member is first else self._anchor(member).strip()
                    yield from self._member(member, values[member.id], page)

    def _anchor(self, member: Member) -> str:
        anchor = (self._places.of(member) or "").partition("#")[2]
        return self._mark(member) + self.text.anchor(anchor)

    def _member(self, member: Member, values: list[Member], page: Entity) -> Iterator[str]:
        text = self._deeper
        yield self._declaration(member)
        yield text.blocks(member.blocks) or text.paragraph(self.brief(member.brief))
        if values:
            rows = [
                [
                    self._anchor(value).strip() + text.code(value.short_name),
                    text.code(tidy(value.value)) if value.value else "",
                    text.on_one_line(value.blocks) or self.brief(value.brief),
                ]
                for value in values
            ]
            kept = [0, *(column for column in (1, 2) if any(row[column] for row in rows))]
            header, *rows = (
                [row[n] for n in kept] for row in (["Name", "Value", "Description"], *rows)
            )
            yield text.table(header, rows)
        lines = [
            self._labelled(title, [self.link(other, other.name) for other in others])
            for title, others in mentions(member)
        ]
        if page.table != "files" and not member.row.class_id and (include := member.include_line):
            lines.append(self._labelled("Include", [text.code(include)]))
        yield text.paragraph("\n".join(lines))

    def _link_to_member(self, member: Member) -> str:
        return self.link(member, member.short_name)

    def _inherited(self, class_: Class) -> Iterator[str]:
        lines = []
        for ancestor, members in class_.inherited.by_ancestor():
            base = ancestor.written.documented
            named = {
                m.short_name: m for m in reversed(members) if m.short_name and not m.row.enum_id
            }
            links = ", ".join(self._inherited_link(named[name]) for name in sorted(named))
            links = links if base.origin == "site" else "not known, as it has no page"
            if links:
                base_link = self.link(base, ancestor.written.name)
                lines.append(self.text.paragraph(f"From {base_link}: {links}."))
        yield from (self.text.heading(2, INHERITED), *lines) if lines else ()


def _split_at_summary(entry: ManualEntry) -> tuple[Blocks, Blocks]:
    first, *others = entry.blocks or [Element(Tag.RULE)]
    is_summary = tidy(first.text).rstrip(".") == (entry.summary or "").rstrip(".")
    size = int(
        first.tag == Tag.BRIEF or (first.tag == Tag.PARAGRAPH and (is_summary or not others))
    )
    return entry.blocks[:size], entry.blocks[size:]


def _with_authors_groups(lists: list[ItemList]) -> list[ItemList]:
    """Lists a member that its author put under a heading there alone."""
    grouped = {item.id for group in lists if group.is_authors for item in group.items}
    kept = (
        replace(group, items=[item for item in group.items if item.id not in grouped])
        if group.holds_own
        else group
        for group in lists
    )
    return [group for group in kept if group.items]


def _by_name(items: list[Item]) -> dict[str, list[Item]]:
    overloads = defaultdict(list)
    for item in items:
        overloads[item.name].append(item)
    short = Counter(split_scope(name)[1] for name in overloads)
    return {
        name
        if items[0].table in _NAMED_IN_FULL or short[split_scope(name)[1]] > 1
        else split_scope(name)[1]: items
        for name, items in overloads.items()
    }


def _shared_badges(items: list[Item]) -> list[str]:
    return [badge for badge in items[0].badges if all(badge in item.badges for item in items)]
