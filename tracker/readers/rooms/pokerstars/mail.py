"""Recovers the lines that PokerStars wrote, whatever an e-mail program did to them."""

import binascii
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tracker.errors import Unreadable
from tracker.readers.text import Document, encoding_of

Lines = Iterator[tuple[int, str]]

_PACKED = re.compile(r"(?im)^Content-(?:Type: multipart/|Transfer-Encoding: base64)")
# A line's last space is always escaped, which gives away a body that has lost its headers.
_ESCAPED = re.compile(r"(?im)^Content-Transfer-Encoding: quoted-printable|=20$")
_ESCAPES = re.compile(r"(?:=[0-9A-F]{2})+")
# One character of UTF-8, escaped. No name holds this by chance.
_ESCAPED_LETTER = re.compile(r"=[CD][0-9A-F]=[89AB][0-9A-F]|=E[0-9A-F](?:=[89AB][0-9A-F]){2}")
# The marks of a forwarded message, and the control bytes that some exports start with.
_MARGIN = "> \x7f" + "".join(map(chr, range(32)))


def plain_lines(document: Document) -> Lines:
    """Yield each line that is not blank, with single spaces and no mark of forwarding."""
    lines = document.lines()
    if _PACKED.search(document.head):
        lines = _unpacked(document.text())
    elif _ESCAPED.search(document.head):
        lines = _unescaped(lines)
    for number, line in lines:
        if plain := " ".join(_ESCAPED_LETTER.sub(_decoded, line).split()).lstrip(_MARGIN):
            yield number, plain


def _decoded(escapes: re.Match[str]) -> str:
    return _unescape(escapes[0])


@lru_cache
def _unescape(escapes: str) -> str:
    data = binascii.a2b_qp(escapes)
    encoding = None if data.isascii() else encoding_of(data)
    return data.decode(encoding or "utf-8", "replace")


def _unescaped(lines: Iterable[tuple[int, str]]) -> Lines:
    pieces: list[str] = []
    for number, line in lines:
        pieces.append(line.removesuffix("="))
        if not line.endswith("="):
            yield number + 1 - len(pieces), _ESCAPES.sub(_decoded, "".join(pieces))
            pieces = []
    if pieces:
        yield number + 1 - len(pieces), _ESCAPES.sub(_decoded, "".join(pieces))


def _unpacked(text: str) -> Lines:
    """Yield the plain-text parts of a message or mailbox, with lines counted through them."""
    from email import message_from_bytes

    bodies = []
    try:
        for message in re.split(r"(?m)^(?=From \S)", text):
            for part in message_from_bytes(message.lstrip().encode()).walk():
                body = part.get_payload(decode=True)
                if part.get_content_type() == "text/plain" and isinstance(body, bytes):
                    bodies.append(Document.of(body).text())
    except RecursionError:
        raise Unreadable("the e-mail's parts are nested too deeply") from None
    return enumerate("".join(bodies).split("\n"), 1)


def is_packed(document: Document) -> bool:
    """Say whether the text of this e-mail may show only once it is unpacked."""
    return _PACKED.search(document.head) is not None
