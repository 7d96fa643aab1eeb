"""The registry of rooms' formats. It imports nothing, so that `--help` can list them quickly."""

from typing import NamedTuple

# The one room whose ledgers are read.
POKERNOW = "PokerNow"

# The rooms that hold their players' money, each with how another format may name it: in lower case,
# with only the letters.
ONLINE_ROOMS = {
    "PokerStars": "pokerstars",
    "GGPoker": "ggpoker gg ggnetwork",
    "888poker": "888poker 888 pacificpoker",
    "Absolute Poker": "absolutepoker",
    "CoinPoker": "coinpoker",
    "Full Tilt Poker": "fulltiltpoker fulltilt",
    "Ignition": "ignition bovada bodog",
    "iPoker": "ipoker ipokernetwork",
    "Ongame": "ongame ongamenetwork",
    "partypoker": "partypoker",
    "Winamax": "winamax",
    "WPN": "wpn winningpoker winningpokernetwork",
}


class Room(NamedTuple):
    # What `--as` takes. It is stored with each source, so it never changes.
    name: str
    # In `readers/rooms/`, with `detect(document)` and `read(document, options)`.
    module: str
    # In lower case; a file of its has one of them near its start. Else the module is not loaded.
    signs: tuple[str, ...]
    # The options that it takes, besides `--me`.
    options: tuple[str, ...] = ()
    # `recorded` for hands, and `night` for tournament summaries.
    kind: str = "recorded"


# In the order that they are tried: a room comes before any whose format it resembles.
ROOMS = (
    Room("phh", "phh", ("",), ("unit",)),
    Room("ohh", "ohh", ('"ohh"',), ("unit",)),
    Room("pokernow-log", "pokernow.log", ("entry",), ("unit", "cents", "timezone")),
    Room("pokernow-json", "pokernow.hands", ('"hands"',), ("unit", "cents", "timezone")),
    Room("acpc", "acpc", ("state:",)),
    Room("coinpoker", "coinpoker", ("coinpoker",)),
    Room("pokerstars", "pokerstars.hands", ("#", "content-")),
    Room("pokerstars-summary", "pokerstars.summaries", ("#", "content-"), kind="night"),
    Room("ggpoker-summary", "ggpoker_summaries", ("tournament #",), kind="night"),
    Room("winamax", "winamax", ("handid",)),
    Room("winamax-summary", "winamax_summaries", ("winamax",), kind="night"),
    Room("wpn", "wpn", ("-max", "started")),
    Room("ignition", "ignition", ("ignition", "bovada", "bodog")),
    Room("888poker", "poker888", ("blinds",)),
    Room("888poker-summary", "poker888_summaries", ("buy-in",), kind="night"),
    Room("partypoker", "partypoker", ("*****",)),
    Room("ipoker", "ipoker", ("code=",)),
)
