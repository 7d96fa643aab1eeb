"""A tournament of matches: starting, joining and leaving it, its pairings and its bracket."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import Connection, select

from tracker import limits, money, names
from tracker.answer import Answer
from tracker.days import checked_day
from tracker.errors import TrackerError, about
from tracker.league import payouts
from tracker.league.pool import Prices, kept_from, prize_step
from tracker.matches import ratings
from tracker.matches.bracket import Drawing
from tracker.matches.matches import (
    BracketPairing,
    BracketPlace,
    Pairing,
    bracket_rows,
    brackets,
    progress,
    rematches,
    scores,
)
from tracker.matches.playing import Date, Season, commit, event_for
from tracker.matches.qualifying import qualifiers
from tracker.messages import Command, Flag, Message, Topic
from tracker.money import Amount
from tracker.operation import Access, Done, Imported, Option, flagged, operation, query
from tracker.readers.records import Event
from tracker.readers.typed.values import house_text
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.filters import UnitlessFilters
from tracker.selection.scope import Scope, Selection
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.store import lookup
from tracker.store.brackets import Started, started_named
from tracker.store.kinds.typed import Start, Withdrawn, new_key
from tracker.store.schema import starts
from tracker.store.seasons import season_prices
from tracker.transaction import Transaction

Name = Annotated[str, Option("The tournament.", "NAME")]


@operation(Access.CREATE)
def start_tournament(
    tx: Transaction,
    name: Annotated[str, Option("The tournament.", "NAME", names.checked)],
    *players: Annotated[
        str, Option("The players, from the top seed down.", "PLAYER", names.checked)
    ],
    system: Annotated[
        Literal["round-robin", "swiss", "knockout", "double-knockout"],
        Option("How they are paired."),
    ],
    seed: Annotated[
        Literal["rating", "random"] | None, Option("Seed them so, and not as given.")
    ] = None,
    stages: Annotated[
        int | None, Option("The stages of a Swiss; else enough to leave one unbeaten.", "N")
    ] = None,
    third_place: Annotated[bool, Option("A knockout's semi-final losers play for third.")] = False,
    legs: Annotated[int, Option("How often each pair meets: 1 or 2.", "N", bounds=(1, 2))] = 1,
    from_table: Annotated[
        str | None,
        Option("Seed it by the table of this tournament or season.", "NAME", flags=["--from"]),
    ] = None,
    top: Annotated[
        int | None, Option("How many of that table play; else all.", "N", bounds=(1, limits.SEEDS))
    ] = None,
    buy_in: Annotated[Amount | None, Option("What each pays into the pool.", "AMOUNT")] = None,
    fee: Annotated[Amount | None, Option("What each pays the house on top.", "AMOUNT")] = None,
    house: Annotated[Amount | None, Option("Kept from the pool, as 10 or 5%.", "AMOUNT")] = None,
    split: Annotated[
        str | payouts.Split | None,
        Option("Prizes in percent; else the winner takes all.", "A,B", payouts.checked_split),
    ] = None,
    unit: Annotated[
        str | None,
        Option("The unit of the buy-in: USD, ...", "CODE", flagged("unit", money.unit_named)),
    ] = None,
    date: Date = None,
    season: Season = None,
) -> Imported:
    """Start a tournament of matches, and pair its first stage.

    Prices that are not given are its season's.

    Example:
      tracker tournaments start Cup Odile Pavel Quinn Rosa --system knockout
      tracker tournaments start Finals --from Spring --top 4 --system knockout
    """
    if top is not None and from_table is None:
        raise TrackerError(Flag("top"), " needs a table; name it with ", Flag("from_table"), ".")
    qualified, notes = qualifiers(tx.connection, from_table, top) if from_table else ([], [])
    players = (*qualified, *players)
    _check_start(players, system, stages)
    _check_terms(system, third_place, legs)
    refuse_mistyped_season(tx.connection, season)
    season = season or tx.settings.season
    parser = AmountParser()
    with about("buy_in"):
        given = Prices(
            buy_in=parser.optional(Flag("buy_in"), buy_in),
            fee=parser.optional(Flag("fee"), fee),
            house=house_text(house, parser),
            unit=parser.unit(unit),
            split=None if split is None else payouts.checked_split(split),
        )
    if len(given.split or ()) > len(players):
        raise TrackerError(
            Flag("split"), f" pays more places than the {len(players)} players can take."
        )
    if found := lookup.find_tournament(tx.connection, name):
        raise TrackerError(
            f"There is a tournament {found.name!r} already; choose another name.", field="name"
        )
    change = tx.change(f"tournaments start {name}")
    day = checked_day(date or dt.date.today())
    event = event_for(change, name, day)._replace(date=day, season=season)
    prices = _prices(given, season_prices(tx.connection, season), len(players))
    change.notes += [*notes, *_price_notes(prices, given)]
    if stages and stages >= len(players) + len(players) % 2:
        change.notes.append(f"With {stages} stages, some players will meet twice.")
    start = Start(
        line=1,
        event=event,
        key=event.key,
        system=system,
        players=tuple(_seeded(tx.connection, players, seed)),
        unit=prices.unit or money.MONEY,
        stages=stages,
        buy_in=prices.buy_in or None,
        split=payouts.split_text(prices.split) if prices.split else None,
        third_place=third_place,
        legs=legs,
        round=prices.round or None,
        fee=prices.fee or None,
        house=prices.house,
    )
    return commit(tx, change, "start", [start])


def _prices(given: Prices, usual: Prices, entrants: int) -> Prices:
    """Fill in the season's prices where none were given. A cup with no buy-in is free."""
    prices = given.over(usual.in_unit(given.unit))
    if not prices.buy_in:
        for name in ("split", "fee", "house"):
            if getattr(given, name) not in (None, 0, "0"):
                raise TrackerError(Flag(name), " needs ", Flag("buy_in"), ".", field="buy_in")
        return Prices(unit=prices.unit)
    prize_step(prices.round, prices.unit)
    pool = prices.buy_in * entrants
    if kept_from(pool, prices.house, money.smallest_coin(prices.unit)) > pool:
        raise TrackerError(
            f"The house would keep {prices.house} of a pool of {money.decimal(pool):,}; pass a"
            " smaller ",
            *(Flag("house"), "."),
            field="house",
        )
    return prices


