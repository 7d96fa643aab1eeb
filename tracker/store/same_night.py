"""When two records are one night, and how they are merged. Pure."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from tracker import money
from tracker.readers.events import seasons_differ
from tracker.readers.records import Night, NightResult
from tracker.store.kinds.base import Conflict

# With fewer players, one order of finishing comes up again by chance.
_TELLING_FIELD = 4
_NO_CURRENCY = (money.CHIPS, money.MONEY)
_CENTS = 100

# What each player won or lost, but for those who broke even.
Nets = Mapping[str, int]
ByPlayer = dict[str, list[NightResult]]


# Two records under one key


def merged(first: Night, later: Night, *, partial: bool) -> Night:
    """Make two records of one night into one, or raise `Conflict`."""
    houses = {first.house, later.house} - {None}
    if len(houses) > 1:
        raise Conflict("another amount for the house")
    if download := later_download(first, later):
        return download
    night = fullest(first, later, partial=partial)
    if partial:
        night = _with_bounties_of(later, _with_bounties_of(first, night))
    return night._replace(house=houses.pop()) if houses and night.house is None else night


def _with_bounties_of(other: Night, night: Night) -> Night:
    """Keep the bounties that a room's hands announced, where its summary leaves them out."""
    results, ours = list(night.results), _by_player(night)
    for player, theirs in _by_player(other).items():
        own = ours.get(player, [])
        # Equal prizes show that these bounties are not in the night's prizes already.
        is_alike = {(r.unit, r.prize) for r in theirs} <= {(r.unit, r.prize) for r in own}
        announced = _beside_prizes([r for r in theirs if r.paid is not None], 0)
        gain = announced - _beside_prizes(own, night.buy_in or 0)
        if announced and gain > 0 and is_alike and own[0].incomplete:
            best = own[0]._replace(winnings=(own[0].winnings or 0) + gain)
            results[results.index(own[0])] = best
    return night if tuple(results) == night.results else night._replace(results=tuple(results))


def _beside_prizes(own: Sequence[NightResult], buy_in: int) -> int:
    """Add up the bounties that are in a player's winnings but not in their prizes."""
    costs = sum(buy_in if r.paid is None else r.paid for r in own)
    return costs + sum((r.winnings or 0) - (r.prize or 0) for r in own)


def fullest(first: Night, later: Night, *, partial: bool) -> Night:
    """Return the record that says all that the other does, or raise `Conflict`.

    A room's records are `partial`: they may list some players, or be made while play goes on.
    """
    old, new = _by_player(first), _by_player(later)
    if not partial and _sizes(old) != _sizes(new):
        raise _conflict()
    # Of two that say the same the first stays, unless only the other knows the size of the field.
    pair = (later, first) if partial and later.entrants and not first.entrants else (first, later)
    for fuller, other in (pair, pair[::-1]):
        if _tells_all_of(_by_player(fuller), _by_player(other)):
            if fuller.fee is None and other.fee is not None and fuller.buy_in == other.buy_in:
                return fuller._replace(fee=other.fee)
            return fuller
    if not partial:
        raise _conflict()
    fuller, other = sorted(pair, key=lambda night: -(night.entrants or 0))
    return _joined(fuller, other)


def _conflict() -> Conflict:
    return Conflict("other players, places or money")


def _joined(fuller: Night, other: Night) -> Night:
    """Take each player's finishes from the better record. `fuller` has more entrants."""
    field_grew = fuller.entrants != other.entrants
    if field_grew and _is_whole(other):
        raise _conflict()
    ours, is_whole = _by_player(fuller), _is_whole(fuller)
    for player, finishes in _by_player(other).items():
        theirs = {player: list(map(_before_late_entries, finishes)) if field_grew else finishes}
        if _tells_all_of(ours, theirs):
            continue
        if is_whole or not _tells_all_of({player: finishes}, {player: ours.get(player, [])}):
            raise _conflict()
        if not field_grew and player not in ours and _places(fuller.results) & _places(finishes):
            raise _conflict()
        ours[player] = finishes
    if ours == _by_player(fuller):
        return fuller
    results = [each for finishes in ours.values() for each in finishes]
    return fuller._replace(results=tuple(sorted(results, key=lambda each: each.place or 0)))


def _places(results: Sequence[NightResult]) -> set[int | None]:
    return {result.place for result in results} - {None}


