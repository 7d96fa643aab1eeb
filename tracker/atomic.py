"""Writing a file so that it is either whole or as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.errors import TrackerError


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Give a draft beside `file`, which takes its place in one step if the block ends well."""
    target = file.resolve()
    if target.exists() and not target.is_file():
        raise TrackerError(f"{file} is not a regular file")
    draft = target.with_name(f".{target.stem[:100]}.{os.urandom(4).hex()}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TrackerError(f"{file} cannot be written: {error.strerror or error}") from None
