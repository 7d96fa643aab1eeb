"""Rounds and hands: finding them, their actions, and playing style."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from tracker.api.base import Base
from tracker.api.keywords import File, HandFilters, most, selection
from tracker.api.rows import Action, ListedRound
from tracker.errors import TrackerError
from tracker.selection.scope import LEFT_OUT

if TYPE_CHECKING:
    from tracker.hands.hands import ListedHand
    from tracker.hands.search import Sort
    from tracker.hands.stats import By, Style


class Hands(Base):
    def rounds(
        self,
        *,
        sort: Sort | None = None,
        cards: str | None = None,
        showdown: bool = False,
        limit: int | None = None,
        **filters: Unpack[HandFilters],
    ) -> list[ListedRound]:
        """Who won each round and why, in playing order or by `sort`."""
        from tracker.hands.rounds import rounds
        from tracker.hands.search import Search

        search, chosen = Search(sort, cards, showdown), selection(filters)
        return self._rows(ListedRound, lambda scope: rounds(scope, most(limit), search), chosen)

    def hands(
        self,
        *,
        sort: Sort | None = None,
        cards: str | None = None,
        showdown: bool = False,
        limit: int | None = None,
        **filters: Unpack[HandFilters],
    ) -> list[ListedHand]:
        """Each player's hand in each round, in playing order or by `sort`."""
        from tracker.hands.hands import ListedHand, hands
        from tracker.hands.search import Search

        search, chosen = Search(sort, cards, showdown), selection(filters)
        return self._rows(ListedHand, lambda scope: hands(scope, most(limit), search), chosen)

    def actions(self, hand: int | str, **filters: Unpack[HandFilters]) -> list[Action]:
        """One hand's actions. `hand` is the room's number; with `tournament`, the round's."""
        from tracker.hands import story
        from tracker.hands.played import one_round

        return self._rows(
            Action, lambda scope: story.rows(one_round(scope, str(hand))), selection(filters)
        )

    def stats(
        self, *, by: By | None = None, limit: int | None = None, **filters: Unpack[HandFilters]
    ) -> list[Style]:
        """Playing style, from hand histories. `limit` counts players."""
        from tracker.hands.stats import stats

        with self._reading(selection(filters)) as scope:
            found, notes = list(stats(scope, by, most(limit))), scope.cautions(LEFT_OUT)
        self._tell(*notes)
        return found

    def export(
        self,
        output: File,
        *,
        sort: Sort | None = None,
        cards: str | None = None,
        showdown: bool = False,
        **filters: Unpack[HandFilters],
    ) -> str:
        """Write played hands to a `.phhs` file, and say how many."""
        from tracker.hands.phh.export import export
        from tracker.hands.search import Search
        from tracker.store.database.backup import checked_output

        file = checked_output(self._store, Path(output))
        if file.suffix.lower() != ".phhs":
            raise TrackerError(f"{file} must end in .phhs")
        with self._reading(selection(filters)) as scope:
            return export(scope, Search(sort, cards, showdown), file, self._notify)
