"""Decide which column holds which field: by the user's choice, by its header, and by its cells.

A field is what a column can hold, such as `player` or `buy-in`. Where a sheet has several columns
of one kind, their fields are numbered: `rake`, `rake 7`.
"""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from tracker.errors import Unreadable, quoted, unknown
from tracker.messages import Flag, Message
from tracker.readers.hidden import MARKS
from tracker.readers.sheets import amounts, cells, dates
from tracker.readers.sheets.grid import Row


def words_of(text: str) -> set[str]:
    return set(text.split())


# Without spaces or punctuation, the surest first. Those after the bar mean other things too, so
# they count only where their cells fit.
_SPELLINGS = {
    "player": "player playername name fullname nickname playernickname nick screenname username"
    " participant competitor entrant who firstname spieler joueur jugador giocatore speler jogador"
    " member person nom nombre nome naam vorname | players names user playerid",
    "surname": "surname lastname familyname nachname",
    "date": "date gamedate eventdate sessiondate tournamentdate nightdate dateplayed playedon"
    " datum fecha datetime startdate | day data when played playedat timestamp starttime start tag",
    "event": "event eventname tournament tournamentname tourney gamename eventid eventno"
    " eventnumber gameid gameno gamenumber gamenum tournamentid tournamentno tournamentnumber"
    " sessionid sessionno sessionnumber sessionname night nightno gamenight session game match week"
    " weekno weeknumber wk round turnier spieltag spiel runde tournoi torneo partie"
    " | month",
    "season": "season seasonname seasonno seasonid saison temporada year jahr",
    "place": "place finish finishingplace finishplace finishingposition finishposition finalplace"
    " finalposition placing placement position pos finalrank rank ranking platz platzierung rang"
    " puesto posicion classement plaats | finished placed standing",
    "entrants": "entrants numberofplayers noofplayers numplayers totalplayers playercount fieldsize"
    " runners teilnehmer | field entries",
    "buy-in": "buyin buyinamount buyincost buyins entryfee boughtin cashin moneyin amountin"
    " einsatz eingezahlt cave inleg startgeld | buy entry stake cost paid paidin spent invested"
    " in initialstack startingstack startstack",
    "paid": "totalpaid totalbuyin totalbuyins buyintotal totalin totalcost totalspent"
    " totalinvested amountpaid buyinstotal totalboughtin",
    "fee": "fee fees",
    "rebuys": "rebuys rebuy reentries reentry topups topup nachkauf recave",
    "rebuy-count": "rebuycount numberofrebuys noofrebuys numrebuys",
    "rebuy-money": "rebuyamount rebuytotal rebuycost rebuycosts rebuyprice rebuyspaid rebuymoney"
    " rebuyscost",
    "add-ons": "addon addons",
    "add-on-count": "addoncount numberofaddons noofaddons numaddons",
    "add-on-money": "addonamount addontotal addoncost addonprice addonspaid addonmoney addonscost",
    "bounties": "bounties bounty bountieswon bountiescollected",
    "bounty-money": "bountywinnings bountymoney bountyprize bountyamount bountywon bountypayout",
    "prize": "prize prizes prizemoney prizewon prizeamount payout payouts cashout cashouts"
    " cashedout cashoutamount buyout paidout moneyout totalout totalpayout totalcashout amountwon"
    " moneywon auszahlung preisgeld premio prizewinnings amountout cashouttotal payouttotal"
    " totalcashedout totalbuyout totalbuyouts totalcashouts totalprize buyouttotal | winnings"
    " totalwinnings earnings won gewinn gain gains cash cashed out finalstack endstack endingstack"
    " win ausgezahlt",
    "net": "net netprofit netresult netwinnings netamount netgain netpl netwin nettotal pl pnl"
    " pandl profit profitloss profitorloss winloss wonlost gainloss plusminus netto bilanz"
    " netprofitloss netwinloss netgainloss netpnl netpandl updown playernet playerprofit"
    " playerpl plplayer profitto gewinnverlust"
    " | netbalance result ergebnis amount balance saldo total totalnet totalprofit totalpl"
    " totalpnl",
    "loss": "| loss lost losses amountlost moneylost verlust",
    "knocked-out-by": "knockedoutby eliminatedby bustedby killedby kodby koedby koby outby hitman"
    " eliminator",
    "knockouts": "knockouts knockout kos ko eliminations elims kills hits",
    "points": "points pts point leaguepoints pointsearned pointsawarded punkte puntos punten punti"
    " pontos score totalpoints placepoints finishpoints positionpoints"
    " placementpoints basepoints",
    "unit": "currency unit ccy wahrung",
}

