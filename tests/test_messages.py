"""Outside the command line, a message holds each flag and command as data."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import tracker
from tracker import catalogue
from tracker.errors import BadInput, Problem, TrackerError, Unreadable
from tracker.messages import Command, Flag, Message, Topic

PACKAGE = Path(tracker.__file__).parent
COMMANDS = "|".join({name.split()[0] for name in catalogue.COMMANDS})
REFERENCE = (PACKAGE.parent / "docs" / "commands.md").read_text(encoding="utf-8")
FLAGS = "|".join(set(re.findall(r"`(--[a-z-]+)", REFERENCE)))
NAMED = re.compile(rf"({FLAGS})\b|`tracker\b|\btracker ({COMMANDS})\b")


def spelled_out(source):
    """Find the strings that name a flag or a command, other than docstrings and help texts."""
    tree, allowed = ast.parse(source), set()
    for node in ast.walk(tree):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_help = isinstance(node, ast.Call) and ast.unparse(node.func).lower().endswith("option")
        if is_docstring or is_help:
            allowed.update(ast.walk(node))
    strings = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in allowed)
    return [n for n in strings if isinstance(n.value, str) and NAMED.search(n.value)]


@pytest.mark.parametrize("text", ['"pass --as-new"', 'f"run `tracker undo {n}`"', '"tracker pay"'])
def test_a_flag_or_a_command_in_a_string_is_found(text):
    assert spelled_out(f"note = {text}")
    assert not spelled_out(f"option = Option({text})")


def test_only_the_command_line_spells_a_flag_or_a_command():
    assert [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in sorted(PACKAGE.rglob("*.py"))
        if PACKAGE / "cli" not in path.parents and path != PACKAGE / "messages.py"
        for node in spelled_out(path.read_text(encoding="utf-8"))
    ] == []


@pytest.mark.parametrize(
    "make",
    [TrackerError, Unreadable, lambda cause: BadInput([Problem("a.csv", 2, cause)], 1, "Sorry.")],
)
def test_an_error_keeps_its_choices_on_the_way_back_from_a_worker(make):
    cause = Message("pass ", Flag("dates", "dmy"), " or ", Command("undo", 3), topic=Topic.CUT_OFF)
    message = pickle.loads(pickle.dumps(make(cause))).message
    assert Flag("dates", "dmy") in message.parts
    assert [(p.name, p.arguments) for p in message.parts if isinstance(p, Command)] == [
        ("undo", (3,))
    ]
    assert message.topic is Topic.CUT_OFF


@pytest.mark.parametrize(
    ("sheet", "choices"),
    [
        (
            "Date,Player,Net\n03/04/2026,Ada,5\n03/04/2026,Bo,-5\n",
            [Flag("dates", "dmy"), Flag("dates", "mdy")],
        ),
        ("Date,Player,Net\n2026-03-04,Ada,5\n2026-03-04,Bo,five\n", [Flag("skip_bad")]),
    ],
)
def test_a_refused_import_names_each_choice_as_data(sqlite_file, write, sheet, choices):
    with pytest.raises(BadInput) as refused:
        tracker.Database(sqlite_file).import_files(write("night.csv", sheet))
    assert set(choices) <= {part for part in refused.value.message.parts if isinstance(part, Flag)}
