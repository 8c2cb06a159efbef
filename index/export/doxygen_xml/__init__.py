"""Rebuilds a site's Doxygen XML. It may import `export`, `analysis`, `store`, `text`, `domain`."""

from ...analysis.model import Class, Site
from ..folder import Folder
from ..pictures import pictures_of
from ..xml import add, new, serialise
from .compounds import CompoundWriter
from .ids import Ids

_ALL_MEMBERS = "<listofallmembers>"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def export_xml(site: Site, folder: Folder) -> None:
    ids = Ids(site)
    about = {"version": site.about.doxygen_version or "1.9.8", _LANGUAGE: "und"}
    index, compounds = new("doxygenindex", **about), CompoundWriter(site, ids)
    for entity, refid in ids.compounds.items():
        root = new("doxygen", **about)
        root.append(compound := compounds.write(entity))
        text = serialise(root, indented=False)
        if isinstance(entity, Class):
            text = text.replace(_ALL_MEMBERS, _ALL_MEMBERS + compounds.all_members(entity))
        folder.write(f"{refid}.xml", text)
        entry = add(index, "compound", refid=refid, kind=compound.get("kind"))
        add(entry, "name", compound.findtext("compoundname"))
        entry.extend(compound.findall("sectiondef/member"))
        for member in compound.iterfind("sectiondef/memberdef"):
            for part in (member, *member.iterchildren("enumvalue")):
                index_entry = add(
                    entry, "member", refid=part.get("id"), kind=part.get("kind", part.tag)
                )
                add(index_entry, "name", next(part.iterchildren("name")).text)
    folder.write("index.xml", serialise(index))

    taken = {name.lower() for name in folder.names}
    for path, content in pictures_of(site.stored):  # beside the XML, under the names that it gives
        if content is None or "/." in f"/{path}":
            folder.left_out.append(path)
        elif path.lower() not in taken:
            taken.add(path.lower())
            folder.write_bytes(path, content)
