"""Rebuilds the XML that Doxygen would have written for a site."""

from pathlib import Path
from xml.etree.ElementTree import Element

from index.export.doxygen_xml.compounds import Compounds
from index.export.doxygen_xml.ids import Ids
from index.export.folder import Folder
from index.export.xml import add, serialise
from index.store.read import StoredSite


def export_xml(site: StoredSite, path: Path) -> int:
    """Returns the number of files."""
    ids = Ids(site)
    folder = Folder(path, ["index.xml", *(f"{refid}.xml" for refid in ids.things)])
    about = {"version": site.about.doxygen_version or "1.9.8", "xml:lang": "und"}
    index, compounds = Element("doxygenindex", about), Compounds(site, ids)
    for refid, thing in ids.things.items():
        root = Element("doxygen", about)
        root.append(compound := compounds.write(refid, thing))
        folder.write(f"{refid}.xml", serialise(root, indented=False))
        entry = add(index, "compound", refid=refid, kind=compound.get("kind"))
        add(entry, "name", compound.findtext("compoundname"))
        entry.extend(compound.iterfind("sectiondef/member"))
        for member in compound.iterfind("sectiondef/memberdef"):
            for part in (member, *member.iterfind("enumvalue")):
                listed = add(entry, "member", refid=part.get("id"), kind=part.get("kind", part.tag))
                add(listed, "name", part.findtext("name"))
    folder.write("index.xml", serialise(index))
    return len(ids.things) + 1
