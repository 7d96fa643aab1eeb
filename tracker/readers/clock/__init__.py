"""Reads a tournament clock's log: who bought in, bought again and went out, in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.readers.clock import wording
from tracker.readers.clock.wording import AND, Logged
from tracker.readers.events import night_event
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event, Item, Note
from tracker.readers.sheets import amounts, cells, dates, grid
from tracker.readers.sheets.tabs import night_name
from tracker.readers.text import Document
from tracker.readers.typed.evening import Evening, Move, NightStep
from tracker.readers.typed.results import build_night
from tracker.readers.typed.values import TypedNight

_GOES_OUT = re.compile(r"(?i)elimin|bust|knock|\bout\b|\bko|finish")
_EACH = re.compile(r"(?i)\s*(?:each|ea\.?|per player)$")
_PURCHASES: dict[str, Move] = {"join": "join", "rebuy": "rebuy", "add-on": "add-on"}


def detect(document: Document) -> bool:
    """Tell whether someone buys in on one line, and is knocked out on another."""
    with suppress(Unreadable):
        log = _logged(document.head) if _GOES_OUT.search(document.head) else []
        joins = [each for each in log if each.move == "join"]
        # A cash game's ledger has money on each way out, and a results sheet a place on each row.
        outs = [e for e in log if e.move == "out" and (e.by or e.place or not e.amount)]
        if any(e.move == "cash" for e in log) or all(e.place or e.prize for e in joins):
            return False
        joined, out = ({n for e in own for n in AND.split(e.player)} for own in (joins, outs))
        # Prose and hand histories may have such a sentence here and there.
        return bool(joined & out) and len(log) * 8 >= len(re.findall(r"\w.*", document.head))
    return False


def _logged(text: str) -> list[Logged]:
    """List the lines that tell of players, oldest first."""
    if found := wording.header_of(text):
        log = list(wording.in_columns(found[1], list(grid.rows(text, found[0]))))
    else:
        log = list(wording.in_sentences(text))
    log = [each for each in log if each.move != "clock"]
    moves = [each.move for each in log if each.move in ("join", "out")]
    return log[::-1] if moves[:1] == ["out"] and moves[-1] == "join" else log


def read(document: Document, options: Options) -> Iterator[Item]:
    log = _logged(document.text())
    if not log:
        raise Unreadable("not a clock's log, which has a line for each buy-in and each knockout")
    sums = {_EACH.sub("", text): each.line for each in log for text in (each.amount, each.prize)}
    numbers = amounts.Amounts(sums, options, worksheet=bool(document.worksheet))
    header = wording.header_of(document.head)
    signs = {*numbers.signs.values(), *map(amounts.sign_in, header[1].cells if header else ())}
    units = set(amounts.units(signs - {""}, options.unit).values())
    if len(units) > 1:
        raise Unreadable(f"{' and '.join(sorted(units))} are mixed; nothing is converted")
    days = dates.DateParser({(e.date, ""): e.line for e in log if e.date}, "", options)
    title = dates.title_of_file(night_name(document))
    in_title = dates.spelling(title.date)
    seen: Counter[tuple[str, date | None]] = Counter()
    for lines in _games(log):
        game = _Game(numbers, min(units, default=options.unit), lines[0].line)
        try:
            first = lines[0]
            day = days.date(first.date, "") if first.date else options.date
            day = day or (in_title and in_title.dmy.dated())
            name = first.night or ("" if first.date else title.event)
            seen[name, day] += 1
            event = night_event(dates.nth_game(name, seen[name, day]), day, options.season)
            yield from game.read(lines, event)
        except TrackerError as error:
            yield Bad(game.line, error.message)


def _games(log: Sequence[Logged]) -> Iterator[list[Logged]]:
    """Divide a log into its games. One starts where two buy in after the last was decided."""
    by_name = defaultdict(list)
    for each in log:
        by_name[each.night].append(each)
    for lines in by_name.values():
        start, left, is_under_way = 0, set[str](), False
        for at, each in enumerate(lines):
            entering = [AND.split(e.player) for e in lines[at : at + 2] if e.move == "join"]
            if each.move == "join" and is_under_way and len(left) < 2 < 1 + sum(map(len, entering)):
                yield lines[start:at]
                start, left, is_under_way = at, set(), False
            players = set(
                map(names.fold, AND.split(each.player) if each.is_list else [each.player])
            )
            if each.move == "out":
                left, is_under_way = left - players, True
            elif each.move in ("join", "rebuy"):
                left |= players
        yield lines[start:]


class _Game:
    """Turns the lines of one game into the steps of an evening, and then into a night."""

    def __init__(self, numbers: amounts.Amounts, unit: str | None, line: int) -> None:
        # `line` is the one being read, at which an error is reported.
        self.numbers, self.unit, self.line = numbers, unit, line
        self.steps: list[NightStep] = []
        # By folded name, as the log gives them.
        self.places: dict[str, int] = {}
        self.prizes: Counter[str] = Counter()

    def read(self, lines: Sequence[Logged], event: Event) -> Iterator[Item]:
        for each in lines:
            self.line = each.line
            self._add(each)
        typed = self._typed()
        night, remarks = build_night(typed)
        if self.prizes.total() and not typed.has_own_prizes:
            yield Note(lines[0].line, "the winner has no prize, so no amount was taken for one")
        # The others name options of `record`, which an import does not have.
        if night.results[0].incomplete:
            missing = "prizes" if typed.buy_in is not None else "buy-ins"
            remarks = [f"the log gives no {missing}, so the winnings are incomplete"]
        yield from (Note(lines[0].line, remark) for remark in remarks)
        line = {names.fold(step.player): step.line for step in self.steps}
        results = tuple(each._replace(line=line[names.fold(each.player)]) for each in night.results)
        yield night._replace(line=lines[0].line, event=event, key=event.key, results=results)

    def _names(self, text: str, *, is_list: bool = True) -> list[str]:
        is_one = not is_list or any(names.fold(text) == names.fold(s.player) for s in self.steps)
        return [cells.name(name) for name in ([text] if is_one else AND.split(text)) if name]

    def _add(self, logged: Logged) -> None:
        players = self._names(logged.player, is_list=logged.is_list)
        paid = self._amount(logged, len(players))
        for at, player in enumerate(players):
            key = names.fold(player)
            if logged.move in _PURCHASES:
                amount = None if paid is None else str(money.decimal(paid))
                self.steps.append(
                    NightStep(self.line, "", None, _PURCHASES[logged.move], player, amount)
                )
            elif logged.move == "undo":
                self._undo(key, wording.move_in(logged.step, but="undo"))
            elif logged.move in ("out", "prize"):
                self.prizes[key] += self.numbers.hundredths(logged.prize) or paid or 0
                if place := cells.place(logged.place)[0]:
                    self.places[key] = place
            else:
                raise TrackerError(
                    f"{quoted(logged.step)} is none of a buy-in, a rebuy, an add-on, a knockout"
                    " and a prize; reword the line or remove it"
                )
            if logged.move == "out":
                by, tie = tuple(self._names(logged.by)), players[0] if at else None
                self.steps.append(NightStep(self.line, "", None, "out", player, None, by, tie))

    def _amount(self, logged: Logged, players: int) -> int | None:
        """Read what each player of a line paid or won. It may be given for all of them at once."""
        text, is_each = _EACH.subn("", logged.amount)
        amount = self.numbers.hundredths(text)
        if amount is None:
            return None
        # A clock that keeps accounts writes what is paid as negative.
        share, odd = divmod(abs(amount), players)
        usual = {step.amount for step in self.steps if step.move == logged.move}
        is_shared = not (is_each or odd) and str(money.decimal(share)) in usual
        return share if is_shared else abs(amount)

    def _undo(self, key: str, move: str) -> None:
        own = [step for step in self.steps if names.fold(step.player) == key]
        if not (found := [step for step in own if step.move == move or move in ("", "clock")]):
            raise TrackerError("this takes back a step that the log does not have")
        self.steps.remove(found[-1])
        if found[-1].move == "out":
            self.places.pop(key, None)
            self.prizes.pop(key, None)

    def _typed(self) -> TypedNight:
        # A step with no amount costs what the first of its kind did.
        prices = {step.move: step.amount for step in reversed(self.steps) if step.amount}
        terms = TypedNight((), date.min, unit=self.unit, buy_in=prices.get("join"))
        evening = Evening(
            replace(terms, rebuy_price=prices.get("rebuy"), add_on_price=prices.get("add-on"))
        )
        last_line = self.line
        for step in self.steps:
            self.line, known = step.line, evening.entrants.get(names.fold(step.player))
            if step.move == "join" and known and known.out_in:
                evening.take(step._replace(move="rebuy"))
            elif step.move != "out" or evening.still_in != [known]:
                evening.take(step)
        self.line = last_line
        return self._placed(evening)

    def _placed(self, evening: Evening) -> TypedNight:
        """Give the players the places and prizes that the log states."""
        left = {names.fold(entrant.name) for entrant in evening.still_in}
        if (why := evening.unfinished()) and not all(
            self.prizes[key] or key in self.places for key in left or [""]
        ):
            raise TrackerError(f"the log ends before the game does. {why.rstrip('.')}")
        typed = evening.so_far()
        order = {names.fold(finisher.player): finisher for finisher in typed.finishers}
        for key in (self.prizes.keys() | self.places.keys()) - order.keys():
            raise TrackerError(f"{quoted(key)} has a prize or a place, but never bought in")
        # A place that was given before the last entry may have moved since.
        entered = max(at for at, s in enumerate(self.steps) if s.move in ("join", "rebuy"))
        gone = {names.fold(s.player) for s in self.steps[entered:] if s.move == "out"}
        late = sorted(left, key=lambda key: (self.places.get(key, 1), -self.prizes[key], key))
        late += [key for key in order if key in gone - left]
        if self.places.keys() >= gone - left:
            late.sort(key=lambda key: self.places.get(key, 1))
            for before, key in zip(["", *late], late, strict=False):
                is_tied = key in self.places and self.places[key] == self.places.get(before)
                order[key] = order[key]._replace(is_tied=is_tied)
        finishers = {key: order[key] for key in (*late, *order)}
        has_prizes = self.prizes[late[0]]
        return replace(
            typed,
            finishers=[
                each._replace(won=(money.decimal(self.prizes[key]),) if has_prizes else ())
                for key, each in finishers.items()
            ],
        )
