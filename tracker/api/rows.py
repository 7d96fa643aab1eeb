"""What calls return, where no query has a type of its own. A row has its command's CSV columns."""

import datetime as dt
from typing import NamedTuple

from tracker.operation import Done as Done


class Settled(NamedTuple):
    rounds: int
    headlines: list[str]


class ListedImport(NamedTuple):
    """An import, with the rounds and results that it was the first to bring."""

    id: int
    file: str
    format: str
    rounds: int
    results: int
    files: int
    left_out: int
    options: str | None
    replaced_by: str | None
    time: dt.datetime
