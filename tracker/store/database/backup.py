"""Writing files from a database: its backups, and what no output may be written over."""

import json
import os
from pathlib import Path

from sqlalchemy import Connection, insert, select

from tracker.errors import TrackerError
from tracker.messages import Flag
from tracker.passwords import masked
from tracker.store.database.engines import is_mistyped_url
from tracker.store.database.opening import Store
from tracker.store.database.sqlite_file import LOGS, replacing_database
from tracker.store.schema import OF_THE_WEB_APP, UPLOADED, metadata, sources


def backup(store: Store, file: Path, *, overwrite: bool = False) -> None:
    """Write a database, of either engine, to a SQLite file that tracker opens.

    A backup may be handed on, so it lacks the keys of the web app's links.
    """
    file = checked_output(store, file)
    if file.exists() and not overwrite:
        raise TrackerError(f"{file} exists; name another file, or pass ", Flag("replace"))
    if store.backend.path is not None:
        return store.copy_to(file, without=[table.name for table in OF_THE_WEB_APP])
    with replacing_database(file) as draft, store.reading() as connection:
        return _copy_rows(connection, draft)


def checked_output(store: Store, file: Path) -> Path:
    """Give the path to write to. It may not be the database, nor a file that was imported."""
    if is_mistyped_url(str(file)):
        raise TrackerError(f"{masked(str(file))}: name a file to write, not a server")
    file = Path(os.path.expanduser(file))  # noqa: PTH111 (Path's raises on an unknown user)
    if database := store.backend.path:
        own = [f"{os.path.realpath(database)}{end}" for end in ("", *LOGS)]
        if os.path.realpath(file) in own or _is_same(file, database):
            raise TrackerError(f"{file} is the database itself; name another file")
    if file.is_file() and not store.is_blank():
        with store.transaction(write=False) as connection:
            if _is_imported_path(connection, file) or _is_imported_text(connection, file):
                raise TrackerError(
                    f"{file} was imported into this database, and is not overwritten;"
                    " name another file"
                )
    return file


def _is_same(file: Path, other: Path) -> bool:
    return file.exists() and other.exists() and file.samefile(other)


def _is_imported_path(connection: Connection, file: Path) -> bool:
    real = os.path.realpath(file).encode("utf-8", "backslashreplace").decode()
    # A file that was first uploaded is still known by the upload's path.
    for own in (real, UPLOADED + Path(real).name):
        query = select(sources.c.path).where(sources.c.path.istartswith(own, autoescape=True))
        for path in connection.scalars(query):
            start, rest = path[: len(own)], path[len(own) :]
            # An archive's members and a workbook's tabs are known by its path and more.
            if rest[:1] in ("", "/", "[") and (start == own or _is_same(file, Path(start))):
                return True
    return False


def _is_imported_text(connection: Connection, file: Path) -> bool:
    from tracker.readers.paths import digests

    options = select(sources.c.options).where(sources.c.options.contains('"encoding"')).distinct()
    code_pages = {json.loads(each).get("encoding") for each in connection.scalars(options)}
    return any(
        connection.scalar(select(sources.c.digest).filter_by(digest=digest).limit(1))
        for code_page in {None, *code_pages}
        for digest in digests(file, code_page)
    )


def _copy_rows(connection: Connection, file: Path) -> None:
    with Store(file).writing(create=True) as copy:
        # A source may refer to a later one.
        copy.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
        for table in (each for each in metadata.sorted_tables if each not in OF_THE_WEB_APP):
            query = select(table).order_by(*table.primary_key).execution_options(yield_per=5000)
            for rows in connection.execute(query).partitions():
                copy.execute(insert(table), [row._asdict() for row in rows])
