"""Taking a change back, as if it had never been made."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Select, Table, delete, exists, func, select, update

from tracker import names
from tracker.errors import TrackerError
from tracker.messages import Command
from tracker.names import counted
from tracker.progress import Progress, unwatched
from tracker.readers import FORMATS
from tracker.store.change import hand_down
from tracker.store.journal import IN_FORCE, Claim, Source
from tracker.store.kinds import KINDS
from tracker.store.kinds.deals import Settlings
from tracker.store.kinds.edits import RenameRecords
from tracker.store.kinds.evenings import STEP
from tracker.store.paging import AnyRow
from tracker.store.rebuild import Rebuild
from tracker.store.schema import (
    LISTED_CHANGES,
    OVERALL,
    changes,
    hands,
    records,
    repeats,
    results,
    rounds,
    source_players,
    source_tournaments,
    sources,
    tournaments,
)

# What an undo counts: the rows that users know, and each further kind of record.
_COUNTED: dict[str, Table] = (
    {"round": rounds, "hand": hands, "result": results}
    | {kind.noun: kind.table for kind in KINDS if kind.table is not None and kind.noun != "night"}
    | {"tournament": tournaments}
)
_IS_REPEATED = sources.c.id.between(repeats.c.first_source, repeats.c.last_source)
# The commands that store a player under the name that they had then, whatever was typed.
_ABOUT_PLAYERS = (
    "pay",
    OVERALL,
    "expense",
    "dues",
    "award",
    "results",
    "adjust",
    "guest",
    "withdraw",
    "pair",
    "match",
    "start",
    "join",
    STEP,
)


class Undone(NamedTuple):
    # How many went, by noun; negative where more came back.
    counts: dict[str, int]
    notes: list[str]
    label: str

    def __str__(self) -> str:
        gone = ", ".join(counted(n, noun) for noun, n in self.counts.items() if n > 0)
        back = ", ".join(counted(-n, noun) for noun, n in self.counts.items() if n < 0)
        said = [text for text in (gone and f"{gone} went", back and f"{back} came back") if text]
        return "; ".join(said) or self.label


def find(connection: Connection, change_id: int | None) -> AnyRow:
    """Find a change that can be undone, by default the last."""
    listed = select(changes).where(LISTED_CHANGES).order_by(changes.c.id.desc())
    if not (last := connection.execute(listed.limit(1)).first()):
        raise TrackerError("There is nothing to undo.")
    if change_id is None:
        return last
    if not 0 < change_id <= last.id or not (
        found := connection.execute(listed.filter_by(id=change_id)).first()
    ):
        raise TrackerError(f"There is no change {change_id}; ", Command("imports"), " lists them.")
    return found


def title(connection: Connection, chosen: AnyRow) -> str:
    """Call a change an import if it read files, as in `import 3`."""
    own = select(sources.c.format).filter_by(change_id=chosen.id).distinct()
    formats = set(connection.scalars(own))
    return f"{'change' if formats and formats.isdisjoint(FORMATS) else 'import'} {chosen.id}"


def preview(connection: Connection, chosen: AnyRow) -> str:
    """Say what undoing a change will take away."""
    own = select(sources.c.id).filter_by(change_id=chosen.id).correlate(None)
    held = {
        noun: counted(count, noun)
        for noun, table in _COUNTED.items()
        if "source_id" in table.c
        and (count := connection.scalar(select(func.count()).where(table.c.source_id.in_(own))))
    }
    linked = select(source_tournaments.c.tournament_id).where(
        source_tournaments.c.source_id.in_(own)
    )
    query = select(tournaments.c.name).where(tournaments.c.id.in_(linked))
    homes = connection.scalars(query.order_by(tournaments.c.position)).all()
    where = ", ".join(homes) if len(homes) <= 3 else counted(len(homes), "tournament")
    does = (
        [f"holds {' and '.join(held.values())}" + (f" in {where}" if where else "")] if held else []
    )
    if retold := _retold(connection, own):
        does.append(f"has its own version of {retold} that another import holds")
    name = title(connection, chosen).capitalize()
    nothing = "holds nothing of its own" if name.startswith("Import") else "will be taken back"
    lines = [f"{name} ({chosen.label}) {', and '.join(does) or nothing}."]
    if retold:
        lines.append("Any cards, actions or results that only it gave will go.")
    if connection.scalar(own.where(sources.c.edited).limit(1)):
        lines.append("What was edited in its rounds through the ORM will go.")
    if _is_shared(connection, chosen.id, own):
        lines.append("What another import also holds will stay.")
    if connection.scalar(select(sources.c.id).where(sources.c.replaced_by.in_(own)).limit(1)):
        lines.append("What it replaced will come back.")
    return " ".join(lines)


def _retold(connection: Connection, own: Select[int]) -> str:
    """Count other sources' hands and nights that these tell in another way."""
    other, found = records.alias(), []
    for kind in (
        kind for kind in KINDS if kind.name in ("hand", "night") and kind.table is not None
    ):
        assert kind.table is not None
        query = (
            select(func.count(other.c.id.distinct()))
            .select_from(records.join(other, other.c.key == records.c.key))
            .join(kind.table, kind.table.c.id == other.c.id)
            .where(records.c.source_id.in_(own.where(IN_FORCE)), records.c.kind == kind.name)
            .where(other.c.source_id.not_in(own), other.c.digest != records.c.digest)
        )
        if count := connection.scalar(query):
            found.append(counted(count, kind.noun))
    return " and ".join(found)


