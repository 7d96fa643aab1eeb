"""Holds what a PokerNow log and its JSON share, so that a hand is the same in both."""

import datetime as dt
import re
from collections.abc import Sequence

from tracker import money
from tracker.play import games
from tracker.play.hand import NO_LIMIT, Event, Stakes
from tracker.play.telling import Seated, Telling
from tracker.readers.options import Options
from tracker.readers.zones import local_day
from tracker.rooms import POKERNOW

# As PokerNow names its downloads.
_GAME_IN_NAME = re.compile(r"(?:poker_now_log_|poker-now-hands-game-|ledger_)([\w-]{20,30})\b")


def game_id(file_name: str) -> str | None:
    found = _GAME_IN_NAME.findall(file_name)
    return found[-1] if found else None


class PokerNowGame:
    """One game, from its first hand on."""

    def __init__(self, game_id: str | None, options: Options, *, for_chips: bool = False) -> None:
        options.require_currency_for_cents()
        self.id = game_id
        self.options = options
        self.unit = money.CHIPS if for_chips else options.unit or money.CHIPS
        self.event: Event | None = None

    def divisor(self, *, in_cents: bool) -> int:
        """Count the chips to a unit: 100 with `--cents`, unless the game counts in cents."""
        return 100 if self.options.cents and not in_cents and self.unit != money.CHIPS else 1

    def telling(
        self,
        *,
        line: int,
        number: str,
        hand_id: str | None,
        time: dt.datetime,
        title: str,
        stakes: Stakes,
        seats: Sequence[Seated],
        button: int | None,
    ) -> Telling:
        """Start a hand with no moves yet."""
        start = time.isoformat(timespec="milliseconds")
        if self.event is None:
            day = local_day(time, self.options.timezone)
            self.event = Event(f"pokernow:game:{self.id or start}", f"{POKERNOW} {day}", day)
        return Telling(
            line=line,
            event=self.event,
            # Each game counts its hands from 1, and logs before 2022 give them no id.
            key=f"pokernow:{hand_id}" if hand_id else f"pokernow:{start}:{number}",
            room=POKERNOW,
            number=number,
            table=self.id,
            game=games.game_in(title) or games.unranked(title),
            limit=games.limit_in(title) or NO_LIMIT,
            stakes=stakes,
            unit=self.unit,
            seats=seats,
            button=button,
            time=time.replace(microsecond=0),
            rake=0,
        )
