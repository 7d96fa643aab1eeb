"""Encodings, files that change while they are read, and skipping what an earlier version gave."""

import hashlib
import io
from pathlib import Path

import pytest

from tests.deals import DUELS, phhs
from tracker import Database, readers
from tracker.errors import TrackerError, Unreadable
from tracker.readers import text
from tracker.readers.options import Options
from tracker.readers.records import Night, RecordedRound, Skipped
from tracker.readers.rooms import driver
from tracker.readers.text import Document

SHEET = "Date;Player;Net\n2026-03-01;{};30\n2026-03-01;{};-30\n"
STARS = """PokerStars Hand #{0}: Tournament #7, $1+$0.10 USD Hold'em No Limit - Level I (1/2) \
- 2025/03/21 15:00:05 ET
Table '7 1' 9-max Seat #1 is the button
Seat 1: Ada (50 in chips)
Seat 2: Bo (50 in chips)
Ada: posts small blind 1
Bo: posts big blind 2
*** HOLE CARDS ***
Ada: folds
Uncalled bet (1) returned to Bo
Bo collected 2 from pot
{1}*** SUMMARY ***
Total pot 2 | Rake 0

"""


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("ascii_lines", [0, 19, 500])
def test_the_digest_is_of_the_text_in_any_encoding(encoding, ascii_lines, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 200)
    written = "no accent\n" * ascii_lines + "123456789é" + SHEET.format("Peña", "Zoë")
    document = Document.of(written.replace("\n", "\r\n").encode(encoding))
    assert document.digest == hashlib.sha256(written[:-1].encode()).hexdigest()
    assert (document.length, document.text()) == (len(written) - 1, written)


@pytest.mark.parametrize(
    ("encoding", "names", "garbled"),
    [("cp1251", ["Иван", "Пётр"], "Èâàí"), ("cp1250", ["Łukasz", "Żaneta"], "£ukasz")],
)
def test_a_guessed_code_page_is_named_and_the_advice_mends_it(cli, write, encoding, names, garbled):
    write("club.csv", SHEET.format(*names).encode(encoding))
    said = cli("import", "club.csv").err
    assert all(part in said for part in ("read as cp1252", garbled, "--replace", "--encoding"))
    assert "read as" not in cli("import", "club.csv", "--replace", "--encoding", encoding).err
    assert cli.by_player("winnings", "winnings") == dict(zip(names, ["30", "-30"], strict=True))


def test_unicode_is_still_known_where_a_code_page_is_named(sqlite_file, write):
    write("in/a.csv", SHEET.format("Иван", "Bo").encode("cp1251"))
    write("in/b.csv", SHEET.format("Иван", "Cy").replace("-01", "-20").encode("utf-16"))
    database = Database(sqlite_file)
    database.import_files("in", encoding="Windows-1251")
    assert {row.player: row.winnings for row in database.winnings()}["Иван"] == 60
    with pytest.raises(TrackerError, match="--encoding: 'rot13' is not an encoding"):
        database.import_files("in", encoding="rot13")


def test_a_long_file_that_leaves_utf8_is_refused(monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    with pytest.raises(Unreadable, match="save all of it in one encoding"):
        Document.of("Zoë\n".encode() * 200 + "Zoë\n".encode("cp1252")).text()


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize("change", [lambda old: old[: len(old) * 3 // 4], str.swapcase])
def test_a_file_that_changes_while_it_is_read_is_refused(
    sqlite_file, write, monkeypatch, change, skip_bad
):
    monkeypatch.setattr(text, "CHUNK", 3000)
    monkeypatch.setattr(text, "SHORT", 100)
    monkeypatch.setattr("tracker.readers.files.SHORT", 100)
    whole = DUELS * 2000
    file = Path(write("d.txt", whole))

    def save_over(done, total):
        if done:
            file.write_text(change(whole))

    with pytest.raises(TrackerError, match="changed while it was read"):
        Database(sqlite_file, progress=save_over).import_files(file, skip_bad=skip_bad)
    file.write_text(whole)
    assert Database(sqlite_file).import_files(file).rounds == 10_000


def test_what_is_added_after_the_digest_waits_for_the_next_import(monkeypatch):
    monkeypatch.setattr(text, "SHORT", 1)
    content = bytearray(b"one\ntwo\n")
    document = Document("a.txt", lambda: io.BytesIO(content))
    assert document.length == 7
    content += b"three\n"
    assert document.text() == "one\ntwo\n"


def test_a_text_starts_with_its_earlier_version_only():
    earlier = Document.of("één\r\ntw\r\n\r\n".encode("utf-16"))
    for later, starts in (
        ("één\ntwo\n", True),
        ("één\ntwo", True),
        ("een\ntwo", False),
        ("é", False),
    ):
        assert Document.of(later).starts_with(earlier.digest, earlier.length) == starts


def records(written, skip=0):
    document = Document.of(written)
    options = Options(skip=skip)
    items = readers.detect(document, options).read(document, options)
    return [item for item in items if isinstance(item, Skipped | RecordedRound | Night)]


@pytest.mark.parametrize(
    "written", [phhs(range(60)), "".join(STARS.format(n, "") for n in range(60))], ids=["phh", "ps"]
)
def test_only_the_hands_near_and_past_an_earlier_versions_end_are_parsed(written, monkeypatch):
    whole, replayed, replay = records(written), [], driver.replay
    monkeypatch.setattr(driver, "replay", lambda hand: replayed.append(hand) or replay(hand))
    for cut in range(len(written) * 5 // 6, len(written), 97):
        replayed.clear()
        marker, *new = records(written, cut)
        assert [hand for hand in whole if hand.line < marker.before_line] + new == whole
        assert new[1].line <= written.count("\n", 0, cut) + 1
        assert len(replayed) <= 13


def test_a_new_finish_is_gathered_with_those_of_the_earlier_hands():
    out = "{} finished the tournament in {} place\n"
    old = STARS.format(1, out.format("Ada", "3rd"))
    old += "".join(STARS.format(n, "") for n in range(2, 9))
    *hands, night = records(old + STARS.format(9, out.format("Bo", "2nd")), len(old))
    assert (len(hands), [result.place for result in night.results]) == (9, [2, 3])