def _price_notes(prices: Prices, given: Prices) -> Iterator[str]:
    """Say which prices are the season's, and what else was assumed."""
    taken = {name: getattr(prices, name) for name in ("buy_in", "fee", "house", "split")}
    if words := Prices(**{k: v for k, v in taken.items() if getattr(given, k) is None}).words():
        yield f"At the season's prices: {words}."
    if prices.bounty:
        yield "Matches are not charged the season's bounty."
    if prices.buy_in and not prices.split:
        yield Message("The winner takes the whole pool; ", Flag("split"), " shares it out.")


def _check_start(field: Sequence[str], system: str, stages: int | None) -> None:
    if not 2 <= len(field) <= limits.SEEDS:
        raise TrackerError(
            f"A tournament has from 2 to {limits.SEEDS} players, not {len(field)}.", field="players"
        )
    if stages is not None and system != "swiss":
        raise TrackerError(
            Flag("stages"), f" is for a Swiss; those of a {system} follow from its players."
        )
    if stages is not None and not 1 <= stages <= limits.SWISS_STAGES:
        raise TrackerError(Flag("stages"), f" is from 1 to {limits.SWISS_STAGES}.")
    _refuse_twice(field, field)


def _check_terms(system: str, third_place: bool, legs: int) -> None:
    if third_place and system != "knockout":
        raise TrackerError(
            Flag("third_place"), f" is for a knockout; a {system} has a third place anyway."
        )
    if legs > 1 and system == "swiss":
        raise TrackerError(Flag("legs"), " is not for a Swiss, in which two meet only once.")


def _refuse_twice(typed: Sequence[str], known: Sequence[str]) -> None:
    seen: dict[str, int] = {}
    for at, name in enumerate(known):
        if (before := seen.setdefault(names.fold(name), at)) != at:
            raise TrackerError(
                f"{typed[before]!r} and {typed[at]!r} are one player; name them once.",
                field="players",
            )


def _seeded(connection: Connection, field: Sequence[str], seed: str | None) -> list[str]:
    known = [lookup.present_name(connection, name) for name in field]
    _refuse_twice(field, known)
    if seed == "random":
        random.shuffle(known)
    elif seed == "rating":
        rated = ratings.rate(Scope(connection, Selection())).ratings
        known.sort(key=lambda name: -rated.of(name).rating)
    return known


