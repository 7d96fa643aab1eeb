"""Writes a played hand as PHH, which PokerKit replays and we read again as the same hand."""

import datetime as dt
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tracker import money
from tracker.hands.phh.actions import Inexpressible, Turns, actions
from tracker.play import games, hand
from tracker.play.hand import PlayedAction, PlayedHand, RecordedRound
from tracker.play.table import BOTTOMLESS
from tracker.readers.rooms.phh.fields import VARIANTS
from tracker.rules.showdown import WHOLE_CHIP

__all__ = ["Inexpressible", "as_phh"]

# As TOML holds one, and gives it back.
_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
_CODE_BY_GAME = {game: code for code, game in VARIANTS.items()}


class _Amount(int):
    """An amount in hundredths, marked so that it is not written as a plain number."""


def as_phh(recorded: RecordedRound, tournament: str) -> str:
    """Write a hand's fields, a line each, or raise `Inexpressible`."""
    assert recorded.play
    _refuse_extras(recorded, recorded.play)
    dealt, waiting = _reseated(recorded, recorded.play)
    number = _writer(dealt)
    late = _late_posts(dealt)
    try:
        play, moved = _play(_with_posts_moved(dealt, late), number), late
    except Inexpressible:
        # A pot-sized raise may count a post that is not yet in the pot once it has been moved.
        play, moved = _play(dealt, number, late), []
    fields = play | _facts(dealt, tournament) | {"_tracker_waiting": waiting}
    fields["_tracker_posts"] = _amounts(_by_seat(moved, len(dealt.hands))) if moved else None
    lines = ((name, value) for name, value in fields.items() if value is not None and value != [])
    return "".join(f"{name} = {_toml(value, number)}\n" for name, value in lines)


def _refuse_extras(recorded: RecordedRound, play: PlayedHand) -> None:
    if len(recorded.boards) > 1:
        raise Inexpressible("more than one board")
    if any(each.cashed_out is not None for each in recorded.hands):
        raise Inexpressible("a cash-out")
    if recorded.is_insured:
        raise Inexpressible("insurance")
    if play.added or recorded.house:
        raise Inexpressible("money that the room adds")
    if any(each.bounty for each in recorded.hands):
        raise Inexpressible("a bounty that is paid outside the pot")


def _reseated(recorded: RecordedRound, play: PlayedHand) -> tuple[RecordedRound, list[str]]:
    """Keep the seats that were dealt in, from the first blind, and list the others' names."""
    acting = {action.seat for action in play.actions}
    seats = range(len(play.seats))
    order = [seat for seat in seats if seat in acting or not recorded.hands[seat].folded]
    if len(order) < 2:
        raise Inexpressible("a hand with one player")
    positions = [play.seats[seat].position for seat in order]
    first = next((positions.index(each) for each in ("SB", "BB") if each in positions), 0)
    order = order[first:] + order[:first]
    dealt = recorded._replace(
        hands=tuple(recorded.hands[seat] for seat in order),
        play=play._replace(
            seats=tuple(play.seats[seat] for seat in order),
            actions=tuple(each._replace(seat=order.index(each.seat)) for each in play.actions),
        ),
    )
    return dealt, [recorded.hands[seat].player for seat in seats if seat not in order]


def _late_posts(recorded: RecordedRound) -> list[PlayedAction]:
    """List the blinds that were posted out of turn, to join the game."""
    assert recorded.play
    seats = recorded.play.seats
    posts = [each for each in recorded.play.actions if each.kind == hand.BLIND]
    in_turn = [p for p in posts if len(seats) == 2 or seats[p.seat].position in ("SB", "BB")]
    return [each for each in posts if each not in (in_turn or posts[:1])]


def _by_seat(posts: Sequence[PlayedAction], seats: int) -> list[int]:
    return [sum(post.amount for post in posts if post.seat == seat) for seat in range(seats)]


