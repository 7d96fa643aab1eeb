"""An import's notes, cut down to what someone will read."""

from collections.abc import Iterable, Sequence

from tracker.messages import Flag, Message, Topic, facts_of, topic_of

SHOWN = 20


def summarise_notes(notes: Sequence[str]) -> list[str]:
    """Give a few notes as they are. Of many, give the first of each kind, and count the rest."""
    if len(notes) <= SHOWN:
        return list(notes)
    left_out = [note for note in notes if topic_of(note) is Topic.LEFT_OUT]
    others = [note for note in notes if topic_of(note) is not Topic.LEFT_OUT]
    # What was left out matters most. If it is all of one file, it is the list to mend that by.
    is_one_file = len({facts_of(note).get("file") for note in left_out}) == 1
    lines = left_out if is_one_file else left_out[:SHOWN]
    of_files = _by_kind(note for note in others if "file" in facts_of(note))
    of_the_import = _by_kind(note for note in others if "file" not in facts_of(note))
    commonest = sorted(of_files, key=len, reverse=True)
    for first, *alike in [*commonest[:SHOWN], *of_the_import[:SHOWN]]:
        lines.append(first + f" (and {len(alike):,} more like it)" if alike else first)
    if unlisted := len(notes) - len(lines):
        count = f"Not listed: {unlisted:,} of {len(notes):,} notes; "
        lines.append(Message(count, Flag("all_notes"), " lists them."))
    return lines


def _by_kind(notes: Iterable[str]) -> list[list[str]]:
    """Group notes by topic. One that has none has its own `kind`, by default its words."""
    kinds: dict[Topic | str, list[str]] = {}
    for note in notes:
        topic = topic_of(note)
        kind = facts_of(note).get("kind", note) if topic is Topic.OTHER else topic
        kinds.setdefault(kind, []).append(note)
    return list(kinds.values())