@operation(Access.WRITE)
def withdraw(
    tx: Transaction, tournament: Name, player: Annotated[str, Option("Who leaves.", "PLAYER")]
) -> Imported:
    """Take a player out of a started tournament. Their remaining matches are forfeited.

    A Swiss stage in which nobody has played yet is paired again without them.

    Example:
      tracker tournaments withdraw Cup Quinn
    """
    cup = _started(tx, tournament)
    with about("player"):
        seed = cup.seed(player)
    if cup.bracket.is_over:
        raise TrackerError(f"{cup.name} is over, so there is nothing to forfeit.")
    if not cup.bracket.may_withdraw(seed):
        raise TrackerError(f"{cup.where_is(seed)}, so there is nothing to forfeit.", field="player")
    when = cup.bracket.withdrawal(seed)
    withdrawn = Withdrawn(
        line=1,
        # It says nothing of the tournament's date or season.
        event=Event(cup.event.key, cup.name),
        key=new_key(),
        player=cup.player(seed),
        stage=when.stage,
        played=when.played,
    )
    change = tx.change(f"tournaments withdraw {tournament} {player}")
    records = [withdrawn, *cup.keep_begun_stages(when.stage + 1)]
    return commit(tx, change, "withdraw", records, f"{names.tidy(player)} withdrew.")


@operation(Access.WRITE)
def join_tournament(
    tx: Transaction,
    tournament: Name,
    player: Annotated[str, Option("Who comes late.", "PLAYER", names.checked)],
) -> Imported:
    """Enter a player late into a started tournament, as its last seed.

    A Swiss takes them from its first stage in which nobody has played, and a round robin gives
    them a match with everyone. A knockout is drawn again, so it must not have begun.

    Example:
      tracker tournaments join Cup Sami
    """
    cup, name = _started(tx, tournament), lookup.present_name(tx.connection, player)
    _check_late_entry(cup, name)
    bracket, stage = cup.bracket, 1
    if bracket.system.by_scores:
        stage = bracket.ready[0].stage + bracket.has_begun(bracket.ready[0].stage)
        kept = cup.keep_begun_stages(stage)
    else:
        # Once play has begun, the matches that are due may be under way.
        stay = [e for e in bracket.pairings if cup.matches and (e.matches or e.state == "ready")]
        kept = [each for at in range(1, bracket.stages + 1) for each in cup.keep(at, stay)]
    if stage > bracket.stages:
        raise TrackerError(f"The last stage of {cup.name} has begun, so nobody can join it.")
    change = tx.change(f"tournaments join {tournament} {player}")
    if cup.start.buy_in:
        price = money.shown(cup.start.buy_in + (cup.start.fee or 0), cup.start.unit)
        change.notes.append(
            f"{name} pays the buy-in{' and fee' if cup.start.fee else ''}, {price}."
        )
    said = f"{name} joined{f', and plays from stage {stage}' if stage > 1 else ''}."
    return commit(tx, change, "join", [cup.ruling("join", stage, name), *kept], said)


def _check_late_entry(cup: Started, name: str) -> None:
    if name in cup.names:
        if cup.seed(name) in cup.bracket.withdrawn:
            advice = Message(Command("undo"), " the withdrawal to bring them back.")
            raise TrackerError(f"{name} has withdrawn from {cup.name}; ", advice, field="player")
        raise TrackerError(f"{name} is in {cup.name} already.", field="player")
    if cup.bracket.is_over:
        raise TrackerError(f"{cup.name} is over, so nobody can join it.")
    if cup.bracket.system.lives and cup.matches:
        raise TrackerError(
            f"Nobody can join {cup.name}, as a knockout closes with its first match."
        )
    if len(cup.names) == limits.SEEDS:
        raise TrackerError(f"A tournament has at most {limits.SEEDS} players.")


@operation(Access.WRITE)
def pair(
    tx: Transaction,
    tournament: Name,
    first: Annotated[str, Option("A player.", "A")],
    second: Annotated[str, Option("Their opponent.", "B")],
) -> Imported:
    """Pair two players by hand in the current stage of a Swiss, and the rest anew.

    Matches that were played stand, and so do other pairs that were made by hand.

    Example:
      tracker tournaments pair Cup Odile Rosa
    """
    cup = _started(tx, tournament)
    if not cup.bracket.system.by_scores:
        raise TrackerError(
            f"Only a Swiss is paired by hand, and {cup.name} is a {cup.start.system}."
        )
    if cup.bracket.is_over:
        raise TrackerError(f"{cup.name} is over, so there is nothing to pair.")
    stage = cup.bracket.ready[0].stage
    with about("first"):
        one = _free_player(cup, first, stage)
    with about("second"):
        other = _free_player(cup, second, stage)
    if one == other:
        raise TrackerError(f"{one} is on both sides; name two players.", field="second")
    decided = [each for each in cup.bracket.pairings if not each.is_open]
    records = [cup.ruling("pair", stage, one, other), *cup.keep(stage, decided)]
    change = tx.change(f"tournaments pair {tournament} {first} {second}")
    return commit(tx, change, "pair", records, f"{one} plays {other} in stage {stage}.")


