"""Work on played hands: `python -m benchmarks.played NAME [ARGUMENT...]`."""

import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import combinations

HANDS = ("Ah As", "Kd Kc")
_TIMES = ("time", "first_time", "last_time")
_COPIED = ("tournaments", "rounds", "hands", "plays", "seats", "entries", "styles", "stints")


def _timed(work: Callable[[], float]) -> None:
    start = time.process_time()
    percent = work()
    print(f"{percent:.3f} {time.process_time() - start}")


def tracker_equity() -> None:
    """With nothing cached: the tables of ranks are built within the time."""
    from tracker import equity

    _timed(lambda: float(equity(HANDS)[0].equity))


def phevaluator_equity() -> None:
    from phevaluator import evaluate_cards

    _board_by_board(evaluate_cards)


def private_c_equity() -> None:
    """The C function behind `evaluate_cards`, with none of its checks."""
    from phevaluator._pheval import evaluate_7cards

    _board_by_board(evaluate_7cards)


def _board_by_board(evaluate: Callable[..., int]) -> None:
    from phevaluator import Card

    def loop() -> float:
        a, b, c, d = held = [int(Card(card)) for hand in HANDS for card in hand.split()]
        halves = boards = 0
        for board in combinations([card for card in range(52) if card not in held], 5):
            first, second = evaluate(a, b, *board), evaluate(c, d, *board)
            halves += (first < second) + (first <= second)
            boards += 1
        return 50 * halves / boards

    _timed(loop)


def multiply(path: str, count: str) -> None:
    """Copy a database's tournaments, row for row, until it has `count` rounds or a few more."""
    with closing(sqlite3.connect(path)) as database, database:
        run = database.execute
        last = {t: run(f"SELECT max(id) FROM {t}").fetchone()[0] for t in ("rounds", "tournaments")}
        run("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        copies = range(1, -(-int(count) // run("SELECT count(*) FROM rounds").fetchone()[0]))
        database.executemany("INSERT INTO copies VALUES (?)", zip(copies))
        for table in _COPIED:
            changed = {
                "id": f"id + n * {last.get(table)}",
                "round_id": f"round_id + n * {last['rounds']}",
                "tournament_id": f"tournament_id + n * {last['tournaments']}",
                "key": "key || '/' || n",
                **{name: f"datetime({name}, n || ' days')" for name in _TIMES},
            }
            if table == "tournaments":
                changed |= {name: f"{name} || '/' || n" for name in ("name", "folded")}
                # A day for each copy, so that they are played one after another.
                changed["date"] = "date('2020-01-01', n || ' days')"
            columns = (changed.get(c[1], c[1]) for c in run(f"PRAGMA table_info({table})"))
            run(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM copies CROSS JOIN {table}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
