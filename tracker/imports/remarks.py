"""What an import has to say about its files, gathered so that it all comes back together."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.errors import BadInput, Problem
from tracker.imports.request import Request
from tracker.imports.watched import may_be_half_written
from tracker.messages import Flag, Message, Topic, topic_of
from tracker.names import counted
from tracker.readers.records import Bad, Note
from tracker.store.journal import Claim, Source

PROBLEMS_SHOWN = 20
NOTES_KEPT = 10_000

_AS_NEW = Message("; ", Flag("as_new"), " counts it as another")


class Checkpoint(NamedTuple):
    """The counts of an import's remarks at one moment, to which they can be rewound."""

    notes: int
    problems: int
    notes_left_off: int
    faults: int
    bad_lines: int


class Remarks:
    """A refusal stops the import, as does a fault unless bad lines are skipped. A note does not.

    It is also the store's `Listener`.
    """

    def __init__(self, request: Request) -> None:
        self._skip_bad, self._as_new = request.skip_bad, request.options.as_new
        # A name that was saved, and not given now, need not fit every file.
        self._unsaid = set() if request.options.me else {Topic.NO_HERO}
        self._watched = request.watched
        self.notes: list[Problem] = []
        # Notes on the records that were taken for others.
        self.repeats: list[Problem] = []
        self.notes_left_off = 0
        self.faults = 0
        self.has_doubted = False
        self._bad_lines = 0
        self._refusals = 0
        self._problems: list[Problem] = []

    def add(self, file: str, item: Bad | Note) -> None:
        if isinstance(item, Bad):
            self._bad_lines += 1
            self.leave_out(file, *item)
        elif topic_of(item.text) in self._unsaid:
            return
        elif len(self.notes) < NOTES_KEPT:
            self.notes.append(Problem(file, *item))
        else:
            self.notes_left_off += 1

    def leave_out(self, file: str, line: int | None, cause: str) -> None:
        note = _left_out(line, cause)
        if self._watched and self._watched.has_said(str(Problem(file, *note))):
            return
        self.faults += 1
        if self._skip_bad:
            self.add(file, note)
        else:
            self._show(Problem(file, line, cause))

    def add_last(self, file: str, items: Sequence[Bad | Note], *, is_cut_off_known: bool) -> None:
        """Add what is said after a file's last record. A watch waits for the rest of the file."""
        if self._watched and items and may_be_half_written(file, is_cut_off_known=is_cut_off_known):
            # Only the last fault can come of breaking off.
            start = max((at for at, item in enumerate(items) if isinstance(item, Bad)), default=0)
            notes = (_left_out(*item) if isinstance(item, Bad) else item for item in items[start:])
            wanted = (note for note in notes if topic_of(note.text) not in self._unsaid)
            self._watched.hold(file, (str(Problem(file, *note)) for note in wanted))
            items = items[:start]
        for item in items:
            self.add(file, item)

    def leave_file_out(self, file: str, line: int | None, cause: str) -> None:
        if self._watched and may_be_half_written(file, is_cut_off_known=False):
            self._watched.hold(file, [str(Problem(file, *_left_out(line, cause)))])
        else:
            self.leave_out(file, line, cause)

    def refuse(self, file: str, line: int | None, cause: str) -> None:
        self._refusals += 1
        self._show(Problem(file, line, cause))

    def _show(self, problem: Problem) -> None:
        if len(self._problems) < PROBLEMS_SHOWN:
            self._problems.append(problem)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            len(self.notes),
            len(self._problems),
            self.notes_left_off,
            self.faults,
            self._bad_lines,
        )

    def rewind(self, checkpoint: Checkpoint) -> None:
        """Forget what was said of a file that is to be read again."""
        notes, problems, self.notes_left_off, self.faults, self._bad_lines = checkpoint
        del self.notes[notes:], self._problems[problems:]

    def raise_if_refused(self, *, anything_left: bool) -> None:
        if not self._refusals and (not self.faults or (self._skip_bad and anything_left)):
            return
        count = self._refusals + (0 if self._skip_bad else self.faults)
        advice = "Nothing was imported."
        if count and count == self._bad_lines and not self._refusals:
            fix = Message(f"Fix {'it' if count == 1 else 'them'}, or pass ", Flag("skip_bad"), ".")
            advice = Message(f"{counted(count, 'bad line')}; nothing was imported. ", fix)
        raise BadInput(self._problems, count, advice, self.notes)

    # What the store tells

    def note(self, source: Source, line: int | None, text: str) -> None:
        self.add(source.name, Note(line, text))

    def repeat(self, source: Source, line: int | None, text: str) -> None:
        if len(self.repeats) < NOTES_KEPT:
            self.repeats.append(
                Problem(source.name, line, Message(text, _AS_NEW, topic=Topic.REPEATED))
            )

    def fault(self, claim: Claim, cause: str) -> None:
        self.add(claim.source.name, Bad(claim.record.line, cause))

    def conflict(self, claim: Claim, cause: str) -> bool:
        # A hand with a room's number is no other hand, whatever the user says.
        can_be_another = (
            claim.source.reader.kind in ("night", "match") and not claim.source.reader.partial
        )
        if can_be_another and self._as_new:
            self.has_doubted = True
            return True
        self.fault(claim, cause + (_AS_NEW if can_be_another else ""))
        return False

    def doubt(self, source: Source, line: int | None, choice: str) -> None:
        self.has_doubted = True
        if not self._as_new:
            self.refuse(source.name, line, choice)


def _left_out(line: int | None, cause: str) -> Note:
    return Note.of(Topic.LEFT_OUT, line, "left out: ", cause)
