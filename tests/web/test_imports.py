"""Importing files through the browser."""

import io
import re
import tempfile
import threading
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import text
from werkzeug.test import EnvironBuilder

from tracker.web import calls, importing
from tracker.web.pages import imports

EXAMPLES = Path(__file__).parents[2] / "examples"
SHEET = "Date,Player,Net\n2026-01-15,Ada,10\n2026-01-15,Bo,-10\n"
GROWN = SHEET + "2026-01-22,Ada,-3\n2026-01-22,Bo,3\n"
FOREIGN = "Kto,Ile,Kiedy\nAda,10,2026-01-15\nBo,-10,2026-01-15\n"


@pytest.fixture(autouse=True)
def uploads(app, monkeypatch):
    """The uploads of the app. A request waits for its import, however slow the machine."""
    monkeypatch.setattr(imports, "MOMENT", 60)
    yield app.extensions["tracker"].uploads
    app.extensions["tracker"].drop_uploads()


def upload(organiser, *files, **fields):
    parts = [(io.BytesIO(s.encode() if isinstance(s, str) else s), name) for name, s in files]
    return organiser.post("/import", files=parts, **fields)


def send(organiser, page, **fields):
    """Send the page's form, with a button's value or with what is typed."""
    return organiser.post(*page.forms[-1], **fields)


def store(organiser, page, **fields):
    return send(organiser, page, _store="1", **fields)


def nets(club):
    return {row["player"]: float(row["winnings"]) for row in club.rows("winnings")}


def test_nothing_is_stored_until_the_preview_is_confirmed(club, organiser):
    preview = upload(organiser, ("club.csv", SHEET))
    assert "This would add 1 night" in preview.words
    assert not club.rows("imports")
    assert "Imported." in store(organiser, preview).words
    assert nets(club) == {"Ada": 10, "Bo": -10}
    assert "club.csv" in organiser.get("/imports").words
    assert "All is as it should be" in club("check").out


def test_a_discarded_upload_cannot_be_stored(club, organiser):
    preview = upload(organiser, ("club.csv", SHEET))
    send(organiser, preview, _discard="1")
    assert "no longer waiting" in store(organiser, preview).words
    assert not club.rows("imports")


def test_forms_that_are_sent_twice_store_once(club, organiser):
    files = ("duels.txt", (EXAMPLES / "duels.txt").read_bytes())
    previews = [upload(organiser, files, _token="same", as_new="on") for _ in range(2)]
    for preview in previews * 2:
        assert "Imported." in store(organiser, preview).words
    assert len(club.rows("imports")) == 1


def test_a_sheet_that_has_grown_adds_the_rest_and_a_corrected_one_replaces(club, organiser):
    store(organiser, upload(organiser, ("club.csv", SHEET)))
    assert "nothing new" in upload(organiser, ("club.csv", SHEET)).words
    store(organiser, upload(organiser, ("club.csv", GROWN)))
    assert nets(club) == {"Ada": 7, "Bo": -7}
    refused = upload(organiser, ("club.csv", GROWN.replace("10", "20")))
    assert "club.csv: this file has changed" in refused.words
    assert 'value="replace=on"' in refused.html
    store(organiser, send(organiser, refused, _choice="replace=on"))
    assert nets(club) == {"Ada": 17, "Bo": -17}


@pytest.mark.parametrize(
    ("first", "edited", "query", "rows"),
    [
        (SHEET, SHEET.replace("01-15", "01-25"), "results", 2),
        ("Winner,Loser\nAda,Bo\nCy,Dev\n", "Winner,Loser\nAda,Bo\nCy,Eli\n", "matches", 2),
    ],
    ids=["a date", "a match"],
)
def test_a_file_and_its_upload_are_one_file(club, organiser, write, first, edited, query, rows):
    club("import", write("club.csv", first))
    refused = upload(organiser, ("club.csv", edited))
    assert "club.csv: this file has changed" in refused.words
    store(organiser, send(organiser, refused, _choice="replace=on"))
    assert len(club.rows(query)) == rows
    assert "this file has changed" in club("import", "club.csv", code=1).err


