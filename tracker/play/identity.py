"""Makes the keys by which a hand is known again. Keys are stored data, so these never change."""

import datetime as dt
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from hashlib import blake2b

from tracker import names
from tracker.play.hand import DECISIONS, PlayedHand

# PokerStars has reached twelve digits. Converters write a hash, or a date and time.
_LONGEST_POKERSTARS_NUMBER = 13


def numbered(room: str, number: str) -> str | None:
    """Make the key of a hand that a room has numbered. A converter's number gives None."""
    room = room.casefold()
    if room == "pokerstars" and len(number) > _LONGEST_POKERSTARS_NUMBER:
        return None
    return f"{room}:{number}"


def digest(*facts: object) -> str:
    """Make a short key from text, numbers, and lists of them."""
    return "#" + urlsafe_b64encode(blake2b(ascii(facts).encode(), digest_size=12).digest()).decode()


def by_play(time: dt.datetime | None, players: Sequence[str], play: PlayedHand) -> str:
    """Make a key from a hand's time, seats and bets, since hole cards differ between exports."""
    folded = [names.fold(player) for player in players]
    seats = zip(folded, play.seats, strict=True)
    return digest(
        time and time.isoformat(" ", "seconds"),
        sorted((player, seat.stack or 0) for player, seat in seats),
        [(folded[each.seat], each.amount) for each in play.actions if each.kind in DECISIONS],
    )
