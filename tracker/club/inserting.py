"""Putting a late entrant among a night's places, and sharing its pool again."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, select

from tracker import money
from tracker.league.payouts import checked_split, prizes, split_text
from tracker.league.pool import house_cut, prize_step
from tracker.readers.corrections import Correction
from tracker.readers.records import Night, PoolRules
from tracker.store.kinds.nights import Nights
from tracker.store.kinds.typed import new_key
from tracker.store.rebuild import Rebuild
from tracker.store.schema import nights
from tracker.store.seasons import season_prices


def insertion(
    connection: Connection, night: Night, added: Correction, *, shares_again: bool
) -> list[Correction]:
    """Build the corrections that add a result and move those from its place down by one."""
    assert added.place
    places = [
        result.place and result.place + (result.place >= added.place) for result in night.results
    ]
    won = [result.prize for result in night.results]
    if shares_again and added.paid is not None and None not in (*places, *won):
        rules = _rules(connection, night)
        added, shared = _shared_again(night, rules, added, [place or 0 for place in places])
        won = list(shared or won)
    found, entries = [added], Counter[str]()
    unchanged = Correction(1, "", None, added.night_key, added.night_name, "edit")
    common = unchanged._replace(why=added.why, season=added.season, date=added.date)
    for result, place, prize in zip(night.results, places, won, strict=True):
        entries[result.player] += 1
        if (place, prize) != (result.place, result.prize):
            found.append(
                common._replace(
                    line=len(found) + 1,
                    key=new_key(),
                    player=result.player,
                    entry=entries[result.player],
                    place=None if place == result.place else place,
                    prize=None if prize == result.prize else prize,
                )
            )
    return found


def _rules(connection: Connection, night: Night) -> PoolRules:
    """Look up how a typed night's pool was made and shared. Another night goes by its season."""
    kind = Rebuild(connection).kind(Nights)
    ids = connection.scalars(select(nights.c.id).filter_by(key=night.key)).all()
    for filing in kind.journal.filings("id", ids):
        # A cup's final places have the id of its start.
        if filing.kind == kind.name and (rules := kind.claim(filing).record.pool_rules):
            return PoolRules._make(rules)
    usual = season_prices(connection, night.event.season)
    paid = {result.paid for result in night.results}
    has_fee = night.house and usual.fee and (usual.buy_in or 0) + usual.fee in paid
    split = split_text(usual.split) if usual.split else None
    return PoolRules(len(night.results), split, (has_fee and usual.fee) or 0, step=usual.round)


def _shared_again(
    night: Night, rules: PoolRules, added: Correction, places: Sequence[int]
) -> tuple[Correction, list[int] | None]:
    """Give the entrant's part to the house and the pool, and work out the others' new prizes.

    There are none where no split made the old ones.
    """
    results, unit = night.results, night.results[0].unit
    # One who was among the entrants, though not listed, has paid into the pool already.
    entries = int((night.entrants or 0) <= len(results))
    stake = entries * ((added.paid or 0) - rules.fee - rules.bounty)
    if stake < 0:
        return added, None
    cut = house_cut(stake, rules.house_percent, money.smallest_coin(unit))
    if to_house := entries * rules.fee + cut:
        added = added._replace(house=(night.house or 0) + to_house)
    if not rules.split:
        return added, None
    split, step = checked_split(rules.split), prize_step(rules.step, unit)
    aside = rules.aside + rules.bounty * (len(results) - rules.players)
    pool = sum(result.prize or 0 for result in results) - aside
    before = prizes(pool, split, [result.place or 0 for result in results], step)
    # Bounties and prizes on top stay with those who won them.
    kept = [(result.prize or 0) - share for result, share in zip(results, before, strict=True)]
    if min(kept) < 0:
        return added, None
    places = [*places, added.place or 0]
    order = sorted(range(len(places)), key=places.__getitem__)
    shares = prizes(pool + stake - cut, split, sorted(places), step)
    won = [*kept, 0]
    for at, share in zip(order, shares, strict=True):
        won[at] += share
    # Nobody is known to have knocked the entrant out, so that bounty goes to the winner.
    won[order[0]] += entries * rules.bounty
    return added._replace(prize=won[-1]), won[:-1]
