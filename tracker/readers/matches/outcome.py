"""Work out whether a row of a list was played, and who won: by a name, a word or the score."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker import names
from tracker.errors import TrackerError, quoted
from tracker.messages import Flag
from tracker.readers.matches.header import ListHeader
from tracker.readers.records import Outcome, Score, by_score
from tracker.readers.sheets import cells, columns, dates
from tracker.readers.sheets.grid import Row

_NUMBER = r"(?:-?[0-9]{1,9}(?:[.,][0-9]{1,4})?(?:e\+0[0-8])?)"
_SCORE = re.compile(rf"({_NUMBER}) ?(?:-|:|to) ?({_NUMBER})")
# A half as folding leaves it, or as it is typed.
_HALF = re.compile(r"([0-9]*?) ?1[/⁄]2(?![0-9])")
# A spreadsheet takes 3:2 for a time, and saves it as 03:02:00.
_AS_TIME = re.compile(r"(\d{1,3}):(\d\d):00(?: ?([ap])m)?")

# The parts of a longer score: `6-4 7-6(5)`, `1-1 (4-3 pens)`, `1 (4) - 1 (3)`, `3-6 2-1 ret`.
_PAIR = r"(\d{1,3}) ?[-:] ?(\d{1,3})"
_BRACKETED = re.compile(r"\([^()]*\)")
_OWN_SHOOTOUT = re.compile(r"(\d+) ?\((\d+)\)|\((\d+)\) ?(\d+)")
_SLASHED_SETS = re.compile(r"\d+/\d+\S* \d+/\d+.*")
_SAYS_DECIDED = re.compile(r"\b(?:penalties|pens|shoot-?out|tie-?break|won (?:in|after|on))")
_SHOOTOUT = re.compile(r"(?<![a-z])(?:on )?(?:penalties|pens?|pks?|pso|p|so|shoot-?out|i\.? ?e)\b")
_EXTRA_TIME = re.compile(r"(?<![a-z])(?:a\.?e\.?t|e\.?t|ot|n\.? ?v|after extra time|ft|ht)\b")
_RETIRED = re.compile(r"(?<![a-z])(?:ret(?:'?d|ired)?|rtd|def(?:ault(?:ed)?)?|dq|dsq|inj)\b")

_DRAWS = {"draw", "drawn", "drew", "tie", "tied", "d", "t", "x", "=", "0.5", "remis", "level"}
_OWN_RESULTS: dict[str, Outcome] = {
    **dict.fromkeys(("w", "win", "won", "1", "yes", "y"), "first"),
    **dict.fromkeys(("l", "loss", "lost", "lose", "0", "no", "n"), "second"),
}
_FORFEIT = (
    r"bye|w/o|w\.?o\.?|walk[ -]?over|(?:double )?(?:forfeit(?:ed)?|default)|ff|kampflos|no[ -]?show"
    r"|awarded|void(?:ed)?|annulled|cancell?ed|abandoned|abd|canc|not (?:yet )?played|unplayed"
)
_TO_COME = (
    r"postponed|ppd?|pst|p-p|tb[adc]|(?:re)?scheduled|upcoming|not started|adjourned|suspended"
    r"|in progress|in play|ongoing|unfinished|to be played"
)
# Chess writes a forfeit as `+/-`, `1F-0F` or `1-0 ff`, and a game that is not over as `*`.
_UNPLAYED = re.compile(
    rf"\(?(?:{_FORFEIT}|{_TO_COME}|[*+]|[-+] ?[-:/] ?[-+]|[01]?[fk] ?[-:] ?[01]?[fk]|[01][fk])\)?"
    rf"|\d+f? ?[-:] ?\d+[ ,]*\(?(?:f|kl|{_FORFEIT})\.?\)?"
)
_SAYS_FORFEIT = re.compile(rf"(?:(?:home|away|won|win|match|game|by) )*(?:{_FORFEIT})(?!\w).*")
_SAYS_TO_COME = re.compile(rf"(?:(?:match|game) )?(?:{_TO_COME})(?!\w).*")
# Of the matches that were not played, these are the ones that somebody gave up.
_GIVEN_UP = re.compile(
    r"\b(?:w/o|w\.?o|walk[ -]?over|forfeit(?:ed)?|default|ff|kampflos|no[ -]?show|awarded)\b"
)
_BY_BOTH = re.compile(r"double (?:forfeit|default|walk|no).*|- ?/ ?-|0[fk] ?[-:] ?0[fk]")
_SIDES = re.compile(r"\(?([-+]|\d{1,4})[fk]? ?[-:/] ?([-+]|\d{1,4})[fk]?\)?(?: ?\(?(?:f|kl)\)?)?")
# These say that a match is not over only in a column of statuses.
_OPEN = {"pending", "open", "live", "planned", "fixture", "future", "timed", "ns", "incomplete"}
_OPEN |= {"0", "no", "n", "false", "awd", "deleted", "rejected", "paused"}
_OVER = re.compile(
    r"(?!not |un|in|to be |.*yet)"
    r".*(?:played|final|finished|complete|done|confirmed|approved|verified|ended|full.?time|draw).*"
    r"|ft|aet|pen|ok|closed|official|normal|result|1|y|yes|x|true|✓|✔|✅"
)
_NOUGHTS = (Decimal(0), Decimal(0))
_HALVES = (Decimal("0.5"), Decimal("0.5"))


class NotPlayed(Exception):
    """The row is a fixture that is still to come, a bye or a forfeit."""


class UnknownWinner(TrackerError):
    """The winner's cell names neither of the row's players."""

    def __init__(self, text: str, players: tuple[str, str]) -> None:
        kind = f"{players[0]}, {players[1]}, a draw or a score such as 3-2"
        super().__init__(str(cells.unfit(text, kind)))
        self.text, self.players = text, players


class Scoreline(NamedTuple):
    """A score as a row gives it, with the first player's points first."""

    # A match in sets has the sets that each won. A player who retired leaves no score.
    points: Score | None
    shootout: Score | None = None
    # Whether `shootout` stands in bare brackets, and is low enough to be the score at half time.
    may_be_half_time: bool = False
    is_in_sets: bool = False

    @property
    def is_level(self) -> bool:
        """Tell whether the score is a draw before any shoot-out."""
        return self.points is not None and by_score(self.points) == "draw"

    @property
    def outcome(self) -> Outcome | None:
        deciding = self.shootout if self.is_level and self.shootout else self.points
        return by_score(deciding) if deciding else None

    def turned(self) -> "Scoreline":
        points, shootout = (each and (each[1], each[0]) for each in (self.points, self.shootout))
        return self._replace(points=points, shootout=shootout)

    def __str__(self) -> str:
        points, shootout = (each and f"{each[0]}-{each[1]}" for each in self[:2])
        return f"{points} ({shootout})" if shootout else f"{points}"