def _is_whole(night: Night) -> bool:
    placed = sum(each.place is not None for each in night.results)
    return night.entrants is not None and placed >= night.entrants


def _before_late_entries(finish: NightResult) -> NightResult:
    """Forget an unpaid place, as each late entry moves those who are out down."""
    return finish if finish.prize else finish._replace(place=None, prize=None, incomplete=True)


def _by_player(night: Night) -> ByPlayer:
    found = defaultdict(list)
    for result in night.results:
        found[result.player].append(result)
    return found


def _sizes(night: ByPlayer) -> dict[str, int]:
    return {player: len(finishes) for player, finishes in night.items()}


def _tells_all_of(fuller: ByPlayer, other: ByPlayer) -> bool:
    for player, finishes in other.items():
        unmatched = list(fuller.get(player, ()))
        # Those with a place first, as one with none would match any.
        for finish in sorted(finishes, key=lambda each: each.place is None):
            match = next((each for each in unmatched if _covers(each, finish)), None)
            if match is None:
                return False
            unmatched.remove(match)
    return True


def _covers(fuller: NightResult, other: NightResult) -> bool:
    """Tell whether `fuller` says all that `other` does, and nothing against it."""
    said = ["place", "knockouts", "points", "bonus", "prize" if other.incomplete else "winnings"]
    if any(getattr(other, name) not in (None, getattr(fuller, name)) for name in said):
        return False
    if other.incomplete or other.winnings is None:
        return True
    amounts = ({fuller.paid, other.paid} - {None}, {fuller.prize, other.prize} - {None})
    units = {fuller.unit, other.unit} - {money.MONEY}
    return all(len(each) <= 1 for each in (*amounts, units))


def added_up(night: Night) -> Night:
    """Add up the cash results of a player who has several, under two accounts or merged names."""
    groups: dict[object, list[NightResult]] = defaultdict(list)
    for at, each in enumerate(night.results):
        is_cash = each.place is None and each.points is None and each.bonus is None
        groups[(each.player, each.unit) if is_cash else at].append(each)
    if len(groups) == len(night.results):
        return night
    return night._replace(results=tuple(map(_sum, groups.values())))


def _sum(own: Sequence[NightResult]) -> NightResult:
    if len(own) == 1:
        return own[0]

    def known(field: str) -> list[int]:
        return [value for each in own if (value := getattr(each, field)) is not None]

    paid, prizes, nets, knockouts = map(known, ("paid", "prize", "winnings", "knockouts"))
    return own[0]._replace(
        paid=sum(paid) if len(paid) == len(own) else None,
        prize=sum(prizes) if len(prizes) == len(own) else None,
        winnings=sum(nets) if nets else None,
        knockouts=sum(knockouts) if knockouts else None,
        incomplete=any(each.incomplete for each in own) or 0 < len(nets) < len(own),
        account=None,
    )


def later_download(first: Night, second: Night) -> Night | None:
    """Pick the later of two ledgers of one game, or the second where nothing tells.

    None means that they are not two such, as when the later lacks one of the players.
    """
    if not (first.until or second.until):
        return None
    old, new = (second, first) if lead(first, second) > 0 else (first, second)
    players = {each.player for each in new.results}
    return new if all(each.player in players for each in old.results if each.paid) else None


def lead(one: Night, other: Night) -> int:
    """Return a number above 0 if `one` was downloaded later, below if `other` was, else 0."""
    if one.until and other.until and one.until != other.until:
        return (one.until - other.until) // dt.timedelta(microseconds=1)
    # A rebuy leaves no time in a ledger.
    if one.results[0].unit != other.results[0].unit:
        return 0
    return sum(r.paid or 0 for r in one.results) - sum(r.paid or 0 for r in other.results)


# Two records under different keys


def nets(night: Night) -> Nets:
    found: Counter[str] = Counter()
    for result in night.results:
        found[result.player] += result.winnings or 0
    return {player: net for player, net in found.items() if net}


def unit(night: Night) -> str:
    return next((result for result in night.results if result.winnings), night.results[0]).unit


def people(night: Night) -> frozenset[str]:
    return frozenset(result.player for result in night.results)


def _ranks(night: Night) -> set[tuple[str, object]]:
    """Gather each player's place, or their points in a night with no places."""
    places: set[tuple[str, object]] = {(r.player, r.place) for r in night.results if r.place}
    return places or {(r.player, r.points) for r in night.results if r.points}