def _is_shared(connection: Connection, change_id: int, own: Select[int]) -> bool:
    """Tell whether another import tells of anything that these sources do."""
    links, other = source_tournaments.c, source_tournaments.alias().c
    homes = select(other.tournament_id).where(other.source_id.in_(own))
    its_span = records.c.id.between(links.first_id, links.last_id)
    there = select(records.c.id).join(source_tournaments, links.source_id == records.c.source_id)
    there = there.where(its_span, links.tournament_id.in_(homes))
    # Of the records that tell of one thing, only one has rows.
    told_twice = [
        there.where(records.c.kind == kind.name, ~exists().where(kind.table.c.id == records.c.id))
        for kind in KINDS
        if kind.is_play and kind.table is not None
    ]
    repeated = own.join(repeats, _IS_REPEATED).where(repeats.c.change_id != change_id)
    heirs = select(sources.c.id).where(sources.c.copy_of.in_(own) | sources.c.grown_from.in_(own))
    heirs = heirs.where(sources.c.change_id != change_id)
    in_common = homes.where(
        exists().where(links.tournament_id == other.tournament_id, links.source_id.not_in(own))
    )

    def finds(*queries: Select[int]) -> bool:
        return any(connection.scalar(query.limit(1)) for query in queries)

    return finds(repeated, heirs) or (finds(in_common) and finds(*told_twice))


def undo(connection: Connection, chosen: AnyRow, progress: Progress = unwatched) -> Undone:
    """Withdraw a change from the journal, and rebuild what its records told of."""
    _leave_to_later_imports(connection, chosen.id)
    rebuild = Rebuild(connection, progress)
    journal, theirs = rebuild.journal, sources.c.change_id == chosen.id
    own = journal.sources(theirs)
    _refuse_if_rested_on(rebuild, chosen.id)
    # To count a million hands would take longer than to undo a payment.
    has_rounds = any(source.reader.kind in ("duel", "ladder", "recorded") for source in own)
    tables = {n: t for n, t in _COUNTED.items() if has_rounds or t not in (rounds, hands)}
    before = _sizes(connection, tables)
    its_records = records.c.source_id.in_(select(sources.c.id).where(theirs))
    first, last = connection.execute(
        select(func.min(records.c.id), func.max(records.c.id)).where(its_records)
    ).one()
    _withdraw(rebuild, chosen.id, own)
    rebuild.run()
    rebuild.tournaments.reposition(range(first or 0, (last or 0) + 1))
    rebuild.finish()
    journal.remove(its_records)
    connection.execute(
        delete(source_players).where(
            source_players.c.source_id.in_(select(sources.c.id).where(theirs))
        )
    )
    connection.execute(delete(sources).where(theirs))
    connection.execute(
        update(changes).filter_by(id=chosen.id).values(undone=True, label="", options="{}")
    )
    after = _sizes(connection, tables)
    return Undone(
        {noun: before[noun] - after[noun] for noun in before}, rebuild.notes, chosen.label
    )


def _sizes(connection: Connection, tables: dict[str, Table]) -> dict[str, int]:
    count = select(func.count())
    return {
        noun: connection.execute(count.select_from(t)).scalar_one() for noun, t in tables.items()
    }


def _leave_to_later_imports(connection: Connection, change_id: int) -> None:
    """Give each file that a later import met again, unchanged, to that import."""
    connection.execute(delete(repeats).filter_by(change_id=change_id))
    for run in connection.execute(select(repeats).order_by(repeats.c.change_id)).all():
        met = sources.c.id.between(run.first_source, run.last_source)
        connection.execute(
            update(sources)
            .where(met)
            .filter_by(change_id=change_id)
            .values(change_id=run.change_id)
        )


def _withdraw(rebuild: Rebuild, change_id: int, own: Sequence[Source]) -> None:
    """Put sources out of force. Heirs keep their records, and what they replaced comes back."""
    journal, stays = rebuild.journal, sources.c.change_id != change_id
    ids = select(sources.c.id).filter_by(change_id=change_id).correlate(None)
    versions = journal.sources(stays, sources.c.lineage.in_(ids))
    refers = (sources.c[name].in_(ids) for name in ("copy_of", "grown_from", "replaced_by"))
    referred = {
        source_id
        for condition in refers
        for source in journal.sources(stays, condition)
        for source_id in (source.copy_of, source.grown_from, source.replaced_by)
    }
    restored: list[Source] = []
    heirs: set[int] = set()
    for source in reversed(own):
        if source.id in referred:
            heirs |= _pass_on(rebuild, journal.source(source.id))
            restored += _restore(rebuild, journal.source(source.id))
            # A watch has many versions of a file, and their heirs now rest on the one before.
            referred.add(source.grown_from)
    journal.update_sources(~stays, replaced_by=sources.c.id)
    for lineage, first in {source.lineage: source.id for source in reversed(versions)}.items():
        journal.update_sources(stays & (sources.c.lineage == lineage), lineage=first)
    withdrawn = [source for source in own if source.replaced_by is None]
    rebuild.come_or_gone = {source.id for source in (*withdrawn, *restored)}
    rebuild.sources_changed(heirs | {source.id for source in (*own, *restored, *versions)})
    for source in restored:
        _count_deals_once(rebuild, source)


