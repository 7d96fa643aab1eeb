"""The operations that are served, and to whom. No other is, and none with a path on the server."""

from functools import cache
from typing import Any, NamedTuple

from tracker import catalogue
from tracker.operation import Operation, Parameter
from tracker.web.access import Role

# By command, what a page calls it. A member may ask these.
_FOR_MEMBERS = {
    "standings": "Table",
    "night": "Tonight",
    "wins": "Wins",
    "winnings": "Winnings",
    "results": "Results",
    "versus": "Head to head",
    "seasons": "Seasons",
    "tournaments": "Nights and cups",
    "players": "Players",
    "corrections": "Corrections",
    "matches": "Matches",
    "pairings": "Next matches",
    "bracket": "Bracket",
    "ratings": "Ratings",
    "payments": "Who pays whom",
    "house": "The house",
    "charges": "Expenses and dues",
    "rounds": "Hands",
    "hands": "Players' cards",
    "show": "A hand",
    "stats": "Playing style",
}
_FOR_THE_ORGANISER = {
    "profit": "Profit",
    "sessions": "Sessions",
    "imports": "History",
    "undo": "Undo",
    "night start": "Start a night",
    "night join": "Late entry",
    "night rebuy": "Rebuy",
    "night out": "Out",
    "night finish": "Finish the night",
    "night cancel": "Cancel the night",
    "expense": "Add an expense",
    "dues": "Charge dues",
    "settings": "Settings",
    "payouts": "Work out prizes",
    "deal": "Work out a deal",
    "record": "Type a past night",
    "settle": "Settle again",
    "adjust": "Bonus or penalty",
    "match": "Enter a match",
    "pay": "Note a payment",
    "seasons award": "Award a season's prizes",
    "seasons set": "Set up a season",
    "results edit": "Correct a result",
    "results add": "Add a result",
    "results remove": "Remove a result",
    "players rename": "Rename a player",
    "players guest": "Mark a guest",
    "players merge": "Merge two players",
    "tournaments start": "Start a cup",
    "tournaments join": "Late entry",
    "tournaments pair": "Pair by hand",
    "tournaments withdraw": "Withdraw a player",
    "tournaments edit": "Change a night or cup",
    "tournaments remove": "Remove a night",
}
# The commands that list something, and also change it when they are given a value.
_SAVED_BY = {"settings": "club.settings.save_settings"}
TITLES = _FOR_MEMBERS | _FOR_THE_ORGANISER
ROLES = {name: Role.MEMBER if name in _FOR_MEMBERS else Role.ORGANISER for name in TITLES}


class Served(NamedTuple):
    command: str
    role: Role
    operation: Operation[..., Any]

    @property
    def title(self) -> str:
        return TITLES[self.command]

    @property
    def path(self) -> str:
        return path_of(self.command)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters that a request may give."""
        every = self.operation.parameters.items()
        return {name: each for name, each in every if each.option and not each.option.is_path}


def path_of(command: str) -> str:
    return "/" + command.replace(" ", "/")


@cache
def served(command: str, *, is_sent: bool = False) -> Served:
    """Give the operation at a command's path, or the one that a form is sent to there."""
    where = (is_sent and _SAVED_BY.get(command)) or catalogue.COMMANDS[command]
    return Served(command, ROLES[command], catalogue.load(where))