def _with_decimal_halves(text: str) -> str:
    return _HALF.sub(lambda found: f"{found[1] or 0}.5", cells.plain(text).removeprefix("'"))


def _number(text: str) -> Decimal:
    if re.fullmatch(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise TrackerError(f"{quoted(text)} may be thousands or a fraction; leave the mark out")
    # So that 3.0 is shown as 3.
    return Decimal(f"{Decimal(text.replace(',', '.')).normalize() + 0:f}")


@lru_cache(maxsize=1 << 12)
def score(text: str) -> Score | None:
    """Parse `3-2`, `3:2` or `½-½`."""
    found = _SCORE.fullmatch(_with_decimal_halves(text))
    return (_number(found[1]), _number(found[2])) if found else None


@lru_cache(maxsize=1 << 12)
def _scoreline(text: str) -> Scoreline | None:
    """Parse a cell that holds a whole score, perhaps with sets or a shoot-out."""
    if points := score(text):
        return Scoreline(points)
    text = cells.plain(text[:200]).removeprefix("'")
    if time := _AS_TIME.fullmatch(text):
        hours = int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1])
        return Scoreline((Decimal(hours), Decimal(int(time[2]))))
    if line := _with_own_shootouts(re.split(" ?[-:] ?", text)):
        return line
    if _SLASHED_SETS.fullmatch(text):
        text = text.replace("/", "-")
    text, retired = _RETIRED.subn("", _EXTRA_TIME.sub("", text))
    text, shootouts = _SHOOTOUT.subn("", text)
    if re.sub(rf"{_PAIR}|\(\d+\)|[][() ,;.]", "", text):
        return None
    if retired:
        return Scoreline(None)
    return _from_pairs(_pairs(text), _pairs(_BRACKETED.sub(" ", text)), bool(shootouts))


