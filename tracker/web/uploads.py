"""Uploaded files: their bytes, in a temporary file that has no name, and their labels."""

import hashlib
import io
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import IO, Any

from werkzeug.datastructures import FileStorage

from tracker import names
from tracker.readers.files import File, is_hidden, natural_path, passed_over
from tracker.readers.text import Opener
from tracker.render.text import printable
from tracker.shipped import shipped
from tracker.store.schema import UPLOADED

_LONGEST_LABEL = 400


class Spool:
    """Holds all the files of one upload, end to end.

    The system frees it when it is closed, or however the server ends. One thread uses it at a time.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it outlives the request)
        self.digest = hashlib.sha256()

    def new_part(self, *_: Any, **__: Any) -> Any:
        """Give a form's parser the stream to write its next file to."""
        return _Part(self, self._file.seek(0, io.SEEK_END))

    def append(self, data: bytes) -> int:
        self.digest.update(data)
        return self._file.write(data)

    def read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        # On a full disk, what is still to be written fails again.
        with suppress(OSError):
            self._file.close()


class _Part(io.RawIOBase):
    """One file's stretch of a spool."""

    def __init__(self, spool: Spool, start: int, size: int = 0) -> None:
        self._spool, self._start, self.size, self._at = spool, start, size, 0

    def reopened(self) -> IO[bytes]:
        return io.BufferedReader(_Part(self._spool, self._start, self.size))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := (0, self._at, self.size)[whence] + offset) < 0:
            raise OSError("that is before the start of the file")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        wanted = max(min(len(buffer), self.size - self._at), 0)
        data = self._spool.read(self._start + self._at, wanted) if wanted else b""
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)

    def write(self, data: Any) -> int:
        self.size += (written := self._spool.append(data))
        return written


def sent_files(sent: Iterable[FileStorage]) -> list[File]:
    """Turn what a form wrote to a spool into files to import, in playing order."""
    files: dict[str, File] = {}
    for each in sent:
        part: Any = each.stream
        # A field in which nothing was chosen is sent as a file with no name.
        if each.filename or part.size:
            label = next(own for own in _labels(each.filename or "") if own not in files)
            files[label] = labelled(label, part.reopened, part.size)
    return sorted(files.values(), key=lambda file: natural_path(file.name))


def labelled(label: str, opener: Opener, size: int) -> File:
    """Make a file that is known by its label alone. A slash in that puts it in a folder."""
    _, *inner = label.split("/")
    if any(map(is_hidden, inner)):
        return passed_over(label, "hidden")
    return File(label, UPLOADED + label, opener, size, among_others=bool(inner))


def _labels(name: str) -> Iterator[str]:
    """Yield a name as plain text, and then with the numbers that tell it from others like it."""
    parts = map(names.tidy, printable(name[-_LONGEST_LABEL:]).replace("\\", "/").split("/"))
    path = PurePosixPath("/".join(part for part in parts if part.strip(".")) or "file")
    yield str(path)
    yield from (str(path.with_stem(f"{path.stem} ({number})")) for number in count(2))


def example_files() -> list[File]:
    """List the examples that show a club's season."""
    folder = shipped("examples")
    paths = [*folder.glob("*.csv"), *folder.glob("hands/*")]
    return [
        labelled(
            path.relative_to(folder.parent).as_posix(),
            partial(io.BytesIO, path.read_bytes()),
            path.stat().st_size,
        )
        for path in sorted(paths)
    ]
