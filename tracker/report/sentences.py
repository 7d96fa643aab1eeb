"""What the formats of a report say in the same words."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from tracker import __version__, money
from tracker.days import day_words
from tracker.hands.stats import ENOUGH, Frequency
from tracker.matches.matches import Match
from tracker.matches.meetings import Record
from tracker.messages import Command, Flag, Message, joined, without_advice
from tracker.names import counted, ordinal, some
from tracker.report.content import STYLED, Report, UnitReport, season_words
from tracker.report.dues import Dues
from tracker.report.events import PlayerResult, ReportedTournament
from tracker.report.matchplay import Draw
from tracker.report.tallies import CROSSED, Dealt
from tracker.rules import rule_set

HOUSE_WORDS = "What the house took in fees, rake and kitties, less what it added to prizes."
RECORD_WORDS = (
    "Against an opponent, 3–1 is wins and losses, and +20 : -5 is what each of the two won while"
    " both played."
)
# Each figure of playing style: its heading, and what it counts.
STYLE = {
    "vpip": ("VPIP", "called or raised before the flop"),
    "pfr": ("PFR", "raised before the flop"),
    "three_bet": ("3-bet", "raised a raise"),
    "fold_to_three_bet": ("Fold to 3-bet", "gave up their own raise to one"),
    "four_bet": ("4-bet", "raised a 3-bet"),
    "steal": ("Steal", "raised first from a late seat"),
    "cbet": ("C-bet", "followed a raise with a bet on the flop"),
    "fold_to_cbet": ("Fold to c-bet", "gave up to such a bet"),
    "wtsd": ("WTSD", "went from the flop to a showdown"),
    "won_at_showdown": ("Won at showdown", "collected there"),
    "aggression": ("Aggression", "bet or raised from the flop on, where others call or fold"),
}
# More files of one format than this are counted, not named.
_FILES = 8


def signed(number: Decimal | None) -> str:
    return "" if number is None else f"{number:+,}" if number else "0"


def percent(share: float | None) -> str:
    """Write a share with two significant digits, however small it is."""
    if not share:
        return "" if share is None else "0%"
    decimals = max(1, 1 - Decimal(share * 100).adjusted())
    return f"{share:.{decimals}%}"


def frequency(figure: Frequency) -> str:
    if not figure.chances:
        return ""
    share = round(Decimal(100 * figure.count) / figure.chances, 1)
    return f"{share}%*" if figure.too_few else f"{share}%"


def move(places: int | None) -> str:
    if places is None:
        return "new"
    return f"{'▲' if places > 0 else '▼'}{abs(places)}" if places else "–"


def subtitle(report: Report) -> list[str]:
    """Name the season, unless the title names it, and the first and last days."""
    season = report.season and season_words(report.season)
    days = [day for part in report.parts for event in part.events for day in event.days]
    return [each for each in (season != report.title and season, days_words(days)) if each]


def days_words(days: Sequence[dt.date]) -> str:
    """Write the first and the last of some days, or the only one."""
    return " – ".join(dict.fromkeys(day_words(end(days)) for end in (min, max) if days))


def sizes(*parts: UnitReport) -> list[str]:
    """Count what is told of: `9 players`, `1,000 rounds`. A player of two units counts once."""
    players = {r.player for p in parts for r in p.standings.rows if r.player not in p.anonymous}
    rounds = matches = 0
    for part in parts:
        own = [part.standings.totals[row.player] for row in part.standings.rows]
        is_field = own[1:] or own[0].player in part.anonymous
        rounds += part.rounds.total() if is_field else own[0].rounds - own[0].matches
        matches += sum(each.matches for each in own) // (2 if own[1:] else 1)
    counts = {"player": len(players), "tournament": len({e.name for p in parts for e in p.events})}
    nouns = {part.round_word for part in parts if part.rounds}
    counts["hand" if nouns == {"hand"} else "round"] = rounds
    found = [counted(n, noun) for noun, n in counts.items() if n]
    if any(row.player in part.anonymous for part in parts for row in part.standings.rows):
        found.insert(bool(players), "anonymous seats")
    return [*found, counted(matches, "match", "matches")] if matches else found


def has_other_units(part: UnitReport) -> bool:
    """Whether some of its points were earned in another unit."""
    # The tournaments are slow to list, and most clubs have one unit.
    finishes = (finish for night in part.standings.points.nights for finish in night.finishes)
    is_mixed = any(finish.unit != part.unit for finish in finishes)
    return is_mixed and any(each.unit != part.unit for each in part.events)


def unit_words(part: UnitReport) -> str:
    unit = "play money" if part.unit == money.PLAY else part.unit
    return f"Points, and winnings in {unit}" if has_other_units(part) else f"Played for {unit}"


def units_words(report: Report) -> str:
    first = report.main
    shown = "points" if first.standings.by == "points" else first.unit
    return (
        f"Winnings are in {len(report.units)} units, which are never added: each has its own table."
        f" The leaders here are by {shown}."
    )


def brief_notes(report: Report, own: Iterable[str]) -> Iterator[str]:
    """Give the notes without their advice, which is for the organiser; then the units left out."""
    for note in dict.fromkeys([*report.notes, *own]):
        yield without_advice(note).replace("`", "")
    if others := report.units[1:]:
        yield f"Not in this table: what was won in {', '.join(others)}."


def result_words(part: UnitReport, event: ReportedTournament, result: PlayerResult) -> str:
    """Write a result: `1st, +70 in Night 2`."""
    won = signed(result.winnings)
    won += f" {event.unit}" if won and event.unit != part.unit else ""
    place = ordinal(result.place, grouped=True) if result.place else ""
    return f"{', '.join(filter(None, (place, won)))} in {event.name}"


def dropped_note(events: Iterable[ReportedTournament], marked: str) -> str:
    if not any(result.dropped for event in events for result in event.results):
        return ""
    return f"Points that are {marked} do not count: the player has enough better nights."


def no_plan(dues: Dues) -> str:
    return "There is no plan of payments yet. " + (dues.obstacle or "")


def square_words(report: Report, unit: str) -> str:
    """Say that nothing is owed, and in what, if something else may be."""
    where = f" in {unit}" if len(report.dues) > 1 else ""
    return f"Nothing is owed{where}{' for this season' if report.earlier_debts else ''}."


def owed_words(dues: Dues) -> str:
    if dues.paid:
        return f"This is what is still owed, after {counted(len(dues.paid), 'payment')}."
    return "If nothing has changed hands yet, this squares the winnings."


def both_winnings(record: Record) -> str:
    """Write what each of two players won while both played: `+120 : -45`."""
    sides = (record.own_winnings, record.opponent_winnings)
    return " : ".join(signed(money.decimal(each)) for each in sides)


def record_words(record: Record) -> str:
    """Write how a player did against another: both sides' winnings, or wins and losses."""
    if record.is_by_money:
        return both_winnings(record)
    ties = f", {counted(record.ties, 'tie')}" if record.ties else ""
    return f"{record.wins:,}–{record.losses:,}{ties}"


