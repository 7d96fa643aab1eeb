"""A small world of nights, hands, deals and matches, and the files that tell of it.

Whatever tells of a contest tells the same people and money, so the true totals are known.
"""

import datetime as dt
from typing import NamedTuple

from tests.deals import first_player_wins, phh, random_bids, random_duels, text
from tests.rooms import log, log_hand

LEDGER = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net"

# Each person's names. Files use the first two, but never both in one contest.
PEOPLE = [
    ("Ada", "Adah", "Adeline"),
    ("Bo", "Beau", "Boris"),
    ("Cy", "Si", "Cyrus"),
    ("Dev", "Dave", "Devi"),
]
CUP_PLAYERS = ["Orla", "Pim", "Wyn", "Yara", "Zed"]
DUELS = [duel for duel in random_duels(120, seed=7) if first_player_wins(duel)]
BIDS = random_bids(8, seed=7)
NIGHTS, LOGGED_NIGHTS = range(1, 6), (1, 2)


class Step(NamedTuple):
    """A command, the files that are written before it, and what it means to the model."""

    words: tuple
    files: dict
    kind: str
    facts: tuple = ()


def importing(file, content, kind, facts, *options):
    return Step(("import", file, *options), {file: content}, kind, tuple(facts))


def players(number, count=2):
    return [PEOPLE[(number + at) % 4][(number + at) % 3 == 0] for at in range(count)]


def zero_sum(number, net):
    return dict(zip(players(number), (net, -net), strict=True))


def night_nets(night):
    return dict(zip(players(night, 3), (-night, -2 * night, 3 * night), strict=True))


def night_date(night, days_late=0):
    return dt.date(2026, 3, 4 * night + days_late)


def night_of(date):
    """The night that is on this date or the day before, or None."""
    return int(date[-2:]) // 4 if date.startswith("2026-03") else None


def typed_night(night):
    nets = (f"{name}={net:+}" for name, net in night_nets(night).items())
    options = "--tournament", f"Typed {night}", "--date", night_date(night), "--unit", "USD"
    return Step(("record", "--cash", *nets, *options), {}, "typed", (night,))


def opening(night):
    """The start of a cash game, at which the night's first two players sit down with 100."""
    paid = dict.fromkeys(players(night), 100)
    options = "--tournament", f"Live {night}", "--date", night_date(night), "--unit", "USD"
    words = "night", "start", "--cash", *(f"{name}=100" for name in paid), *options
    return Step(words, {}, "opening", (night, paid))


def move(*facts):
    return Step(("night", *facts), {}, "move", facts)


def sheet(file, nights, days_late=0, season=""):
    rows = [
        f"{night_date(night, days_late)},{season},Night {night},{name},{net}"
        for night in nights
        for name, net in night_nets(night).items()
    ]
    content = text(["Date,Season,Event,Player,Net", *rows])
    return importing(file, content, "nights", nights, "--unit", "USD")


def sitting(date, minute, nickname, account, net, until="23:00"):
    times = f"{date}T19:{minute:02}:00.000Z,{date}T{until}:00.000Z"
    return f"{nickname},{account},{times},100,{100 + net},0,{net}"


def ledger(night, copy=""):
    rows = [sitting(night_date(night), 0, n, f"id{n}", net) for n, net in night_nets(night).items()]
    content = text([LEDGER, *(rows[::-1] if copy else rows)])
    return importing(f"ledger{night}{copy}.csv", content, "nights", [night], "--unit", "USD")


def night_log(night):
    """A PokerNow log of one hand, in which the third player takes the blinds."""
    small, big, raiser = players(night, 3)
    play = (
        f"<{small}> posts a small blind of {night}; <{big}> posts a big blind of {2 * night};"
        f" <{raiser}> raises to {6 * night}; <{small}> folds; <{big}> folds;"
        f" Uncalled bet of {4 * night} returned to <{raiser}>;"
        f" <{raiser}> collected {5 * night} from pot"
    )
    hand = log_hand(1, play, f"{small} 100, {big} 100, {raiser} 100", dealer=raiser)
    start = dt.datetime.combine(night_date(night), dt.time(19, 5))
    content = log(hand, start=start).replace("id: hand", f"id: night{night}hand")
    return importing(f"log{night}.csv", content, "log", [night], "--unit", "USD")


def tangled_ledger(game, seats, is_later_download):
    """A ledger of people who swap nicknames and devices. `seats` are nicknames with their ids."""
    date, net = dt.date(2026, 4, 4 * game), 10 * game + is_later_download
    until = "23:00" if is_later_download else "21:00"
    rows = [sitting(date, at, *seat, net + at, until) for at, seat in enumerate(seats)]
    lost = sum(range(net, net + len(seats)))
    rows.append(
        f"Host,idHost,{date}T19:09:00.000Z,{date}T{until}:00.000Z,900,{900 - lost},0,-{lost}"
    )
    file = f"game{game}{' (1)' * is_later_download}.csv"
    return importing(file, text([LEDGER, *rows]), "tangled", [game, lost], "--unit", "EUR")


def duel_line(number, names=None):
    first, second = names or players(number)
    return f"{first}: {DUELS[number][:14]} {second}: {DUELS[number][15:]}"


def duels(file, numbers):
    return importing(file, text(map(duel_line, numbers)), "duels", numbers)


def duels_download(length):
    """The start of one long file of duels, saved under another name each time."""
    return duels(f"download ({length}).txt", range(20, 20 + length))


def ladder(numbers):
    content = text(f"{BIDS[number]} {players(number)[0]}" for number in numbers)
    return importing("ladder.txt", content, "ladder", numbers)


def history(file, numbers):
    content = "".join(f"[{n + 1}]\n{phh(n + 1, players(n), n + 4)}" for n in numbers)
    options = ("--tournament", "Home game") if file == "home.phhs" else ()
    return importing(file, f"# {file}\n{content}", "hands", numbers, *options)


def match_date(number):
    return f"2026-05-{3 * number + 1:02}"


def match_list(file, numbers):
    rows = (",".join([match_date(number), *players(number)]) for number in numbers)
    return importing(file, text(["Date,Winner,Loser", *rows]), "matches", numbers)


def typed_match(number):
    words = "match", *players(number), "--date", match_date(number)
    return Step(words, {}, "matches", (number,))
