"""What it costs to import a file again each time it has grown."""

import random
import sqlite3
from contextlib import closing

import pytest

from tracker import Database

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]


def duel(deal):
    return " ".join(deal.sample(DECK, 10))


def rung(deal):
    return f"{''.join(deal.choices('23456789TJQKA', k=5))} {deal.randint(1, 999)}"


@pytest.mark.parametrize("line", [duel, rung])
def test_deals_that_grow_are_not_stored_again_with_each_version(tmp_path, line):
    deal, file, lines = random.Random(1), tmp_path / "deals.txt", []
    grown, whole = tmp_path / "grown.db", tmp_path / "whole.db"
    for _ in range(12):
        lines += (line(deal) for _ in range(330))
        file.write_text("\n".join(lines))
        Database(grown).import_files(file)
    Database(whole).import_files(file)

    def ask(path, sql):
        with closing(sqlite3.connect(path)) as connection:
            return connection.execute(sql).fetchall()

    hands = "SELECT cards, outcome, winnings FROM hands ORDER BY round_id, seat"
    assert ask(grown, hands) == ask(whole, hands)
    # Twelve whole versions would take six and a half times the room of the last.
    size = "SELECT sum(length(packed)) FROM blocks"
    assert ask(grown, size)[0][0] < 2 * ask(whole, size)[0][0]