def test_an_upload_is_the_file_of_its_name_that_shares_its_nights(club, organiser, write):
    store(organiser, upload(organiser, ("club.csv", SHEET)))
    last_year = SHEET.replace("2026", "2025").replace("10", "7")
    club("import", write("2025/club.csv", last_year))
    club("import", write("2026/club.csv", SHEET.replace("10", "20")), "--replace")
    assert nets(club) == {"Ada": 27, "Bo": -27}
    store(organiser, upload(organiser, ("club.csv", last_year.replace("7", "8")), replace="on"))
    assert nets(club) == {"Ada": 28, "Bo": -28}
    edited = write("2026/club.csv", last_year.replace("Bo", "Cy"))
    assert "is not overwritten" in club("db", "backup", edited, "--replace", code=1).err


def test_a_sheet_that_comes_again_is_offered_the_season_that_it_had(club, organiser):
    store(organiser, upload(organiser, ("club.csv", SHEET), season="Spring"))
    refused = upload(organiser, ("club.csv", SHEET))
    assert 'value="season=Spring"' in refused.html, refused.words
    assert "already imported" in send(organiser, refused, _choice="season=Spring").words
    store(organiser, upload(organiser, ("club.csv", GROWN)))
    assert club.column("season", "tournaments") == ["Spring", "Spring"]


def test_a_refused_sheet_shows_its_rows_and_takes_what_each_column_is(club, organiser):
    refused = upload(organiser, ("klub.csv", FOREIGN))
    assert "Kto Ile Kiedy Ada 10 2026-01-15" in refused.words
    assert not re.search("--[a-z]|HEADER|FORMAT|pass ", refused.words)
    picks = ["player=Kto", "net=Ile", "date=Kiedy"]
    assert all(f'<option value="{pick}"' in refused.html for pick in picks)
    store(organiser, send(organiser, refused, columns=picks), columns=picks)
    assert nets(club) == {"Ada": 10, "Bo": -10}


def test_two_columns_of_one_field_are_added_up(club, organiser):
    sheet = "Date,Player,Buy-in,A,B\n2026-01-15,Ada,10,12,5\n2026-01-15,Bo,10,0,3\n"
    picks = ["prize=A", "prize=B"]
    store(organiser, upload(organiser, ("club.csv", sheet), columns=picks), columns=picks)
    assert nets(club) == {"Ada": 7, "Bo": -7}


def test_two_columns_cannot_both_be_the_player(organiser):
    page = upload(organiser, ("klub.csv", FOREIGN))
    page = send(organiser, page, columns=["player=Kto", "player=Kiedy", "net=Ile"])
    assert "Only one of 'Kto' and 'Kiedy' can be the player" in page.words
    assert '<option value="player=Kiedy" selected' in page.html


def test_a_choice_that_needs_a_value_gets_its_field_and_a_bad_value_comes_back(organiser):
    page = upload(organiser, ("club.csv", SHEET.replace("Ada", "Иван").encode("cp1251")))
    assert 'name="encoding"' in page.html.partition("<details")[0]
    page = send(organiser, page, encoding="klingon")
    assert re.search('name="encoding"[^>]*aria-invalid[^>]*value="klingon"', page.html)
    assert "Иван won most" in send(organiser, page, encoding="cp1251").words


def test_an_option_needs_a_second_look_only_if_it_changes_the_preview(club, organiser):
    again = store(organiser, upload(organiser, ("club.csv", SHEET)), unit="EUR")
    assert "Nothing is stored yet, as" in again.words
    assert not club.rows("imports")
    store(organiser, again, season="Spring")
    assert [row["season"] for row in club.rows("seasons")] == ["Spring"]


def test_a_preview_that_a_change_has_made_untrue_is_shown_again(club, organiser):
    preview = upload(organiser, ("club.csv", GROWN))
    store(organiser, upload(organiser, ("other.csv", SHEET)))
    assert "would now do something else" in store(organiser, preview).words
    assert nets(club) == {"Ada": 10, "Bo": -10}


