"""What a played hand's table was set to: its game, stakes and room, as filters and as labels."""

import re
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    case,
    exists,
    func,
    literal_column,
    or_,
    select,
)

from tracker import money, names
from tracker.errors import TrackerError, quoted, unknown
from tracker.messages import Flag
from tracker.play.games import GAMES, game_in, limit_in
from tracker.rooms import ONLINE_ROOMS, POKERNOW
from tracker.store.schema import nights, plays, results, rounds, tournaments
from tracker.store.stints import IS_A_ROOMS

_NONE: ColumnElement[int] = literal_column("0")
# What follows the room's name in the key of its tournament's results.
_TOURNAMENT = ":tournament:"

# Whether a round's chips are a tournament's. An online room's cash games are never for chips.
IN_A_TOURNAMENT = IS_A_ROOMS | (
    (rounds.c.unit == money.CHIPS)
    & or_(
        func.coalesce(plays.c.room, "").in_(ONLINE_ROOMS),
        func.coalesce(tournaments.c.key, "").startswith("phh:event:"),
    )
)


def at_table(
    connection: Connection, game: str | None, stakes: str | None, room: str | None
) -> ColumnElement[bool] | None:
    """Test whether a round has this game, stakes and room. None if none is asked for."""
    play, wanted = plays.alias(), []
    if game is not None:
        wanted.append(_of_game(connection, play, game))
    if stakes is not None:
        wanted.append(_with_stakes(play, stakes))
    if room is not None:
        wanted.append(play.c.room.in_(_room_spellings(connection, room)))
    return exists().where(play.c.round_id == rounds.c.id, *wanted) if wanted else None


def nights_in(room: str) -> ColumnElement[bool]:
    """Test whether a night is a room's own: one of its tournaments, or one of its ledgers."""
    folded = names.fold(room)
    of_room = nights.c.key.startswith(folded + _TOURNAMENT, autoescape=True)
    return of_room | nights.c.key.startswith(f"{folded}\t") if keeps_ledgers(room) else of_room


def nights_in_any_room() -> ColumnElement[bool]:
    """Test whether a night is the results of some room's tournament."""
    return nights.c.key.contains(_TOURNAMENT)


def bounties() -> ColumnElement[Any]:
    """Give the part of a result's prize that was bounties. `nights` must be joined.

    It is NULL where that is unknown: GGPoker gives only the sum of the two, and an earlier version
    kept no more than that of Winamax's. For a club's night of that version it follows from the
    other results, as no place is paid below one that got nothing, or as much for each knockout.
    """
    place, prize = results.c.place, results.c.prize
    knockouts, other = results.c.knockouts, results.alias().c
    is_below_the_prizes = exists().where(
        other.night_id == results.c.night_id,
        other.place < place,
        # A winner's prize is never bounties alone, and a bounty is only a part of a buy-in.
        other.place > 1,
        (other.prize == 0) | (prize < knockouts * results.c.paid),
        other.prize * knockouts == prize * func.coalesce(other.knockouts, 0),
    )
    unsaid = case(
        (nights_in("GGPoker") | nights_in("Winamax"), None),
        ((knockouts > 0) & nights.c.scored & is_below_the_prizes, prize),
        else_=0,
    )
    return func.coalesce(results.c.bounties, unsaid)


def keeps_ledgers(room: str) -> bool:
    return names.fold(room) == names.fold(POKERNOW)


def stakes_of(play: FromClause) -> list[ColumnElement[Any]]:
    """Select the higher stake, the lower, and 1 if they are a fixed limit's bets, not blinds."""
    own = play.c
    by_bets = own.big_bet > _NONE
    return [
        case((by_bets, own.big_bet), else_=own.big_blind),
        case((by_bets, own.small_bet), else_=own.small_blind),
        case((by_bets, literal_column("1")), else_=_NONE),
    ]


def stakes_label(high: int, low: int, by_bets: int) -> str | None:
    """Write stakes as `0.05/0.10`, or `2/4 limit`."""
    both = "/".join(str(money.decimal(each)) for each in (low, high) if each)
    return both + " limit" * by_bets if both else None


def _with_stakes(play: FromClause, written: str) -> ColumnElement[bool]:
    """Test for stakes, written as their label is or as the higher one, with any currency sign."""
    amount = r"[^\w\s.,/-]?\s*([\d.,]+)\s*[^\w\s/]?"
    found = re.fullmatch(rf"(?i)(?:{amount}\s*/\s*)?{amount}\s*(limit)?", written.strip())
    if not found:
        raise TrackerError(Flag("stakes"), f" {quoted(written)} is not like 0.05/0.10 or 100/200.")
    high, low, by_bets = stakes_of(play)
    wanted = high == money.parse(found[2])
    if found[1]:
        wanted &= low == money.parse(found[1])
    return wanted & (by_bets == 1) if found[3] else wanted


def _of_game(connection: Connection, play: FromClause, written: str) -> ColumnElement[bool]:
    """Test for a game by our name for it or a room's, and for its limit if that is named too."""
    name = written.strip().lower()
    if name in GAMES:
        return play.c.game == name
    if spelled := game_in(name):
        limit = limit_in(name)
        same = play.c.game == spelled.name
        return same & (play.c.bet_limit == limit) if limit else same
    stored = _stored(connection, "game")
    if spellings := [each for each in stored if names.fold(each) == names.fold(written)]:
        return play.c.game.in_(spellings)
    raise unknown("game", written, [*stored, *GAMES])


def _room_spellings(connection: Connection, written: str) -> list[str]:
    """List how stored hands spell a room. A room that has only results has no spelling."""
    stored = _stored(connection, "room")
    same = [each for each in stored if names.fold(each) == names.fold(written)]
    if same or connection.scalar(select(exists().where(nights_in(written)))):
        return same
    keys = connection.scalars(select(nights.c.key).where(nights_in_any_room()))
    others = {key.partition(_TOURNAMENT)[0] for key in keys} - set(map(names.fold, stored))
    raise unknown("room", written, [*stored, *sorted(others)])


def _stored(connection: Connection, column: str) -> list[str]:
    query = select(plays.c[column]).where(plays.c[column].is_not(None)).distinct()
    return list(connection.scalars(query))
