"""Find the header of a list of matches, and work out what each of its columns holds."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from tracker.errors import Unreadable, quoted, unknown
from tracker.messages import Flag, Message
from tracker.names import some
from tracker.readers.hidden import MARKS
from tracker.readers.sheets import amounts, cells, columns, dates, grid
from tracker.readers.sheets.columns import filled, mostly
from tracker.readers.sheets.grid import Row

FIELDS = (
    *("first", "second", "winner", "loser", "match", "score", "score1", "score2", "draw"),
    *("shootout", "shootout1", "shootout2", "status", "date", "time", "round", "event", "season"),
)
VERSUS = re.compile(r"\s+(?:v|vs|versus)\.?\s+", re.IGNORECASE)

_DEPTH = 40

# The patterns below are for headers without spaces or punctuation, and with their digits last.
_PERSON = "(?:player|p|team|name|side|competitor|participant|spieler|joueur|jugador|opponent)"
Sides = tuple[str, str]
_NUMBERED = (f"{_PERSON}(?:name)?(?:1|a|one)(?:name)?", f"{_PERSON}(?:name)?(?:2|b|two)(?:name)?")
_HOME_AND_AWAY = (f"(?:home|heim){_PERSON}?", f"(?:away|visitors?|visiting|guest|gast){_PERSON}?")
_COLOURS = (f"white{_PERSON}?", f"black{_PERSON}?")
_WINNER_AND_LOSER = (
    f"(?:winner|winning|won|sieger|gewinner){_PERSON}?",
    f"(?:loo?ser|losing|lost|verlierer){_PERSON}?",
)
_OPPONENT = (
    "player(?:name)?|name|challenger",
    "opponent(?:name)?|against|versus|vs|gegner|defender",
)
_ORDINALS = (("first(?:player)?", "second(?:player)?"), ("a", "b"))
_SIDES = (_NUMBERED, _HOME_AND_AWAY, _COLOURS, _WINNER_AND_LOSER, _OPPONENT, *_ORDINALS)

_POINTS = "(?:scores?|points|pts|goals|games|gameswon|wins|legs|frames|sets|punkte|result)"
_SHOOTOUT = (
    "(?:penaltyshootout|penalties|penalty|pens?|pks?|pso|shootout|so|tiebreak(?:er)?|tb|elfmeter)"
    "(?:score|goals|result)?"
)
_PATTERN_BY_FIELD = {
    "match": "match|matchup|fixture|pairing|players|game",
    "winner": "winner|winnername|matchwinner|wonby|whowon|victor|sieger|gewinner|won|win",
    "score": "scores?|finalscore|matchscore|result|outcome|ergebnis|wl|wld|wdl|winloss",
    "draw": "draw|drawn|tie|tied",
    "event": "event|eventname|tournament|tournamentname|tourney|competition|turnier",
    "status": "(?:match|game|fixture|result)?(?:status|state)|resulttype|termination"
    "|played|completed?|finished",
    "round": "(?:round|rnd|rd|runde|ronde|week|wk|matchweek|gameweek|matchday|spieltag|stage)"
    "(?:no|number|name)?",
}
# These may say that a match was not played, among much else.
_COMMENT = re.compile("notes?|comments?|remarks?|info|type|walkover|wo|forfeit(?:ed)?|void")
_COUNTER = re.compile("(?:match|game)?(?:no|nr|num|number|id)|match|game|leg")
_EXTRA_TIME = re.compile(f"(?:home|away|{_PERSON})?(?:a?et|ot|extratime|overtime){_POINTS}?[12ab]?")
_SET = re.compile("(?:set|game|g|s|satz)(?:score)?[1-9]|(?:st|nd|rd|th)set[1-9]")
# A third at the table makes it no match.
_THIRD = re.compile(f"{_PERSON}(?:name)?(?:3|c|three)|third(?:place)?|rd(?:place)?3|runnerup")
# One of the two players of a side in doubles: `Team 1 Player 2`, `Red offense`, `Winner B`.
_PARTNER = re.compile(r"\w*(?:partner|teammate)\w*")
_SEAT = re.compile(
    r"(?:(?:team|side|pair|t|player|p)?[12ab]|home|away|red|blue|white|black|yellow|winn(?:er|ing)"
    r"|los(?:er|ing)|opp(?:onent)?)s?(?:team)?"
    r"(?:(?:player|p|name)?[12ab]|offen[cs]e|defen[cs]e|attack(?:er)?|defender|front|back|goalie)"
    r"|(?:player|p)[12ab](?:team[12ab]|home|away)"
)
_OF_A_NIGHT = {"place", "buy-in", "paid", "prize", "net"}


class ListHeader(NamedTuple):
    row: Row
    delimiter: str
    # The header's index among the rows that are not empty.
    start: int
    # The column of each field. A winner and a loser are the first and the second.
    fields: dict[str, int]
    first_wins: bool = False
    # Whether each row is one player's view, so that the opponent may have a row for it too.
    is_one_sided: bool = False
    is_chess: bool = False
    is_doubles: bool = False
    # The columns that hold the scores of sets, those of extra time, and comments.
    sets: Sequence[int] = ()
    extra_time: Sequence[int] = ()
    comments: Sequence[int] = ()
    # The column that numbers the matches.
    counter: int | None = None

    def cell(self, row: Row, field: str) -> str:
        return row.cell(self.fields[field]) if field in self.fields else ""


def find(head: str, chosen: Mapping[str, str]) -> ListHeader | None:
    """Find the first row that names two sides, and is not the header of a night's results."""
    for delimiter, sample in grid.samples(head):
        for index, row in enumerate(sample[:_DEPTH]):
            blank = ListHeader(row, delimiter, index, {})
            if found := _Columns(row, sample[index + 1 :], chosen).header(blank):
                return found
            # The cells below a header of results are not headers, whatever they say.
            if sum(bool(columns.guess_field(cell)) for cell in row.cells) > 2:
                break
    return None