# The last eight have no spellings here: `side_field`, their cells or `--column` find them.
FIELDS = (
    *_SPELLINGS,
    "rake",
    "bonus",
    "penalty",
    "adjustment",
    "type",
    "status",
    "running",
    "ignore",
)
EXTRAS = tuple(f for f in FIELDS if f.startswith(("rebuy", "add-on", "bount")))
_AMOUNTS = ("buy-in", "paid", "fee", "prize", "net", "loss", "adjustment", *EXTRAS)
# What a sheet can say of a finish.
MEASURES = ("place", "knockouts", "points", *_AMOUNTS)
MONEY = (*_AMOUNTS, "rake")
HOUSE = ("fee", "rake")
BONUSES = ("bonus", "penalty")
# Money that the house put in.
ADDED = "rake added"
NIGHT = ("date", "event")

# In `--column net=cells`: the cells of a wide sheet.
CELLS = "cells"

NO_PLAYERS = Message("no column of players; name it with ", Flag("columns"), " player=HEADER")

_SO_FAR = words_of("running cumulative kumuliert season ytd career lifetime overall")
# Words for a column that is not one night's money or points, and for one that may not be.
ASIDES = _SO_FAR | words_of("average avg roi per hour hourly bb pot pool rating elo")
RUNNING = _SO_FAR | words_of("total balance saldo bankroll")

_BRACKETS = re.compile(r"\([^()%]*\)|\[[^\[\]%]*\]")
_NUMBERED = re.compile(r"(rebuy|buyin)(\d\d?)")
_FILLER = words_of(
    "how much many what was is did you your for of the game session night nightly tournament final"
    " initial amount amt"
)
# For `side_field`: a field, the words that show it, and those that may go with them.
_WITH_HOUSE = "house club league season final table host venue admin dealer entry cut take share"
_WITH_HOUSE += " to the for total amount money paid contribution championship jackpot bad beat"
_WITH_POINTS = "points pts point ko kos knockout bounty attendance participation extra late host"
_WITH_POINTS += " hosting high hand total"
_BESIDE = [
    (field, words_of(own), words_of(f"{own} {others}"))
    for field, own, others in (
        (ADDED, "added overlay", _WITH_HOUSE),
        ("fee", "fee fees gebuhr gebuhren frais", _WITH_HOUSE),
        ("rake", "rake kitty house tip tips fund vig juice kasse cagnotte", _WITH_HOUSE),
        ("bonus", "bonus bonuses bonuspunkte adjustment adjustments", f"{_WITH_POINTS} penalty"),
        ("penalty", "penalty penalties deduction deductions strafpunkte", _WITH_POINTS),
        ("bonus", "points pts", _WITH_POINTS.removesuffix(" total")),
    )
]
_PRICE = re.compile(r"\d[\d.,]*")

_SAMPLE = 500
# Headers that clubs use both for what was paid out and for the net.
_PRIZE_OR_NET = {"winnings", "totalwinnings", "earnings", "won", "win", "gewinn", "gain", "gains"}
_PRIZE_OR_NET |= {"cash"}
_TOTAL_NETS = {"totalnet", "totalprofit", "totalpl", "totalpnl"}
_LAST_RESORT = {"amount", "balance", "saldo", "total", *_TOTAL_NETS}
_OTHER_DATES = {"last", "first", "best", "since", "joined", "updated", "created", "paid", "settled"}
_POINTS = {"points", "pts", "point", "bonus"}
_TOTAL_POINTS = {"total", "points", "pts"}
_TYPES = {"type", "gametype", "eventtype", "format", "kind", "category", "mode", "variant", "table"}
_TYPES |= {"art", "typ", "tipo", "spielart"}
_TOURNAMENT = {"tournament", "tourney", "mtt", "sng", "turnier", "freezeout"}
_WAYS_TO_PAY = {"venmo", "paypal", "card", "transfer", "zelle", "bank", "revolut", "app", "iou"}
_ROUNDING = Decimal("0.02")

_SUMMARY_TITLES = {"summary", "standings", "totals", "leaderboard", "overall", "rankings", "stats"}
_SUMMARY_TITLES |= {"statistics", "total", "cumulative", "alltime", "ytd", "gesamt", "rangliste"}
_SUMMARY_HEADERS = {"games", "nights", "events", "sessions", "tournaments", "played", "attended"}
_SUMMARY_HEADERS |= {"wins", "titles", "cashes", "average", "avg", "best", "itm", "attendance"}
_TABLE = re.compile(r"(?:league |season )?table|[\d /-]*season[\d /-]*", re.IGNORECASE)


