"""A report as a file. Each kind has a module, which is loaded only when it is written."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import TrackerError

if TYPE_CHECKING:
    from tracker.report.content import Report

_MODULES = {"html": "page", "md": "markdown", "xlsx": "workbook", "txt": "recap", "png": "picture"}
KINDS = tuple(_MODULES)

# It may give a note on what the file could not show.
Writer = Callable[["Report", Path], str | None]


def kind_of(file: Path, kinds: Sequence[str] = KINDS) -> str:
    """What a file's extension asks for."""
    kind = file.suffix.lower().removeprefix(".")
    kind = {"htm": "html", "markdown": "md"}.get(kind, kind)
    if kind not in kinds:
        wanted = f"{', '.join(f'.{each}' for each in kinds[:-1])} or .{kinds[-1]}"
        raise TrackerError(f"{file} must end in {wanted}")
    return kind


def writer(kind: str) -> Writer:
    write: Writer = import_module(f"{__name__}.{_MODULES[kind]}").write
    return write
