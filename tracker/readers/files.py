"""Finds the documents in a file: its own text, an archive's members, a workbook's tabs."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from tracker import limits, names
from tracker.errors import Unreadable, unknown
from tracker.messages import Flag, Message
from tracker.readers.text import SHORT, Document, NotText, Opener, unreadable

_GZIP, _OLD_OFFICE = b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DEEPEST_ARCHIVE = 2
_NAMED_IN_UTF8 = 1 << 11
_SAVE_AS = "save it as .xlsx or .csv"


@dataclass
class TabChoice:
    """The tabs that `--tab` names, and whether any workbook was there to choose from."""

    titles: Sequence[str]
    applied: bool = False


class File(NamedTuple):
    """Bytes that may be text, or may hold more files."""

    name: str
    path: str | None
    opener: Opener
    size: int
    among_others: bool = False
    # How many archives it lies in.
    depth: int = 0
    tabs: TabChoice | None = None
    # Its own name, where its path spells that wrongly.
    stem: str | None = None
    code_page: str | None = None

    @property
    def allowance(self) -> int:
        """The most that it may unpack to. An inner archive gets less, or limits would multiply."""
        ratio = self.size * limits.ARCHIVE_RATIO
        return ratio if self.depth else max(ratio, limits.ARCHIVE_ALLOWANCE)


def opened(files: Iterable[File], code_page: str | None = None) -> Iterator[Document]:
    """Yield the documents of each file in turn. Each must be done with before the next."""
    done = 0
    for file in files:
        for document in documents(file._replace(code_page=code_page) if code_page else file):
            document.bytes_before, document.file_size = done, file.size
            yield document
        done += file.size


def documents(file: File) -> Iterator[Document]:
    """Yield the texts in a file. One that cannot be opened says so when it is read."""
    try:
        # Asking for far more than a short file has would cost more than reading it.
        wanted = SHORT if file.depth else min(file.size + 8, SHORT)
        with file.opener() as stream:
            start = stream.read(wanted)
        if start.startswith(_GZIP):
            yield from _gunzipped(file)
        elif start.startswith(_ZIP):
            yield from _unzipped(file)
        elif start.startswith(_OLD_OFFICE):
            raise NotText(f"this is an old or password-protected Office file; {_SAVE_AS}")
        else:
            yield document_of(file, start if len(start) < wanted else None)
    except Unreadable as error:
        yield document_of(file._replace(opener=failing(error)))
    except (EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        fault = Unreadable(f"the archive is damaged ({error})")
        yield document_of(file._replace(opener=failing(fault)))
    except OSError as error:
        yield document_of(file._replace(opener=failing(unreadable(error))))


def document_of(file: File, content: bytes | None = None) -> Document:
    opener = _from_memory(content) if content else file.opener
    return Document(
        file.name,
        opener,
        path=file.path,
        stem=file.stem,
        among_others=file.among_others,
        content=content,
        code_page=file.code_page,
    )


def failing(error: Unreadable) -> Opener:
    def opener() -> IO[bytes]:
        raise error

    return opener


def natural_path(path: str) -> list[Any]:
    """Make the key that sorts paths into playing order."""
    return [(names.natural(part), part) for part in path.replace(os.sep, "/").split("/")]


def split_tab(path: str) -> tuple[str, str | None]:
    """Split a document's path into that of its file, and its tab's title if it has one."""
    file, _, tab = path.rpartition("[")
    return (file, tab[:-1]) if file and tab.endswith("]") else (path, None)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def passed_over(name: str, why: str, among_others: bool = True) -> File:
    return File(name, None, failing(NotText(why)), 0, among_others)


def _too_large(file: File) -> Unreadable:
    return Unreadable(
        f"the archive unpacks to over {file.allowance:,} bytes, the limit for its size;"
        " unpack it yourself to import it"
    )


def _refuse_nesting(file: File) -> None:
    if file.depth >= _DEEPEST_ARCHIVE:
        raise Unreadable("archives are nested too deep; unpack this one yourself")


def _gunzipped(file: File) -> Iterator[Document]:
    _refuse_nesting(file)

    class Bounded(gzip.GzipFile):
        def read(self, size: int | None = -1) -> bytes:
            data = super().read(file.allowance + 1 if size is None or size < 0 else size)
            if self.tell() > file.allowance:
                raise _too_large(file)
            return data

    @contextmanager
    def opener() -> Iterator[Any]:
        with file.opener() as packed, Bounded(fileobj=packed, mode="rb") as unpacked:
            yield unpacked

    yield from documents(file._replace(opener=opener, depth=file.depth + 1))


def _unzipped(file: File) -> Iterator[Document]:
    _refuse_nesting(file)
    with file.opener() as stream, zipfile.ZipFile(stream) as archive:
        members = _checked_members(file, archive)
        if "xl/workbook.xml" in members:
            yield from _worksheets(file, stream)
        elif "[Content_Types].xml" in members or "mimetype" in members:
            raise NotText(f"this is an office document; if it holds results, {_SAVE_AS}")
        elif not members:
            raise NotText("the archive is empty")
        else:
            for name in sorted(members, key=natural_path):
                yield from documents(_member(file, archive, members[name], len(members) > 1))


def _checked_members(file: File, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """List an archive's files by name, unless it is unsafe to unpack."""
    members = {each.filename: each for each in archive.infolist() if not each.is_dir()}
    if len(members) < sum(not each.is_dir() for each in archive.infolist()):
        raise Unreadable("the archive holds two files of one name")
    if len(members) > limits.ARCHIVE_MEMBERS:
        raise Unreadable(f"the archive holds over {limits.ARCHIVE_MEMBERS:,} files")
    if sum(each.file_size for each in members.values()) > file.allowance:
        raise _too_large(file)
    if any(each.flag_bits & 1 for each in members.values()):
        raise Unreadable("the archive has a password; unpack it yourself to import it")
    # Python cannot bound the memory that the other methods take.
    if {m.compress_type for m in members.values()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise Unreadable("the archive is packed in an unusual way; unpack it yourself")
    return members


def _member(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo, others: bool) -> File:
    spelt = member.filename
    if not member.flag_bits & _NAMED_IN_UTF8:
        # macOS and `zip` write UTF-8 without saying so. The path stays, as imports are known by it.
        with suppress(UnicodeError):
            spelt = spelt.encode("cp437").decode()
    name = f"{file.name}/{spelt}"
    if any(is_hidden(part) for part in member.filename.split("/") if part.strip(".")):
        return passed_over(name, "hidden")
    return File(
        name,
        file.path and f"{file.path}/{member.filename}",
        lambda: archive.open(member),
        member.compress_size,
        file.among_others or others,
        file.depth + 1,
        file.tabs,
        None if spelt == member.filename else Document.of("", spelt).stem,
        file.code_page,
    )


def _worksheets(file: File, stream: IO[bytes]) -> Iterator[Document]:
    from tracker.readers.workbook import worksheets

    stream.seek(0)
    tabs = list(worksheets(stream))
    if not tabs:
        raise NotText("the workbook is empty")
    stem = document_of(file).stem
    several = len(tabs) > 1
    found = [
        Document(
            f"{file.name}[{title}]" if several else file.name,
            _from_memory(text.encode("utf-8", "replace")),
            path=file.path and f"{file.path}[{title}]",
            stem=f"{stem} {title}" if several else stem,
            worksheet=title,
            formatting=formatting,
            among_others=file.among_others or (several and not file.tabs),
        )
        for title, text, formatting, _ in tabs
    ]
    if file.tabs:
        yield from _chosen(found, file.tabs, file.among_others)
        return
    for document, tab in zip(found, tabs, strict=True):
        document.tabs, document.is_hidden = found, tab.is_hidden
    yield from found


def _chosen(tabs: list[Document], choice: TabChoice, among_others: bool) -> list[Document]:
    choice.applied = True
    titles = [each.worksheet or "" for each in tabs]
    folded, wanted = list(map(names.fold, titles)), set(map(names.fold, choice.titles))
    chosen = [each for each, title in zip(tabs, folded, strict=True) if title in wanted]
    missing = [title for title in choice.titles if names.fold(title) not in folded]
    # The workbooks of a folder need not each have every tab.
    if missing and not (among_others and chosen):
        raise NotText(Message(Flag("tab"), f": {unknown('tab', missing[0], titles)}"))
    return chosen


def _from_memory(data: bytes) -> Opener:
    return lambda: io.BytesIO(data)