class Guess(NamedTuple):
    """The field that a header suggests, and whether the header alone is proof of it."""

    field: str
    # Of two columns for one field, the lower rank is taken.
    rank: int
    sure: bool = True

    def changed_to(self, field: str) -> "Guess":
        """Guess another field, for which any column that is headed so comes first."""
        return Guess(field, self.rank + 100)


_GUESS_BY_SPELLING = {
    spelling: Guess(field, rank, spelling in spellings.partition("|")[0].split())
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
    if spelling != "|"
}


def squashed(header: str) -> str:
    """Reduce a header to its letters and then its digits, without brackets or currency."""
    text = _BRACKETS.sub("", cells.plain(header)).replace("+/-", " plus minus ")
    if amounts.sign_in(text):
        text = _PRICE.sub("", amounts.without_signs(text))
    letters = "".join(word for word in cells.words(text) if word != "cents")
    return letters + "".join(re.findall("[0-9%]", text))


@lru_cache(maxsize=1 << 12)
def guess_field(header: str) -> Guess | None:
    """Guess the field that a header stands for."""
    if len(header) > 60:
        return None
    spelling = squashed(header)
    if numbered := _NUMBERED.fullmatch(spelling):
        # `Rebuy 1`, `Rebuy 2` and `Buy-in 2` are all added up.
        return Guess("buy-in" if spelling == "buyin1" else f"rebuys {numbered[0]}", 0)
    if spelling not in _GUESS_BY_SPELLING and amounts.sign_in(header):
        spelling = spelling.removesuffix("in")  # `Prize in €`
    found = _GUESS_BY_SPELLING.get(spelling) or _guess_without_filler(header)
    # `Net (BB)` and `Profit (season)` give way to any other column for their field.
    is_aside = found and found.field in MEASURES and (ASIDES | {"chips"}) & {*cells.words(header)}
    return found._replace(rank=found.rank + 99) if found and is_aside else found


def _guess_without_filler(header: str) -> Guess | None:
    """Guess the field in `Date of game`, `Your name` or `How much did you cash out?`."""
    if cells.has_digit(header) or "%" in header:
        return None
    found = _GUESS_BY_SPELLING.get("".join(w for w in cells.words(header) if w not in _FILLER))
    if found is None or not found.sure or found.field == "event":
        return None
    # It ranks after the sure spellings, and before the others.
    return Guess(found.field, len(_SPELLINGS[found.field].partition("|")[0].split()), sure=False)


def side_field(header: str) -> str:
    """Guess the field of a column for the house or for extra points, or return "".

    `Kitty` may be a player, so these columns never decide a sheet's shape.
    """
    words = set(cells.words(amounts.without_signs(_BRACKETS.sub("", header[:60]))))
    if "%" in header or words <= {"points", "pts"}:
        return ""
    # A club may give a bonus for anything.
    other = "bonus" if "bonus" in words and not words & {*ASIDES, "chips", "stack", "with"} else ""
    return next((field for field, own, more in _BESIDE if words & own and words <= more), other)


def split_owner(header: str) -> tuple[str, str]:
    """Split a header into its owner and the rest: `Week 1` and `Points`, or `Ann` and `Out`."""
    for gap in re.finditer(r"(?:['’]s)?[ _:-]+", header[:80]):
        owner, rest = header[: gap.start()], header[gap.end() :]
        if owner and not cells.has_digit(rest) and (found := guess_field(rest)):
            return (
                (owner, rest)
                if found.field in MEASURES and not guess_field(header)
                else ("", header)
            )
    return "", header


def kind(field: str) -> str:
    """Strip the number from a field such as `rake 7`."""
    return field.partition(" ")[0]


def signed_points(field: str, points: Decimal) -> Decimal:
    """Make a penalty negative, however the sheet signs it."""
    return -abs(points) if kind(field) == "penalty" else points


def price_in(header: str) -> str:
    """Find the price in a header, such as the `10` in `Rebuys ($10)`."""
    found = _PRICE.search(cells.plain(header))
    priced = amounts.sign_in(header) or _BRACKETS.search(header)
    numbered = cells.has_digit(squashed(header))
    return found[0].rstrip(".,") if found and priced and not numbered else ""


