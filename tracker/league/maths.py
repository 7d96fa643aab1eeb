"""Arithmetic for points. Fractions are exact; roots, logarithms and powers have 40 digits."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

Number = Fraction | int

MOST_POINTS = 10**12

# The bounds on the exponent are what keeps `9^9^9` from running for ever.
_WORKING = Context(prec=50, Emax=100, Emin=-100)
_KEPT = Context(prec=40)
_ROUNDING = Context(prec=100, rounding=ROUND_HALF_UP)
_NIGHT_DECIMALS = Decimal("1E-15")
_TOTAL_DECIMALS = Decimal("1E-9")


class Undefined(Exception):
    """A scoring has no value here. The message says why."""


def _decimal(number: Number) -> Decimal:
    return _WORKING.divide(number.numerator, number.denominator)


@lru_cache(maxsize=1 << 12)
def _inexact(function: Callable[..., Decimal], *arguments: Number) -> Fraction:
    try:
        # Ten digits are dropped so that log(8, 2) is 3, and not just below it.
        return Fraction(_KEPT.plus(function(*map(_decimal, arguments))))
    except ArithmeticError:
        raise Undefined("a number in it is too large or too small") from None


def sqrt(number: Number) -> Fraction:
    if number < 0:
        raise Undefined("it takes the root of a negative number")
    return _inexact(_WORKING.sqrt, number)


def exp(number: Number) -> Fraction:
    return _inexact(_WORKING.exp, number)


def ln(number: Number) -> Fraction:
    return _inexact(_WORKING.ln, _positive(number))


def log(number: Number, base: Number = 10) -> Fraction:
    """Take a logarithm, to base 10 unless told, as in a spreadsheet."""
    return _inexact(_log, _positive(number), _positive(base))


def _log(number: Decimal, base: Decimal) -> Decimal:
    if base == 1:
        raise Undefined("it takes a logarithm to base 1")
    return _WORKING.divide(_WORKING.log10(number), _WORKING.log10(base))


def _positive(number: Number) -> Number:
    if number <= 0:
        raise Undefined("it takes the logarithm of zero or less")
    return number


def power(base: Number, exponent: Number) -> Fraction:
    if exponent == 0:
        return Fraction(1)
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if base < 0 and exponent.denominator != 1:
        raise Undefined("it takes the root of a negative number")
    return _inexact(_WORKING.power, base, exponent)


def nearest(number: Number, decimals: Number = 0) -> Fraction:
    """Round halves away from zero, as in a spreadsheet."""
    if decimals.denominator != 1 or not -15 <= decimals <= 15:
        raise Undefined("it rounds to a number of decimals that is not a whole one up to 15")
    step = Fraction(10) ** -int(decimals)
    size = int(max(number, -number) / step + Fraction(1, 2)) * step
    return -size if number < 0 else size


def kept(points: Number | Decimal) -> Decimal:
    """Round a night's points to the 15 decimals with which they are added up."""
    if not -MOST_POINTS <= points <= MOST_POINTS:
        raise Undefined(f"it gives more than {MOST_POINTS:,} points")
    exact = Decimal(points) if isinstance(points, int | Decimal) else _decimal(points)
    return _ROUNDING.quantize(exact, _NIGHT_DECIMALS)


def rounded(points: Decimal, decimals: int = 2) -> Decimal:
    """Round points as they are shown and compared: `36` or `7.07`, with halves going up."""
    if points == (whole := int(points)):
        return Decimal(whole)
    # The first step makes three thirds a whole, and a third and a sixth a half.
    clean = _ROUNDING.quantize(points, _TOTAL_DECIMALS)
    shown = _ROUNDING.quantize(clean, Decimal(1).scaleb(-decimals))
    return Decimal(int(shown)) if shown == int(shown) else shown
