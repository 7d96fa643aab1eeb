"""The players of a play-off, who are the top of a tournament's or a season's table."""

from sqlalchemy import Connection, select

from tracker import names
from tracker.errors import TrackerError, about, unknown
from tracker.messages import Command, Flag, Message
from tracker.selection.scope import Scope, Selection
from tracker.standings.known_seasons import seasons_by_key
from tracker.standings.standings import rank_players
from tracker.store import lookup
from tracker.store.brackets import started
from tracker.store.schema import tournaments


def qualifiers(connection: Connection, table: str, top: int | None) -> tuple[list[str], list[str]]:
    """List the `top` players of a table from the first down, and notes on who they are."""
    with about("from_table"):
        places = _places(connection, table)
    if top and top > len(places):
        size = names.counted(len(places), "player")
        raise TrackerError(Flag("top", top), f": the table of {table} has {size}.", field="top")
    chosen = list(places)[:top]
    notes = [f"Seeded by {table}: {names.some(chosen, 16)}."]
    if level := [
        name for name in list(places)[len(chosen) :] if places[name] == places[chosen[-1]]
    ]:
        cut = f"Left out, though level with {chosen[-1]}: {names.some(level)}. "
        notes.append(Message(cut, Command("tournaments join"), " adds a player."))
    return chosen, notes


def _places(connection: Connection, table: str) -> dict[str, int]:
    """Give each player's place, from the top. Those who withdrew from a cup do not go on."""
    seasons = seasons_by_key(connection)
    if found := lookup.find_tournament(connection, table):
        selection = Selection(tournament=found.name)
        for cup in started(connection, tournaments.c.id == found.id):
            if not cup.bracket.is_over:
                raise TrackerError(f"{cup.name} is not over, so its places are still open.")
            places, gone = cup.bracket.places.items(), cup.bracket.withdrawn
            return {cup.player(seed): place for seed, place in places if seed not in gone}
    elif names.fold(table) in seasons:
        selection = Selection(season=table)
    else:
        known = [*seasons.values(), *connection.scalars(select(tournaments.c.name))]
        raise unknown("tournament or season", table, known)
    ranked = rank_players(Scope(connection, selection))
    return {
        row.player: row.place
        for row in ranked.rows
        if row.place and row.player not in ranked.anonymous
    }
