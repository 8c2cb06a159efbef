"""Writes a documented site of any size in the layout of Doxygen 1.9.4, with known facts."""

import hashlib
import random

FILES_IN_A_DIRECTORY = 20
MEMBERS_IN_A_CLASS = 20
_PAGE = """<!DOCTYPE html><html><head><meta name="generator" content="Doxygen 1.9.4"/></head><body>
<div id="projectname">generated</div>
<div class="header"><div class="headertitle"><div class="title">{}</div></div></div>
<div class="contents">
{}
</div><!-- contents -->
</body></html>
"""
_MEMBER = """<tr class="memitem:{anchor}"><td class="memItemLeft">virtual int&#160;</td>\
<td class="memItemRight"><a class="el" href="{page}.html#{anchor}">{name}</a> (int value)</td></tr>
<tr class="memdesc:{anchor}"><td class="mdescLeft">&#160;</td>\
<td class="mdescRight">Works out {name} for one value. <br /></td></tr>
"""
_BLOCK = """<a id="{anchor}"></a><h2 class="memtitle">{name}()</h2>
<div class="memitem"><div class="memproto"><table class="memname"><tr>
<td class="memname">virtual int {owner}::{name} </td><td>(</td><td class="paramtype">int&#160;</td>
<td class="paramname"><em>value</em></td><td>)</td></tr></table>
<span class="mlabels"><span class="mlabel">virtual</span></span></div><div class="memdoc">
<p>Works out {name} for one value. </p>
<p>It reads the state of <a class="el" href="{page}.html">{owner}</a>, and <em>never</em> changes
it, so <code>{name}</code> may be called from any thread. </p>
<dl class="params"><dt>Parameters</dt><dd><table class="params"><tr><td class="paramdir">[in]</td>
<td class="paramname">value</td><td>What {name} starts from. </td></tr></table></dd></dl>
<dl class="section return"><dt>Returns</dt><dd>The measure, or 0 if {name} has none. </dd></dl>
</div></div>
"""


def generate(folder, size):
    """`size` classes, each in a header of its own. Returns the rows to expect in each table."""
    folder.mkdir(parents=True)
    dice = random.Random(size)
    bases = {n: dice.randrange(n) for n in range(1, size)}
    includes = {n: sorted({bases[n], *dice.sample(range(n), min(n, 3))}) for n in bases}

    def page(name, title, contents):
        (folder / f"{name}.html").write_text(_PAGE.format(title, contents))

    file_rows = []
    for n in range(size):
        group, place = divmod(n, FILES_IN_A_DIRECTORY)
        if not place:
            directory = f"dir_{_md5(group)}"
            page(directory, f"part{group} Directory Reference", "")
            file_rows.append(_row(f"{group}_", directory, f"part{group}"))
        file_rows.append(_row(f"{group}_{place}_", f"unit{n}_8h", f"unit{n}.h"))
        page(f"unit{n}_8h", f"unit{n}.h File Reference", _file(n, includes.get(n, ())))
        page(f"classUnit{n}", f"Unit{n} Class Reference", _class(n, n in bases))
        if n in bases:
            (folder / f"classUnit{n}__inherit__graph.dot").write_text(_graph(n, bases))
    paths = {0: "0_"}
    for n, base in bases.items():
        paths[n] = f"{paths[base]}{n}_"
    page("index", "generated", "")
    page("files", "File List", _tree(file_rows))
    page(
        "annotated", "Class List", _tree(_row(f"{n}_", f"classUnit{n}", f"Unit{n}") for n in paths)
    )
    page(
        "hierarchy", "Hierarchy", _tree(_row(paths[n], f"classUnit{n}", f"Unit{n}") for n in paths)
    )
    return {
        "classes": size,
        "files": size,
        "members": size * MEMBERS_IN_A_CLASS,
        "parameters where description is not null": size * MEMBERS_IN_A_CLASS,
        "inheritance": len(bases),
        "includes": sum(map(len, includes.values())),
        "problems": 0,
    }


def _md5(value):
    return hashlib.md5(str(value).encode()).hexdigest()


def _row(path, page, name):
    link = f'<a class="el" href="{page}.html">{name}</a>'
    return f'<tr id="row_{path}"><td class="entry">{link}</td><td class="desc"></td></tr>\n'


def _tree(rows):
    return f'<table class="directory">\n{"".join(rows)}</table>'


def _file(n, included):
    line = '<code>#include "<a class="el" href="unit{0}_8h.html">unit{0}.h</a>"</code><br />\n'
    return (
        f'<div class="textblock">{"".join(map(line.format, included))}</div>'
        '<table class="memberdecls"><tr class="heading"><td><h2><a name="nested-classes"></a></h2>'
        '</td></tr>\n<tr class="memitem:"><td class="memItemLeft">class</td>'
        f'<td class="memItemRight"><a class="el" href="classUnit{n}.html">Unit{n}</a></td></tr>'
        "</table>"
    )


def _class(n, has_base):
    page = f"classUnit{n}"
    graph = f'<div class="dyncontent"><div class="center"><img src="{page}__inherit__graph.png"/>'
    members, blocks = (
        "".join(
            text.format(
                page=page, owner=f"Unit{n}", anchor=f"a{_md5((n, m))}", name=f"measure{n}_{m}"
            )
            for m in range(MEMBERS_IN_A_CLASS)
        )
        for text in (_MEMBER, _BLOCK)
    )
    return (
        f"{graph}</div></div>" * has_base
        + '<table class="memberdecls"><tr class="heading"><td><h2><a name="pub-methods"></a></h2>'
        + f"</td></tr>\n{members}</table>\n{blocks}<hr/>From this file:<ul><li>"
        + f'<a class="el" href="unit{n}_8h.html">unit{n}.h</a></li></ul>'
    )


def _graph(n, bases):
    lines = [f'digraph "Unit{n}" {{', f'Node{n} [label="Unit{n}",fillcolor="grey75"];']
    while n in bases:
        lines.append(f'Node{bases[n]} -> Node{n} [dir="back",color="midnightblue"];')
        n = bases[n]
        lines.append(f'Node{n} [label="Unit{n}",URL="$classUnit{n}.html"];')
    return "\n".join([*lines, "}\n"])
