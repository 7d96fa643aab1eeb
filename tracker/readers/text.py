"""A file's bytes as text, however it was saved. Every reader starts from a `Document`."""

import codecs
import hashlib
import io
import locale
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain, count
from posixpath import splitext
from typing import IO, TYPE_CHECKING, NamedTuple
from zipfile import BadZipFile

from tracker import limits
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Topic
from tracker.readers.options import Options
from tracker.readers.records import Item, Note

if TYPE_CHECKING:
    from tracker.readers.workers import Workers

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

CHUNK = 1 << 17
HEAD = 1 << 16
# A text of up to this many characters is held in memory. It is too short for a line to be too long.
SHORT = 1 << 19

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ORDINARY = b"\t\n\r" + bytes(range(32, 256))
# partypoker parts its hands with one zero byte, before `Game #` or on a line of its own.
_BETWEEN_HANDS = re.compile(r"(?m)^\0(?=G|$)")
# These files may end in half a line break, which in any other shows that it was cut off.
_WPN_IN_UTF16 = "Game started".encode("utf-16-le")
_WORD = re.compile(r"""[^\s,;:|"()\[\]<>=]+""")
_NOT_TEXT = "this is not a text file"


class NotText(Unreadable):
    """The file is a picture, a program or other binary data."""


def longest_line(start: str) -> int:
    """Give the limit for a line that starts so. JSON is often written with no line break at all."""
    return limits.HELD_TEXT if start.startswith(('{"', '[{"')) else limits.LINE_LENGTH


def unreadable(error: OSError) -> Unreadable:
    return Unreadable(f"cannot be read: {error.strerror or error}")


def encoding_of(data: bytes, code_page: str | None = None) -> str | None:
    """Tell whether bytes are Unicode or in the one code page. None means that they are no text.

    Only one code page is offered, because a choice between two is often wrong.
    """
    import chardet

    if code_page is None:
        own = locale.getencoding() if sys.platform == "win32" else "utf-8"
        code_page = "cp1252" if codecs.lookup(own).name == "utf-8" else own
    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*_UNICODE, code_page],
        no_match_encoding=code_page,
        compat_names=False,
    )["encoding"]