def _pass_on(rebuild: Rebuild, source: Source) -> set[int]:
    """Leave a source's records to its first copy, and to what grew from it. Return those ids."""
    journal, stays = rebuild.journal, sources.c.change_id != source.change_id
    if copies := journal.sources(sources.c.copy_of == source.id, stays):
        hand_down(rebuild, source, copies)
    heirs = journal.sources(sources.c.grown_from == source.id, stays)
    for heir in heirs:
        journal.inherit(heir, [source.id], moves=heir is heirs[-1])
        journal.update_sources(sources.c.id == heir.id, grown_from=source.grown_from)
    return {heir.id for heir in heirs}


def _restore(rebuild: Rebuild, source: Source) -> list[Source]:
    """Bring back what a source replaced, unless its file has a later version."""
    journal, stays = rebuild.journal, sources.c.change_id != source.change_id
    same_file = sources.c.lineage == source.lineage, sources.c.copy_of.is_(None)
    later = journal.sources(*same_file, sources.c.id > source.id, stays)
    replaced = sources.c.replaced_by == source.id
    back = [] if later else journal.sources(replaced, stays)
    journal.update_sources(replaced, replaced_by=later[0].id if later else None)
    return back


def _count_deals_once(rebuild: Rebuild, back: Source) -> None:
    """Deals that come back may have been imported again meanwhile. File the two together."""
    journal = rebuild.journal
    own = journal.filings("source_id", [back.id]) if back.is_dealt else []
    # Deals may stand twice on purpose, under `--tournament`.
    if own and not back.given.tournament:
        for other in journal.sources(
            IN_FORCE, sources.c.digest == back.digest, sources.c.id > back.id
        ):
            if not other.given.tournament:
                ids = [filing.id for filing in journal.filings("source_id", [other.id])]
                journal.refile(ids, key=own[0].key)
                rebuild.mark_sources([other.id])


def _refuse_if_rested_on(rebuild: Rebuild, change_id: int) -> None:
    resting = [
        source
        for kind, find_resting in ((RenameRecords, _on_rename), (Settlings, _on_settling))
        for claim in rebuild.kinds[kind.name].in_force()
        if claim.source.change_id == change_id
        for source in find_resting(rebuild, claim)
    ]
    # The change that finished or cancelled a night rests on its steps.
    steps = rebuild.journal.sources(sources.c.change_id == change_id, sources.c.format == STEP)
    resting += (rebuild.journal.source(step.replaced_by) for step in steps if step.replaced_by)
    if later := [source.cited for source in sorted(set(resting)) if source.change_id != change_id]:
        raise TrackerError(
            f"Nothing was undone, as later changes rest on this: {names.some(later)}."
            " Undo those first, from the last one back."
        )


def _on_rename(rebuild: Rebuild, claim: Claim) -> Iterator[Source]:
    """Find the later changes that would mean no one, or someone else, without a rename."""
    step = claim.record
    old, new = names.fold(step.old), names.fold(step.new)
    if old == new:
        return
    for later in rebuild.kind(RenameRecords).in_force():
        its_old, its_new = names.fold(later.record.old), names.fold(later.record.new)
        if later.id > claim.id and (
            its_new == old or (not step.is_merge and new in (its_old, its_new))
        ):
            yield later.source
    named = source_players.c
    typed = (
        select(named.source_id, named.name)
        .join(sources)
        .where(sources.c.format.in_(_ABOUT_PLAYERS))
    )
    for source_id, name in rebuild.connection.execute(typed.where(sources.c.id > claim.source.id)):
        if not step.is_merge and names.fold(name) == new:
            yield rebuild.journal.source(source_id)


def _on_settling(rebuild: Rebuild, claim: Claim) -> Iterator[Source]:
    """Find the later changes that took over the rules which a `settle` gave."""
    if claim.record.rules:
        later = sources.c.id > claim.source.id, sources.c.lineage < claim.source.id
        theirs = sources.c.event_key == claim.key, sources.c.rules == claim.record.rules
        yield from rebuild.journal.sources(*later, *theirs)
    # Rounds that no record tells of are put back as they were found, so only from the last one on.
    for other in rebuild.kind(Settlings).in_force() if claim.record.unrecorded else ():
        if other.id > claim.id and (other.key == claim.key or "" in (other.key, claim.key)):
            yield other.source
