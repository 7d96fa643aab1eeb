"""The list of operations. Naming one here puts it on the command line and in `Database`.

It imports nothing, so that `--help` is quick and a command loads only its own code.
"""

from importlib import import_module
from typing import Any

# By job, in the order of the help: each command, and its operation as `module.function`. A command
# of two words is a subcommand. In Python, the call has the function's name.
JOBS = {
    "Store results": {
        "import": "imports.operations.import_files",
        "record": "club.recording.record",
        "night": "club.tonight.night",
        "night start": "club.tonight.start_night",
        "night join": "club.tonight.join_night",
        "night rebuy": "club.tonight.rebuy",
        "night out": "club.tonight.go_out",
        "night finish": "club.tonight.finish_night",
        "night cancel": "club.tonight.cancel_night",
        "settle": "imports.changes.settle",
        "undo": "imports.changes.undo",
        "imports": "imports.changes.imports",
    },
    "See who won": {
        "standings": "standings.standings.standings",
        "wins": "deals.totals.wins",
        "winnings": "deals.totals.winnings",
        "results": "standings.results.results",
        "results edit": "club.correcting.edit_result",
        "results add": "club.correcting.add_result",
        "results remove": "club.correcting.remove_result",
        "versus": "matches.versus.versus",
        "profit": "player.profit.profit",
        "report": "report.writing.report",
    },
    "Run a season": {
        "serve": "cli.serving.serve",
        "seasons": "club.seasons.seasons",
        "seasons set": "club.seasons.set_season",
        "seasons award": "club.awards.award_season",
        "tournaments": "club.lists.tournaments",
        "tournaments start": "matches.cups.start_tournament",
        "tournaments join": "matches.cups.join_tournament",
        "tournaments pair": "matches.cups.pair",
        "tournaments withdraw": "matches.cups.withdraw",
        "tournaments edit": "club.editing.edit_tournament",
        "tournaments remove": "club.correcting.remove_tournament",
        "players": "club.lists.players",
        "players rename": "club.editing.rename_player",
        "players merge": "club.editing.merge_players",
        "players guest": "club.guests.mark_guest",
        "adjust": "club.seasons.adjust",
        "corrections": "club.corrections.corrections",
    },
    "Play matches": {
        "match": "matches.playing.match",
        "matches": "matches.matches.matches",
        "pairings": "matches.cups.pairings",
        "bracket": "matches.cups.bracket",
        "ratings": "matches.ratings.ratings",
    },
    "Handle money": {
        "payments": "club.payments.payments",
        "pay": "club.paying.pay",
        "expense": "club.charges.expense",
        "dues": "club.charges.dues",
        "charges": "club.charges.charges",
        "house": "club.house.house",
        "payouts": "club.prizes.payout_table",
        "deal": "club.prizes.deal_table",
    },
    "Study hands": {
        "rounds": "hands.listing.rounds",
        "hands": "hands.listing.hands",
        "show": "hands.actions.actions",
        "stats": "hands.stats.stats",
        "sessions": "player.sessions.sessions",
        "export": "hands.export.export",
        "judge": "deals.judge.judge",
        "equity": "hands.equity.equity",
    },
    "Keep the data": {
        "settings": "club.settings.settings",
        "check": "imports.upkeep.check",
        "db upgrade": "imports.upkeep.upgrade",
        "db backup": "imports.upkeep.backup",
    },
}
COMMANDS = {command: where for job in JOBS.values() for command, where in job.items()}

# The operations that an option of a command stands for, as `payments --made` does.
VARIANTS = [
    "club.explain.explain",
    "matches.versus.chance",
    "matches.versus.shared",
    "deals.totals.total_winnings",
    "deals.running.cumulative",
    "deals.curves.trends",
    "deals.curves.plot_winnings",
    "hands.story.story",
    "club.payments.payments_made",
    "club.correcting.correct",
    "club.settings.save_settings",
]

# The commands that need no database. In Python they are functions of `tracker` itself.
CALCULATORS = ("payouts", "deal", "judge", "equity")

# By the name of its call, each operation of `Database`.
_STORED = [where for name, where in COMMANDS.items() if name not in (*CALCULATORS, "serve")]
CALLS = {where.rpartition(".")[2]: where for where in (*_STORED, *VARIANTS)}


def load(where: str) -> Any:
    """Import what `module.name` stands for within the package."""
    module, _, name = where.rpartition(".")
    return getattr(import_module(f"tracker.{module}"), name)
