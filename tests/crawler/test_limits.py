import sys
import time
import zlib
from itertools import repeat

import pytest

from tests.support import SMALL, column, crawl, refusal, rows, run, start

MEGABYTE = b" " * 2**20
PAGES = ["structring.html", "structport.html", "unionword.html", "structcursor__t.html"]
PAGES += ["ring_8h.html", "ring_8c.html", "port_8h.html", "group__rings.html"]
SVG = "ring_8h__incl.svg"


def gzip_bomb():
    """1 GB. After a full flush, the same block can be sent again and again."""
    packer = zlib.compressobj(wbits=31)
    yield packer.compress(MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    yield from repeat(packer.compress(MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH), 1023)


def nested_entities():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE svg [<!ENTITY e0 "x">{entities}]><svg><title>&e10;</title></svg>'.encode()


def stuffed(request, filling):
    request.reply(200, request.file().replace(b"</body>", filling + b"</body>"))


ATTACKS = {
    "gzip bomb": (
        PAGES,
        lambda r: r.stream(gzip_bomb(), Content_Encoding="gzip"),
        "larger than 64 MB",
    ),
    "endless body": (PAGES, lambda r: r.stream(repeat(MEGABYTE, 2000)), "larger than 64 MB"),
    "entities": ([SVG], lambda r: r.reply(200, nested_entities()), "entities"),
    "deep svg": (
        [SVG],
        lambda r: r.reply(200, b"<svg>" + b"<g>" * 10**5 + b"</g>" * 10**5 + b"</svg>"),
        "depth",
    ),
    "deep html": (
        PAGES[:1],
        lambda r: stuffed(r, b"<div>" * 300_000 + b"</div>" * 300_000),
        "nested too deeply",
    ),
    "many tags": (PAGES[:1], lambda r: stuffed(r, b"<b></b>" * 8_000_000), "tags"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's figure for peak memory")
@pytest.mark.parametrize("attack", ATTACKS)
def test_a_monstrous_document_is_refused_in_bounded_memory(host, db, attack):
    names, act, said = ATTACKS[attack]
    host.fail(names, act)
    process, peak_kb = start("crawl", db, host.tree), 0
    while process.poll() is None:
        with open(f"/proc/{process.pid}/status") as status:
            peak_kb = max([peak_kb, *(int(line.split()[1]) for line in status if "VmHWM" in line)])
        time.sleep(0.002)
    assert process.returncode in (0, 3), process.communicate()
    assert 0 < peak_kb < 500 * 1024
    messages = dict(rows(db, "select path, message from problems"))
    assert all(said in messages[name] for name in names)
    assert all(len(host.asked(name)) == 1 for name in names)


@pytest.mark.parametrize("where", ["tree", "folder"])
def test_the_size_limit_can_be_set(host, db, where):
    page = host.folder / PAGES[0]
    page.write_bytes(page.read_bytes().replace(b"</body>", MEGABYTE + b"</body>"))
    run("crawl", db, getattr(host, where), "--max-document-mb", 1, status=3)
    assert "--max-document-mb" in column(db, "select message from problems")[0]
    run("crawl", db, getattr(host, where), "--max-document-mb", 2)


def test_too_many_documents_end_the_crawl(host, db):
    assert "--max-documents" in run("crawl", db, host.tree, "--max-documents", 10, status=1).stderr
    assert len(host.hits) < 15 and not db.exists()


def test_the_time_limit_must_be_a_number(host, db):
    run("crawl", db, host.tree, "--timeout", "nan", status=2)
    assert "does not exist" in refusal("sites", db)


def test_the_size_limit_is_64_mb_unless_it_is_set(copy_of, db):
    tree = copy_of(SMALL)
    with (tree / "structring.html").open("ab") as page:
        page.truncate(64 * 2**20 + 1)
    [message] = column(crawl(db, tree), "select message from problems")
    assert "64 MB" in message
