"""Writes docs/commands.md from the commands' own help: `python -m tracker.cli.reference`."""

import inspect
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import typer

from tracker.catalogue import JOBS
from tracker.cli.main import app

_PREFACE = """# Commands

This page is generated from the commands' help by `python -m tracker.cli.reference`.

The database is `--db PATH_OR_URL`, before or after the command, else `TRACKER_DB`, else
`./tracker.db`. A query never creates one. Results go to standard output; notes, progress and errors
to standard error. The exit code is 0 for success, 1 for a refused input or a failed check, and 2
for wrong usage.
"""

# The groups of options that the page explains once, each with a command that takes them all.
_SHARED = {
    "filters": ("hands", "--tournament --season --since --until --player --unit"),
    "hand filters": ("hands", "--game --stakes --room"),
    "search": ("hands", "--sort --cards --showdown --position"),
    "paging": ("hands", "--limit --offset"),
    "format": ("hands", "--format"),
    "scoring": ("standings", "--scoring --best --knockout --attendance --tie-breaks"),
    "prices": (
        "record",
        "--unit --buy-in --fee --bounty --house --split --rebuy-price --add-on-price --round",
    ),
    "correcting": ("results remove", "--tournament --date --entry --house --why"),
    "figures": ("results edit", "--place --paid --prize --winnings --knockouts --points"),
}

# The page's line for each of some options, and that option's flag.
Lines = dict[str, str]


def commands(name: str = "tracker", command: Any = None) -> Iterator[tuple[str, Any]]:
    """Every command, with the words that call it."""
    command = command or typer.main.get_command(app)
    yield name, command
    if hasattr(command, "list_commands"):
        for each in command.list_commands(None):
            yield from commands(f"{name} {each}", command.get_command(None, each))


def _parameters(command: Any) -> list[Any]:
    # Typer words the help of its own options, and may reword it. The preface explains --db.
    own = (each for each in command.params if each.help and "completion" not in each.name)
    return [each for each in own if "--db" not in each.opts]


def _lines(command: Any) -> Lines:
    return {f"- `{_written(each)}`: {each.help}": each.opts[0] for each in _parameters(command)}


def _shared_groups() -> dict[str, Lines]:
    by_name = dict(commands())
    return {
        group: {
            line: flag
            for line, flag in _lines(by_name[f"tracker {name}"]).items()
            if flag in flags.split()
        }
        for group, (name, flags) in _SHARED.items()
    }


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def _section(name: str, command: Any, groups: dict[str, Lines]) -> str:
    """Describe a command. A group of which it takes most is a link, in place of those options."""
    about, _, example = inspect.cleandoc(command.help).partition("\b\nExample:\n")
    arguments = (each for each in _parameters(command) if each.param_type_name == "argument")
    lines, links = _lines(command), []
    for group, shared in groups.items():
        lacking = [f"`{flag}`" for line, flag in shared.items() if line not in lines]
        if len(lacking) < len(shared) / 2:
            links.append(_link(group) + (f" (not {' or '.join(lacking)})" if lacking else ""))
            lines = {line: flag for line, flag in lines.items() if line not in shared}
    parts = (
        " ".join(["##" if name == "tracker" else "###", name, *map(_written, arguments)]),
        about.replace("\b\n", "").strip(),
        f"```sh\n{textwrap.dedent(example)}\n```",
        "\n".join(lines),
        f"Shared options: {', '.join(links)}." if links else "",
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _written(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        word = parameter.metavar + "..." * (parameter.nargs == -1)
        return str(word if parameter.required else f"[{word}]")
    value = parameter.metavar or "|".join(parameter.type_descriptor.choices or ())
    return f"{parameter.opts[0]} {value}".strip()


def page() -> str:
    root, *others = commands()
    contents = ["| Job | Commands |", "|---|---|"]
    groups = _shared_groups()
    sections = [_section(*root, groups), "## Shared options\n"]
    for group, lines in groups.items():
        sections += [f"### {group.capitalize()}\n", *lines, ""]
    for job, own in JOBS.items():
        names = dict.fromkeys(name.split()[0] for name in own)
        contents.append(f"| {_link(job)} | {', '.join(f'`{each}`' for each in names)} |")
        sections.append(f"## {job}\n")
        sections += (_section(*each, groups) for each in others if each[0].split()[1] in names)
    return "\n".join([_PREFACE, *contents, "", *sections])


if __name__ == "__main__":
    sys.stdout.write(page())
