"""An upgrade names what the release counted twice or misplaced, and its advice mends that."""

import re
import shlex
from pathlib import Path

import pytest

from tests.store.released.test_released import restorer, thaw


def won(player, unit="money"):
    return lambda cli: [
        row["winnings"] for row in cli.rows("winnings", "--player", player, "--unit", unit)
    ]


def rows(*query):
    return lambda cli: len(cli.rows(*query))


def still_owed_for(date):
    def count(cli):
        (name,) = (row["tournament"] for row in cli.rows("tournaments") if row["date"] == date)
        return len(cli.rows("payments", "--tournament", name))

    return count


# By words of its note: a figure that shows the mistake, as it is and as the files would have it.
MISTAKES = {
    "counted-twice": {
        "a.csv": (won("Ada"), ["21"], ["11"]),
        "night of friday": (won("Dev"), ["-24"], ["-12"]),
        "m (1).csv": (rows("matches"), 7, 4),
        "duels (1).txt": (rows("hands", "--player", "Player 1"), 10, 6),
        "record 2026-03-01": (won("Fay"), ["20"], ["10"]),
        "log.csv": (won("Ann", "USD"), ["-2"], ["-1"]),
    },
    "misplaced": {
        "idB": (won("Ada", "chips"), ["-60"], ["10"]),
        "Fay": (still_owed_for("2026-03-11"), 1, 0),
        "log.csv": (won("Cy", "chips"), ["0"], ["3"]),
        "m.csv": (rows("matches"), 2, 1),
    },
}


def upgrade_notes(cli):
    return [line for line in cli("db", "upgrade").err.splitlines() if "To mend that" in line]


def follow(cli, note):
    for command in re.findall("`tracker (.*?)`", note):
        cli(*shlex.split(command), *(["--yes"] if command.startswith("undo") else []))


@pytest.mark.parametrize("name", MISTAKES)
def test_each_old_mistake_stays_until_the_commands_in_its_note_mend_it(blank, name):
    cli, mistakes = thaw(f"tracker_0011/{name}", blank), MISTAKES[name]
    notes, restore = upgrade_notes(cli), restorer(blank)
    assert len(notes) == len(mistakes), notes
    # Each note works without the others. On PostgreSQL, which is slower, they only run together.
    for words, (figure, wrong, right) in mistakes.items() if "://" not in blank else ():
        assert figure(cli) == wrong, words
        follow(cli, next(note for note in notes if words in note))
        assert figure(cli) == right, words
        restore()

    for note in notes:
        follow(cli, note)
    assert [figure(cli) for figure, _, _ in mistakes.values()] == [m[2] for m in mistakes.values()]
    cli("check")


def test_a_needless_file_that_is_gone_is_mended_by_an_undo(blank):
    cli = thaw("tracker_0011/counted-twice", blank)
    Path("a.csv").unlink()
    follow(cli, next(note for note in upgrade_notes(cli) if "a.csv" in note))
    assert won("Ada")(cli) == ["11"]