def chosen_fields(given: Mapping[str, str]) -> dict[str, str]:
    """Check the fields that the user named with `--column`."""
    chosen = {field.strip().lower(): header.strip() for field, header in given.items()}
    for field in chosen.keys() - {*FIELDS, *MARKS}:
        raise Unreadable(Message(Flag("columns"), f": {unknown('field', field, FIELDS)}"))
    return {field: header for field, header in chosen.items() if field in FIELDS}


def advice(head: str) -> str | None:
    """Say how to import a table of two columns of names whose headers are not known."""
    for _, sample in grid.samples(head):
        for at, row in enumerate(sample[:5]):
            below = [each for each in sample[at + 1 :] if len(each.cells) == len(row.cells)]
            named = [text for c, text in enumerate(row.cells) if text and _holds_names(below, c)]
            if any(_THIRD.fullmatch(columns.squashed(text[:60])) for text in named):
                return None
            if len(named) > 1 and len(below) * 2 >= len(sample) - at:
                there = some(map(quoted, filter(None, row.cells)), 12)
                return Message(
                    f"The headers are {there}. For a list of matches, pass ", _options(named)
                )
    return None


def _options(named: list[str]) -> str:
    won = [text for text in named if re.fullmatch(_WINNER_AND_LOSER[0], columns.squashed(text))]
    if len(named) == 2 and len(won) == 1:
        lost = named[1 - named.index(won[0])]
        return Message(columns.option("winner", won[0]), " ", columns.option("loser", lost))
    return Message(
        Flag("columns"),
        " winner=HEADER ",
        Flag("columns"),
        " loser=HEADER, or else first=, second= and score=",
    )


def _holds_names(rows: Sequence[Row], column: int) -> bool:
    def is_name(text: str) -> bool:
        is_other = amounts.figure(text) or dates.spelling(text) or cells.tick(text) is not None
        return bool(cells.words(text)) and not (is_other or cells.is_prose(text))

    return mostly(is_name, filled(rows, column))


def _is_date(text: str) -> bool:
    found = None if amounts.figure(text) else dates.spelling(text)
    # Without a year, `3-2` is a score.
    return bool(found and (found.dmy.year or cells.words(text)))


def _is_score(text: str) -> bool:
    return cells.has_digit(text[1:]) and "-" in text