def _with_own_shootouts(texts: Sequence[str]) -> Scoreline | None:
    """Parse two scores that each have their part of a shoot-out beside them, as `1 (4)`."""
    found = [match for text in texts if (match := _OWN_SHOOTOUT.fullmatch(text))]
    if not len(found) == len(texts) == 2:
        return None
    one, other = (Decimal(match[1] or match[4]) for match in found)
    scored, conceded = (Decimal(match[2] or match[3]) for match in found)
    return Scoreline((one, other), (scored, conceded))


def _pairs(text: str) -> list[Score]:
    return [(Decimal(int(one)), Decimal(int(other))) for one, other in re.findall(_PAIR, text)]


def _from_pairs(
    pairs: list[Score], unbracketed: list[Score], says_shootout: bool
) -> Scoreline | None:
    if not unbracketed:
        return None
    first, last = unbracketed[0], pairs[-1]
    if says_shootout:
        # With nothing but `1-1 pens`, the cell does not say who won.
        is_known = len(pairs) > 1 or by_score(first) != "draw"
        return Scoreline(first, last if len(pairs) > 1 else None) if is_known else Scoreline(None)
    if len(unbracketed) > 1:
        won = [by_score(each) for each in unbracketed]
        sets = Decimal(won.count("first")), Decimal(won.count("second"))
        return Scoreline(None if "draw" in won else sets, is_in_sets=True)
    if len(pairs) != 2:
        return Scoreline(first)
    return Scoreline(first, last, may_be_half_time=last[0] <= first[0] and last[1] <= first[1])


@lru_cache(maxsize=1 << 12)
def _points(text: str) -> Decimal:
    """Parse one player's score."""
    if not re.fullmatch(_NUMBER, _with_decimal_halves(text)):
        raise cells.unfit(text, "a score") if text else TrackerError("one score is blank")
    return _number(_with_decimal_halves(text))


def _two_cells(one: str, other: str) -> Scoreline | None:
    """Parse a score that has a cell for each player: `3` and `2`, or `1 (4)` and `1 (3)`."""
    if cells.is_blank(one) and cells.is_blank(other):
        return None
    return _with_own_shootouts((one, other)) or Scoreline((_points(one), _points(other)))


@lru_cache(maxsize=1 << 12)
def is_unplayed(text: str) -> bool:
    return _UNPLAYED.fullmatch(cells.plain(text)) is not None


def _status(text: str) -> str:
    """Spell a status as people do, where a program wrote `STATUS_NOT_STARTED`."""
    return cells.plain(text).replace("_", " ").removeprefix("status ")


def _is_ticked(text: str) -> bool:
    word = cells.plain(text)
    ticked = word in _DRAWS or word == "1" or cells.tick(text)
    if ticked is None and not (cells.is_blank(text) or word == "0"):
        raise cells.unfit(text, "yes or no")
    return bool(ticked)


def _winner_words(header: ListHeader) -> dict[str, Outcome]:
    """List the words by which a cell may name the winner's side, such as `Home`, `H` or `2`."""
    words: dict[str, Outcome] = dict.fromkeys(_DRAWS, "draw")
    if header.is_one_sided:
        return words | _OWN_RESULTS
    words |= {"1": "first", "2": "second", "p1": "first", "p2": "second"}
    for side in ("first", "second"):
        if title := cells.plain(header.cell(header.row, side)):
            start, *_, end = [*title.replace("_", " ").split()] * 2
            short = [start, start[0]] if start in ("home", "away", "white", "black") else [end]
            whole = (title, columns.squashed(title), *short)
            words |= {each + won: side for each in whole for won in ("", " win", " wins", " won")}
    return words


