"""The standings: one row a player, with winnings in one unit."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Unpack, get_type_hints

from tracker.answer import Answer
from tracker.deals.expected import WaitForExpected, not_worked_out
from tracker.deals.running import has_histories
from tracker.deals.totals import Total, by_name, totals, units
from tracker.errors import TrackerError, about, unknown
from tracker.league import table as league_table
from tracker.league.figures import NO_FIGURES, Figures, counted_nights, figures
from tracker.league.nights import LeagueNight
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.league.table import ScoredNight
from tracker.league.tiebreaks import Placing
from tracker.messages import Command, Flag, Message, Topic
from tracker.names import counted
from tracker.operation import Limit, Option, query
from tracker.render.table import Column, Table, amount, unused
from tracker.selection.scope import Scope, incomplete_note
from tracker.standings import luck
from tracker.standings.current_season import season_caption, season_scope
from tracker.standings.luck import RATE_COLUMNS, Lead, Race, Rates
from tracker.standings.points import Points, points, why_no_points
from tracker.standings.refining import Refinements
from tracker.standings.scoring_options import ScoredHandFilters, chosen_scoring
from tracker.transaction import Transaction


class Sortable(NamedTuple):
    """Marks a field of `Standing` that the table can be ordered by."""

    # What a night must give for a player to have this figure. People see such a column only
    # when the table is ordered by it.
    needs: str = ""
    lowest_first: bool = False
    # Whether an incomplete result leaves it unknown.
    needs_money: bool = False


class Standing(NamedTuple):
    """One player's row. None is what the selection has no data for."""

    # Before a cup's first match, nobody has one.
    place: int | None
    player: str
    tournaments: int
    titles: int
    points: Annotated[Decimal | None, Sortable()]
    rounds: int
    wins: Annotated[int, Sortable()]
    ties: int
    losses: int
    winnings: Annotated[Decimal | None, Column(signed=True), Sortable()]
    unit: str
    # How many of the results in these totals lack some of their money.
    incomplete: int
    # Places gained since the night before; None for a player who was not in the table then.
    movement: Annotated[int | None, Column(signed=True)] = None
    # The last tie-break that parted this player from others with the same points.
    tie_break: str | None = None
    nights: Annotated[int, Column(detail=True)] = 0
    knockouts: Annotated[int | None, Sortable("knockouts")] = None
    # Winnings in percent of what was paid, and the percentage of nights with a prize.
    roi: Annotated[
        Decimal | None, Column(signed=True), Sortable("what was paid", needs_money=True)
    ] = None
    itm: Annotated[Decimal | None, Sortable("places and prizes", needs_money=True)] = None
    average_finish: Annotated[Decimal | None, Sortable("places", lowest_first=True)] = None
    # The share of rounds won, the winnings a round, and the big blinds won in a hundred hands,
    # each with the ends of its 95% interval.
    win_rate: Decimal | None = None
    win_rate_low: Decimal | None = None
    win_rate_high: Decimal | None = None
    per_round: Decimal | None = None
    per_round_low: Decimal | None = None
    per_round_high: Decimal | None = None
    bb_100: Decimal | None = None
    bb_100_low: Decimal | None = None
    bb_100_high: Decimal | None = None
    # The same with the luck of all-ins taken out.
    expected_bb_100: Decimal | None = None
    expected_bb_100_low: Decimal | None = None
    expected_bb_100_high: Decimal | None = None
    # How many deals they played more than once. Such hands are paired in the intervals on money.
    duplicate_deals: int = 0


# Each order by its name, which is its field's with hyphens.
ORDERS = {
    field.replace("_", "-"): mark
    for field, hint in get_type_hints(Standing, include_extras=True).items()
    for mark in getattr(hint, "__metadata__", ())
    if isinstance(mark, Sortable)
}
# The orders that say what a table is of. The others only sort it by one of its figures.
SUBJECTS = tuple(name for name, order in ORDERS.items() if not order.needs)
BY_HELP = "What to order by; else points where there are any, or winnings."

