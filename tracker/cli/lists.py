"""`imports`."""

from tracker.cli.common import (
    Format,
    Query,
    group,
)


@group(query=Query)
def imports(query: Query, format: Format = "table") -> None:
    """List imports, with the ids that undo takes.

    \b
    Example:
      tracker imports
    """
    from tracker.club import lists

    query.show(lists.imports, format)
