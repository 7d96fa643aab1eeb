"""`results`."""

import typer

from tracker.cli.common import (
    Format,
    Limit,
    Query,
    group,
)
from tracker.cli.standings import scoring_options
from tracker.league.scoring import Scoring


@group(query=Query, scoring=scoring_options)
def list_results(
    ctx: typer.Context,
    query: Query,
    scoring: Scoring,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List places, prizes and points night by night.

    \b
    Example:
      tracker results --tournament "Night 6"
    """
    if ctx.invoked_subcommand is None:
        from tracker.standings.results import results

        query.show_list(lambda scope, limit: results(scope, scoring, limit), format, limit)