MinNights = Annotated[int, Option("Only players with N nights or more.", "N", bounds=(0, 10**12))]


@query
def standings(
    tx: Transaction,
    *,
    by: Annotated[str | None, Option(BY_HELP, choices=tuple(ORDERS))] = None,
    min_nights: MinNights = 0,
    limit: Limit = None,
    expected: WaitForExpected = False,
    **options: Unpack[ScoredHandFilters],
) -> Answer[Standing]:
    """Show the table: one row a player, with winnings in one unit.

    Scoring options override what `tracker seasons set` has saved. A table keeps to 80 columns;
    CSV and JSON have every figure.

    Example:
      tracker standings --scoring 10,7,5,3,1 --best 8
    """
    scoring, scope = chosen_scoring(options), season_scope(tx, options)
    found = rank_players(scope, by, scoring, min_nights=min_nights, limit=limit, wait=expected)
    answer = standings_answer(found, for_people=tx.for_people)
    if found.rows:
        return replace(
            answer, notes=[*season_caption(scope), *answer.notes, *not_worked_out(found.pending)]
        )
    if scope.player in found.points.guests:
        return replace(answer, if_empty=guest_words(scope.player))
    # A note has said so if those who played have too few nights.
    return answer if min_nights and found.units else replace(answer, if_empty=scope.why_nothing())


def guest_words(player: str | None) -> str:
    return f"{player} is a guest, and so has no points and no row in the league's table."


class Standings(NamedTuple):
    """The rows of the table, with what they were worked out from."""

    rows: list[Standing]
    notes: list[str]
    # The total of everyone in the table, from the top, whichever rows were asked for.
    totals: dict[str, Total]
    by: str
    points: Points
    placings: list[Placing]
    rates: dict[str, Rates]
    # The lines that add up a room's anonymous seats. They come last, and compete with no one.
    anonymous: Sequence[str] = ()
    # Whether the first two rows are parted by more than luck, where that can be judged.
    lead: Lead | None = None
    # The units that the selected players played for, in the order to show them.
    units: Sequence[str] = ()
    # How many all-ins must be worked out before there are expected winnings.
    pending: int = 0

    @property
    def has_begun(self) -> bool:
        return _has_begun(self.totals, self.points)

    @property
    def field(self) -> str:
        """The field of a row that the table is ordered by."""
        return _field_of(self.by, self.totals.values())

    @property
    def has_cards(self) -> bool:
        """Whether any round is of cards. People are shown no intervals beside matches alone."""
        return any(total.rounds > total.matches for total in self.totals.values())


def rank_players(
    scope: Scope,
    by: str | None = None,
    scoring: Scoring = UNCHOSEN,
    *,
    min_nights: int = 0,
    limit: int | None = None,
    wait: bool = False,
) -> Standings:
    """Build the table. Players with fewer than `min_nights` take no place in it.

    `limit` and the selection's player only pick rows: they change nobody's place.
    """
    league, everything = points(scope, scoring), totals(scope, everyone=True)
    if not everything:
        return Standings([], scope.cautions(), {}, by or "winnings", league, [], {})
    _refuse_what_is_missing(scope.unit, units(everything), by, league)
    subject, unit = _subject_and_unit(scope, everything, league, by)
    by = by or subject
    everyone = _competitors(everything, league, subject, unit)
    # The figures of those who get no row matter only if they decide places.
    is_alone = scope.player and not min_nights and by in SUBJECTS
    only = scope.unit if subject == "points" else unit
    own_figures = figures(league.nights, {str(scope.player)} if is_alone else everyone, unit, only)
    field = _with_enough_nights(everyone, own_figures, _side_games(league.nights, unit), min_nights)
    league = _worded_for_order(league, scope.player, scoring, by)
    anonymous = [name for name in scope.anonymous.names.values() if name in field]
    refinements = Refinements(scope, unit, wait=wait)
    rates = luck.rates(field, league.nights, refinements)
    placings, table = _table(by, league, field, own_figures, rates, anonymous, unit)
    in_order = {row.player: field[row.player] for row in table}
    rows = [row for row in table if scope.player_id in (None, field[row.player].player_id)]
    notes = [
        *scope.cautions(),
        *league.notes,
        *_too_few_note(len(everyone) - len(field), min_nights),
        *_row_notes(rows, limit, anonymous),
        *_other_units_note(scope, units(everything), league, unit),
    ]
    race = Race(by, in_order, rates, league, anonymous, has_histories(scope, unit))
    return Standings(
        rows[:limit], notes, in_order, by, league, placings, rates, anonymous
    )._replace(
        lead=_lead(race, rows[:limit]),
        units=units([each for each in everything if scope.player_id in (None, each.player_id)]),
        pending=refinements.pending,
    )


