"""Notes and errors as a page words them: an option by its label, and a command as a link."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from flask import g, request
from markupsafe import Markup, escape
from werkzeug.datastructures import ImmutableMultiDict

from tracker.errors import TrackerError
from tracker.messages import Command, Flag, Part, parts_of
from tracker.operation import Parameter
from tracker.render.text import printable
from tracker.web.served import ROLES, TITLES, path_of, served

# The options and columns that people know by other words than their names.
_LABELS = {
    "add_on": "Add-on",
    "add_on_price": "Add-on price",
    "add_ons": "Add-ons",
    "as_new": "Count as another",
    "among": "Shared among",
    "bb_per_100": "bb/100",
    "buy_in": "Buy-in",
    "finishers": "Players",
    "from_table": "Play-off from",
    "import_id": "Change",
    "me": "Who Hero is",
    "min_nights": "Least nights",
    "new": "New name",
    "no": "No longer a guest",
    "old": "Present name",
    "payee": "To",
    "payer": "From",
    "skip_bad": "Skip bad lines",
    "tie_breaks": "Tie-breaks",
}
_PLACEHOLDERS = ("NAME", "PLAYER")
_CHOICES = {
    Flag("columns", "ignore="): "Take it as it is",
    Flag("columns", "hidden=count"): "Count what is hidden",
    Flag("columns", "hidden=skip"): "Leave out what is hidden",
    Flag("dates", "dmy"): "Day first",
    Flag("dates", "mdy"): "Month first",
}


def label(name: str) -> str:
    """Name an option or a column for people: `buy_in` is `Buy-in`."""
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def flag_words(flag: Flag) -> str:
    if flag.value is None:
        return label(flag.name)
    if flag.name == "columns" and flag not in _CHOICES:
        field, _, header = str(flag.value).partition("=")
        return printable(f"{label(field)}: {header or 'none'}")
    return printable(_CHOICES.get(flag) or f"{label(flag.name)}: {flag.value}")


def plain(message: str) -> str:
    """Word a message with no markup."""
    return "".join(map(_plain, parts_of(message)))


def worded(message: str) -> Markup:
    return Markup().join(map(_worded, parts_of(message)))


def _plain(part: Part) -> str:
    if isinstance(part, Flag):
        return f"“{flag_words(part)}”"
    if isinstance(part, Command):
        return f"“{TITLES.get(part.name) or label(part.name)}”"
    return printable(part)


def _worded(part: Part) -> Markup:
    if isinstance(part, Command) and part.name in ROLES and g.role >= ROLES[part.name]:
        return Markup('<a href="{}">{}</a>').format(address_of(part), _plain(part))
    return escape(_plain(part))


def choices(error: TrackerError, parameters: Mapping[str, Parameter]) -> list[Flag]:
    """List the options that a refusal names and that need nothing typed, to offer as buttons."""
    named = (part for line in error.lines for part in parts_of(line) if isinstance(part, Flag))
    return [
        flag
        for flag in dict.fromkeys(named)
        if flag.name in parameters
        and (flag.value is not None or parameters[flag.name].type is bool)
    ]


def address_of(command: Command) -> str:
    """Give the address of a command's page, or of its form with its values filled in."""
    parameters = served(command.name).parameters
    arguments = [name for name, each in parameters.items() if each.is_argument]
    values = dict(zip(arguments, command.arguments, strict=False)) | command.options
    # A placeholder that was filled in would be saved as it stands.
    return address(command.name, **{k: v for k, v in values.items() if v not in _PLACEHOLDERS})


def address(command: str, /, **values: Any) -> str:
    """Give the address of a command's page. Values that are None are left out."""
    given = {name: value for name, value in values.items() if value is not None}
    return path_of(command) + (f"?{urlencode(given, doseq=True)}" if given else "")


def here(**changes: Any) -> str:
    """Give this page's address, with some values changed. None takes one away."""
    values = request.args.to_dict(flat=False) | {"done": None} | changes
    return address(request.path.removeprefix("/"), **values)


def local(path: str) -> str:
    """Let an address through if it is on this site, and else give the first page."""
    is_local = path.startswith("/") and path[1:2] not in ("/", "\\") and path.isprintable()
    return path if is_local else "/"


def assume(**values: str) -> None:
    """Go on as if this page's address had these values, so that its links and filters have them."""
    request.args = ImmutableMultiDict(request.args.to_dict(flat=False) | values)