def marks(night: Night) -> set[object]:
    """Gather a night's nets and its places. Nights with the same results share one of the two."""
    return {frozenset(own) for own in (nets(night).items(), _ranks(night)) if own}


def differ_in_season(one: Night, other: Night) -> bool:
    return seasons_differ(one.event.season, other.event.season)


def _are_ranked_apart(one: Night, other: Night) -> bool:
    """Tell whether the two give a player different places."""
    ours, theirs = ({r.player: r.place for r in night.results if r.place} for night in (one, other))
    return any(theirs.get(player, place) != place for player, place in ours.items())


def scalings(one: Nets, its_unit: str, other: Nets, others_unit: str) -> list[tuple[Nets, Nets]]:
    """List the ways in which two sets of nets can be compared. Chips may stand for cents."""
    if its_unit != others_unit and its_unit not in _NO_CURRENCY and others_unit not in _NO_CURRENCY:
        return []
    found = [(one, other)]
    if its_unit == money.CHIPS != others_unit:
        found.append((one, {player: net * _CENTS for player, net in other.items()}))
    if others_unit == money.CHIPS != its_unit:
        found.append(({player: net * _CENTS for player, net in one.items()}, other))
    return found


def _scalings(one: Night, other: Night) -> list[tuple[Nets, Nets]]:
    return scalings(nets(one), unit(one), nets(other), unit(other))


def agree(one: Night, other: Night) -> bool:
    """Tell whether two nights have the same people and money, or else the same places."""
    if _are_ranked_apart(one, other):
        return False
    if nets(one) and nets(other):
        return any(ours == theirs for ours, theirs in _scalings(one, other))
    return bool(_ranks(one)) and _ranks(one) == _ranks(other)


def have_same_results(one: Night, other: Night) -> bool:
    """Tell whether two nights agree in more than a small field's places, which may be chance."""
    is_telling = len(_ranks(one)) >= _TELLING_FIELD or one.event.name == other.event.name
    return agree(one, other) and (is_telling or bool(nets(one) and nets(other)))


def resemblance(one: Night, other: Night) -> str | None:
    """Say in what two nights are too alike to be surely two, if they are."""
    ours, theirs = nets(one), nets(other)
    if ours and ours == theirs:
        return "the same people and money"
    if _ranks(one) and _ranks(other):
        # Any two tournaments with the same prizes have much the same nets.
        is_telling = len(_ranks(one)) > 2 or not (ours or theirs)
        return "the same people and places" if is_telling and _ranks(one) == _ranks(other) else None
    return next(filter(None, (money_resemblance(*pair) for pair in _scalings(one, other))), None)


def money_resemblance(one: Nets, other: Nets) -> str | None:
    """Say in what two cash games' nets are too alike to be chance, if they are."""
    shared = one.keys() & other.keys()
    equal = sum(one[player] == other[player] for player in shared)
    is_telling = bool(shared) or len(one) > 2
    if is_telling and equal == len(shared) and sorted(one.values()) == sorted(other.values()):
        return "the same money, under other names" if one != other else "the same people and money"
    # A sheet may have a slip in it, or round what a log has to the cent.
    close = sum(abs(one[player] - other[player]) * 20 <= abs(one[player]) for player in shared)
    if close > 1 and 2 * close >= max(len(one), len(other)):
        return "nearly the same people and money"
    return None


def best(twins: Sequence[Night]) -> tuple[int, Night]:
    """Pick the record that tells most of a night, whichever came first, and give its position."""

    def worth(at: int) -> tuple[object, ...]:
        night = twins[at]
        known = sum(value is not None for result in night.results for value in result[3:9])
        is_money = unit(night) not in _NO_CURRENCY, unit(night) != money.CHIPS
        return bool(nets(night)), bool(_ranks(night)), is_money, known, night.key

    night = twins[at := max(range(len(twins)), key=worth)]
    for other in twins:
        if (
            unit(night) in _NO_CURRENCY
            and unit(other) not in _NO_CURRENCY
            and nets(other) == nets(night)
        ):
            night = night._replace(
                results=tuple(r._replace(unit=unit(other)) for r in night.results)
            )
        if night.house is None and other.house is not None and nets(other) == nets(night):
            night = night._replace(house=other.house)
    return at, night