def _table(
    by: str,
    league: Points,
    field: dict[str, Total],
    own_figures: dict[str, Figures],
    rates: dict[str, Rates],
    anonymous: Sequence[str],
    unit: str,
) -> tuple[list[Placing], list[Standing]]:
    """Place the players, and build their rows from the top."""
    earned = league.totals()
    rows = {
        name: _row(total, earned.get(name), own_figures.get(name, NO_FIGURES), rates[name])
        for name, total in field.items()
    }
    if by == "points":
        placings = _by_points(league, earned, field, unit)
        before = _earlier_by_points(league, field, unit)
    else:
        placings = _by_field(by, rows, anonymous)
        before = _earlier_by_winnings(league.nights, field, unit) if by == "winnings" else {}
    has_begun = _has_begun(field, league)
    return placings, [
        _placed(rows[name], placing, before.get(name)) if has_begun else rows[name]
        for name, placing in from_the_top(placings)
    ]


def _has_begun(field: dict[str, Total], league: Points) -> bool:
    """Tell whether anything was played. A cup's players are listed before its first match."""
    is_played = any(total.rounds or total.winnings is not None for total in field.values())
    return is_played or bool(league.nights or league.adjustments)


def _worded_for_order(league: Points, player: str | None, scoring: Scoring, by: str) -> Points:
    """Leave the tie-breaks out of a table that is not ordered by points, and say so."""
    if by == "points":
        return league
    notes = list(league.notes)
    if league.scored and player in league.guests:
        notes.append(f"{guest_words(player)} This table is by {by}.")
    if league.scored and scoring.tie_breaks:
        notes.append("Tie-breaks apply only to a table that is ordered by points.")
    return league._replace(ties="", notes=notes)


def _lead(race: Race, rows: list[Standing]) -> Lead | None:
    if len(rows) < 2 or race.by not in SUBJECTS:
        return None
    return luck.lead(race, is_level=rows[0].place == rows[1].place)


def _refuse_what_is_missing(
    unit: str | None, every_unit: list[str], by: str | None, league: Points
) -> None:
    if unit and unit not in every_unit:
        with about("unit"):
            raise unknown("unit", unit, every_unit)
    if by == "points" and not league.scored:
        why = league.notes[0] if league.notes else why_no_points(league.nights)
        raise TrackerError("There are no points to order by. ", why, field="by")


def _competitors(
    everything: list[Total], league: Points, subject: str, unit: str
) -> dict[str, Total]:
    """Gather each player's total. A table of points has every unit, and no guest."""
    field = {each.player: each for each in everything if each.unit == unit}
    if subject != "points":
        return field
    field = _with_other_units(field, everything, league, unit)
    return {name: total for name, total in field.items() if name not in league.guests}


def _with_enough_nights(
    field: dict[str, Total], own_figures: dict[str, Figures], side_games: Counter[str], least: int
) -> dict[str, Total]:
    """Keep the players with `least` nights. A tournament of dealt or played hands counts as one."""
    return {
        name: each
        for name, each in field.items()
        if max(each.tournaments - side_games[name], own_figures.get(name, NO_FIGURES).nights)
        >= least
    }