def test_a_name_is_only_a_label(club, organiser, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    names = ["../../a.csv", "a.csv", str(tmp_path / "b.csv"), "<b>\x1b\x00.csv", "..", "x" * 999]
    sheets = [
        (name, SHEET.replace("-15", f"-{13 + 3 * at}").replace("10", str(at + 1)))
        for at, name in enumerate(names)
    ]
    preview = upload(organiser, *sheets)
    assert "a (2).csv" in preview.words
    assert "<b>.csv" not in preview.html
    store(organiser, preview)
    assert nets(club) == {"Ada": 21, "Bo": -21}
    assert not [*scratch.iterdir(), *tmp_path.glob("*.csv")]


def test_a_folder_and_an_archive_are_read_as_on_the_command_line(club, organiser):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("club.csv", SHEET)
    files = {"in/read me": "Hello.\n", "in/all.zip": packed.getvalue(), "in/.old/b.csv": GROWN}
    preview = upload(organiser, *files.items())
    assert "in/read me: passed over" in preview.words
    store(organiser, preview)
    assert nets(club) == {"Ada": 10, "Bo": -10}


def test_a_report_is_not_written_over_a_file_that_was_uploaded(club, organiser, tmp_path):
    (file := tmp_path / "club.csv").write_text(SHEET)
    store(organiser, upload(organiser, ("club.csv", SHEET)))
    club("db", "backup", str(file), "--replace", code=1)
    assert file.read_text() == SHEET


def test_an_abandoned_upload_is_dropped(organiser, uploads, monkeypatch):
    monkeypatch.setattr(importing, "KEPT_FOR", 0)
    upload(organiser, ("club.csv", SHEET))
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer) and not timer.interval:
            timer.join()
    assert not uploads


def test_an_upload_over_the_limit_or_of_nothing_says_so(app, organiser):
    assert "Up to 2 GB" in organiser.get("/import").words
    assert 'id="trouble">Choose a file' in upload(organiser, ("", b"")).html
    app.config["MAX_CONTENT_LENGTH"] = 100
    assert "The limit is" in upload(organiser, ("club.csv", GROWN), status=413).words


def test_many_files_are_not_held_in_memory(organiser, monkeypatch):
    monkeypatch.setattr(importing.Upload, "start", lambda *_, **__: None)
    files = [(io.BytesIO(bytes(300_000)), f"{number}.txt") for number in range(60)]
    sent = EnvironBuilder("/import", method="POST", data={"files": files}).get_request()
    tracemalloc.start()
    status = organiser.client.open(sent).status_code
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert status == 303
    assert most < 60 * 300_000 / 5


def test_pages_answer_during_an_import_and_it_can_be_stopped(club, organiser, uploads, monkeypatch):
    started, go_on, advance = threading.Event(), threading.Event(), importing.Upload._advance

    def held(*arguments):
        started.set()
        go_on.wait(60)
        advance(*arguments)

    preview = upload(organiser, ("club.csv", SHEET))
    monkeypatch.setattr(importing.Upload, "_advance", held)
    monkeypatch.setattr(imports, "MOMENT", 0)
    monkeypatch.setattr(calls, "PATIENCE", 0)
    working = store(organiser, preview)
    assert started.wait(60)
    assert 'http-equiv="refresh"' in working.html
    organiser.get("/standings")
    refused = organiser.post("/seasons/set", name="Spring", status=400)
    assert "Files are being imported" in refused.words
    send(organiser, working, _discard="1")
    (running,) = uploads.values()
    go_on.set()
    assert running.idle.wait(60)
    assert not club.rows("imports")


def test_a_first_large_import_does_not_lock_the_pages_out(club, keys):
    with club.store.loading(10**9) as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"


def test_the_examples_are_one_change_that_one_tap_takes_out(club, organiser):
    form = organiser.get("/").form("/examples")
    organiser.post("/examples", form)
    table = organiser.post("/examples", form)
    assert "Inés" in table.words
    assert "To take them out again" in table.words
    assert len(club.rows("imports")) == 1
    organiser.post("/undo", table.form("/undo"))
    assert "Try the examples" in organiser.get("/").words


def test_a_member_sees_no_upload(organiser, member):
    path, _ = upload(organiser, ("club.csv", SHEET)).forms[-1]
    member.get("/import", 403)
    member.get(path, 403)


def test_a_dropped_sheet_is_mended_and_stored_in_a_browser(club, phone):
    page = phone("/import")
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer();"
        " d.items.add(new File([text], 'klub.csv')); return d }",
        FOREIGN,
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    for header, field in {"Kto": "Player", "Ile": "Net", "Kiedy": "Date"}.items():
        page.get_by_label(f"What “{header}” is").select_option(label=field)
    page.get_by_role("button", name="Try again").tap()
    page.get_by_role("button", name="Import", exact=True).tap()
    page.get_by_text("Imported.").wait_for()
    assert nets(club) == {"Ada": 10, "Bo": -10}
