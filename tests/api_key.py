"""The detail of an API, as a folder of Doxygen's XML states it and as the database has it."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict

from tests.answer_key import squeeze, text

LISTS = ("deprecated", "todo")


def letters(prose):
    return re.sub(r"[\W_]+", "", re.sub(r"\]\([^)]*\)", "", prose or ""))


def anchor(refid):
    return refid.rsplit("_1", 1)[1]


def from_xml(folder):
    """Sets of facts by kind. A member goes by its anchor."""
    facts = defaultdict(set)
    for entry in ET.parse(folder / "index.xml").iterfind("compound"):
        compound = ET.parse(folder / f"{entry.get('refid')}.xml").find("compounddef")
        refid = compound.get("id").rpartition("/")[2]
        if compound.get("kind") == "page" and refid not in (*LISTS, "indexpage"):
            facts["guides"].add((text(compound.find("title")),))
        for member in compound.iterfind("sectiondef/memberdef"):
            _read_member(member, anchor(member.get("id")), facts)
            for value in member.iterfind("enumvalue"):
                if initial := squeeze(text(value.find("initializer"))).lstrip("="):
                    facts["enumerators"].add((value.findtext("name"), initial))
    return facts


def _read_member(member, key, facts):
    parameters = [p for p in member.iterfind("param") if squeeze(text(p)) not in ("", "void")]
    parameters = (
        parameters if member.findtext("argsstring") != "" or member.get("kind") == "define" else []
    )
    for position, parameter in enumerate(parameters, 1):
        type_ = squeeze(text(parameter.find("type")) + text(parameter.find("array")))
        name = parameter.findtext("declname") or parameter.findtext("defname") or ""
        facts["parameters"].add(
            (key, position, type_, name, squeeze(text(parameter.find("defval"))))
        )
    for item in member.iterfind(".//parameterlist[@kind='param']/parameteritem"):
        for name in item.iterfind("parameternamelist/parametername"):
            if text(name) in (p.findtext("declname") or p.findtext("defname") for p in parameters):
                said = letters(text(item.find("parameterdescription")))
                facts["parameter docs"].add((key, text(name), name.get("direction"), said))
    for section in member.iterfind(".//simplesect[@kind='return']"):
        facts["returns"].add((key, letters(text(section))))
    marks = member.iterfind("detaileddescription//xrefsect")
    # With no text, most versions leave the mark off the page.
    if any("deprecated" in x.get("id") and text(x.find("xrefdescription")) for x in marks):
        facts["deprecated"].add((key,))
    if value := squeeze(text(member.find("initializer"))).lstrip("="):
        facts["values"].add((key, value))
    if (line := member.find("location").get("bodystart")) and member.findtext("name").strip(
        "@0123456789"
    ):
        facts["lines"].add((key, int(line)))
    facts["overrides"] |= {(key, anchor(r.get("refid"))) for r in member.iterfind("reimplements")}
    facts["references"] |= {(key, anchor(r.get("refid"))) for r in member.iterfind("references")}


_PAIRS = """select a.anchor, b.anchor from {}
    join members a on a.id = member_id join members b on b.id = {}"""
_PARAMETERS = "from parameters p join members m on m.id = member_id"
QUERIES = {
    "guides": "select title from guides where kind = 'page'",
    "enumerators": "select name, squeeze(value) from members where enum_id and value is not null",
    "parameters": f"""select anchor, p.position, squeeze(p.type), ifnull(p.name, ''),
        squeeze(default_value) {_PARAMETERS}""",
    "parameter docs": f"""select anchor, p.name, direction, letters(p.description) {_PARAMETERS}
        where p.description is not null""",
    "returns": "select anchor, letters(returns) from members where returns is not null",
    "deprecated": "select anchor from members where deprecated != '' and enum_id is null",
    "values": "select anchor, squeeze(value) from members where value != '' and enum_id is null",
    "lines": "select anchor, line from members where line is not null and name != ''",
    "overrides": _PAIRS.format("overrides", "overridden_id"),
    "references": _PAIRS.format("member_references", "referenced_id"),
}


def from_database(db):
    db.create_function("squeeze", 1, squeeze)
    db.create_function("letters", 1, letters)
    return {kind: set(db.execute(sql)) for kind, sql in QUERIES.items()}