def _with_posts_moved(recorded: RecordedRound, late: Sequence[PlayedAction]) -> RecordedRound:
    """Make each late post a part of the player's first call or raise, or dead money if they fold.

    The pot is the same. PHH would take a post for a straddle, and start the betting after it.
    """
    play = recorded.play
    assert play
    played = list(play.actions)
    for post in late:
        own = (each for each in played if each.seat == post.seat and each.kind in hand.DECISIONS)
        if not (first := next(own, None)) or first.street != post.street:
            raise Inexpressible("a late post by a player who has no turn")
        if first.kind == hand.FOLD:
            played[played.index(post)] = post._replace(kind=hand.DEAD_BLIND)
        else:
            kind = hand.CALL if first.kind == hand.CHECK else first.kind
            joined = first._replace(kind=kind, amount=first.amount + post.amount)
            played[played.index(first)] = joined
            played.remove(post)
    return recorded._replace(play=play._replace(actions=tuple(played)))


def _writer(recorded: RecordedRound) -> Callable[[int], str]:
    """Choose how to write amounts: whole only if all are, as PokerKit then splits whole chips."""
    assert recorded.play
    amounts = [each.amount for each in recorded.play.actions]
    amounts += [each.collected for each in recorded.hands]
    whole = recorded.unit in money.NOT_MONEY and not any(n % WHOLE_CHIP for n in amounts)

    def number(amount: int) -> str:
        if amount == BOTTOMLESS:
            return "inf"
        return str(money.decimal(amount)) if whole else f"{money.decimal(amount):.2f}"

    return number


def _play(
    recorded: RecordedRound, number: Callable[[int], str], late: Sequence[PlayedAction] = ()
) -> dict[str, Any]:
    """Build the fields that decide the money.

    `late` posts are written as blinds below zero. PokerKit reads those, but PHH has no such thing.
    """
    play = recorded.play
    assert play
    game = games.game(play.game)
    code, limit = _variant(game, play.limit)
    stacks = _stacks(play)
    antes, trimmed = _antes(play)
    blinds = _blinds(play)
    bets = [min(n, stack - ante) for n, stack, ante in zip(blinds, stacks, antes, strict=True)]
    stakes = _stakes(play, game, limit, blinds)
    turns = Turns(
        [each.player for each in recorded.hands],
        [stack - ante - bet for stack, ante, bet in zip(stacks, antes, bets, strict=True)],
        bets,
        sum(antes),
        limit,
        stakes,
        number,
    )
    for seat in {post.seat for post in late}:
        blinds[seat] *= -1
    last_blind = max(range(len(bets)), key=lambda at: (blinds[at] >= 0, bets[at], at))
    moves = list(actions(recorded, game, turns, (last_blind + 1) % len(bets)))
    put_in = [stack - left for stack, left in zip(stacks, turns.stacks, strict=True)]
    if put_in != [each.stake for each in recorded.hands]:
        raise Inexpressible("a call of other than the highest bet")
    # Heads-up, PHH lists the button's posts first.
    step = -1 if len(bets) == 2 else 1
    ends = [stack + each.winnings for stack, each in zip(stacks, recorded.hands, strict=True)]
    return {
        "variant": code,
        "ante_trimming_status": trimmed,
        "antes": _amounts(antes[::step]),
        **_forced_bets(game, limit, stakes, blinds[::step]),
        "starting_stacks": _amounts(stacks),
        "actions": moves,
        "finishing_stacks": None if BOTTOMLESS in stacks else _amounts(ends),
        "winnings": _amounts([each.collected for each in recorded.hands]),
    }


def _variant(game: games.PlayedGame, named: str | None) -> tuple[str, str]:
    """Find PHH's code for a game, and its limit: the loosest that PHH has, if none is named."""
    usual = [limit for name, limit in _CODE_BY_GAME if name == game.name]
    limit = named or (usual[-1] if usual else "")
    if not (code := _CODE_BY_GAME.get((game.name, limit))):
        raise Inexpressible(f"{limit} {game.title}" if named else game.title)
    return code, limit


def _stacks(play: PlayedHand) -> list[int]:
    """List the starting stacks. One that is not known is bottomless, unless it went all in."""
    all_in = {each.seat for each in play.actions if each.all_in}
    return [
        seat.stack or (sum(_chips(play, at, hand.KINDS[:-1])) if at in all_in else BOTTOMLESS)
        for at, seat in enumerate(play.seats)
    ]


def _forced_bets(
    game: games.PlayedGame, limit: str, stakes: hand.Stakes, blinds: list[int]
) -> dict[str, Any]:
    fixed = limit == hand.FIXED_LIMIT
    return {
        "blinds_or_straddles": None if game.stud else _amounts(blinds),
        "bring_in": _Amount(stakes.bring_in) if game.stud else None,
        "small_bet": _Amount(stakes.small_bet) if fixed else None,
        "big_bet": _Amount(stakes.big_bet) if fixed else None,
        "min_bet": None if fixed else _Amount(stakes.big_blind),
    }