def _free_player(cup: Started, typed: str, stage: int) -> str:
    """Give the name of a player who is in this stage of a Swiss, and has no result there."""
    seed, bracket = cup.seed(typed), cup.bracket
    name = cup.player(seed)
    own = [each for each in bracket.pairings if each.stage == stage and seed in each.players]
    if seed in bracket.withdrawn:
        raise TrackerError(f"{name} has withdrawn from {cup.name}.")
    if not own:
        raise TrackerError(f"{name} plays only from stage {bracket.terms.joined[seed]}.")
    if own[0].state in ("played", "forfeit"):
        raise TrackerError(f"{name} has a result in stage {stage}, which stands.")
    return name


def _started(tx: Transaction, name: str) -> Started:
    with about("tournament"):
        return started_named(tx.connection, name)


@query
def pairings(tx: Transaction, **filters: Unpack[UnitlessFilters]) -> Answer[Pairing]:
    """List the matches that can be played now.

    Example:
      tracker pairings --tournament Cup
    """
    scope, is_named = tx.scope(filters), filters.get("tournament") is not None
    rows: list[Pairing] = []
    news: list[str] = []
    for cup in brackets(scope):
        wanted = cup.seeds.get(scope.player_id or 0)
        rows += _ready(cup, wanted)
        news += [*_byes(cup, wanted), *rematches(cup)]
        if cup.bracket.is_over and is_named:
            news.append(progress(cup))
    if not (rows or news):
        is_any = tx.connection.scalar(select(starts.c.id).limit(1))
        how_to_start = Message("See ", Command("tournaments start"), ".")
        news.append("No match is to be played now." if is_any else how_to_start)
    notes = [Message(line, topic=Topic.CAPTION) for line in news]
    return Answer(Pairing, rows, notes, hidden=["tournament"] if is_named else [])


class Cup(NamedTuple):
    """A tournament of matches, and how far it is."""

    name: str
    progress: str
    is_over: bool
    allows_draws: bool
    ready: list[Pairing]
    byes: list[str]


@query
def cups(tx: Transaction, **filters: Unpack[UnitlessFilters]) -> list[Cup]:
    """List the tournaments that were started, each with the matches that can be played now."""
    scope = tx.scope(filters)
    return [
        Cup(
            cup.name,
            progress(cup),
            cup.bracket.is_over,
            not cup.bracket.system.lives,
            _ready(cup, wanted),
            list(_byes(cup, wanted)),
        )
        for cup in brackets(scope)
        for wanted in [cup.seeds.get(scope.player_id or 0)]
    ]


def _ready(cup: Started, seed: int | None) -> list[Pairing]:
    return [
        Pairing(ready.stage, cup.player(ready.first), cup.player(ready.second), cup.name)
        for ready in cup.bracket.ready
        if seed in (None, *ready.players)
    ]


def _byes(cup: Started, seed: int | None) -> Iterator[str]:
    """Say who sits out each stage, or whether the player with this seed does."""
    byes = [bye for bye in cup.bracket.byes if seed in (None, bye.first)]
    for stage in sorted({bye.stage for bye in byes}):
        resting = [cup.player(bye.first) for bye in byes if bye.stage == stage]
        have = "has a bye" if len(resting) == 1 else "have byes"
        yield f"{', '.join(resting)} {have} in stage {stage} of {cup.name}."


@query
def bracket(tx: Transaction, tournament: Name) -> Answer[BracketPairing] | Answer[BracketPlace]:
    """Draw a knockout's tree, or show the table with its tie-breaks.

    In the other formats a knockout has a row for each pairing.

    Example:
      tracker bracket Cup
    """
    cup = _started(tx, tournament)
    rows = bracket_rows(cup)
    return replace(rows, notes=[*rows.notes, Message(progress(cup), topic=Topic.CAPTION)])


@query
def tree(tx: Transaction, tournament: Name) -> Done | None:
    """Draw a knockout's tree in lines of text. The other systems have none."""
    cup = _started(tx, tournament)
    if not cup.bracket.system.lives:
        return None
    return Done(Drawing(cup.bracket, cup.names, scores(cup)).lines(), [progress(cup)])
