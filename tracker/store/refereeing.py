"""What follows in a started tournament: matches that cards decide, stages, and the final places."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from tracker.errors import TrackerError
from tracker.names import some
from tracker.store.brackets import Started, is_forfeit, started
from tracker.store.card_matches import CardMatch, card_matches
from tracker.store.journal import Claim
from tracker.store.kinds.base import Built
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER, forfeit_words, in_words
from tracker.store.kinds.nights import Nights
from tracker.store.paging import AnyRow, batches
from tracker.store.schema import matches, rulings, sources, starts, tournaments, withdrawals

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

_SHOWN = 10


def referee(rebuild: Rebuild) -> None:
    """Bring the touched tournaments into line, or refuse the change."""
    for ids in batches(rebuild.stale | rebuild.tournaments.touched):
        _refuse_unstarted(rebuild, ids)
        for tournament in started(rebuild.connection, tournaments.c.id.in_(ids)):
            try:
                _refuse_strangers(tournament)
                _follow_cards(rebuild, tournament)
                _refuse_unpaired(tournament)
            except TrackerError as error:
                raise TrackerError(str(error), " Nothing was changed.") from None
            rebuild.bulk.update(matches, ["stage"], list(_new_stages(tournament)))
            tournament.keep_stages()
            _follow_places(rebuild, tournament)
            rebuild.stale.add(tournament.id)


def _refuse_unstarted(rebuild: Rebuild, ids: Sequence[int]) -> None:
    connection = rebuild.connection
    lost = tournaments.c.id.in_(ids) & tournaments.c.id.not_in(select(starts.c.tournament_id))
    staged = NAMED.where(lost, matches.c.stage.is_not(None)).order_by(*PLAYING_ORDER)
    if rows := connection.execute(staged).all():
        raise TrackerError(f"{_resting(connection, rows)} Nothing was changed.")
    for table in (withdrawals, rulings):
        _refuse_rested_on(
            connection, table, table.c.tournament_id.in_(select(tournaments.c.id).where(lost))
        )


def _refuse_strangers(tournament: Started) -> None:
    """Refuse to take back a late entry while a withdrawal or a fixed pair names the player."""
    connection, field = tournament.connection, list(tournament.seeds)
    gone, ruled = withdrawals.c, rulings.c
    chosen = gone.tournament_id == tournament.id, gone.player_id.not_in(field)
    _refuse_rested_on(connection, withdrawals, *chosen)
    is_stranger = ruled.first_id.not_in(field) | ruled.second_id.not_in(field)
    is_fixed = ruled.tournament_id == tournament.id, ruled.action.in_(("pair", "keep"))
    _refuse_rested_on(connection, rulings, *is_fixed, is_stranger)


def _refuse_rested_on(connection: Connection, table: Table, *chosen: ColumnElement[bool]) -> None:
    query = select(sources.c.change_id, sources.c.name).join(table).where(*chosen)
    if last := connection.execute(query.order_by(sources.c.id.desc()).limit(1)).first():
        raise TrackerError(f"Change {last.change_id} ({last.name}) rests on this; undo that first.")


def _cited(connection: Connection, row: AnyRow) -> AnyRow:
    return connection.execute(select(sources).filter_by(id=row.source_id)).one()


def _result_words(row: AnyRow) -> str:
    if is_forfeit(row):
        return forfeit_words(row.first, row.second, is_void=row.action == "void")
    return in_words(row.first, row.second, row.outcome)


def _resting(connection: Connection, rows: Sequence[AnyRow]) -> str:
    named = [
        f"{_result_words(row)} in stage {row.stage} (change {_cited(connection, row).change_id})"
        for row in sorted(rows, key=lambda each: each.stage)[:_SHOWN]
    ]
    listed = some([*named, *[""] * (len(rows) - len(named))], _SHOWN)
    return f"Later matches rest on this: {listed}. Undo those first, from the last one back."


def _refuse_unpaired(tournament: Started) -> None:
    rows = [tournament.matches[index] for index in tournament.bracket.unpaired]
    # A list may tell of a forfeit that was typed too, or that follows from a withdrawal.
    forfeited = [{*each.players} for each in tournament.bracket.pairings if each.state == "forfeit"]
    rows = [
        row
        for row in rows
        if not (is_forfeit(row) and row.stage is None and {*tournament.seeds_in(row)} in forfeited)
    ]
    if not rows:
        return
    if staged := [row for row in rows if row.stage is not None]:
        raise TrackerError(_resting(tournament.connection, staged))
    source = _cited(tournament.connection, rows[0])
    is_typed = source.path is None and source.format == "match"
    where = "" if is_typed else f"{source.name}:{rows[0].line}: "
    others = [f"{row.first} against {row.second} (line {row.line})" for row in rows[1:]]
    more = f" These fit no pairing either: {some(others, _SHOWN)}." if others else ""
    raise TrackerError(where + _why_unpaired(tournament, rows[0]) + more)


def _why_unpaired(tournament: Started, row: AnyRow) -> str:
    for player_id, name in ((row.first_id, row.first), (row.second_id, row.second)):
        if player_id not in tournament.seeds:
            return tournament.not_playing(name)
    pair = [tournament.seeds[each] for each in (row.first_id, row.second_id)]
    both = f"{row.first} and {row.second}"
    if any(set(each.players) == set(pair) for each in tournament.bracket.ready):
        how = "are level on winnings" if row.by_cards else "drew"
        return f"{both} {how}, but a knockout has no draws; they must play on."
    return tournament.why_not_paired(*pair)


def _card_changes(tournament: Started) -> Iterator[tuple[AnyRow | None, CardMatch | None]]:
    """Yield each stored match that is not as its cards decide, beside what they do decide."""
    query = select(matches).filter_by(tournament_id=tournament.id, by_cards=True)
    stored = {row.key: row for row in tournament.connection.execute(query)}
    for due in card_matches(tournament):
        row = stored.pop(due.row["key"], None)
        if row is None or any(getattr(row, name) != value for name, value in due.row.items()):
            yield row, due
    yield from ((row, None) for row in stored.values())


def _follow_cards(rebuild: Rebuild, tournament: Started) -> None:
    run = rebuild.connection.execute
    # Those that go come first, as one that comes may have the same first round.
    for row, due in sorted(_card_changes(tournament), key=lambda pair: pair[1] is not None):
        if due is None:
            run(delete(matches).filter_by(id=row and row.id))
            continue
        if row is None:
            run(insert(matches).values(due.row))
        else:
            run(update(matches).filter_by(id=row.id).values(due.row))
        if row is None or row.outcome != due.row["outcome"] or rebuild.listener:
            rebuild.notes.append(due.words)


def _new_stages(tournament: Started) -> Iterator[tuple[int, int]]:
    """Yield the stage and id of each match that has not been given its stage."""
    for pairing in tournament.bracket.pairings:
        for row in (tournament.matches[index] for index in pairing.matches):
            if row.stage != pairing.stage and not is_forfeit(row):
                yield pairing.stage, row.id


def _follow_places(rebuild: Rebuild, tournament: Started) -> None:
    """Write the night of a tournament's final places. It has the id and source of the start."""
    nights, start = rebuild.kind(Nights), tournament.start
    nights.delete([start.id])
    nights.attachments.to_compare.add(tournament.night_key)
    if night := tournament.night():
        claim = Claim(start.id, rebuild.journal.source(start.source_id), night.key, night)
        if due := nights.with_corrections([Built(claim, night, [claim], tournament.id)]):
            nights.write(due)
