"""Bytes to text, however it was saved. Every reader starts from a `Document`."""

import codecs
import hashlib
import io
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from posixpath import splitext
from typing import IO, NamedTuple
from zipfile import BadZipFile

from tracker import limits
from tracker.errors import Unreadable
from tracker.readers.options import Options
from tracker.readers.records import Item

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

CHUNK = 1 << 17
HEAD = 1 << 16
# A text of up to this many characters is held in memory. It is too short for a line to be too long.
SHORT = 1 << 19

_ENCODING_BY_MARK = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ORDINARY = b"\t\n" + bytes(range(32, 256))
# partypoker parts its hands with one zero byte, before `Game #` or on a line of its own.
_BETWEEN_HANDS = re.compile(r"(?m)^\0(?=G|$)")
# These files may end in half a line break, which in any other shows that it was cut off.
_WPN_IN_UTF16 = "Game started".encode("utf-16-le")
_NOT_TEXT = "this is not a text file"


class NotText(Unreadable):
    """A picture, a program or other binary data."""


def longest_line(start: str) -> int:
    """The limit for a line that starts so. JSON is often written with no line break at all."""
    return limits.HELD_TEXT if start.startswith(('{"', '[{"')) else limits.LINE_LENGTH


def unreadable(error: OSError) -> Unreadable:
    return Unreadable(f"cannot be read: {error.strerror or error}")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    # Byte by byte, so that a UTF-8 file with lines added by an old program keeps all its names.
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tracker-windows-1252", _as_windows_1252)


def _plainly(data: bytes) -> str | None:
    """A short file's text, if it is UTF-8 with nothing in it to mend or refuse."""
    if data.translate(None, _ORDINARY) or codecs.BOM_UTF8 in data:
        return None
    try:
        text = data.decode()
    except UnicodeError:
        return None
    return text if text.endswith("\n") or not text else text + "\n"


