import gzip
import os
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile
import zlib
from contextlib import suppress

import pytest

from tests.support import SMALL, column, crawl, facts, misuse, refusal, rows, run


@pytest.fixture
def packed(copy_of, tmp_path):
    top = tmp_path / "top"
    shutil.copytree(copy_of(SMALL), top / "my docs/html", copy_function=shutil.copy)

    def pack(kind):
        return tmp_path / shutil.make_archive(str(tmp_path / "the site"), kind, top)

    pack.top = top
    return pack


@pytest.mark.sampled
@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_gives_what_its_folder_does(packed, crawled, db, kind):
    archive = packed(kind)
    assert facts(crawl(db, archive, calls=True)) == facts(crawled(SMALL))
    assert column(db, "select name from sites") == [str(archive)]


def test_a_tar_inside_a_zip(packed, crawled, db, tmp_path):
    with zipfile.ZipFile(tmp_path / "artifact.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        outer.write(packed("tar"), "artifact.tar")
    assert facts(crawl(db, tmp_path / "artifact.zip", calls=True)) == facts(crawled(SMALL))


def test_one_of_several_trees_can_be_chosen(packed, site, db):
    shutil.copytree(site("java-1.18.0-svg"), packed.top / "java", copy_function=shutil.copy)
    archive = packed("zip")
    assert f"{archive}/java" in refusal("crawl", db, archive)
    assert column(crawl(db, archive / "java"), "select project from sites") == ["java"]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_the_size_limit_holds(packed, db, kind):
    (packed.top / "my docs/html/structring.html").write_bytes(b" " * 3 * 2**20)
    run("crawl", db, packed(kind), "--max-document-mb", 1, status=3)
    assert rows(db, "select path, kind from problems") == [("structring.html", "unavailable")]


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_a_cut_off_archive_gets_one_line(packed, db, kind):
    archive = packed(kind)
    archive.write_bytes(archive.read_bytes()[:5000])
    assert "get a whole copy" in refusal("crawl", db, archive) and not db.exists()


@pytest.mark.parametrize(
    "typed",
    ["https://example.org/docs/", "example.org/docs", " https://example.org/docs/index.html#top"],
)
def test_a_base_url_gives_links(packed, site, db, typed):
    for place in (site(SMALL), packed("zip")):
        run("crawl", db, place, "--base-url", typed, "--name", "x")
        urls = column(db, "select url from classes where name = 'ring'")
        assert urls == ["https://example.org/docs/structring.html"]


def test_a_base_url_that_makes_no_sense_is_refused(site, host, db):
    assert "http(s)" in misuse("crawl", db, site(SMALL), "--base-url", "javascript://x")
    assert "folder or an archive" in refusal("crawl", db, host.tree, "--base-url", "example.org")


def test_no_flipped_bit_in_a_tar_gz_goes_unnoticed(packed, db):
    archive = packed("gztar")
    whole, dice = archive.read_bytes(), random.Random(0)
    for _ in range(12):
        body = bytearray(whole)
        body[dice.randrange(100, len(body))] ^= 1 << dice.randrange(8)
        with suppress(OSError, EOFError, zlib.error):
            if gzip.decompress(body) == gzip.decompress(whole):
                continue  # a few bits change nothing, as when a copy is taken from a like place
        archive.write_bytes(body)
        assert "get a whole copy" in refusal("crawl", db, archive) and not db.exists()


def test_a_tar_that_ends_between_two_files_is_refused(packed, db):
    with tarfile.open(archive := packed("tar")) as opened:
        os.truncate(archive, opened.getmembers()[-3].offset)
    assert "get a whole copy" in refusal("crawl", db, archive)


def test_a_hard_link_in_a_tar_is_read(packed, crawled, db):
    os.link(packed.top / "my docs/html/structring.html", packed.top / "a.bin")
    with tarfile.open(archive := packed("gztar")) as opened:
        assert any(member.islnk() and "structring" in member.name for member in opened)
    assert facts(crawl(db, archive, calls=True)) == facts(crawled(SMALL))


def test_a_python_without_lzma_can_crawl(site, db):
    script = (
        "import sys; sys.modules['_lzma'] = None; from doxygen_to_sqlite.cli import main; main()"
    )
    subprocess.run([sys.executable, "-c", script, "crawl", db, site(SMALL)], check=True)
    assert len(column(db, "select name from classes")) > 3


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("https://example.org:443", "https://example.org/"),
        ("http://example.org:80", "http://example.org/"),
        ("http://example.org:443", "http://example.org:443/"),
    ],
)
def test_a_base_url_loses_only_its_schemes_own_port(site, db, typed, stored):
    assert column(crawl(db, site(SMALL), base_url=typed), "select url from sites") == [stored]
