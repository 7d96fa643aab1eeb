"""Listing and saving the settings."""

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple, TypedDict, Unpack

from tracker import names
from tracker.answer import Answer
from tracker.errors import UsageError
from tracker.messages import Flag
from tracker.operation import Access, Imported, Option, flagged, operation, query
from tracker.readers import zones
from tracker.readers.text import code_page_named
from tracker.standings.known_seasons import refuse_mistyped_season, seasons_by_key
from tracker.store import lookup
from tracker.store.kinds.typed import SavedSetting, new_key
from tracker.store.settings import Settings
from tracker.transaction import Transaction

# What is said when each is saved, and when it is cleared.
_SAID = {
    "season": ("The current season is {}.", "There is no current season."),
    "me": ("You are {}.", "No player is taken for you."),
    "timezone": ("Imports take play to be in {}.", "No time zone is saved."),
    "encoding": ("Imports read files that are not Unicode as {}.", "No code page is saved."),
}


def _option(name: str, help: str, metavar: str, check: Callable[[str], str]) -> Option:
    """Describe a setting's option. An empty value clears the setting, and so is not checked."""
    return Option(help, metavar, flagged(name, lambda given: given and check(given)))


class SettingOptions(TypedDict, total=False):
    season: Annotated[str | None, _option("season", "The current season.", "NAME", names.checked)]
    me: Annotated[str | None, _option("me", "Whose files these are.", "NAME", names.checked)]
    timezone: Annotated[
        str | None, _option("timezone", "Where play takes place.", "ZONE", zones.checked)
    ]
    encoding: Annotated[
        str | None,
        _option(
            "encoding", "The code page of files that are not Unicode.", "NAME", code_page_named
        ),
    ]
    clear: Annotated[
        Sequence[str] | None,
        Option("Forget this setting; may be repeated.", "SETTING", choices=Settings._fields),
    ]


class ListedSetting(NamedTuple):
    setting: str
    value: str | None


@query
def settings(tx: Transaction) -> Answer[ListedSetting]:
    """List the settings, or save them. An option that is given to a command wins.

    What is typed goes into the current season, and standings, results and reports show it.
    Imports use the time zone and the code page.

    Example:
      tracker settings --season 2026 --me Ada
      tracker settings --clear season
    """
    saved = tx.settings
    if saved.me and (player := lookup.find_player(tx.connection, saved.me)):
        saved = saved._replace(me=player.name)
    return Answer(ListedSetting, list(map(ListedSetting._make, saved._asdict().items())))


@operation(Access.CREATE)
def save_settings(tx: Transaction, **options: Unpack[SettingOptions]) -> Imported:
    """Save settings. Those that are not given stay as they were."""
    new = {name: str(value) for name, value in options.items() if name != "clear"}
    for name in options.get("clear") or ():
        if new.setdefault(name, ""):
            raise UsageError(f"{name} cannot be both saved and cleared", field="clear")
    if not new:
        raise UsageError("give a setting to save, such as ", Flag("season"))
    notes = []
    if season := new.get("season"):
        refuse_mistyped_season(tx.connection, season)
        known = seasons_by_key(tx.connection)
        new["season"] = known.get(names.fold(season), season)
        if known and names.fold(season) not in known:
            notes.append(f"{season} is a new season. It has no other season's scoring or prices.")
    label = ", ".join(f"{name} {value or 'cleared'}" for name, value in new.items())
    records = [SavedSetting(1, new_key(), None, name, value or None) for name, value in new.items()]
    done = tx.commit(tx.change(f"settings: {label}"), "settings", records)
    headlines = [_SAID[name][not value].format(value) for name, value in new.items()]
    return done._replace(headlines=headlines, notes=notes)