class _Columns:
    """Gives the columns of one row of headers to fields, each column at most once."""

    def __init__(self, row: Row, below: Sequence[Row], chosen: Mapping[str, str]) -> None:
        self.row, self.below, self.chosen = row, below, chosen
        named = {field: columns.find_header(text, row.cells) for field, text in chosen.items()}
        self.fields = {field: column for field, column in named.items() if column is not None}
        self.is_told = not self.fields.keys().isdisjoint(("first", "second", "loser", "match"))
        # The headers that have no field yet, by column.
        self.free = {
            column: columns.squashed(text[:60])
            for column, text in enumerate(row.cells)
            if text and column not in self.fields.values()
        }

    def header(self, blank: ListHeader) -> ListHeader | None:
        """Fill in a header, or return None if this row heads no list of matches."""
        sides = next((pair for pair in _SIDES if all(map(self._matching, pair))), None)
        first_wins = "loser" in self.fields or (sides == _WINNER_AND_LOSER and not self.is_told)
        sides = _WINNER_AND_LOSER if first_wins else sides
        has_players = self._take_players(sides, first_wins)
        if self._is_doubles(has_players):
            return blank._replace(is_doubles=True)
        if not has_players:
            return None
        self._take_results(sides or _NUMBERED)
        self._take_dates()
        if not (self.is_told or self._is_of_matches(sides)):
            return None
        return self._with_details(blank, sides)._replace(first_wins=first_wins)

    def _matching(self, pattern: str | re.Pattern[str]) -> list[int]:
        return [column for column, text in self.free.items() if re.fullmatch(pattern, text)]

    def _give(self, field: str, among: Sequence[int]) -> None:
        """Give a field the first of some columns, unless it has one or the user left it out."""
        if among and field not in self.fields and field not in self.chosen:
            self.fields[field] = among[0]
            del self.free[among[0]]

    def _take(self, *fields: str) -> None:
        for field in fields:
            self._give(field, self._matching(_PATTERN_BY_FIELD[field]))

    def _cells(self, field: str) -> list[str]:
        return filled(self.below, self.fields[field]) if field in self.fields else []

    def _take_players(self, sides: Sides | None, first_wins: bool) -> bool:
        roles = ("winner", "loser") if first_wins else ("first", "second")
        for role, pattern in zip(roles, sides or (), strict=False):
            self._give(role, self._matching(pattern))
        if self.fields.keys() >= set(roles):
            self.fields["first"], self.fields["second"] = map(self.fields.pop, roles)
            return True
        self._take("match")
        return not first_wins and mostly(VERSUS.search, self._cells("match"))

    def _is_doubles(self, has_players: bool) -> bool:
        """Tell whether four players are named, with no column for the name of each team."""
        spelt = [re.sub(r"[\W_]", "", cells.plain(text[:60])) for text in self.row.cells]
        partners = {c for c, text in enumerate(spelt) if _PARTNER.fullmatch(text)}
        seats = {c for c, text in enumerate(spelt) if _SEAT.fullmatch(text)} | partners
        seats = {column for column in seats if _holds_names(self.below, column)}
        if self.is_told or (has_players and len(seats) >= 4):
            return False
        return len(seats) >= (2 if seats & partners else 4)

    def _take_results(self, sides: Sides) -> None:
        if self.chosen.get("score") != "" and self.fields.keys().isdisjoint(("score", "score2")):
            self._take_pair("score", _POINTS, sides)
        self._take("winner", "score", "draw", "event")
        if "score" in self.fields:
            # As in `Result,Score`, with W or L in the one and 3-2 in the other.
            self._give("winner", self._matching(_PATTERN_BY_FIELD["score"]))

    def _take_pair(self, field: str, noun: str, sides: Sides) -> None:
        """Take `Score 1` and `Score 2`, `Home goals` and `Away goals`, or `Score` twice."""
        first = self._owned(noun, f"(?:{sides[0]}|{_NUMBERED[0]})s?|1|a|one|for|own|my|w")
        second = self._owned(noun, f"(?:{sides[1]}|{_NUMBERED[1]})s?|2|b|two|against|opp|l")
        bare = self._matching(noun)
        twice = [c for c in bare if sum(self.free[c] == self.free[other] for other in bare) == 2]
        # The last is `Score,Score.1`, as pandas writes two headers of one name.
        pairs = (first + second, twice, bare[:1] + second, bare[:1] + first)
        pair = next((pair for pair in pairs if len(pair) == 2), None)
        if pair and f"{field}1" not in self.fields:
            self._give(f"{field}1", pair[:1])
            self._give(f"{field}2", pair[1:])

    def _owned(self, noun: str, whose: str) -> list[int]:
        owners = {c: re.subn(noun, "", text, count=1) for c, text in self.free.items()}
        return [c for c, (owner, n) in owners.items() if n and re.fullmatch(whose, owner)][:1]

    def _take_dates(self) -> None:
        """Take the season and the date by their headers, or else any column of dates."""
        for field in ("season", "date"):
            self._give(field, [c for c in self._headed(field) if self._is_sure(c)])
        self._give("date", self._holding(_is_date, self.free))
        # A number such as 20260105 is a date only under a header such as `Day`.
        numbers = self._holding(amounts.figure, self._headed("date"))
        self._give("date", self._holding(lambda t: len(t) > 4 and dates.spelling(t), numbers))

    def _headed(self, field: str) -> list[int]:
        found = {column: columns.guess_field(self.row.cells[column]) for column in self.free}
        return [column for column, guess in found.items() if guess and guess.field == field]

    def _is_sure(self, column: int) -> bool:
        guess = columns.guess_field(self.row.cells[column])
        return bool(guess and guess.sure)

    def _holding(self, test: Callable[[str], object], among: Iterable[int]) -> list[int]:
        return [column for column in among if mostly(test, filled(self.below, column))]

    def _with_details(self, blank: ListHeader, sides: Sides | None) -> ListHeader:
        """Take the columns that only a list of matches has, once it is known to be one."""
        self._take("status", "round")
        clocks = self._matching(
            r"(?:start|match|game|utc)?(?:time|date)?(?:time|stamp)?|kickoff|ko"
        )
        self._give("time", self._holding(dates.clock, clocks))
        self._take_pair("shootout", _SHOOTOUT, sides or _NUMBERED)
        either = f"{_SHOOTOUT}(?:winner)?|(?:winner|won)(?:on|by|after)?{_SHOOTOUT}"
        self._give("shootout", self._matching(either))
        has_score = "score" in self.chosen or not self.fields.keys().isdisjoint(("score", "score1"))
        numbers = [c for c in self.free if self.row.cells[c] == "#"] + self._matching(_COUNTER)
        return blank._replace(
            fields=self.fields,
            is_one_sided=sides == _OPPONENT,
            is_chess=sides == _COLOURS,
            sets=() if has_score else self._holding(_is_score, self._matching(_SET)),
            extra_time=self._matching(_EXTRA_TIME),
            comments=() if "status" in self.chosen else self._matching(_COMMENT),
            counter=next(iter(self._holding(str.isdecimal, numbers)), None),
        )

    def _is_of_matches(self, sides: Sides | None) -> bool:
        """Tell a list of matches from a sheet of results with headers much like it."""
        has_scores = "score1" in self.fields
        if self._matching(_THIRD):
            # Four players with two scores are teams. Taken here, they are refused by name.
            return has_scores and not self._matching(f".*{_POINTS}.*3|.*3{_POINTS}")
        names = self._cells("first") + self._cells("second")
        # Players who are called `Player 1` and `Player 2` have their points below their names.
        if not has_scores and mostly(lambda text: amounts.figure(text) or cells.tick(text), names):
            return False
        # `First` and `Second` are as likely to be a night's places.
        if sides in _ORDINALS and not (has_scores or "winner" in self.fields):
            return mostly(_is_score, self._cells("score"))
        return not self._has_results_of_nights(sides, has_names=bool(names))

    def _has_results_of_nights(self, sides: Sides | None, has_names: bool) -> bool:
        known = {
            c: found.field for c, text in self.free.items() if (found := columns.guess_field(text))
        }
        figures = {known[column] for column in self._holding(amounts.is_figure, known)}
        if "player" in known.values() and (figures.intersection(columns.MEASURES) or not has_names):
            return True
        if "score1" in self.fields or sides == _WINNER_AND_LOSER:
            return False
        # Partners share a place, and a player's night may name an opponent in passing.
        return not figures.isdisjoint(_OF_A_NIGHT if sides == _OPPONENT else {"place"})


def has_teams(header: ListHeader) -> bool:
    thirds = (_THIRD.fullmatch(columns.squashed(text[:60])) for text in header.row.cells)
    return header.is_doubles or any(thirds)
