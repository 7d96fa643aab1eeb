"""An operation is defined once, and every front has it."""

import ast
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.deals import DUELS, FIRST_PLAYER, phh
from tests.test_docs import ROOT, blocks
from tracker import Database, catalogue

SOURCE = ROOT / "tracker"


def test_the_recipe_adds_a_query_to_the_command_line_and_to_python(sqlite_file, write, tmp_path):
    page = ROOT / "docs" / "extending.md"
    function, line, program, *_ = blocks(page, "python")
    (session,) = blocks(page, "shell")
    command, *shown = session.splitlines()
    copy = shutil.copytree(SOURCE, tmp_path / "tracker")
    write("tracker/deals/losses.py", function)
    listed, job = (copy / "catalogue.py").read_text("utf-8"), '"See who won": {\n'
    write("tracker/catalogue.py", listed.replace(job, job + line))
    Database(sqlite_file).import_files(write("a.txt", DUELS), players=["Ada", "Bo"])

    def python(*arguments):
        settings = os.environ | {"PYTHONPATH": str(tmp_path), "TRACKER_DB": sqlite_file}
        ran = subprocess.run(
            [sys.executable, *arguments], env=settings, capture_output=True, text=True, check=False
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.splitlines()

    printed = python("-m", *shlex.split(command.removeprefix("$ ")))
    assert printed == shown == ["player,losses", f"Ada,{FIRST_PLAYER.count('loss')}"]
    assert python("-c", program) == [f"[Losses(player='Bo', losses={FIRST_PLAYER.count('win')})]"]


def test_each_call_in_the_catalogue_has_its_typed_line():
    nodes = list(ast.walk(ast.parse((SOURCE / "signatures.pyi").read_text("utf-8"))))
    modules = {
        name.asname: f"{node.module}.{name.name}".removeprefix("tracker.")
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }
    (typed,) = (node for node in nodes if isinstance(node, ast.ClassDef))
    lines = {
        line.targets[0].id: line.value.args[0]
        for line in typed.body
        if isinstance(line, ast.Assign)
    }
    found = {name: f"{modules[op.value.id]}.{op.attr}" for name, op in lines.items()}
    assert found == catalogue.CALLS


def test_no_two_operations_share_the_name_of_a_call():
    every = {*catalogue.COMMANDS.values(), *catalogue.VARIANTS} - {""}
    assert len({where.rpartition(".")[2] for where in every}) == len(every)


def test_threads_can_share_one_database(location, write):
    db = Database(location, notify=lambda _: None)
    db.import_files(write("a.txt", DUELS), write("b.phh", phh(1)), players=["Ada", "Bo"])
    db.record("Cy=1", "Dev=-1", cash=True, unit="EUR", tournament="Night 0")
    hands = db.hands()

    def work(number):
        db.record(f"Cy={number}", f"Dev=-{number}", cash=True, unit="EUR", tournament=f"N{number}")
        # No query may see half of another thread's night.
        assert db.total_winnings(unit="EUR")[0].winnings == 0
        assert db.hands(offset=number, limit=2) == hands[number : number + 2]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(2, 10)))
    assert db.winnings(player="Cy")[0].winnings == sum(range(10))
    assert db.check().differences == 0


def test_threads_draw_the_same_picture_as_one_does(sqlite_file, write):
    db = Database(sqlite_file)
    db.import_files(write("a.txt", DUELS))
    db.plot_winnings("alone.svg")
    files = [f"{number}.svg" for number in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(db.plot_winnings, files))
    assert {Path(file).read_bytes() for file in files} == {Path("alone.svg").read_bytes()}
