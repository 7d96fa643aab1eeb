"""`report`, which says what it wrote."""

from pathlib import Path

from tracker.cli.commands import Invocation
from tracker.cli.terminal import say
from tracker.report.writing import USUAL_OUTPUT


def report(run: Invocation) -> None:
    run.result(run.operation)
    say(f"Wrote {Path(run.given.get('output', USUAL_OUTPUT))}.")