def _side_games(nights: list[LeagueNight], unit: str) -> Counter[str]:
    """Count each player's tournaments that are not counted as nights. An award is no tournament."""
    counting = {night.tournament for night in counted_nights(nights)}
    others = (n for n in nights if n.tournament not in counting and not n.is_award)
    played = {(n.tournament, f.player) for n in others for f in n.finishes if f.unit == unit}
    return Counter(player for _, player in played)


def _subject_and_unit(
    scope: Scope, everything: list[Total], league: Points, by: str | None
) -> tuple[str, str]:
    """Choose what the table is of, and its unit.

    They are the same for everyone, unless the one player who is asked for has no row there.
    """
    by, every_unit = by if by in SUBJECTS else None, units(everything)
    own = [each for each in everything if each.player_id == scope.player_id]
    own_units = units(own) or every_unit
    if league.scored and (by == "points" or not (by or scope.player in league.guests)):
        unit = scope.unit or min(_units_of(league.scored), key=every_unit.index)
        if by or unit in own_units or not own or _has_scored(own[0].player, league):
            return "points", unit
    unit = scope.unit or min(own_units, key=every_unit.index)
    return by or _unscored_subject([each for each in everything if each.unit == unit]), unit


def _has_scored(player: str, league: Points) -> bool:
    return any(player in each.scores for each in league.scored)


def _unscored_subject(field: list[Total]) -> str:
    """Order by winnings, unless there are only matches, which pay nothing."""
    has_money = any(each.winnings is not None for each in field)
    return "wins" if any(each.matches for each in field) and not has_money else "winnings"


def _units_of(scored: Iterable[ScoredNight]) -> set[str]:
    return {finish.unit for each in scored for finish in each.night.finishes}


def _with_other_units(
    shown: dict[str, Total], everything: list[Total], league: Points, unit: str
) -> dict[str, Total]:
    """Count the tournaments and titles behind the points, in any unit and among the members."""
    # Most scores are in the table's unit and at the night's own place, and so change nothing.
    elsewhere: dict[str, set[str]] = defaultdict(set)
    titles: Counter[str] = Counter()
    for each in league.scored:
        for name, score in each.scores.items():
            if score.finish.unit != unit:
                elsewhere[name].add(each.night.tournament)
                titles[name] += score.place == 1
            elif score.place != score.finish.place:
                titles[name] += (score.place == 1) - (score.finish.place == 1)
    for each in league.scored if elsewhere else ():
        for name in each.scores.keys() & elsewhere.keys():
            if each.scores[name].finish.unit == unit:
                elsewhere[name].discard(each.night.tournament)
    ids = {each.player: each.player_id for each in everything}
    ids |= {each.player: each.player_id for each in league.adjustments}
    played = {name for each in league.scored for name in each.scores}
    played.update(each.player for each in league.adjustments)
    found = dict(shown)
    for name in played & ids.keys():
        total = shown.get(name) or Total(ids[name], name, unit)
        tournaments = total.tournaments + len(elsewhere[name])
        found[name] = replace(total, tournaments=tournaments, titles=total.titles + titles[name])
    return found


def _row(total: Total, points: Decimal | None, own: Figures, rates: Rates) -> Standing:
    """Build a player's row, as yet without a place."""
    return Standing(
        place=None,
        player=total.player,
        tournaments=total.tournaments,
        titles=total.titles,
        points=points,
        rounds=total.rounds,
        wins=total.wins,
        ties=total.ties,
        losses=total.losses,
        winnings=amount(total.winnings),
        unit=total.unit,
        incomplete=total.incomplete,
        **own._asdict(),
        **rates.cells(),
    )


def _placed(row: Standing, placing: Placing, before: int | None) -> Standing:
    return row._replace(
        place=placing.place,
        movement=None if before is None else before - placing.place,
        tie_break=placing.decisions[-1].tie_break if placing.decisions else None,
    )


def _by_score(scores: Mapping[str, Any]) -> list[Placing]:
    """Place players from the greatest score down. Players with no score come last."""
    levels = defaultdict(list)
    for name, score in scores.items():
        levels[score].append(name)
    found, place = [], 1
    for score in [*sorted(levels.keys() - {None}, reverse=True), None]:
        found.append(Placing(place, levels[score]))
        place += len(levels[score])
    return found