def chosen_fields(given: Mapping[str, str]) -> dict[str, str]:
    """Check the user's `--column` choices, and key them by field."""
    fields = {}
    for name, header in given.items():
        field = name.strip().lower()
        if field in MARKS:
            continue
        if field not in FIELDS:
            found = guess_field(name)
            if not (field := found.field if found else side_field(name)):
                raise Unreadable(Message(Flag("columns"), f": {unknown('field', name, FIELDS)}"))
        fields[field] = header.strip()
    return fields


def option(field: str, header: str) -> str:
    """Name the option that takes a column as a field."""
    return Message(Flag("columns", f"{field}={header[:200]}"))


def find_header(header: str, row: list[str]) -> int | None:
    """Find the column that the user means by a header."""
    for spelt in (cells.plain, squashed):
        wanted, spellings = spelt(header), [spelt(cell[:200]) for cell in row]
        if wanted and wanted in spellings:
            return spellings.index(wanted)
    return None


def mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return sum(1 for text in texts if test(text)) * 2 > len(texts)


def filled(rows: Sequence[Row], column: int) -> list[str]:
    """List the first cells of a column that are not blank."""
    found = (row.cell(column) for row in rows)
    return list(islice((text for text in found if text and not cells.is_blank(text)), _SAMPLE))


