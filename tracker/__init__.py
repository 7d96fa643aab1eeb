"""A SQL-backed tournament tracker for card games.

What is named in `__all__` is the public API; docs/api.md describes it.
"""

# Nothing is imported here, not even typing: the command cannot yet catch a Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracker.club.charges import Charge
    from tracker.club.corrections import Amendment
    from tracker.club.explain import EarnedPoints, Explanation
    from tracker.club.house import Taking
    from tracker.club.lists import ListedPlayer, ListedTournament
    from tracker.club.payments import Payment
    from tracker.club.prizes import Share, deal, payouts
    from tracker.club.seasons import ListedSeason
    from tracker.club.settings import ListedSetting
    from tracker.club.tonight import PlayerTonight
    from tracker.club.transfers import Transfer
    from tracker.database import Database
    from tracker.deals.curves import Trend
    from tracker.deals.judge import JudgedHand, judge
    from tracker.deals.running import Running
    from tracker.deals.totals import TotalWinnings, Winnings, Wins
    from tracker.errors import BadInput, TrackerError
    from tracker.hands.actions import Action
    from tracker.hands.equity import Equity, equity
    from tracker.hands.listing import ListedHand, ListedRound
    from tracker.hands.stats import Frequency, Style
    from tracker.hands.story import Frame, Story, StorySeat
    from tracker.imports.changes import ListedImport, Settled
    from tracker.matches.matches import BracketPairing, BracketPlace, Match, Pairing
    from tracker.matches.ratings import Rating
    from tracker.matches.versus import HeadToHead, SharedNight, SharedRound
    from tracker.operation import Done, Imported
    from tracker.player.profit import Profit
    from tracker.player.sessions import Session
    from tracker.rules import evaluate
    from tracker.rules.ruleset import Ranking
    from tracker.standings.results import Result
    from tracker.standings.standings import Standing
    from tracker.store.check import Findings
    from tracker.store.models import Hand, Player, Round, Tournament

__version__ = "0.2.0"

__all__ = [
    "Action",
    "Amendment",
    "BadInput",
    "BracketPairing",
    "BracketPlace",
    "Charge",
    "Database",
    "Done",
    "EarnedPoints",
    "Equity",
    "Explanation",
    "Findings",
    "Frame",
    "Frequency",
    "Hand",
    "HeadToHead",
    "Imported",
    "JudgedHand",
    "ListedHand",
    "ListedImport",
    "ListedPlayer",
    "ListedRound",
    "ListedSeason",
    "ListedSetting",
    "ListedTournament",
    "Match",
    "Pairing",
    "Payment",
    "Player",
    "PlayerTonight",
    "Profit",
    "Ranking",
    "Rating",
    "Result",
    "Round",
    "Running",
    "Session",
    "Settled",
    "Share",
    "SharedNight",
    "SharedRound",
    "Standing",
    "Story",
    "StorySeat",
    "Style",
    "Taking",
    "TotalWinnings",
    "Tournament",
    "TrackerError",
    "Transfer",
    "Trend",
    "Winnings",
    "Wins",
    "deal",
    "equity",
    "evaluate",
    "judge",
    "payouts",
]

# Loaded on first use, so that `tracker --help` and `judge` do not wait for SQLAlchemy.
_MODULES = {
    "database": ("Database",),
    "errors": ("BadInput", "TrackerError"),
    "operation": ("Done", "Imported"),
    "club.corrections": ("Amendment",),
    "hands.equity": ("Equity", "equity"),
    "hands.listing": ("ListedHand", "ListedRound"),
    "hands.actions": ("Action",),
    "hands.story": ("Frame", "Story", "StorySeat"),
    "deals.curves": ("Trend",),
    "deals.judge": ("JudgedHand", "judge"),
    "deals.totals": ("TotalWinnings", "Winnings", "Wins"),
    "club.lists": ("ListedPlayer", "ListedTournament"),
    "club.seasons": ("ListedSeason",),
    "club.settings": ("ListedSetting",),
    "club.tonight": ("PlayerTonight",),
    "club.house": ("Taking",),
    "imports.changes": ("ListedImport", "Settled"),
    "matches.matches": ("BracketPairing", "BracketPlace", "Match", "Pairing"),
    "matches.versus": ("HeadToHead", "SharedNight", "SharedRound"),
    "club.charges": ("Charge",),
    "club.payments": ("Payment",),
    "club.transfers": ("Transfer",),
    "club.prizes": ("Share", "deal", "payouts"),
    "matches.ratings": ("Rating",),
    "deals.running": ("Running",),
    "standings.results": ("Result",),
    "club.explain": ("EarnedPoints", "Explanation"),
    "standings.standings": ("Standing",),
    "hands.stats": ("Frequency", "Style"),
    "player.profit": ("Profit",),
    "player.sessions": ("Session",),
    "rules": ("evaluate",),
    "rules.ruleset": ("Ranking",),
    "store.check": ("Findings",),
    "store.models": ("Hand", "Player", "Round", "Tournament"),
}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = next(module for module, names in _MODULES.items() if name in names)
    return getattr(import_module(f"{__name__}.{module}"), name)
