"""How a ladder is settled. Importing, settling again and checking all come here."""

from collections.abc import Sequence
from operator import mul

import numpy as np

from tracker.rules.camel import KEYS
from tracker.rules.ruleset import Outcome


class Ladder:
    """Rungs by counting sort, so that memory does not grow with the hands.

    Pass every key to `count`, then every key again, in line order, to `settle`.
    """

    def __init__(self) -> None:
        self.top = 0
        # By key: first how many hands hold it, then the last rung that was given to one.
        self._tally = np.zeros(KEYS, np.uint32)
        self._is_counted = False

    def count(self, keys: Sequence[int]) -> None:
        np.add.at(self._tally, np.fromiter(keys, np.int64), np.uint32(1))
        self.top += len(keys)

    def settle(self, keys: Sequence[int], bids: Sequence[int]) -> tuple[list[Outcome], list[int]]:
        """Each hand wins its rung times its bid, and the top rung alone wins the round."""
        if not self._is_counted:
            self._tally = self._tally.cumsum(dtype=np.uint32) - self._tally
            self._is_counted = True
        # By key and then by place: of equal hands, the earlier has the lower rung.
        places = np.arange(len(keys))
        in_order = np.sort(np.fromiter(keys, np.int64) * len(keys) + places)
        ranked, order = np.divmod(in_order, len(keys))
        first_equal = np.maximum.accumulate(places * (np.diff(ranked, prepend=-1) > 0))
        rungs = np.empty_like(order)
        rungs[order] = self._tally[ranked] + places - first_equal + 1
        np.add.at(self._tally, ranked, np.uint32(1))
        outcomes: list[Outcome] = ["loss"] * len(keys)
        if rungs.max() == self.top:
            outcomes[rungs.argmax()] = "win"
        # Python's integers cannot overflow.
        return outcomes, list(map(mul, rungs.tolist(), bids))
