"""`settings`, which lists them unless it is given one to save."""

from typing import Any, Unpack

from tracker.cli.commands import Invocation
from tracker.club.settings import SettingOptions, save_settings


def settings(run: Invocation, **options: Unpack[SettingOptions]) -> None:
    given: dict[str, Any] = {name: new for name, new in options.items() if new not in (None, [])}
    run.show(save_settings if given else None, **given)
