"""The fields of a sheet, and the headers that people give them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker.errors import Unreadable, unknown
from tracker.readers.sheets import cells, currencies
from tracker.readers.sheets.grid import MARKS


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
    " einsatz eingezahlt cave inleg | buy entry stake cost paid paidin spent invested in"
    " initialstack startingstack startstack",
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
    " playerpl plplayer profitto"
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

# The last eight are not known by a spelling: see `beside`, `columns`, `choices` and `running`.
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
# For `beside`: a field, the words that show it, and those that may go with them.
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


class Match(NamedTuple):
    field: str
    # Of two columns for one field, the lower rank is taken.
    rank: int
    sure: bool = True


_MATCH_BY_SPELLING = {
    spelling: Match(field, rank, spelling in spellings.partition("|")[0].split())
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
    if spelling != "|"
}


def squashed(header: str) -> str:
    """A header's letters and digits, without what it says in brackets or of its currency."""
    text = _BRACKETS.sub("", cells.plain(header)).replace("+/-", " plus minus ")
    if currencies.sign_in(text):
        text = _PRICE.sub("", currencies.without_signs(text))
    letters = "".join(word for word in cells.words(text) if word != "cents")
    return letters + "".join(re.findall("[0-9%]", text))


@lru_cache(maxsize=1 << 12)
def match(header: str) -> Match | None:
    """The field that a header usually stands for."""
    if len(header) > 60:
        return None
    spelling = squashed(header)
    if numbered := _NUMBERED.fullmatch(spelling):
        # `Rebuy 1`, `Rebuy 2` and `Buy-in 2` are all added up.
        return Match("buy-in" if spelling == "buyin1" else f"rebuys {numbered[0]}", 0)
    if spelling not in _MATCH_BY_SPELLING and currencies.sign_in(header):
        spelling = spelling.removesuffix("in")  # `Prize in €`
    found = _MATCH_BY_SPELLING.get(spelling) or _without_filler(header)
    # `Net (BB)` and `Profit (season)` give way to any other column for their field.
    is_aside = found and found.field in MEASURES and (ASIDES | {"chips"}) & {*cells.words(header)}
    return found._replace(rank=found.rank + 99) if found and is_aside else found


def _without_filler(header: str) -> Match | None:
    """The field in `Date of game`, `Your name` or `How much did you cash out?`."""
    if cells.has_digit(header) or "%" in header:
        return None
    found = _MATCH_BY_SPELLING.get("".join(w for w in cells.words(header) if w not in _FILLER))
    if found is None or not found.sure or found.field == "event":
        return None
    # It ranks after the sure spellings, and before the others.
    return Match(found.field, len(_SPELLINGS[found.field].partition("|")[0].split()), sure=False)


def beside(header: str) -> str:
    """The field of a column for the house or for extra points, of which a sheet may have several.

    `Kitty` may be a player, so these never decide a sheet's shape.
    """
    words = set(cells.words(currencies.without_signs(_BRACKETS.sub("", header[:60]))))
    if "%" in header or words <= {"points", "pts"}:
        return ""
    # A club may give a bonus for anything.
    other = "bonus" if "bonus" in words and not words & {*ASIDES, "chips", "stack", "with"} else ""
    return next((field for field, own, more in _BESIDE if words & own and words <= more), other)


def owned(header: str) -> tuple[str, str]:
    """Whose a column is, and what it holds: `Week 1` and `Points`, or `Ann` and `Cash out`."""
    for gap in re.finditer(r"(?:['’]s)?[ _:-]+", header[:80]):
        owner, rest = header[: gap.start()], header[gap.end() :]
        if owner and not cells.has_digit(rest) and (found := match(rest)):
            return (owner, rest) if found.field in MEASURES and not match(header) else ("", header)
    return "", header


def kind(field: str) -> str:
    """The field without the number of its column."""
    return field.partition(" ")[0]


def signed(field: str, points: Decimal) -> Decimal:
    """A penalty is taken off, however it is signed."""
    return -abs(points) if kind(field) == "penalty" else points


def price_in(header: str) -> str:
    """The `10` in `Rebuys ($10)`."""
    found = _PRICE.search(cells.plain(header))
    priced = currencies.sign_in(header) or _BRACKETS.search(header)
    numbered = cells.has_digit(squashed(header))
    return found[0].rstrip(".,") if found and priced and not numbered else ""


def chosen(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's `--column` choices, by our names for the fields."""
    fields = {}
    for name, header in columns.items():
        field = name.strip().lower()
        if field in MARKS:
            continue
        if field not in FIELDS:
            found = match(name)
            if not (field := found.field if found else beside(name)):
                raise Unreadable(f"--column: {unknown('field', name, FIELDS)}")
        fields[field] = header.strip()
    return fields


def option(field: str, header: str) -> str:
    """A choice, as it would be typed."""
    typed = f"{field}={header[:200]}"
    return f"--column {typed}" if header.isalnum() else f'--column "{typed}"'


def find(header: str, row: list[str]) -> int | None:
    """The column that the user means by a header."""
    for spelt in (cells.plain, squashed):
        wanted, spellings = spelt(header), [spelt(cell[:200]) for cell in row]
        if wanted and wanted in spellings:
            return spellings.index(wanted)
    return None