def _decoder(start: bytes) -> codecs.IncrementalDecoder:
    for mark, encoding in _ENCODING_BY_MARK:
        if start.startswith(mark):
            return codecs.getincrementaldecoder(encoding)()
    # With no mark, UTF-16 shows itself by the zero half of each Latin character.
    even, odd = start[:400:2], start[1:400:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            return codecs.getincrementaldecoder(encoding)()
    return codecs.getincrementaldecoder("utf-8")("tracker-windows-1252")


class Reading(NamedTuple):
    """What a format makes of a document, under the options that it takes."""

    format: str
    options: Options
    items: list[Item]


class Formatting(NamedTuple):
    """What a workbook says of a tab's cells, beyond their text."""

    # For a number that its cell rounds, what the cell shows.
    shown: dict[str, str]
    # Whether dates count their days from 1904.
    from_1904: bool = False


_UNFORMATTED = Formatting({})


class Document:
    """One file's text, which can be read more than once. Lines always end in `\\n`."""

    def __init__(
        self,
        name: str,
        opener: Opener,
        *,
        path: str | None = None,
        stem: str | None = None,
        worksheet: str | None = None,
        formatting: Formatting = _UNFORMATTED,
        among_others: bool = False,
        content: bytes | None = None,
    ) -> None:
        # What messages call it.
        self.name = name
        # What it is known by from one import to the next. Standard input has none.
        self.path = path
        folder, file = ["", *(path or name).replace(os.sep, "/").split("/")][-2:]
        own_stem, suffix = splitext(file[:-3] if file.lower().endswith(".gz") else file)
        self.stem = stem or own_stem
        self.suffix = suffix.lower()
        self.folder = folder[:-4] if folder.lower().endswith(".zip") else folder
        # The tab's title, where the text is a worksheet written out as CSV.
        self.worksheet = worksheet
        self.formatting = formatting
        # All the tabs of its workbook, unless the user chose among them.
        self.tabs: Sequence[Document] = ()
        # Found in a folder, archive or workbook, where a file of no known format is no fault.
        self.among_others = among_others
        # Characters in all, once `digest` has been through them, and in the latest reading.
        self.size = 0
        self.position = 0
        # Set where it was read ahead.
        self.reading: Reading | None = None
        self._opener = opener
        # A folder of hand histories is thousands of short files, given here as `content`.
        self._short = _plainly(content) if content else None

    @classmethod
    def of(cls, content: str | bytes, name: str = "text.txt") -> "Document":
        """A document from memory."""
        data = content.encode() if isinstance(content, str) else content
        return cls(name, lambda: io.BytesIO(data), path=name)

    def chunks(self) -> Iterator[str]:
        """The text in pieces of whole lines."""
        if self._short:
            self.position = len(self._short)
            yield self._short
            return
        self.position = 0
        held: list[str] = []
        for chunk in self._read():
            self.position += len(chunk)
            held += [chunk] if self.position <= SHORT else []
            yield chunk
        # A short text is decoded once.
        if sum(map(len, held)) == self.position <= SHORT:
            self._short = "".join(held)

    def is_short(self) -> bool:
        """Whether all of it is in memory. Then it no longer needs its file, and can be pickled."""
        try:
            return bool(self.digest and self._short)
        except Unreadable:
            return False

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_opener": None}

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text."""
        number = 1
        for chunk in self.chunks():
            lines = chunk[:-1].split("\n")
            yield from enumerate(lines, number)
            number += len(lines)

    def text(self) -> str:
        """All of the text, for a format that cannot be read a piece at a time."""
        chunks = []
        for chunk in self.chunks():
            chunks.append(chunk)
            if self.position > limits.HELD_TEXT:
                raise Unreadable(f"over the limit of {limits.HELD_TEXT:,} characters; split it")
        return "".join(chunks)

    @cached_property
    def head(self) -> str:
        """The first whole lines that are not blank, by which a format is known."""
        if self._short and len(self._short) <= HEAD:
            return self._short.lstrip()
        head = ""
        for chunk in self.chunks():
            head = (head + chunk).lstrip()
            if len(head) > HEAD:
                return head[: min(head.find("\n", HEAD) + 1, HEAD + limits.LINE_LENGTH)]
        return head

    @cached_property
    def digest(self) -> str:
        """The same for the same text, whatever its encoding, line ends or last blank lines.

        This reads to the end, so a fault in the bytes shows before anything is stored.
        """
        digest = hashlib.sha256()
        blank = 0
        for chunk in self.chunks():
            if body := chunk.rstrip("\n"):
                digest.update(b"\n" * blank + body.encode())
                blank = 0
            blank += len(chunk) - len(body)
        self.size = self.position
        return digest.hexdigest()

    def _read(self) -> Iterator[str]:
        rest = ""
        line = 1
        for piece in self._decoded():
            if line == 1 and len(_CONTROL.findall(piece, 0, 2000)) > 2 + len(piece[:2000]) / 50:
                raise NotText(_NOT_TEXT)
            rest += piece
            if "\0" in piece and "\0" in (rest := _BETWEEN_HANDS.sub("", rest)):
                at = line + rest.count("\n", 0, rest.index("\0"))
                if at == 1:
                    raise NotText(_NOT_TEXT)
                raise Unreadable("binary data (a zero byte) in the text", at)
            # Only the first line can be long: the others lie within one piece.
            longest = longest_line(rest)
            if len(rest) > longest and rest.find("\n", 0, longest + 1) < 0:
                raise Unreadable(f"a line is over {longest:,} characters long", line)
            if end := rest.rfind("\n") + 1:
                line += rest.count("\n")
                yield rest[:end]
                rest = rest[end:]
        if rest:
            yield rest + "\n"

    def _decoded(self) -> Iterator[str]:
        try:
            with self._opener() as file:
                data = file.read(CHUNK)
                decoder = io.IncrementalNewlineDecoder(_decoder(data), translate=True)
                is_wpn = _WPN_IN_UTF16 in data[:200]
                while data:
                    following = file.read(CHUNK)
                    if is_wpn and not following and len(data) % 2:
                        data = data.removesuffix(b"\n")
                    text = decoder.decode(data, final=not following)
                    # Joined files have a mark at each seam, and DOS ended a file with Ctrl-Z.
                    yield text.replace("\ufeff", "").replace("\x1a", "")
                    data = following
        except UnicodeError:
            raise NotText(
                "this starts as UTF-16 or UTF-32 text, but is cut off or damaged"
            ) from None
        except (EOFError, zlib.error, BadZipFile) as error:
            raise Unreadable(f"the archive is damaged ({error})") from None
        except OSError as error:
            raise unreadable(error) from None