def met_words(record: Record, round_word: str = "round") -> str:
    noun = "night" if record.is_nights else "match" if record.is_matches else round_word
    return counted(record.met, noun)


def crossed_note(part: UnitReport) -> str:
    count = len(part.standings.rows)
    if count <= CROSSED:
        return ""
    among = f"Among the first {CROSSED} of {count:,} players{regulars_words(part, CROSSED)}; "
    return Message(among, Command("versus"), " has every pair.")


def profiles_note(part: UnitReport) -> str:
    shown, count = len(part.profiles), len(part.standings.rows) - len(part.anonymous)
    if shown >= count:
        return ""
    first = f"The first {shown} of {count:,} players{regulars_words(part, shown)}; "
    return Message(first, Flag("player"), " reports on any.")


def regulars_words(part: UnitReport, count: int) -> str:
    """Say so if the first few players are not simply the top of the table."""
    is_top = set(part.subject.regulars(count)) == set(part.subject.listed[:count])
    return "" if is_top else ", passing over those who played little"


def style_figures(part: UnitReport) -> list[str]:
    """List the figures of style that someone had a chance at."""
    return [name for name in STYLE if any(getattr(each, name).chances for each in part.styles)]


def style_words(part: UnitReport) -> str:
    shown = style_figures(part)
    meanings = "; ".join(": ".join(STYLE[name]) for name in shown)
    words = [f"How often a player took each chance. {meanings}."] if shown else []
    if any(getattr(each, name).too_few for each in part.styles for name in shown):
        words.append(f"* rests on fewer than {ENOUGH} chances.")
    if len(part.styles) == STYLED:
        words.append(
            Message(f"These {STYLED} have the most hands; ", Command("stats"), " has everyone.")
        )
    return joined(" ", words)


