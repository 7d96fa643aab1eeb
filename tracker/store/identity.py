"""Who is who. It follows from the renames and the accounts that the journal holds. Pure.

A person is known by the name that they go by now. No rule here looks at the order in which files
were imported.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker import names
from tracker.errors import quoted
from tracker.messages import Command, Message

# Leaves room for an id after it.
_LONGEST_NICKNAME = 150

# A name as a source gives it, the person's account if any, and whether the name is a stand-in.
Mention = tuple[str, str | None, bool]


def by_name(called: Iterable[str]) -> list[Mention]:
    """Mention people of whom a source gives only the names."""
    return [(name, None, False) for name in called]


def account_of(room: str, account_id: str) -> str:
    return f"{room}\t{account_id}"


def room_and_id(account: str) -> tuple[str, str]:
    room, _, account_id = account.partition("\t")
    return room, account_id


class Renamed(NamedTuple):
    """A rename, or a merge: whoever went by `old` until then goes by `new`."""

    line: int
    key: str
    event: None
    old: str
    new: str
    is_merge: bool = False
    # Accounts that stay with the player, whatever their nicknames turn out to be.
    accounts: tuple[str, ...] = ()
    # The round and seat of each merged hand that the ORM wrote, of which no record tells.
    hands: tuple[tuple[int, int], ...] = ()
    # If any are given, it holds only for the files with these lineages.
    lineages: tuple[int, ...] = ()


class Renames:
    """Applies the renames and merges in force. A *time* is a source's id, as those only go up."""

    def __init__(self, steps: Sequence[tuple[int, Renamed]]) -> None:
        self._times = [time for time, _ in steps]
        self.steps = [step for _, step in steps]
        self._old = {names.fold(step.old) for step in self.steps}
        self._aliases: dict[int, dict[str, tuple[str, str]]] = {}
        # By folded name, the spelling of each player whom a step has named.
        self.spellings = {
            names.fold(name): name
            for at, step in enumerate(self.steps)
            for name in [self._after(step.new, at + 1, step.lineages)]
        }

    def now(self, name: str, time: int) -> str:
        """Return the name that someone goes by now, whom a source called `name` at that time."""
        if not self._old or (folded := names.fold(name)) not in self._old:
            return name
        at = bisect_left(self._times, time)
        _, then = self.aliases(at).get(folded, (name, name))
        return self._after(then, at, (time,))

    def aliases(self, count: int) -> dict[str, tuple[str, str]]:
        """Map each folded alias to its spelling and its player, after the first `count` steps."""
        if count not in self._aliases:
            found: dict[str, tuple[str, str]] = {}
            for step in self.steps[:count]:
                old, new = names.fold(step.old), names.fold(step.new)
                for folded, (alias, player) in found.items():
                    found[folded] = alias, step.new if names.fold(player) == old else player
                if not names.is_default(step.old):
                    found[old] = step.old, step.new
                found.pop(new, None)
            self._aliases[count] = found
        return self._aliases[count]

    def accounts(self) -> dict[str, str]:
        """Return the accounts that steps gave to players, each with that player's name now."""
        return {
            account: self._after(step.new, at + 1, ())
            for at, step in enumerate(self.steps)
            for account in step.accounts
        }

    def _after(self, name: str, start: int, lineages: Sequence[int]) -> str:
        for step in self.steps[start:]:
            applies = not step.lineages or not set(step.lineages).isdisjoint(lineages)
            if applies and names.fold(step.old) == names.fold(name):
                name = step.new
        return name


class Sighting(NamedTuple):
    """A person as one game saw them."""

    account: str | None
    nickname: str
    # The accounts that were seated at the same time.
    beside: tuple[str, ...] = ()
    line: int | None = None


class Owners:
    """Gives each account to a person, going through the games in the order that they were played.

    An account stays with its person under any nickname. A new account joins the person who goes by
    its nickname, unless the two were ever seated at once.
    """

    def __init__(self, renames: Renames, sightings: Iterable[Sighting]) -> None:
        self.renames = renames
        self._beside: dict[str, set[str]] = defaultdict(set)
        for seen in sightings:
            if seen.account:
                self._beside[seen.account].update(seen.beside)
        given = renames.accounts().items()
        # By account, its person's name.
        self.names = {account: name for account, name in given if account in self._beside}
        # By folded nickname, who has gone by it, in order.
        self._users: dict[str, list[str]] = defaultdict(list)
        self._owning = set(map(names.fold, self.names.values()))

    def see(self, game: Sequence[Sighting], time: int) -> Iterator[tuple[Sighting, str]]:
        """Take in one game, and say what was joined or split."""
        # Known accounts first, as a new one may be under a nickname that one of them has just had.
        for seen in sorted(game, key=lambda seen: seen.account not in self.names):
            if not (account := seen.account):
                continue
            nickname = names.tidy(seen.nickname or room_and_id(account)[1])[:_LONGEST_NICKNAME]
            users = self._users[names.fold(nickname)]
            place: Callable[[str, str, list[str], int], str | None]
            place = self._note_known if account in self.names else self._place_new
            if said := place(account, nickname, users, time):
                yield seen, said
            if self.names[account] not in users[-1:]:
                users.append(self.names[account])

    def _note_known(self, account: str, nickname: str, users: list[str], time: int) -> str | None:
        name = self.names[account]
        if name in users or names.fold(name) == names.fold(self.renames.now(nickname, time)):
            return None
        return f"{quoted(nickname)} has the id of {name}, and counts as {name}"

    def _place_new(self, account: str, nickname: str, users: list[str], time: int) -> str | None:
        named = self.renames.now(nickname, time)
        is_owning = names.fold(named) in self._owning
        likely = [named, *users[::-1]] if is_owning else [*users[::-1], named]
        met = {names.fold(self.names[each]) for each in self._beside[account] if each in self.names}
        free = next((name for name in likely if names.fold(name) not in met), None)
        name = free or self.renames.now(f"{nickname} ({room_and_id(account)[1][:40]})", time)
        is_joined = names.fold(name) in self._owning
        self.names[account] = name
        self._owning.add(names.fold(name))
        if not free:
            return Message(
                f"{quoted(nickname)} has an id that was seated beside {likely[0]}, so is"
                f" another player: {name}. ",
                Command("players rename"),
                " gives another name",
            )
        return f"{quoted(nickname)} has a new id, and counts as {name}" if is_joined else None
