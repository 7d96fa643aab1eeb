"""The calls of `Database` as type checkers see them. At run time they come from the catalogue.

A file of its own, whose imports are plain, is checked after the operations that it names.
"""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from tracker.answer import Answer, OneValue, Row
from tracker.club import awards as _awards
from tracker.club import charges as _charges
from tracker.club import correcting as _correcting
from tracker.club import corrections as _corrections
from tracker.club import editing as _editing
from tracker.club import explain as _explain
from tracker.club import guests as _guests
from tracker.club import house as _house
from tracker.club import lists as _lists
from tracker.club import paying as _paying
from tracker.club import payments as _payments
from tracker.club import recording as _recording
from tracker.club import seasons as _seasons
from tracker.club import settings as _settings
from tracker.club import tonight as _tonight
from tracker.deals import curves as _curves
from tracker.deals import running as _running
from tracker.deals import totals as _totals
from tracker.hands import actions as _actions
from tracker.hands import export as _export
from tracker.hands import listing as _listing
from tracker.hands import stats as _stats
from tracker.hands import story as _story
from tracker.imports import changes as _changes
from tracker.imports import operations as _importing
from tracker.imports import upkeep as _upkeep
from tracker.matches import cups as _cups
from tracker.matches import matches as _matches
from tracker.matches import playing as _playing
from tracker.matches import ratings as _ratings
from tracker.matches import versus as _versus
from tracker.operation import Operation
from tracker.player import profit as _profit
from tracker.player import sessions as _sessions
from tracker.report import writing as _writing
from tracker.standings import results as _results
from tracker.standings import standings as _standings
from tracker.transaction import Transaction

P = ParamSpec("P")
R = TypeVar("R")
Other = TypeVar("Other", bound=tuple[Any, ...])

def _value(
    query: Operation[Concatenate[Transaction, P], OneValue[R]],
) -> Callable[Concatenate[Any, P], R]: ...
def _either(
    query: Operation[Concatenate[Transaction, P], Any], one: type[Row], other: type[Other]
) -> Callable[Concatenate[Any, P], list[Row] | list[Other]]: ...
def _rows(
    query: Operation[Concatenate[Transaction, P], Answer[Row]],
) -> Callable[Concatenate[Any, P], list[Row]]: ...
def _call(
    operation: Operation[Concatenate[Transaction, P], R],
) -> Callable[Concatenate[Any, P], R]: ...

class Signatures:
    wins = _rows(_totals.wins)
    winnings = _rows(_totals.winnings)
    total_winnings = _rows(_totals.total_winnings)
    cumulative = _rows(_running.cumulative)
    trends = _rows(_curves.trends)
    plot_winnings = _call(_curves.plot_winnings)
    rounds = _rows(_listing.rounds)
    hands = _rows(_listing.hands)
    actions = _rows(_actions.actions)
    story = _call(_story.story)
    stats = _rows(_stats.stats)
    profit = _rows(_profit.profit)
    sessions = _rows(_sessions.sessions)
    export = _call(_export.export)
    standings = _rows(_standings.standings)
    explain = _call(_explain.explain)
    report = _call(_writing.report)
    results = _rows(_results.results)
    payments = _rows(_payments.payments)
    payments_made = _rows(_payments.payments_made)
    pay = _call(_paying.pay)
    expense = _call(_charges.expense)
    dues = _call(_charges.dues)
    charges = _rows(_charges.charges)
    house = _rows(_house.house)
    seasons = _rows(_seasons.seasons)
    award_season = _call(_awards.award_season)
    set_season = _call(_seasons.set_season)
    settings = _rows(_settings.settings)
    save_settings = _call(_settings.save_settings)
    record = _call(_recording.record)
    night = _rows(_tonight.night)
    start_night = _call(_tonight.start_night)
    join_night = _call(_tonight.join_night)
    rebuy = _call(_tonight.rebuy)
    go_out = _call(_tonight.go_out)
    finish_night = _call(_tonight.finish_night)
    cancel_night = _call(_tonight.cancel_night)
    adjust = _call(_seasons.adjust)
    tournaments = _rows(_lists.tournaments)
    players = _rows(_lists.players)
    edit_tournament = _call(_editing.edit_tournament)
    rename_player = _call(_editing.rename_player)
    merge_players = _call(_editing.merge_players)
    mark_guest = _call(_guests.mark_guest)
    correct = _call(_correcting.correct)
    edit_result = _call(_correcting.edit_result)
    add_result = _call(_correcting.add_result)
    remove_result = _call(_correcting.remove_result)
    remove_tournament = _call(_correcting.remove_tournament)
    corrections = _rows(_corrections.corrections)
    import_files = _call(_importing.import_files)
    imports = _rows(_changes.imports)
    settle = _call(_changes.settle)
    undo = _call(_changes.undo)
    check = _call(_upkeep.check)
    backup = _call(_upkeep.backup)
    upgrade = _call(_upkeep.upgrade)
    match = _call(_playing.match)
    matches = _rows(_matches.matches)
    start_tournament = _call(_cups.start_tournament)
    join_tournament = _call(_cups.join_tournament)
    pair = _call(_cups.pair)
    withdraw = _call(_cups.withdraw)
    pairings = _rows(_cups.pairings)
    bracket = _either(_cups.bracket, _matches.BracketPairing, _matches.BracketPlace)
    ratings = _rows(_ratings.ratings)
    chance = _value(_versus.chance)
    versus = _rows(_versus.versus)
    shared = _either(_versus.shared, _versus.SharedRound, _versus.SharedNight)
