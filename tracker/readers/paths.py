"""Finds the files that a user names: it walks folders, and saves what comes through a pipe."""

import io
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from tracker.errors import BadInput, Problem, Unreadable
from tracker.readers.files import (
    File,
    TabChoice,
    failing,
    is_hidden,
    natural_path,
    opened,
    passed_over,
)
from tracker.readers.text import longest_line, unreadable

STDIN = "-"


class Paths:
    """Yields every file under some paths, in playing order. Folders are walked anew each time.

    Pipes are read to their end at once, and a missing path is refused at once, so that neither
    is met under the database's lock.
    """

    def __init__(
        self,
        given: Iterable[str],
        keep_open: ExitStack,
        database: Path | None,
        tabs: TabChoice | None = None,
    ) -> None:
        self._database = database
        self._tabs = tabs
        # SQLite's own files, which hold locks too.
        stem = database and Path(os.path.realpath(database)).name
        self._beside = {f"{stem}-{end}" for end in ("journal", "wal", "shm") if stem}
        self._roots: list[File | Path] = []
        missing = []
        for name in sorted(dict.fromkeys(given), key=natural_path):
            try:
                self._roots.append(self._root(name, keep_open))
            except OSError as error:
                cause = "no such file" if isinstance(error, FileNotFoundError) else error.strerror
                missing.append(Problem(_storable(name) or "''", None, cause or str(error)))
        if missing:
            raise BadInput(missing[:20], len(missing), "Nothing was imported.")

    def __iter__(self) -> Iterator[File]:
        for root in self._roots:
            for file in [root] if isinstance(root, File) else self._walk(root, set()):
                yield file._replace(tabs=self._tabs) if self._tabs else file

    def among(self, changed: Collection[Path]) -> Iterator[File]:
        """Yield only the files at or under these paths, which start with a folder's real one."""
        for root in self._roots:
            if isinstance(root, Path):
                real = os.path.realpath(root)
                own = [
                    path.relative_to(real).parts for path in changed if path.is_relative_to(real)
                ]
                yield from self._walk(root, set(), own) if own else ()

    def _root(self, name: str, keep_open: ExitStack) -> File | Path:
        if name == STDIN:
            return _spooled(sys.stdin.buffer, keep_open)
        if not name:
            raise FileNotFoundError
        path = Path(name).expanduser() if name.startswith("~/") else Path(name)
        if path.is_dir():
            return path
        if not path.is_file():
            with path.open("rb") as pipe:
                return _spooled(pipe, keep_open)
        if path.name in self._beside or _identity(path.stat()) == self._database_identity():
            return passed_over(_storable(name), "this is the database itself", among_others=False)
        return on_disk(str(path), os.path.realpath(path), path.stat().st_size, among_others=False)

    def _database_identity(self) -> tuple[int, int] | None:
        """Identify the database, which must not be opened: closing it would drop our lock on it."""
        database = self._database
        return _identity(database.stat()) if database and database.exists() else None

    def _walk(
        self, folder: Path, visited: set[str], only: Collection[tuple[str, ...]] = ((),)
    ) -> Iterator[File]:
        """Yield a folder's files under the paths that `only` gives the parts of."""
        below: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for parts in filter(None, only):
            below[parts[0]].append(parts[1:])
        is_whole = () in only
        if (real := os.path.realpath(folder)) in visited:
            return
        visited.add(real)
        try:
            with os.scandir(folder) as found:
                wanted = (entry for entry in found if is_whole or entry.name in below)
                entries = sorted(wanted, key=lambda entry: natural_path(entry.name))
        except OSError as error:
            yield File(_storable(str(folder)), None, failing(unreadable(error)), 0)
            return
        database = self._database_identity()
        for entry in entries:
            name = entry.path.removeprefix(f".{os.sep}")
            if is_hidden(entry.name):
                yield passed_over(_storable(name), "hidden")
            elif entry.is_dir():
                yield from self._walk(Path(name), visited, [()] if is_whole else below[entry.name])
            elif not entry.is_file():
                yield passed_over(_storable(name), "not a regular file")
            # On Windows, the entry's own `stat` has no inode.
            elif entry.name not in self._beside and _identity(status := os.stat(name)) != database:  # noqa: PTH116
                path = os.path.realpath(name) if entry.is_symlink() else real + os.sep + entry.name
                yield on_disk(name, path, status.st_size, among_others=True)


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _storable(name: str) -> str:
    return name.encode("utf-8", "backslashreplace").decode()


def on_disk(name: str, path: str, size: int, *, among_others: bool) -> File:
    def opener() -> IO[bytes]:
        # `open` would make more system calls, and a Path costs as much as reading a hand.
        return io.BufferedReader(io.FileIO(name))

    return File(_storable(name), _storable(path), opener, size, among_others)


def digests(file: Path, code_page: str | None) -> Iterator[str]:
    """Yield the digest of each text in a file, as an import would store it."""
    found = on_disk(str(file), str(file), file.stat().st_size, among_others=False)
    for document in opened([found], code_page):
        with suppress(Unreadable):
            yield document.digest


def _spooled(pipe: IO[bytes], keep_open: ExitStack) -> File:
    """Save a pipe's bytes in a scratch file, since a document is read more than once."""
    copy = Path(keep_open.enter_context(tempfile.TemporaryDirectory()), "stdin")
    with copy.open("wb") as spool:
        start = pipe.read(4)
        start += pipe.read(longest_line(start.decode("latin-1")))
        spool.write(start)
        # With no line end so far it will be refused, and the pipe may be endless.
        if b"\n" in start or b"\r" in start:
            shutil.copyfileobj(pipe, spool)
    return File(copy.name, None, lambda: copy.open("rb"), copy.stat().st_size)