def assign(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    """Map each field to its column, from left to right."""
    taken = _take_by_header(header, rows, chosen)
    if "date" not in taken and "date" not in chosen:
        taken |= _find_unnamed_dates(header, rows, taken)
    if "loss" in taken and "loss" not in chosen and not _holds_losses(taken, rows):
        del taken["loss"]
    is_free = chosen.keys().isdisjoint(("points", *BONUSES))
    if (summed := _find_summed_points(header, rows) if is_free else None) is not None:
        taken = {field: c for field, c in taken.items() if c != summed} | {"points": summed}
    _correct_prices(taken, header, rows, chosen)
    for field in _needless(taken, header) - chosen.keys():
        taken.pop(field, None)
    _take_side_columns(taken, header, rows, chosen, has_summed_points=summed is not None)
    return dict(sorted(taken.items(), key=itemgetter(1)))


def _take_by_header(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    taken = _take_chosen(header, chosen)
    named = {c: found for c in range(width(header)) if (found := guess_field(header.cells[c]))}
    sure = {found.field for found in named.values() if found.sure} | set(taken)
    candidates = []
    for column in named.keys() - taken.values():
        spelling = squashed(header.cells[column])
        if fitted := _fit_to_cells(named[column], spelling, filled(rows, column), sure):
            candidates.append((fitted.rank, column, fitted.field))
    for _, column, field in sorted(candidates):
        if field not in chosen:
            taken.setdefault(field, column)
    if "player" not in taken and "surname" in taken:
        taken["player"] = taken.pop("surname")
    return taken


def _take_chosen(header: Row, chosen: Mapping[str, str]) -> dict[str, int]:
    asked = {field: find_header(name, header.cells) for field, name in chosen.items()}
    others = ("ignore", "running", "status")
    return {field: c for field, c in asked.items() if c is not None and field not in others}


def _take_side_columns(
    taken: dict[str, int],
    header: Row,
    rows: Sequence[Row],
    chosen: Mapping[str, str],
    has_summed_points: bool,
) -> None:
    """Take the columns for the type of game, the house's money, bonuses and penalties."""
    for column in sorted(set(range(width(header))).difference(taken.values())):
        field, texts = side_field(header.cells[column]), filled(rows, column)
        if not field and _holds_types(header.cells[column], texts) and "type" not in chosen:
            taken.setdefault("type", column)
        elif field and kind(field) not in chosen and mostly(amounts.figure, texts):
            if kind(field) in HOUSE:
                fits = not taken.keys().isdisjoint(("buy-in", "paid", "prize", "net"))
            else:
                fits = not has_summed_points and _is_bonus(column, taken, header, rows)
            if fits:
                taken[f"{field} {column}" if field in taken else field] = column


def _holds_types(label: str, texts: list[str]) -> bool:
    """Tell whether a column may part the games of one date. `Cash` is a way to pay, too."""
    words = {word for text in set(texts) for word in cells.words(text)}
    has_cash = any(map(cells.is_cash, words))
    if squashed(label) in _TYPES:
        return len(set(texts)) > 1 - has_cash and words.isdisjoint(_WAYS_TO_PAY)
    return has_cash and len(set(texts)) < 6 and not words.isdisjoint(_TOURNAMENT)


def _is_bonus(column: int, taken: Mapping[str, int], header: Row, rows: Sequence[Row]) -> bool:
    """Tell whether a column holds points that the sheet's own points leave out."""
    if any(map(amounts.sign_of, filled(rows, column))) or amounts.sign_in(header.cells[column]):
        return False
    if "points" not in taken:
        return "place" in taken
    points, sample = taken["points"], rows[:_SAMPLE]
    if "total" in cells.words(header.cells[points]):
        return False
    if "place" not in taken:
        return True
    # A place earns the same each night, once what is inside its points is taken out.
    field, place = side_field(header.cells[column]), taken["place"]
    whole = {(row.cell(place), _value(row, points)) for row in sample}
    rest = {
        (r.cell(place), _value(r, points) - signed_points(field, _value(r, column))) for r in sample
    }
    return len(whole) <= len(rest) or len(dict(rest)) < len(rest)


def _find_unnamed_dates(
    header: Row, rows: Sequence[Row], taken: Mapping[str, int]
) -> dict[str, int]:
    """Find the nights' dates under any header, where each comes once for each player."""
    for column in range(width(header)):
        if column in taken.values() or _OTHER_DATES.intersection(cells.words(header.cells[column])):
            continue
        texts = filled(rows, column)
        is_dated = mostly(lambda text: not amounts.figure(text) and dates.spelling(text), texts)
        if is_dated and len(set(texts)) * 2 <= len(texts):
            return {"date": column}
    return {}


def _value(row: Row, column: int) -> Decimal:
    return amounts.rough_value(row.cell(column))


def _holds_losses(taken: Mapping[str, int], rows: Sequence[Row]) -> bool:
    """Tell whether `Lost` holds the nets that `Won` lacks, rather than a count of games."""
    won, lost = taken.get("net", taken.get("prize")), taken["loss"]
    if won is None or "buy-in" in taken or "paid" in taken:
        return False
    named = taken.get("player", 0)
    results = [r for r in rows[:_SAMPLE] if r.cell(named) and not any(map(cells.is_label, r.cells))]
    losses = [row for row in results if _value(row, lost)]
    is_tally = all(_value(row, lost) == 1 for row in losses)
    return not is_tally and not any(_value(row, won) for row in losses)


def _find_summed_points(header: Row, rows: Sequence[Row]) -> int | None:
    """Find a column such as `Total` that holds each row's points with its bonuses."""
    spelt = [set(cells.words(text[:60])) - {"night", "game"} for text in header.cells]
    totals = [c for c, words in enumerate(spelt) if words and words <= _TOTAL_POINTS]
    for total in sorted(totals, key=lambda c: "total" not in spelt[c]):
        parts = [c for c, own in enumerate(spelt) if own & _POINTS and "total" not in own]
        parts = [c for c in parts if c != total]
        sample = [r for r in rows[:_SAMPLE] if len(parts) > 1 and any(_value(r, c) for c in parts)]
        gaps = (_value(row, total) - sum(_value(row, c) for c in parts) for row in sample)
        if sum(abs(gap) <= _ROUNDING for gap in gaps) * 10 > len(sample) * 9:
            return total
    return None


def width(header: Row) -> int:
    """Find where a table ends, which is where a second one starts beside it."""
    fields = [found.field if (found := guess_field(cell)) else "" for cell in header.cells]
    players = [column for column, field in enumerate(fields) if field == "player"]
    for before, column in pairwise(players):
        gaps = [gap for gap in range(before, column) if not header.cells[gap]]
        edge = gaps[-1] if gaps else column
        if header.cells[column] == header.cells[players[0]]:
            if _holds_results_too({*fields[:edge]}, {*fields[edge:]}):
                raise Unreadable(
                    f"{quoted(header.cells[column])} heads two tables side by side;"
                    " put one below the other, or on its own tab",
                    header.line,
                )
            return edge
        if gaps:
            return edge
    return len(fields)


def _holds_results_too(left: set[str], right: set[str]) -> bool:
    """Tell a second table from a summary, which lacks some columns such as the date."""
    return left.intersection((*MEASURES, *NIGHT)) <= right


def _fit_to_cells(guess: Guess, spelling: str, texts: list[str], sure: set[str]) -> Guess | None:
    """Confirm, change or drop the guess from a header, by the cells below it.

    `sure` has the fields that other headers leave no doubt about.
    """
    numeric, dated = mostly(amounts.figure, texts), mostly(dates.spelling, texts)
    if guess.field == "event" and dated and not numeric and "date" not in sure:
        return guess.changed_to("date")
    if guess.sure:
        return guess
    if guess.field == "player":
        return guess.changed_to("entrants") if numeric and spelling == "players" else guess
    if guess.field == "date" and not dated:
        return guess.changed_to("event") if numeric and spelling == "day" else None
    if guess.field in ("date", "event", "entrants"):
        return guess if _fits_a_night(guess.field, texts, sure) else None
    return _fit_result(guess, spelling, texts, sure)


def _fits_a_night(field: str, texts: list[str], sure: set[str]) -> bool:
    numeric = mostly(amounts.figure, texts)
    if field == "event":
        return "date" not in sure and (numeric or mostly(dates.is_month, texts))
    return field == "date" or (numeric and "1" not in texts)


def _fit_result(guess: Guess, spelling: str, texts: list[str], sure: set[str]) -> Guess | None:
    has_losses, are_places = any(map(amounts.is_negative, texts)), mostly(cells.as_place, texts)
    if spelling in _PRIZE_OR_NET and has_losses:
        return guess.changed_to("net")
    if spelling in _LAST_RESORT:
        return _fit_last_resort(guess, spelling, texts, sure) if has_losses else None
    if guess.field == "net" and not has_losses and not any(map(amounts.sign_of, texts)):
        return guess.changed_to("place") if are_places and "1" in texts else None
    if spelling in ("won", "win") and set(texts) <= {"0", "1"}:
        return None
    fits = mostly(amounts.figure, texts) or (guess.field == "place" and are_places)
    return guess if fits else None


def _fit_last_resort(guess: Guess, spelling: str, texts: list[str], sure: set[str]) -> Guess | None:
    """Take `Amount` or `Balance` as the net. Beside prizes or points, it is a running total."""
    is_unbalanced = spelling in _TOTAL_NETS and sum(map(amounts.rough_value, texts)) != 0
    if is_unbalanced or sure & {"prize", "points"}:
        return None
    return Guess(guess.field, guess.rank + 200, sure=False)


def _correct_prices(
    taken: dict[str, int], header: Row, rows: Sequence[Row], chosen: Mapping[str, str]
) -> None:
    """Drop a buy-in that is a tournament's starting chips, and make a lone fee the buy-in."""
    stacks = {field for field, c in taken.items() if "stack" in squashed(header.cells[c])}
    if "buy-in" in stacks and "prize" not in stacks and "buy-in" not in chosen:
        del taken["buy-in"]
    if "fee" in taken and {*taken, *chosen}.isdisjoint(("buy-in", "paid")) and "fee" not in chosen:
        # A fee that is just what the nets are short of went to the house.
        both = [taken[field] for field in ("fee", "net") if field in taken]
        if len(both) < 2 or sum(_value(row, column) for row in rows for column in both) != 0:
            taken["buy-in"] = taken.pop("fee")


def _needless(taken: Mapping[str, int], header: Row) -> set[str]:
    """Find the fields that other columns already cover."""
    spelt = {field: squashed(header.cells[column]) for field, column in taken.items()}
    needless = set()
    if "paid" in taken:
        needless = {field for field in taken if field.startswith(("rebuy", "add-on"))}
    if taken.keys() & {"buy-in", "paid"} and "prize" in taken and spelt.get("net") in _LAST_RESORT:
        needless.add("net")
    if "knockouts" in taken:
        needless.add("knocked-out-by")
    if spelt.get("player") == "fullname":
        needless.add("surname")
    return needless


def ignored(labels: Sequence[str], rows: Sequence[Row], used: Container[int]) -> list[str]:
    """Name each column that holds something and is not used."""
    return [
        label or letter(column)
        for column, label in enumerate(labels)
        if column not in used and (label or filled(rows, column))
    ]


def letter(column: int) -> str:
    """Name a column that has no header as a spreadsheet does."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "column ") + chr(ord("A") + last)


def summary_sign(labels: Iterable[str], captions: Iterable[str]) -> str | None:
    """Say what gives away a summary of many nights, in its headers or the titles over it."""
    for header in labels:
        words, found = set(cells.words(header)), guess_field(header)
        # One night has a total paid, too.
        summed = "total" in words and not (found and found.field == "paid")
        if summed or words & _SUMMARY_HEADERS:
            return f"it has a column {quoted(header)}"
    for caption in captions:
        named = _SUMMARY_TITLES.intersection(cells.words(caption)) or _TABLE.fullmatch(caption)
        if named and not dates.title(caption):
            return f"it is called {quoted(caption)}"
    return None
