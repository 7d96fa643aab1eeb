"""Seeded inputs: `python -m benchmarks.inputs KIND COUNT PATH [CORPUS]`.

It runs as a process of its own, since a child inherits its parent's peak memory.
"""

import datetime as dt
import random
import re
import sys
from itertools import cycle, islice
from pathlib import Path

import numpy as np

RANKS = "23456789TJQKA"
SEED = 54
BLOCK = 100_000


def duels(hands: int, path: Path, separator: str = " ", end: str = "\n") -> None:
    deal = np.random.default_rng(SEED)
    deck = np.array([rank + suit for rank in RANKS for suit in "CDHS"])
    with path.open("w", newline="") as file:
        for start in range(0, hands // 2, BLOCK):
            order = deal.random((min(BLOCK, hands // 2 - start), 52)).argsort()[:, :10]
            file.writelines(separator.join(line) + end for line in deck[order].tolist())


def ladder(hands: int, path: Path) -> None:
    deal = random.Random(SEED)
    with path.open("w") as file:
        for _ in range(hands):
            file.write(f"{''.join(deal.choices(RANKS, k=5))} {deal.randint(1, 1000)}\n")


def sheet(rows: int, path: Path) -> None:
    """Nights of twenty from a club of sixty."""
    deal = random.Random(SEED)
    with path.open("w") as file:
        file.write("Date,Event,Player,Place,Buy-in,Prize\n")
        for night in range(rows // 20):
            day = dt.date(2010, 1, 1) + dt.timedelta(night)
            for place, member in enumerate(deal.sample(range(60), 20), start=1):
                prize = {1: 200, 2: 120, 3: 80}.get(place, 0)
                file.write(f"{day},Night {night + 1},Member {member},{place},20,{prize}\n")


def matches(count: int, path: Path) -> None:
    """Fifty a day among 300 players."""
    deal = random.Random(SEED)
    with path.open("w") as file:
        file.write("Date,Player 1,Player 2,Score 1,Score 2\n")
        for number in range(count):
            day = dt.date(2020, 1, 1) + dt.timedelta(number // 50)
            one, other = deal.sample(range(300), 2)
            file.write(
                f"{day},Member {one},Member {other},{deal.randrange(4)},{deal.randrange(4)}\n"
            )


def swiss(players: int, path: Path) -> None:
    """A database with a Swiss that has only its last stage to play."""
    from tracker import Database

    deal, database, results = random.Random(SEED), Database(path), path.with_suffix(".csv")
    database.start_tournament("T", *(f"Member {n}" for n in range(players)), system="swiss")
    rows = ["First,Second,Winner\n"]
    for _ in range((players - 1).bit_length() - 1):
        for _, one, other, _ in database.pairings(tournament="T"):
            rows.append(f"{one},{other},{deal.choice([one, other, 'draw'])}\n")
        results.write_text("".join(rows))
        database.import_files(results, tournament="T")


def phh(count: int, path: Path, corpus: str) -> None:
    """The Pluribus sessions, a file for each hand, repeated as other sessions."""
    files = sorted(Path(corpus, "phh", "pluribus").rglob("*.phh"))
    for index, file in enumerate(islice(cycle(files), count)):
        copy = index // len(files)
        folder = path / f"{copy}-{file.parent.name}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_text(f"# Copy {copy}\n{file.read_text()}")


def pokerstars(count: int, path: Path, corpus: str) -> None:
    """No-limit hold'em hands that pokerkit can replay, repeated under new numbers."""
    from benchmarks.peers import replayed

    hands = []
    for file in sorted(Path(corpus, "pokerstars", "hands").rglob("*.txt")):
        text = file.read_text("utf-8-sig", "replace")
        for hand in re.split(r"(?m)^(?=PokerStars (?:Hand|Game) #)", text)[1:]:
            hand = re.split(r"\n\s*\n", hand)[0].strip() + "\n\n\n\n"
            if replayed(hand):
                hands.append(hand)
    with path.open("w", encoding="utf-8") as out:
        for number, hand in enumerate(islice(cycle(hands), count), start=10**11):
            out.write(re.sub(r"#\d+", f"#{number}", hand, count=1))


def ggpoker(count: int, path: Path, corpus: str) -> None:
    """One player's cash hands, repeated under new numbers and against new anonymous players."""
    files = sorted(Path(corpus).parent.glob("rooms/ggpoker/**/*.txt"))
    text = "\n".join(file.read_text("utf-8-sig") for file in files)
    hands = [each.strip() for each in re.split(r"(?m)^(?=Poker Hand #)", text)[1:]]
    with path.open("w", encoding="utf-8") as out:
        for index, hand in enumerate(islice(cycle(hands), count)):
            hand = re.sub(r"(?<=#\w\w)\d+", str(10**9 + index), hand, count=1)
            for name in re.findall(r"(?m)^Seat \d+: ([0-9a-f]{6,8}) \(\$", hand):
                # About as many players as hands, as in a real folder.
                hand = hand.replace(name, f"{name[:4]}{index // len(hands) % 999:04x}")
            out.write(hand + "\n\n\n")


KINDS = {
    "ggpoker": ggpoker,
    "duels": duels,
    "duels-crlf": lambda hands, path: duels(hands, path, end="\r\n"),
    "duels-commas": lambda hands, path: duels(hands, path, ","),
    "ladder": ladder,
    "sheet": sheet,
    "matches": matches,
    "swiss": swiss,
    "phh": phh,
    "pokerstars": pokerstars,
}

if __name__ == "__main__":
    kind, count, path, *more = sys.argv[1:]
    KINDS[kind](int(count), Path(path), *more)
