"""Deals with known answers, and a plain reading of the rules that shares no code with tracker."""

import random
from collections import Counter
from functools import cache

from phevaluator import evaluate_cards

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]

# The worked examples of Project Euler 54 and Advent of Code 2023, day 7.
FIVE_DUELS = [
    "5H 5C 6S 7S KD 2C 3S 8S 8D TD",
    "5D 8C 9S JS AC 2C 5C 7D 8S QH",
    "2D 9C AS AH AC 3D 6D 7D TD QD",
    "4D 6S 9H QH QC 3D 6D 7H QD QS",
    "2H 2D 4C 4D 4S 3C 3D 3S 9S 9D",
]
FIRST_PLAYER = ["loss", "win", "loss", "win", "win"]
FIVE_BIDS = ["32T3K 765", "T55J5 684", "KK677 28", "KTJJT 220", "QQQJA 483"]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


DUELS, LADDER = text(FIVE_DUELS), text(FIVE_BIDS)


def random_duels(count, seed=0):
    deal = random.Random(seed)
    return [" ".join(deal.sample(DECK, 10)) for _ in range(count)]


def random_bids(count, seed=0):
    deal = random.Random(seed)
    return [f"{''.join(deal.choices('2TJQKA', k=5))} {deal.randint(1, 999)}" for _ in range(count)]


def first_player_wins(line):
    """1, 0 or -1, by phevaluator, where a smaller number is stronger."""
    cards = line.split()
    first, second = evaluate_cards(*cards[:5]), evaluate_cards(*cards[5:])
    return (first < second) - (first > second)


def camel_strength(hand, jokers=False):
    """Try every card for the jokers, then compare card by card."""
    order = "J23456789TQKA" if jokers else "23456789TJQKA"
    return _best_shape("".join(sorted(hand)), jokers), [order.index(card) for card in hand]


@cache
def _best_shape(hand, jokers):
    tries = [hand.replace("J", card) for card in set(hand)] if jokers else [hand]
    return max(sorted(Counter(each).values(), reverse=True) for each in tries)


def ladder_winnings(lines, jokers=False):
    """Each line's rung times its bid. Sorting is stable, so the earlier of equals is lower."""
    hands = [line.split() for line in lines]
    order = sorted(range(len(hands)), key=lambda at: camel_strength(hands[at][0], jokers))
    rungs = {at: rung for rung, at in enumerate(order, start=1)}
    return [rungs[at] * int(hand[1]) for at, hand in enumerate(hands)]


def phh(number, players=("Ada", "Bo"), raised=6, event="Friday"):
    """A heads-up hand in which the first player wins `raised` from the second."""
    return (
        "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n"
        "starting_stacks = [100, 100]\n"
        f"actions = ['d dh p1 AsAh', 'd dh p2 7c2d', 'p2 cbr {raised}', 'p1 cc', 'd db Kd9s4h',"
        " 'p1 cc', 'p2 cc', 'd db Jc', 'p1 cc', 'p2 cc', 'd db 3s', 'p1 cc', 'p2 cc',"
        " 'p1 sm AsAh', 'p2 sm 7c2d']\n"
        f"event = '{event}'\nhand = {number}\nplayers = {list(players)}\n"
    )


def phhs(numbers, **options):
    return "".join(f"[{at}]\n{phh(number, **options)}\n" for at, number in enumerate(numbers, 1))


def sheet(*nights):
    """Nights of a day in March, a winner, a loser and an amount."""
    rows = (f"2026-03-{day:02},{a},{n}\n2026-03-{day:02},{b},-{n}\n" for day, a, b, n in nights)
    return "Date,Player,Net\n" + "".join(rows)
