"""What Doxygen's XML says of a site, and the same facts as the database has them."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict

CLASS_KINDS = {"class", "struct", "union", "interface", "enum", "type"}
VIRTUALNESS = {"non-virtual": "non-virtual", "virtual": "virtual", "pure-virtual": "pure virtual"}


def squeeze(text):
    return re.sub(r"\s+", "", text or "")


def plain(name):
    return re.sub(r"(-\d+)?-g$", "", squeeze(name)).replace(".", "::")


def bare(name):
    return plain(name).split("<")[0].split("::")[-1]


def text(element):
    return " ".join("".join(element.itertext()).split()) if element is not None else ""


def from_xml(site):
    html = site / "html"
    extension = next(html.glob("index.*html")).suffix

    def has_page(refid):
        return (html / f"{refid}{extension}").exists()

    index = ET.parse(site / "xml/index.xml").iterfind("compound")
    compounds = [ET.parse(site / f"xml/{c.get('refid')}.xml").find("compounddef") for c in index]
    facts, members = defaultdict(set), {}
    for compound in compounds:
        refid, kind, name = (
            compound.get("id"),
            compound.get("kind"),
            text(compound.find("compoundname")),
        )
        if kind == "file" and name.endswith((".dox", ".md")):  # no index lists its page
            continue
        if kind == "file" and (has_page(refid) or has_page(f"{refid}_source")):
            facts["files"].add((refid, name.rpartition("/")[2]))
        for member in compound.iterfind("sectiondef/memberdef"):
            page, anchor = member.get("id").rsplit("_1", 1)
            is_own = page.removesuffix(f"_{anchor}") == refid or "group_" in page
            if is_own:
                members[refid, anchor] = member
                member.set("owed", "yes" if has_page(refid) else "")
                related = compound.findall("sectiondef[@kind='related']/memberdef")
                member.set("owner", "related" if member in related else kind)
        if kind in ("file", "dir") and (has_page(refid) or has_page(f"{refid}_source")):
            facts["paths"].add((refid, compound.find("location").get("file").rstrip("/")))
        if not has_page(refid):
            continue
        if kind == "dir":
            inner = [i for i in compound if i.tag in ("innerdir", "innerfile")]
            shown = [i.get("refid") for i in inner if not i.text.endswith((".dox", ".md"))]
            facts["contents"] |= {
                (refid, i) for i in shown if has_page(i) or has_page(f"{i}_source")
            }
        elif kind == "file":
            for include in compound.iterfind("includes"):
                facts["includes"].add((refid, include.text))
                if has_page(include.get("refid")):
                    facts["include targets"].add((refid, include.get("refid")))
        elif kind == "namespace":
            facts["namespaces"].add((refid, plain(name)))
        elif kind == "group":
            facts["groups"].add((refid, text(compound.find("title"))))
        elif kind in CLASS_KINDS:
            facts["classes"].add((refid, plain(name), kind.replace("type", "struct")))
            if "[" not in name:
                facts["class files"].add((refid, compound.find("location").get("file")))
            for base in compound.iterfind("basecompoundref"):
                target = base.get("refid") if has_page(base.get("refid")) else bare(base.text)
                facts["bases"].add((refid, target))
                facts["base protection"].add((refid, target, base.get("prot")))
                facts["virtual bases"].add((refid, target, int(base.get("virt") != "non-virtual")))
    return facts, members


_BASES = """select d.refid, coalesce(t.refid, b.refid, bare(b.name)) {} from inheritance i
    join classes d on d.id = derived_id join classes b on b.id = base_id
    left join classes t on t.id = b.template_id
    where d.origin = 'site' and d.anchor is null and not i.from_listing {}"""
_INCLUDES = "from includes i join files f on f.id = file_id left join files g on g.id = included_id"
QUERIES = {
    "files": "select refid, name from files where origin = 'site'",
    "paths": """select refid, path from files where origin = 'site'
        union select refid, path from directories""",
    "contents": """select p.refid, d.refid from directories d
        join directories p on p.id = d.parent_id
        union select p.refid, f.refid from files f join directories p on p.id = f.directory_id
        where origin = 'site'""",
    "includes": f"select f.refid, spelling {_INCLUDES} where f.has_page",
    "include targets": f"select f.refid, g.refid {_INCLUDES} where f.has_page and g.has_page"
    " and not inferred",
    "namespaces": "select refid, plain(name) from namespaces where refid is not null",
    "groups": "select refid, name from groups",
    "classes": "select refid, plain(name), kind from classes"
    " where origin = 'site' and anchor is null",
    "class files": """select c.refid, f.path from classes c join files f on f.id = c.file_id
        where anchor is null and c.name not like '%[%'""",
    "bases": _BASES.format("", ""),
    "base protection": _BASES.format(", protection", "and protection is not null"),
    "virtual bases": _BASES.format(", is_virtual", "and is_virtual is not null"),
}


def from_database(db):
    db.create_function("plain", 1, plain)
    db.create_function("bare", 1, bare)
    return {kind: set(map(tuple, db.execute(sql))) for kind, sql in QUERIES.items()}


def member_faults(db, members):
    """Each stored value that the XML contradicts, and each documented member that is missing."""
    # The XML leaves out a namespace that has no page.
    cursor = db.execute("""select m.* from members m left join namespaces n on n.id = namespace_id
        where kind != 'enumvalue' and not from_listing and (n.id is null or n.refid is not null)""")
    rows = [dict(zip([c[0] for c in cursor.description], row, strict=True)) for row in cursor]
    by_anchor = defaultdict(list)
    for (_, anchor), member in members.items():
        by_anchor[anchor].append(member)
    faults = []
    for row in rows:
        found = [_contradictions(row, member) for member in by_anchor[row["anchor"]]]
        if not found or all(found):
            faults.append((row["qualified_name"], found[0] if found else "not in the XML"))
    faults += _enumerator_faults(db, members)
    stored = {anchor for (anchor,) in db.execute("select anchor from members")}
    for (_, anchor), member in members.items():
        name = member.findtext("name")
        is_shown = (
            member.get("owed")
            and member.get("prot") in ("public", "protected")
            and member.get("static") == "no"
        )
        is_named = name and "@" not in name and member.get("kind") != "friend"
        if anchor not in stored and is_shown and is_named and text(member.find("briefdescription")):
            faults.append((name, "missing"))
    return faults


def _contradictions(row, member):
    kind = member.get("kind")
    if row["kind"] in ("friend", "anonymous enum"):  # which the XML spells in many ways
        return {} if kind in row["kind"] else {"kind": (row["kind"], kind)}
    if row["kind"] in ("related", "using"):
        row = row | {"kind": kind}
    expected = {
        "name": member.findtext("name"),
        "kind": kind,
        "protection": member.get("prot"),
        "is_static": int(member.get("static") == "yes"),
        "virtualness": VIRTUALNESS.get(member.get("virt")),
        "brief": text(member.find("briefdescription")),
    }
    # The XML misses what the source says in so many words.
    if member.find("location").get("file").endswith(".cs"):
        del expected["virtualness"]
    elif "abstract" in text(member.find("type")):
        expected["virtualness"] = "pure virtual"
    elif "override" in text(member.find("type")) or re.search(
        r"\) .*\b(override|final)\b", text(member.find("argsstring"))
    ):
        expected["virtualness"] = "virtual"
    if kind in ("function", "variable"):
        words = r"\b(static|virtual|abstract|constexpr|override)\b|\(\*\)?|\)(?=\()"
        expected["type"] = re.sub(words, "", text(member.find("type")))
        expected["args"] = re.sub(words, "", text(member.find("argsstring")))
        if row["type"] == "auto" != expected["type"]:  # the XML moves a trailing return type
            expected["type"], expected["args"] = "auto", f"{expected['args']}->{expected['type']}"
        if (rest := text(member.find("initializer"))).startswith("|"):  # of a Python annotation
            expected["type"] += rest
        row = row | {key: row[key] and re.sub(words, "", row[key]) for key in ("type", "args")}
    return {
        key: (row[key], value)
        for key, value in expected.items()
        if (row[key] is not None or _is_shown(key, member))
        and squeeze(str("" if row[key] is None else row[key])) != squeeze(str(value))
    }


def _is_shown(column, member):
    """Whether every site shows it, so that NULL is wrong."""
    in_class = member.get("owner") in CLASS_KINDS
    if column == "virtualness":
        return in_class and member.get("kind") == "function" and member.get("owner") != "interface"
    return in_class or column != "protection"


def _enumerator_faults(db, members):
    sql = "select anchor, name from members where kind = 'enumvalue' and anchor != ''"
    stored, known, owed = set(db.execute(sql)), set(), set()
    for enum in members.values():
        for value in enum.iterfind("enumvalue"):
            known.add(found := (value.get("id").rsplit("_1", 1)[1], value.findtext("name")))
            if enum.get("owed") and text(value.find("briefdescription")):
                owed.add(found)
    return [(name, "missing") for _, name in owed - stored] + [
        (name, "not in the XML") for _, name in stored - known
    ]