def code_page_named(name: str) -> str:
    """Check the value of `--encoding`, and give Python's name for it."""
    try:
        encoding_of(b"", known := codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise TrackerError(
            f"{quoted(name)} is not an encoding; try cp1250 (Central European), cp1251 (Cyrillic),"
            " cp1252 (Western) or mac-roman"
        ) from None
    return known


def _plain_text(data: bytes) -> str | None:
    """Decode a short file at once, if it is UTF-8 with nothing in it to remove or refuse."""
    if not data.translate(None, _ORDINARY):
        try:
            text = data.decode().replace("\ufeff", "")
        except UnicodeError:
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text if text.endswith("\n") or not text else text + "\n"
    return None


class Prefetched(NamedTuple):
    """The records that a format made of a document, before the import came to it."""

    format: str
    options: Options
    items: list[Item]


class Formatting(NamedTuple):
    """What a workbook says of a tab's cells, beyond their text."""

    # For a number that its cell rounds, what the cell shows.
    shown: dict[str, str]
    # Whether dates count their days from 1904.
    from_1904: bool = False
    # The numbers of the rows that were hidden by hand, and of those that are struck out.
    hidden: Set[int] = frozenset()
    struck: Set[int] = frozenset()


_UNFORMATTED = Formatting({})


class Document:
    """One file's text, which is the same each time that it is read. Lines always end in `\\n`."""

    # All the tabs of its workbook, unless the user chose among them.
    tabs: Sequence["Document"] = ()
    # Whether it is a hidden tab, which the user did not choose.
    is_hidden = False
    # Characters in all, once `digest` has been through them, and in the latest reading.
    size = position = 0
    # The bytes of the import's earlier files, and those of the file that this text is from.
    bytes_before = file_size = 0
    prefetched: Prefetched | None = None
    # The processes that may share the hands of a long history.
    workers: "Workers | None" = None
    # The last line that an earlier version of the file had, where its hands need no parsing.
    known_lines = 0
    # Says which code page was taken, where the user named none.
    encoding_note: Note | None = None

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
        code_page: str | None = None,
    ) -> None:
        # What messages call it.
        self.name = name
        # What it is known by from one import to the next. Standard input has none.
        self.path = path
        folder, file = ["", *(path or name).replace(os.sep, "/").rsplit("/", 2)][-2:]
        own_stem, suffix = splitext(file[:-3] if file.lower().endswith(".gz") else file)
        self.stem = stem or own_stem
        self.suffix = suffix.lower()
        self.folder = folder[:-4] if folder.lower().endswith(".zip") else folder
        # The tab's title, where the text is a worksheet written out as CSV.
        self.worksheet = worksheet
        self.formatting = formatting
        # Found in a folder, archive or workbook, where a file of no known format is no fault.
        self.among_others = among_others
        self._opener = opener
        self.code_page = code_page
        self._encoding: str | None = None
        # The size and hash of each piece of the file, as it was first read.
        self._pieces: list[tuple[int, int]] = []
        # A folder of hand histories is thousands of short files, given here as `content`.
        self._short = _plain_text(content) if content else None
        if self._short:
            body, self.size = self._short.rstrip("\n"), len(self._short)
            self._digested = hashlib.sha256(body.encode()).hexdigest(), len(body)

    @classmethod
    def of(cls, content: str | bytes, name: str = "text.txt") -> "Document":
        """Make a document from memory."""
        data = content.encode() if isinstance(content, str) else content
        return cls(name, lambda: io.BytesIO(data), path=name)

    def in_code_page(self, code_page: str | None) -> "Document":
        """Make a second document of the same file, to try a reading on."""
        own = {name: getattr(self, name) for name in ("path", "stem", "worksheet", "formatting")}
        return Document(self.name, self._opener, code_page=code_page, **own)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_opener": None}

    @property
    def in_memory(self) -> bool:
        """Whether all the text is held. Then it needs its file no longer, and can be pickled."""
        try:
            return bool(self._digested and self._short)
        except Unreadable:
            return False

    def chunks(self) -> Iterator[str]:
        """Yield the text in pieces of whole lines."""
        if self._short:
            self.position = len(self._short)
            yield self._short
            return
        self.position = 0
        held: list[str] = []
        for chunk in self._whole_lines():
            self.position += len(chunk)
            if self.position <= SHORT:
                held.append(chunk)
            yield chunk
        # A short text is decoded once.
        if sum(map(len, held)) == self.position <= SHORT:
            self._short = "".join(held)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line's number and text."""
        number = 1
        for chunk in self.chunks():
            lines = chunk[:-1].split("\n")
            yield from enumerate(lines, number)
            number += len(lines)

    def text(self) -> str:
        """Give all of the text, for a format that cannot be read a piece at a time."""
        chunks = []
        for chunk in self.chunks():
            chunks.append(chunk)
            if self.position > limits.HELD_TEXT:
                raise Unreadable(f"over the limit of {limits.HELD_TEXT:,} characters; split it")
        return "".join(chunks)

    @cached_property
    def head(self) -> str:
        """The first whole lines that are not blank, by which a format is known."""
        head = ""
        for chunk in self.chunks():
            head = (head + chunk).lstrip()
            if len(head) > HEAD:
                return head[: min(head.find("\n", HEAD) + 1, HEAD + limits.LINE_LENGTH)]
        return head

    @property
    def digest(self) -> str:
        """A hash of the text, whatever its encoding, line ends or last blank lines.

        This reads to the end, so a fault in the bytes shows before anything is stored.
        """
        return self._digested[0]

    @property
    def length(self) -> int:
        """The number of characters that `digest` covers."""
        return self._digested[1]

    @cached_property
    def _digested(self) -> tuple[str, int]:
        digest = hashlib.sha256()
        blank = size = 0
        for chunk in self.chunks():
            if body := chunk.rstrip("\n"):
                digest.update(b"\n" * blank + body.encode())
                blank = 0
            blank += len(chunk) - len(body)
            size += len(chunk)
        self.size = size
        return digest.hexdigest(), size - blank

    def starts_with(self, digest: str, length: int) -> bool:
        """Tell whether the text starts with that of a document of this `digest` and `length`."""
        found = hashlib.sha256()
        for chunk in self._first(length):
            found.update(chunk.encode())
        return found.hexdigest() == digest

    def lines_in_first(self, length: int) -> int:
        """Count the lines that start within the first `length` characters."""
        return 1 + sum(chunk.count("\n") for chunk in self._first(length - 1))

    def _first(self, length: int) -> Iterator[str]:
        for chunk in self.chunks():
            yield chunk[:length]
            if (length := length - len(chunk)) <= 0:
                return

    def _whole_lines(self) -> Iterator[str]:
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
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for piece in self._characters():
            # Joined files have a mark at each seam, and DOS ended a file with Ctrl-Z.
            yield newlines.decode(piece).replace("\ufeff", "").replace("\x1a", "")
        yield newlines.decode("", final=True)

    def _characters(self) -> Iterator[str]:
        pieces = self._bytes()
        # ASCII is the same in UTF-8 and in a code page, so the choice waits for other bytes, or
        # for the many zeros of UTF-16.
        for index, first in enumerate(pieces):
            if not first.isascii() or (index == 0 and first.count(0) > len(first) / 20):
                break
            yield first.decode()
        else:
            return
        # The next piece has the rest of a character that this one ends within.
        first += next(pieces, b"")
        encoding = self._encoding = self._encoding or self._choose_encoding(first)
        errors = "strict" if encoding in _UNICODE else "replace"
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        try:
            for data in chain([first], pieces):
                yield decoder.decode(data)
            # A file that is still being written may end within a character.
            if encoding.startswith("utf-8"):
                decoder.errors = "replace"
            if _WPN_IN_UTF16 not in first[:200]:
                yield decoder.decode(b"", final=True)
        except UnicodeError:
            if encoding.startswith("utf-8"):
                raise Unreadable(
                    "only part of this text is UTF-8; save all of it in one encoding"
                ) from None
            raise NotText(
                "this starts as UTF-16 or UTF-32 text, but is cut off or damaged"
            ) from None

    def _choose_encoding(self, data: bytes) -> str:
        # A few control characters make a short text look binary.
        samples = (data, data.translate(None, bytes(range(9)) + bytes(range(14, 32))))
        found = (encoding_of(sample, self.code_page) for sample in samples)
        if (encoding := next(filter(None, found), None)) is None:
            raise NotText(_NOT_TEXT)
        if encoding not in _UNICODE and not self.code_page:
            self.encoding_note = _encoding_note(encoding, data.decode(encoding, "replace"))
        return encoding

    def _bytes(self) -> Iterator[bytes]:
        """Yield the file's bytes as they first were. What is added to it meanwhile is left out."""
        try:
            with self._opener() as file:
                for index in count():
                    if index == len(self._pieces):
                        data = file.read(CHUNK)
                        self._pieces.append((len(data), hash(data)))
                    elif hash(data := file.read(self._pieces[index][0])) != self._pieces[index][1]:
                        raise Unreadable("the file changed while it was read; import it again")
                    if not data:
                        return
                    yield data
        except (EOFError, zlib.error, BadZipFile) as error:
            raise Unreadable(f"the archive is damaged ({error})") from None
        except OSError as error:
            raise unreadable(error) from None


def _encoding_note(encoding: str, text: str) -> Note | None:
    """Show a few words that another code page would spell otherwise, if there are any."""
    # A sheet's names come after its headers.
    headers, _, rest = text.partition("\n")
    words = dict.fromkeys(_WORD.findall(f"{rest} {headers}"))
    doubtful = [word for word in words if not word.isascii() and any(map(str.isalpha, word))]
    if not doubtful:
        return None
    return Note.of(
        Topic.ENCODING_TAKEN,
        None,
        f"this is not UTF-8, and was read as {encoding}: {', '.join(map(quoted, doubtful[:3]))}."
        " If that is wrong, import it with ",
        Flag("replace"),
        " and its ",
        Flag("encoding"),
        ", such as cp1250 (Central European) or cp1251 (Cyrillic)",
    )
