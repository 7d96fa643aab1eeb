"""Parses JSON objects, one at a time and within limits. No number becomes a float."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import Any

from tracker import limits, money, names
from tracker.errors import TrackerError, quoted

Object = dict[str, Any]

_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_OTHER_BYTES = bytes(set(range(256)) - set(b'[{]}"'))
_TOO_DEEP = f"the JSON is nested over {limits.NESTING} deep"
# What adding up binary floats leaves behind, as in 0.30000000000000004.
_NOISE = Decimal("1e-6")


@lru_cache(maxsize=4096)
def _number(written: str) -> int | str:
    """Keep a decimal as text, unless it is whole: some programs write a seat as `3.0`."""
    return int(written[:-2]) if written.endswith(".0") else written


_DECODER = json.JSONDecoder(parse_float=_number, parse_constant=str, strict=False)


def object_at(source: str, start: int) -> tuple[Object, int]:
    """Parse the object that starts at this index, and give the index after it."""
    try:
        found, end = _DECODER.raw_decode(source, start)
    except RecursionError:
        raise TrackerError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or not source[error.pos : error.pos + 50].strip():
            raise TrackerError("the JSON is cut off") from None
        where = quoted(source[error.pos : error.pos + 50].partition("\n")[0])
        raise TrackerError(f"the JSON is broken at {where}: {error.msg.lower()}") from None
    except ValueError:
        raise TrackerError("a number in the JSON is too long") from None
    if not isinstance(found, dict):
        raise TrackerError("a hand is not a JSON object")
    if _is_too_deep(source[start:end]):
        raise TrackerError(_TOO_DEEP)
    return found, end


def _is_too_deep(source: str) -> bool:
    plain = re.sub(r"\\.", "", source) if "\\" in source else source
    marks = plain.encode().translate(_BRACKETS, _OTHER_BYTES).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    for _ in range(limits.NESTING):
        # Each pass takes off the innermost.
        brackets = brackets.replace(b"()", b"")
    return bool(brackets)


@contextmanager
def fields() -> Iterator[None]:
    """Turn a missing field, or one of the wrong type, into an error for the user."""
    try:
        yield
    except KeyError as error:
        raise TrackerError(f"the field {quoted(str(error.args[0]))} is missing") from None
    except (TypeError, AttributeError, ValueError, OverflowError):
        raise TrackerError("a field holds the wrong kind of value") from None


@lru_cache(maxsize=4096, typed=True)
def amount(value: str | int | None) -> int:
    """Convert a JSON number to hundredths, and null to 0."""
    try:
        exact = Decimal(value or 0)
        if isinstance(value, bool) or exact < 0:
            raise InvalidOperation
    except InvalidOperation:
        raise TrackerError(f"{quoted(str(value))} is not an amount") from None
    if exact <= limits.AMOUNT and abs(exact - round(exact, 2)) < _NOISE:
        exact = round(exact, 2)
    return money.hundredths(exact)


@lru_cache(maxsize=4096, typed=True)
def text(value: object) -> str:
    """Convert a name or a number to text that can be stored. Null is empty."""
    return "" if value is None else names.tidy(str(value)[: limits.NAME_LENGTH + 1])


def seat(value: str | int) -> int:
    if not -1 <= (number := int(value)) < 1000:
        raise TrackerError(f"{quoted(str(value))} is not a seat")
    return number