def from_the_top(placings: Iterable[Placing]) -> Iterator[tuple[str, Placing]]:
    """List the players with their placings. Players who share a place come by name."""
    for each in placings:
        for name in sorted(each.players, key=by_name):
            yield name, each


def _field_of(by: str, rows: Iterable[Standing | Total]) -> str:
    """Name the field that an order goes by. Where no round was played, a win is a night won."""
    if by == "wins" and not any(row.rounds for row in rows):
        return "titles"
    return by.replace("-", "_")


def _by_field(by: str, rows: Mapping[str, Standing], anonymous: Sequence[str]) -> list[Placing]:
    """Place players by a sortable field. A figure that nobody has is refused."""
    order, field = ORDERS[by], _field_of(by, rows.values())
    scores = {name: getattr(row, field) for name, row in rows.items()} | dict.fromkeys(anonymous)
    if order.needs and rows and all(score is None for score in scores.values()):
        raise _no_figure(by, sum(row.incomplete for row in rows.values()))
    sign = -1 if order.lowest_first else 1
    return _by_score({name: score and sign * score for name, score in scores.items()})


def _no_figure(by: str, incomplete: int) -> TrackerError:
    if not (incomplete and ORDERS[by].needs_money):
        return TrackerError(f"No night here gives {ORDERS[by].needs}, to order by.", field="by")
    return TrackerError(
        f"There is no {by} to order by, as the results are incomplete: the files do not give"
        f" all that was paid or won in {counted(incomplete, 'result')}. ",
        Command("results"),
        " marks them, and ",
        Command("results edit"),
        " fills one in.",
        field="by",
    )


def _by_points(
    league: Points, earned: Mapping[str, Decimal], shown: Collection[str], unit: str
) -> list[Placing]:
    """Place the players of `shown` by their points. Players with none share the last place."""
    points = {name: own for name, own in earned.items() if name in shown}
    rest = Placing(len(points) + 1, [name for name in shown if name not in points])
    return [*league_table.placings(league.scored, points, unit, league.tie_breaks), rest]


def _earlier_by_points(league: Points, shown: Collection[str], unit: str) -> dict[str, int]:
    """Find each player's place by points before the last night."""
    if len(league.scored) < 2:
        return {}
    then = league_table.totals_before_the_last_night(
        league.scored, league.adjustments, league.decimals
    )
    points = {name: own for name, own in then.items() if name in shown}
    return _places(league_table.placings(league.scored[:-1], points, unit, league.tie_breaks))


def _earlier_by_winnings(
    nights: list[LeagueNight], shown: dict[str, Total], unit: str
) -> dict[str, int]:
    """Find the places before the last night, in a table that only nights have made."""
    if any(each.rounds for each in shown.values()):
        return {}
    played = [own for n in nights if (own := [f for f in n.finishes if f.unit == unit])]
    earlier: dict[str, int | None] = {}
    for finish in (finish for night in played[:-1] for finish in night if finish.player in shown):
        so_far = earlier.setdefault(finish.player, None)
        if finish.winnings is not None:
            earlier[finish.player] = (so_far or 0) + finish.winnings
    return _places(_by_score(earlier))


def _places(placings: Iterable[Placing]) -> dict[str, int]:
    return {name: each.place for each in placings for name in each.players}


def _too_few_note(count: int, least: int) -> list[str]:
    if not count:
        return []
    return [f"Left out, with fewer than {counted(least, 'night')}: {counted(count, 'player')}."]


def _row_notes(rows: list[Standing], limit: int | None, anonymous: Sequence[str]) -> Iterator[str]:
    yield from incomplete_note(sum(row.incomplete for row in rows))
    if any(row.player in anonymous for row in rows[:limit]):
        yield "A room's anonymous seats are added up in one line; CSV and JSON list each."
    if any(row.duplicate_deals for row in rows):
        yield luck.PAIRED


