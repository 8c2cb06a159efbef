import json

import pytest

import doxygen_to_sqlite
from tests.support import API, SMALL, crawl, run

HEADER = """/** @file */
/** Sounds. */ namespace audio {
/** Reads a WAV file. */ class WAVReader { public: WAVReader(); ~WAVReader(); };
/** Can be played. */ class Source { public: /** Starts it. */ virtual void play();
    /** Starts it later. */ virtual void play(int delay); };
/** A short one. */ class Clip : public Source { public: /** Starts it. */ void play() override; };
/** Removes a track. @deprecated Call eraseTrack(). */ void dropTrack();
/** Removes a track. */ void eraseTrack();
/** Holds samples. @tparam T the width of a sample. @see WAVReader */
template <class T> class Buffer {};
/** The audio of the audio device. */ int audio_device();
/** Mixes. */ class Mixer { public: /** The Buffer. */ int Buffer; };
}
"""


@pytest.fixture
def search(built, db):
    crawl(db, built({"audio.h": HEADER}, "JAVADOC_AUTOBRIEF=YES"))
    return doxygen_to_sqlite.open(db).site().search


def test_a_question_finds_what_it_is_about(search):
    assert search("how do I read a WAV file?")[0]["name"] == "audio::WAVReader"
    erase, drop = search("delete a track")[:2]
    assert (erase["name"], drop["name"]) == ("audio::eraseTrack", "audio::dropTrack")
    assert (erase["is_deprecated"], drop["is_deprecated"]) == (0, 1)


def test_an_exact_name_is_first_and_overloads_and_overrides_take_one_row(search):
    for typed, name in (("audio", "audio"), ("WAVReader", "audio::WAVReader")):
        assert search(typed)[0]["name"] == name
    assert [row["kind"] for row in search("Buffer")[:2]] == ["class", "variable"]
    plays = [(row["name"], row["others"]) for row in search("play") if row["kind"] == "function"]
    assert plays == [("audio::Source::play", 2)]


def test_a_snippet_is_one_sentence_and_only_for_a_match_outside_the_brief(search):
    assert search("holds samples")[0]["snippet"] is None
    assert search("width")[0]["snippet"] == "T: the width of a sample."


def test_a_table_has_twenty_rows_and_every_project_is_searched(site, db):
    crawl(crawl(db, site(API), name="paint"), site(SMALL), name="ring")
    result = run("query", db, "search", "e")
    rows = json.loads(run("query", db, "search", "e", "--json").stdout)
    assert f"The first 20 of {len(rows)} rows. There are {len(rows) - 20} more" in result.stderr
    assert "There is 1 more" in run("query", db, "search", "e", "--limit", len(rows) - 1).stderr
    assert {row["site"] for row in rows} == {"paint", "ring"}


def test_two_letters_find_a_short_name_first_and_a_long_one_last(built, db):
    header = """/** @file */
    /** A. */ struct atom {
        /** B. */ int flatten(); /** C. */ int flatten(int); /** D. */ int at(); };
    /** E. */ struct stats {}; /** F. */ int stats();"""
    site = doxygen_to_sqlite.open(crawl(db, built({"a.h": header}))).site()
    found = [(row["kind"], row["name"], row["others"]) for row in site.search("at")]
    assert found[0] == ("function", "atom::at", 0) and ("struct", "stats", 0) in found
    assert found[-2:] == [("function", "atom::flatten", 1), ("function", "stats", 0)]

    for typed in ("at()", '"at"'):
        assert "atom::flatten" in [row["name"] for row in site.search(typed)]