def dealt_words(dealt: Dealt) -> str:
    words = [f"{counted(dealt.hands, 'hand')} under {dealt.rules} rules."]
    if dealt.deal:
        words.append(f"The odds are for {dealt.deal}.")
    if dealt.deal and dealt.is_partial:
        words.append("Only hands that were shown down are counted, and those tend to be stronger.")
    return " ".join(words)


def outcome(match: Match) -> tuple[str, str, str, str]:
    """Word a match with the winner first: `Ada`, `beat`, `Bo`, `3-1`."""
    turn = -1 if match.winner == match.second else 1
    one, other = (match.first, match.second)[::turn]
    score = "-".join((match.score or "").split("-")[::turn])
    return one, "beat" if match.winner else "drew with", other, score


def draw_words(draw: Draw) -> str:
    system = draw.system.replace("-", " ").capitalize()
    legs = ", two legs" if draw.bracket.terms.legs > 1 else ""
    return f"{system}, {counted(len(draw.names), 'player')}{legs}"


def pairings_words(draw: Draw, shown: int) -> str:
    resting = [draw.player(each.first) for each in draw.bracket.byes]
    words = [f"With a bye: {some(resting, 12)}."] if resting else []
    if (count := len(draw.bracket.ready)) > shown:
        words.append(
            Message(f"These are {shown} of {count:,}; ", Command("pairings"), " has them all.")
        )
    return joined(" ", words)


def draws_note(report: Report) -> str:
    shown, count = len(report.matchplay.draws), report.matchplay.started
    return _latest_note(shown, count, Command("bracket"), " has any.")


def matches_note(report: Report) -> str:
    shown, count = len(report.matchplay.latest), report.matchplay.played
    return _latest_note(shown, count, Command("matches"), " has them all.")


def _latest_note(shown: int, count: int, command: Command, ending: str) -> str:
    return Message(f"The latest {shown} of {count:,}; ", command, ending) if shown < count else ""


def about(report: Report) -> Iterator[tuple[str, Sequence[str]]]:
    """Say what the report was made from, as headings with their lines."""
    if report.season:
        yield "Season", [report.season]
    chosen = [f"{name}: {value}" for name, value in report.filters.items()]
    yield "Filters", chosen or ["None: all that is stored"]
    played = sorted({rules for part in report.parts for rules in part.rounds if rules})
    if played:
        yield "Rules", [f"{rules} ({rule_set(rules).summary})" for rules in played]
    scoring = dict.fromkeys(p.standings.points.description for p in report.parts if p.has_points)
    yield "Scoring", [f"Ordered by {report.main.standings.by}.", *filter(None, scoring)]
    if files := list(_sources(report)):
        yield "Sources", files
    yield "Made with", [f"tracker {__version__}"]


def _sources(report: Report) -> Iterator[str]:
    """Name the files where they are few and their names say something, and else count them."""
    by_format, typed = defaultdict(list), 0
    for name, format, _, is_typed in report.sources.rows:
        if is_typed:
            typed += 1
        else:
            by_format[format].append(str(name))
    for format, own in by_format.items():
        if own[_FILES:] or not any(re.match(r"[\W\d_]*[^\W\d_].*\.|[^.]*$", each) for each in own):
            yield f"{counted(len(own), 'file')} ({format})"
        else:
            yield from (f"{name} ({format})" for name in own)
    if typed:
        yield f"{counted(typed, 'change')} typed in"