def _amounts(amounts: Sequence[int]) -> list[_Amount]:
    return list(map(_Amount, amounts))


def _chips(play: PlayedHand, seat: int, kinds: Sequence[str]) -> Iterator[int]:
    return (each.amount for each in play.actions if each.seat == seat and each.kind in kinds)


def _antes(play: PlayedHand) -> tuple[list[int], bool]:
    """List each seat's ante, and say whether they are trimmed. A dead blind is an untrimmed one."""
    seats = range(len(play.seats))
    antes = [sum(_chips(play, seat, [hand.ANTE])) for seat in seats]
    dead = [sum(_chips(play, seat, [hand.ANTE, hand.DEAD_BLIND])) for seat in seats]
    if dead == antes and not play.dead_antes:
        return [min(ante, sorted(antes)[-2]) for ante in antes], True
    if len(set(antes)) > 1 and not play.dead_antes:
        raise Inexpressible("a dead blind beside an ante that is all in")
    return dead, False


def _blinds(play: PlayedHand) -> list[int]:
    """List each seat's blind or straddle, in full even where the stack was short."""
    blinds = [0] * len(play.seats)
    nominal = {"SB": play.stakes.small_blind, "BB": play.stakes.big_blind}
    nominal["BTN"] = play.stakes.small_blind if len(blinds) == 2 else 0
    for action in play.actions:
        if action.kind in (hand.BLIND, hand.STRADDLE):
            in_full = nominal.get(play.seats[action.seat].position or "", 0)
            blinds[action.seat] = max(blinds[action.seat] + action.amount, in_full * action.all_in)
    return blinds


def _stakes(
    play: PlayedHand, game: games.PlayedGame, limit: str, blinds: Sequence[int]
) -> hand.Stakes:
    """Fill in from the play the stakes that the file left out."""
    stakes = play.stakes
    least = stakes.big_blind or max(blinds) or stakes.ante
    small_bet = stakes.small_bet or stakes.big_blind or max(blinds)
    stakes = stakes._replace(
        big_blind=least,
        small_bet=small_bet,
        big_bet=stakes.big_bet or 2 * small_bet,
        bring_in=(stakes.bring_in or small_bet // 2) if game.stud else 0,
    )
    if not (small_bet if limit == hand.FIXED_LIMIT else least) or stakes.bring_in >= small_bet > 0:
        raise Inexpressible("stakes that are not known")
    return stakes


def _facts(recorded: RecordedRound, tournament: str) -> dict[str, Any]:
    """Build the fields that say who played, where and when. Those with `_` first are our own."""
    play = recorded.play
    assert play
    reference = recorded.reference
    numbers = [seat.number for seat in play.seats]
    accounts = [seat.account or "" for seat in play.seats]
    anonymous = [seat.anonymous for seat in play.seats]
    is_currency = recorded.unit.isupper()
    return {
        "players": [each.player for each in recorded.hands],
        "seats": None if None in numbers else numbers,
        "event": tournament,
        "venue": play.room,
        "table": play.table,
        "hand": int(reference) if reference and _INTEGER.fullmatch(reference) else reference,
        **_when(recorded),
        "currency": recorded.unit if is_currency else None,
        "_tracker_unit": None if is_currency or recorded.unit == money.CHIPS else recorded.unit,
        "_tracker_key": recorded.key,
        "_tracker_accounts": accounts if any(accounts) else None,
        "_tracker_anonymous": anonymous if any(anonymous) else None,
    }


def _when(recorded: RecordedRound) -> dict[str, Any]:
    day = recorded.time or recorded.event.date
    date = {"year": day.year, "month": day.month, "day": day.day} if day else {}
    return {**date, "time": recorded.time.time(), "time_zone": "UTC"} if recorded.time else date


def _toml(value: object, number: Callable[[int], str]) -> str:
    if isinstance(value, _Amount):
        return number(value)
    if isinstance(value, list):
        return f"[{', '.join(_toml(each, number) for each in value)}]"
    if isinstance(value, dt.time):
        return value.isoformat("seconds")
    if isinstance(value, str) and value.isprintable() and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