def _other_units_note(scope: Scope, every_unit: list[str], league: Points, unit: str) -> list[str]:
    others = ", ".join(each for each in every_unit if each != unit)
    if scope.unit or not others:
        return []
    if _units_of(league.scored) - {unit}:
        start = f"Points are from every unit, but winnings are in {unit} only."
    else:
        start = f"This is in {unit} only."
    return [Message(f"{start} There is also {others}; see ", Flag("unit"), ".")]


def standings_answer(found: Standings, *, for_people: bool = True) -> Answer[Standing]:
    """Give the rows with their notes, and choose the columns that people are shown."""
    hidden = _idle_fields(found)
    captions = [] if "points" in hidden else [found.points.description]
    if found.rows and not found.has_begun:
        captions = ["No match has been played yet, so nobody has a place."]
    lead = found.lead
    # A league's champion is not told that the title may be luck.
    doubts = [lead.words] if lead and lead.is_news and (lead.is_of_cards or not for_people) else []
    before, after = (
        [Message(words, topic=Topic.CAPTION) for words in own] for own in (captions, doubts)
    )
    # Programs know a row's fields, and a file's columns, by where they stand. The rates came
    # to the file before the figures of nights did, and to the row after.
    early = RATE_COLUMNS[: RATE_COLUMNS.index("expected_bb_100")]
    others = [field for field in Standing._fields if field not in early]
    at = others.index("nights")
    return Answer(
        Standing,
        found.rows,
        [*before, *found.notes, *after],
        hidden=hidden,
        for_people=lambda table: _for_people(found, table),
        order=[*others[:at], *early, *others[at:]],
    )


def _idle_fields(found: Standings) -> list[str]:
    """List what the selection has none of, and the figures that the table is not ordered by."""
    idle = [] if any(row.rounds for row in found.rows) else ["rounds", "wins", "ties", "losses"]
    idle += unused(Standing._fields, found.rows, "titles", "incomplete")
    for field in ("points", "winnings", "movement", "tie_break"):
        if all(getattr(row, field) is None for row in found.rows):
            idle.append(field)
    if "winnings" in idle and (found.by != "winnings" or not found.has_begun):
        idle.append("unit")
    return idle + [by.replace("-", "_") for by in ORDERS if by not in (*SUBJECTS, found.by)]


def _for_people(found: Standings, table: Table) -> Table:
    """Join each rate with its interval, and give the anonymous seats no place."""
    cells = {name: [getattr(row, name) for row in found.rows] for name in table.columns}
    cells["place"] = [None if row.player in found.anonymous else row.place for row in found.rows]
    rates = luck.compact([found.rates[row.player] for row in found.rows], intervals=found.has_cards)
    # One round, such as a ladder, has no rate worth the name.
    if all(row.rounds <= 1 for row in found.rows):
        rates = {}
    cells = {
        name: own
        for name, own in (cells | rates).items()
        if name in rates or name not in RATE_COLUMNS
    }
    spare = {name: replace(table.styles[name], spare=at) for at, name in enumerate(_spare(found))}
    rows = list(zip(*cells.values(), strict=True))
    return table._replace(columns=list(cells), rows=rows, styles={**table.styles, **spare})


def _spare(found: Standings) -> list[str]:
    """List what a table that is too wide gives up, from the first to go. Its order always shows."""
    rounds = ["ties", "losses", "win_rate", "per_round", "bb_100", "rounds", "wins"]
    if any(found.rates[row.player].refined.due_squares for row in found.rows):
        rounds = [*rounds[:3], "wins", "rounds", "expected_bb_100", "per_round", "bb_100"]
    nights = ["incomplete", "titles", "tie_break", "movement", "tournaments"]
    if found.by == "wins":
        rounds.append(rounds.pop(rounds.index("win_rate")))
    is_of_rounds = found.by in ("wins", "winnings") and any(row.rounds for row in found.rows)
    spare = [*nights, "points", *rounds] if is_of_rounds else [*rounds, *nights, "points"]
    return [name for name in spare if name != found.field]
