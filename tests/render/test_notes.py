from tracker.errors import Problem
from tracker.messages import Message, Topic
from tracker.render.notes import summarise_notes


def note(file, line, text, topic=Topic.OTHER):
    return str(Problem(file, line, Message(text, topic=topic)))


RAKE = [note(f"{n}.txt", None, f"no rake in {n} hands", Topic.UNBALANCED) for n in range(1, 31)]


def test_a_few_notes_are_all_shown():
    assert summarise_notes(RAKE[:20]) == RAKE[:20]


def test_many_notes_of_a_kind_are_one_line_and_hide_no_other_kind():
    rare, closing = note("a.txt", 9, "hand #7 was cancelled"), "Left out 2 bad lines."
    assert summarise_notes([rare, *RAKE, closing]) == [
        f"{RAKE[0]} (and 29 more like it)",
        rare,
        closing,
        "Not listed: 29 of 32 notes; --all-notes lists them.",
    ]


def test_all_that_was_left_out_of_one_file_is_named():
    left_out = [note("a.txt", n, f"hand #{n} is cut off", Topic.LEFT_OUT) for n in range(30)]
    assert summarise_notes(left_out) == left_out


def test_all_notes_lists_what_an_import_would_fold(sqlite_cli, write):
    for number in range(25):
        write(f"folder/{number}.png", b"\0\1")
    write("folder/duel.txt", "8C TS KC 9H 4S 7D 2S 5D 3S AC\n")
    assert "and 24 more like it" in sqlite_cli("import", "folder", "--dry-run").err
    assert sqlite_cli("import", "folder", "--all-notes").err.count(".png") == 25
