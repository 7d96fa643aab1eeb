"""A SQL-backed tournament tracker for card games.

What is named in `__all__` is the public API; docs/api.md describes it.
"""

# Nothing is imported here, not even typing: the command cannot yet catch a Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracker.api import Database
    from tracker.api.rows import (
        Action,
        BracketPairing,
        BracketPlace,
        Done,
        HeadToHead,
        ListedImport,
        ListedPlayer,
        ListedRound,
        ListedSeason,
        ListedTournament,
        Payment,
        Result,
        Settled,
        Winnings,
        Wins,
    )
    from tracker.errors import BadInput, TrackerError
    from tracker.imports.operations import Imported
    from tracker.queries.corrections import Amendment
    from tracker.queries.equity import Equity, equity
    from tracker.queries.hands import ListedHand
    from tracker.queries.house import Taking
    from tracker.queries.matches import Match, Pairing
    from tracker.queries.paid import Transfer
    from tracker.queries.prizes import Share, deal, payouts
    from tracker.queries.ratings import Rating
    from tracker.queries.running import Running
    from tracker.queries.standings import Standing
    from tracker.queries.stats import Frequency, Style
    from tracker.rules import evaluate
    from tracker.rules.ruleset import Ranking
    from tracker.store.check import Findings
    from tracker.store.models import Hand, Player, Round, Tournament

__version__ = "0.2.0"

__all__ = [
    "Action",
    "Amendment",
    "BadInput",
    "BracketPairing",
    "BracketPlace",
    "Database",
    "Done",
    "Equity",
    "Findings",
    "Frequency",
    "Hand",
    "HeadToHead",
    "Imported",
    "ListedHand",
    "ListedImport",
    "ListedPlayer",
    "ListedRound",
    "ListedSeason",
    "ListedTournament",
    "Match",
    "Pairing",
    "Payment",
    "Player",
    "Ranking",
    "Rating",
    "Result",
    "Round",
    "Running",
    "Settled",
    "Share",
    "Standing",
    "Style",
    "Taking",
    "Tournament",
    "TrackerError",
    "Transfer",
    "Winnings",
    "Wins",
    "deal",
    "equity",
    "evaluate",
    "payouts",
]

# Loaded on first use, so that `tracker --help` and `judge` do not wait for SQLAlchemy. The names
# that are not listed here are in `api.rows`.
_MODULES = {
    "api": ("Database",),
    "errors": ("BadInput", "TrackerError"),
    "importing": ("Imported",),
    "queries.corrections": ("Amendment",),
    "queries.equity": ("Equity", "equity"),
    "queries.hands": ("ListedHand",),
    "queries.house": ("Taking",),
    "queries.matches": ("Match", "Pairing"),
    "queries.paid": ("Transfer",),
    "queries.prizes": ("Share", "deal", "payouts"),
    "queries.ratings": ("Rating",),
    "queries.running": ("Running",),
    "queries.standings": ("Standing",),
    "queries.stats": ("Frequency", "Style"),
    "rules": ("evaluate",),
    "rules.ruleset": ("Ranking",),
    "store.check": ("Findings",),
    "store.models": ("Hand", "Player", "Round", "Tournament"),
}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = next((module for module, names in _MODULES.items() if name in names), "api.rows")
    return getattr(import_module(f"{__name__}.{module}"), name)
