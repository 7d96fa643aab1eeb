"""Replays a hand as a file tells it, and makes of it a round whose money balances."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.play import games, hand, identity
from tracker.play.hand import PlayedAction, PlayedHand, RecordedHand, RecordedRound, Seat, Stakes
from tracker.play.paying import Payout
from tracker.play.table import HandState, Unbalanced, action
from tracker.play.telling import Telling, Verb

_CASH_OUT, _RISK = Verb.CASH_OUT, Verb.CASH_OUT_RISK
_OUTSIDE_THE_POT = frozenset((_CASH_OUT, _RISK, Verb.BOUNTY, Verb.INSURANCE))
# Rooms differ on whether three of a kind beats a straight, and some have changed their minds.
_OTHER_RANKING = {"short-deck": "short-deck-trips", "short-deck-trips": "short-deck"}
_stakes = lru_cache(maxsize=256)(Stakes)


class Replayed(NamedTuple):
    round: RecordedRound
    # What is odd about it, though its money is sound.
    doubts: list[str]


def replay(telling: Telling) -> Replayed:
    """Play a hand through. One that could not have been is a `TrackerError`."""
    try:
        first = _build_round(HandState(telling))
    except TrackerError as error:
        if isinstance(error.__cause__ or error, Unbalanced):
            for other in _other_readings(telling):
                return other
        raise
    if first.doubts and (telling.otherwise or telling.game.name in _OTHER_RANKING):
        return next((other for other in _other_readings(telling) if not other.doubts), first)
    return first


def _other_readings(telling: Telling) -> Iterator[Replayed]:
    """Replay the hand in each other way that its text can be read, and yield those that balance."""
    others = [telling] if telling.habits.raises_may_add else telling.otherwise
    if (ranking := _OTHER_RANKING.get(telling.game.name)) and not telling.habits.settles:
        others = chain(others, [replace(telling, game=games.GAMES[ranking])])
    for other in others:
        with suppress(TrackerError):
            yield _build_round(HandState(other, raises_add=other.habits.raises_may_add))


def _build_round(table: HandState) -> Replayed:
    telling = table.telling
    lapses = _resolve_lapses(table)
    boards = table.dealing.runs()
    try:
        cards = table.dealing.hands(boards, table.betting.folded)
    except TrackerError as error:
        if table.strict:
            raise
        # The money balances whatever the cards were, but none of them can be trusted.
        table.doubts = [f"{error}; the money is stored, and no cards"]
        cards, boards = [""] * len(table.seats), ()
    payout = Payout(table, cards, boards)
    stakes, folded = table.betting.stakes, table.betting.folded
    parts = zip(table.players, cards, stakes, payout.won, folded, repeat(None), repeat(0))
    hands = hand.records(RecordedHand, parts)
    _, stacks, numbers, accounts, anonymous, _ = zip(*table.seats, strict=True)
    from_button = telling.button is not None or telling.habits.seats_from_button
    blinds = table.small_seat, table.big_seat
    positions = _positions(len(stacks), *blinds, tuple(table.waiting), from_button)
    if telling.game.stud:
        positions = (None,) * len(stacks)
    seats = hand.records(Seat, zip(stacks, positions, cards, numbers, accounts, anonymous))  # noqa: B905
    game = telling.game
    if game.hand_size == 4:
        game = games.as_dealt(game, max(map(len, table.dealing.held)))
    play = PlayedHand(
        room=telling.room,
        number=telling.number,
        table=telling.table,
        game=game.name,
        limit=telling.limit,
        stakes=_stakes(
            table.small_blind, table.big_blind, table.ante, table.bring_in, *telling.stakes[4:]
        ),
        button=telling.button,
        seats=seats,
        actions=_actions(table, payout.won),
        dead_antes=table.dead_antes,
        added=table.betting.added,
    )
    house = play.added
    if not _OUTSIDE_THE_POT.isdisjoint(table.paid):
        hands = _with_money_outside_the_pot(hands, table, payout)
        house = sum(each.winnings for each in hands) + payout.rake
    former_keys = telling.former_keys
    if telling.former_time and not telling.key:
        former_keys += (identity.by_play(telling.former_time, table.players, play),)
    recorded = RecordedRound(
        line=telling.line,
        event=telling.event,
        key=telling.key or identity.by_play(telling.time, table.players, play),
        reference=telling.number,
        rules=telling.game.rules,
        unit=telling.unit,
        hands=hands,
        boards=boards,
        time=telling.time,
        big_blind=table.big_blind or None,
        rake=payout.rake,
        house=house,
        play=play,
        former_keys=former_keys,
    )
    return Replayed(recorded, lapses + table.doubts[:1])


def _resolve_lapses(table: HandState) -> list[str]:
    """Name each player who stays in without calling. Fold one who is never heard of again."""
    telling = table.telling
    if telling.pot is not None or telling.habits.omits_folds:
        # Otherwise a bet that is left unanswered means that the hand is cut off.
        for seat in table.owing():
            table.lapses.setdefault(seat, (table.street_name, len(table.actions)))
    said: list[str] = []
    if not table.lapses:
        return said
    for seat, (street, at) in reversed(table.lapses.items()):
        heard = _is_heard_of(table, seat, at)
        if not heard:
            table.betting.folded[seat] = True
            table.actions.insert(at, action(street, seat, hand.FOLD))
        if heard or not telling.habits.omits_folds:
            then = "stays in" if heard else "is taken to have folded"
            said.append(f"{table.name(seat)} neither calls nor folds ({street}), and {then}")
    return said[::-1]


def _is_heard_of(table: HandState, seat: int, since: int) -> bool:
    """Say whether a seat acts, shows or is paid after the first `since` actions."""
    nets = table.telling.nets
    return (
        seat in table.showdown
        or any(each.seat == seat for each in table.actions[since:])
        or any(paid.get(seat) for paid in table.paid.values())
        or bool(nets and nets[table.order[seat]] > -table.betting.stakes[seat])
    )


def _with_money_outside_the_pot(
    from_the_pot: tuple[RecordedHand, ...], table: HandState, payout: Payout
) -> tuple[RecordedHand, ...]:
    """Add bounties, insurance and cash-outs to what the seats won."""
    hands = list(from_the_pot)
    bounties, insurance = (table.paid.get(verb, {}) for verb in (Verb.BOUNTY, Verb.INSURANCE))
    if sum(bounties.values()):
        raise Unbalanced("the bounties that are paid are not those that are received")
    for seat, amount in chain(bounties.items(), insurance.items()):
        hands[seat] = hands[seat]._replace(bounty=hands[seat].bounty + amount)
    for seat, price in table.paid.get(_CASH_OUT, {}).items():
        kept = payout.won[seat] - payout.forgone.get(seat, 0)
        hands[seat] = hands[seat]._replace(collected=kept, cashed_out=price)
    for seat, risk in table.paid.get(_RISK, {}).items():
        # GGPoker pays the pot, and takes back all but the price that was agreed.
        price = hands[seat].collected + (hands[seat].cashed_out or 0) - risk
        hands[seat] = hands[seat]._replace(collected=0, cashed_out=price)
    if any(min(each.collected, each.cashed_out or 0) < 0 for each in hands):
        raise Unbalanced("a cash-out does not agree with the pot")
    return tuple(hands)


@lru_cache(maxsize=1024)
def _positions(
    seats: int, small: int | None, big: int | None, waiting: tuple[int, ...], from_button: bool
) -> tuple[str | None, ...]:
    """Name the positions by who posts the blinds, which a dead button does not mislead."""
    dealt = [seat for seat in range(seats) if seat not in waiting]
    first = big if len(dealt) == 2 else small
    if first is None and big is not None and (big == dealt[0] or not from_button):
        first, named = big, hand.positions(len(dealt), small_blind=False)
    else:
        named = hand.positions(len(dealt))
    start = dealt.index(first) if first in dealt else 0
    position_of = dict(zip(dealt[start:] + dealt[:start], named, strict=True))
    return tuple(map(position_of.get, range(seats)))


def _mark_cap(table: HandState) -> None:
    """Mark as all in the last bets of a hand whose cards were dealt on with no more betting."""
    actions = table.actions
    turns = [at for at, each in enumerate(actions) if each.kind in hand.DECISIONS]
    if not turns or (street := actions[turns[-1]].street) == table.street_name:
        return
    live = table.betting.live()
    if sum(table.behind(seat) > 0 for seat in live) > 1:
        last = {actions[at].seat: at for at in turns if actions[at].street == street}
        for seat, at in last.items():
            if seat in live and actions[at].amount:
                actions[at] = actions[at]._replace(all_in=True)


def _actions(table: HandState, won: Sequence[int]) -> tuple[PlayedAction, ...]:
    """List the actions, with each draw's cards, and then the showdown."""
    actions = table.actions
    if table.dealing.draws:
        _add_drawn_cards(table)
    contested = table.betting.folded.count(False) > 1
    if contested and table.telling.capped:
        _mark_cap(table)
    if table.showdown:
        actions += _shows_and_mucks(table, won, contested)
    return tuple(actions)