class Judge:
    """Reads the results of one list, whose rows together show how it writes a score."""

    def __init__(self, header: ListHeader, rows: Sequence[Row]) -> None:
        self._header = header
        self._words = _winner_words(header)
        # Under `Result`, a 2 says who won. Under `Score` it is half of one.
        if all("score" in cells.plain(title) for title in self._verdicts(header.row) if title):
            self._words = {
                word: side for word, side in self._words.items() if not word[0].isdigit()
            }
        self._learn_habits([(row, line) for row in rows if (line := self._scoreline_if_good(row))])

    def _learn_habits(self, scored: list[tuple[Row, Scoreline]]) -> None:
        """Work out from all the scores how this list writes them."""
        lines = [line for _, line in scored]
        # Many write `3-2` whoever won. One `2-3` shows that this list does not.
        self._winners_first = "score1" not in self._header.fields and all(
            line.outcome != "second" for line in lines
        )
        self._is_chess = self._header.is_chess or any(line.points == _HALVES for line in lines)
        # Only a level score has a shoot-out. Beside others, the figures are something else.
        decided = [(row, line) for row, line in scored if not line.is_level]
        self._has_half_times = any(line.may_be_half_time for _, line in decided)
        others = sum(self._has_shootout(row) for row, _ in decided)
        self._has_shootouts = others * 2 <= sum(self._has_shootout(row) for row, _ in scored)

    def _verdicts(self, row: Row) -> list[str]:
        return [self._header.cell(row, "winner"), self._header.cell(row, "score")]

    def _cells(self, row: Row, field: str) -> list[str]:
        return [self._header.cell(row, f"{field}{side}") for side in (1, 2)]

    def _has_shootout(self, row: Row) -> bool:
        texts = [self._header.cell(row, "shootout"), *self._cells(row, "shootout")]
        return any(t.strip("0-: ") and not cells.is_blank(t) and cells.tick(t) != 0 for t in texts)

    def _scoreline_if_good(self, row: Row) -> Scoreline | None:
        with suppress(TrackerError):
            return self._scoreline(row)
        return None

    def _scoreline(self, row: Row) -> Scoreline | None:
        sets = " ".join(t for t in map(row.cell, self._header.sets) if not cells.is_blank(t))
        found = [
            _two_cells(*self._cells(row, "score")),
            *map(_scoreline, self._verdicts(row)[::-1]),
        ]
        if sets and not _scoreline(sets):
            raise cells.unfit(sets, "the scores of sets")
        return next(filter(None, [*found, _scoreline(sets)]), None)

    def result(self, row: Row, first: str, second: str) -> tuple[Outcome, Score | None]:
        """Return who won and the score, or raise `NotPlayed`."""
        self._check_status(row)
        said = self._named_winner(row, first, second)
        if any(map(is_unplayed, self._cells(row, "score"))):
            raise NotPlayed
        line = self._scoreline(row)
        if line is None:
            if said is None:
                raise NotPlayed
            return said, None
        if line.points == _NOUGHTS and line.outcome == "draw":
            self._check_noughts(row)
        if line.is_level:
            return self._level_result(row, line, said, (first, second)), line.points
        return self._agreed(line, said, first, second)

    def _check_status(self, row: Row) -> None:
        status = _status(self._header.cell(row, "status"))
        if status in _OPEN or _SAYS_TO_COME.fullmatch(status) or _SAYS_FORFEIT.fullmatch(status):
            raise NotPlayed
        if any(map(_SAYS_FORFEIT.fullmatch, self._comments(row))):
            raise NotPlayed

    def _comments(self, row: Row) -> Iterator[str]:
        for column in self._header.comments:
            text = row.cell(column)
            # A column may be headed `Walkover`, and hold ticks.
            said = self._header.row.cells[column] if cells.tick(text) or text == "1" else text
            yield cells.plain(said)

    def forfeit(self, row: Row, first: str, second: str) -> Outcome | None:
        """Say who scores for a match that was not played. It is a draw if neither came."""
        results = [*map(cells.plain, (*self._verdicts(row), ":".join(self._cells(row, "score"))))]
        texts = [*results, _status(self._header.cell(row, "status")), *self._comments(row)]
        if any(map(_BY_BOTH.fullmatch, texts)):
            return "draw"
        is_marked = any(_SIDES.fullmatch(text) and is_unplayed(text) for text in results)
        if not (is_marked or any(map(_GIVEN_UP.search, texts))):
            return None
        if self._header.first_wins:
            return "first"
        for text in filter(None, self._verdicts(row)):
            with suppress(NotPlayed, TrackerError):
                if (side := self._side(text, first, second)) != "draw":
                    return side
        for found in filter(None, map(_SIDES.match, results)):
            one, other = (int({"+": "1", "-": "0"}.get(mark, mark)) for mark in found.groups())
            if one != other:
                return "first" if one > other else "second"
        return None

    def _check_noughts(self, row: Row) -> None:
        """Tell a draw of 0-0 from the noughts that many lists give a match not played."""
        comments = (cells.plain(row.cell(column)) for column in self._header.comments)
        if self._is_chess or any(map(_SAYS_TO_COME.fullmatch, comments)):
            raise NotPlayed
        status = self._header.cell(row, "status")
        if not (cells.is_blank(status) or _OVER.fullmatch(_status(status))):
            raise TrackerError(
                f"0-0 with the status {quoted(status)} may be a draw or not played;"
                " write Played or Not played"
            )

    def _named_winner(self, row: Row, first: str, second: str) -> Outcome | None:
        said: Outcome | None = "first" if self._header.first_wins else None
        for text in self._verdicts(row):
            if not (cells.is_blank(text) or _scoreline(text)):
                said = self._side(text, first, second)
        return "draw" if _is_ticked(self._header.cell(row, "draw")) else said

    def _side(self, text: str, first: str, second: str) -> Outcome:
        if text in (first, second):
            return "first" if text == first else "second"
        sides: dict[str, Outcome] = {names.fold(first): "first", names.fold(second): "second"}
        named = sides.get(names.fold(text)) or sides.get(names.fold(text.removeprefix("'")))
        if found := named or self._words.get(_with_decimal_halves(text)):
            return found
        if is_unplayed(text):
            raise NotPlayed
        if dates.spelling(text):
            raise TrackerError(
                f"{quoted(text)} is a date; if a spreadsheet made it of a score, set the column"
                " to text and type it again"
            )
        raise UnknownWinner(text, (first, second))

    def _level_result(
        self, row: Row, line: Scoreline, said: Outcome | None, players: tuple[str, str]
    ) -> Outcome:
        """Decide a level score by its shoot-out, or else by the winner whom the row names."""
        if self._has_shootouts and self._has_shootout(row):
            text = self._header.cell(row, "shootout")
            shootout = _two_cells(*self._cells(row, "shootout")) or _scoreline(text)
            if shootout is None and not cells.tick(text):
                return self._side(text, *players)
            line = Scoreline(line.points, shootout.points) if shootout else Scoreline(None)
        if line.may_be_half_time:
            line = self._without_half_time(line, said)
        if said != "draw" and self._was_decided_later(row, line):
            line = Scoreline(None)
        if line.outcome != "draw":
            # The row's `Draw` is the result before the shoot-out.
            return self._agreed(line, None if said == "draw" else said, *players)[0]
        # A list of winners and losers has no other way to write a draw.
        is_draw = self._header.first_wins and not line.is_in_sets
        return "draw" if said is None or is_draw else said

    def _was_decided_later(self, row: Row, line: Scoreline) -> bool:
        """Tell whether a comment, or the score in extra time, gives a level match a winner."""
        if line.outcome != "draw":
            return False
        texts = [self._header.cell(row, "status"), *map(row.cell, self._header.comments)]
        goals = re.findall(r"\d+", " ".join(map(row.cell, self._header.extra_time)))
        return len(set(goals)) > 1 or any(_SAYS_DECIDED.search(cells.plain(t)) for t in texts)

    def _without_half_time(self, line: Scoreline, said: Outcome | None) -> Scoreline:
        if said is None and line.outcome != "draw" and not self._has_half_times:
            raise TrackerError(
                f"the brackets of {line} may hold a shoot-out or the score at half time;"
                " write 'pens' in them, or take them out"
            )
        return Scoreline(line.points)

    def _agreed(
        self, line: Scoreline, said: Outcome | None, first: str, second: str
    ) -> tuple[Outcome, Score | None]:
        """Check that a row's winner and its score agree."""
        if said == "second" and self._winners_first and line.outcome == "first":
            line = line.turned()
        outcome = said or line.outcome
        if outcome is None:
            raise TrackerError("the score does not say who won; name the winner in a column")
        if line.outcome not in (None, outcome):
            claim = {"first": f"{first} won", "second": f"{second} won", "draw": "it is a draw"}
            raise TrackerError(
                f"{claim[outcome]}, but the score of {first} and {second} is {line}; mend"
                " one, or pass ",
                Flag("columns", "score="),
                " to leave the scores out",
            )
        return outcome, line.points
