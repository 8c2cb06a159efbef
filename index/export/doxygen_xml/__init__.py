"""Rebuilds the XML that Doxygen would have written for a site."""

from doxygen_to_sqlite.analysis.model import Class, Site
from doxygen_to_sqlite.export.doxygen_xml.compounds import CompoundWriter
from doxygen_to_sqlite.export.doxygen_xml.ids import Ids
from doxygen_to_sqlite.export.folder import Folder
from doxygen_to_sqlite.export.xml import add, new, serialise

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
                listed = add(entry, "member", refid=part.get("id"), kind=part.get("kind", part.tag))
                add(listed, "name", next(part.iterchildren("name")).text)
    folder.write("index.xml", serialise(index))

    pictures = site.stored.db.execute(
        "select path, content from images where site_id = ?", [site.id]
    )
    taken = {name.lower() for name in folder.names}
    for path, content in pictures:  # beside the XML, under the names that it gives them
        if path.lower() not in taken and not path.lower().endswith(".xml"):
            taken.add(path.lower())
            folder.write_bytes(path, content)
