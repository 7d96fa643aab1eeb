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

The database is `--db`, before or after the command, else `TRACKER_DB`, else `./tracker.db`. Only
`import`, `record` and `db upgrade` create one. Results go to standard output; notes, progress and
errors to standard error. The exit code is 0 for success, 1 for a refused input or a failed check,
and 2 for wrong usage.
"""


def commands(name: str = "tracker", command: Any = None) -> Iterator[tuple[str, Any]]:
    """Every command, with the words that call it."""
    command = command or typer.main.get_command(app)
    yield name, command
    if hasattr(command, "list_commands"):
        for each in command.list_commands(None):
            yield from commands(f"{name} {each}", command.get_command(None, each))


def _section(name: str, command: Any) -> str:
    about, _, example = inspect.cleandoc(command.help).partition("\b\nExample:\n")
    # Typer words the help of its own options, and may reword it.
    own = [each for each in command.params if each.help and "completion" not in each.name]
    usage = [name, *(_written(each) for each in own if each.param_type_name == "argument")]
    rows = [f"| `{_written(each)}` | {each.help} |" for each in own]
    parts = (
        f"{'##' if name == 'tracker' else '###'} {' '.join(usage)}",
        about.replace("\b\n", "").strip(),
        f"```sh\n{textwrap.dedent(example)}\n```",
        "\n".join(["| Takes | Meaning |", "|---|---|", *rows] if rows else []),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _written(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        word = parameter.metavar + "..." * (parameter.nargs == -1)
        return str(word if parameter.required else f"[{word}]")
    value = parameter.metavar or "\\|".join(parameter.type_descriptor.choices or ())
    return f"{parameter.opts[0]} {value}".strip()


def page() -> str:
    root, *others = commands()
    contents = ["| Job | Commands |", "|---|---|"]
    sections = [_section(*root)]
    for job, own in JOBS.items():
        names = dict.fromkeys(name.split()[0] for name in own)
        link = f"[{job}](#{job.lower().replace(' ', '-')})"
        contents.append(f"| {link} | {', '.join(f'`{each}`' for each in names)} |")
        sections.append(f"## {job}\n")
        sections += (_section(*each) for each in others if each[0].split()[1] in names)
    return "\n".join([_PREFACE, *contents, "", *sections])


if __name__ == "__main__":
    sys.stdout.write(page())