def _add_drawn_cards(table: HandState) -> None:
    draws = {seat: iter(each) for seat, each in table.dealing.draws.items()}
    for at, each in enumerate(table.actions):
        if each.kind == hand.DRAW and any(cards := next(draws[each.seat])):
            table.actions[at] = each._replace(cards="/".join(map(" ".join, cards)))


def _shows_and_mucks(table: HandState, won: Sequence[int], contested: bool) -> list[PlayedAction]:
    """List how the hands that are still in were shown or mucked, where the file makes it sure."""
    street = hand.SHOWDOWN if contested else table.street_name
    found = []
    for seat, kind in table.showdown.items():
        if table.betting.folded[seat] or not (contested or kind == hand.SHOW):
            continue
        if seat in table.may_have_mucked and not (contested and (won[seat] or _is_run_out(table))):
            continue
        part = table.part_shown.get(seat, ()) if kind == hand.SHOW else ()
        found.append(action(street, seat, kind, 0, False, " ".join(part)))
    return found


def _is_run_out(table: HandState) -> bool:
    """Say whether an all-in ended the betting with cards to come, which turns the hands face up."""
    bets = [each for each in table.actions if each.amount > 0 or each.kind in hand.DECISIONS]
    return any(each.all_in for each in bets) and bets[-1].street != table.street_name
