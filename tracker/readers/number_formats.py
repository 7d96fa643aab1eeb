"""Reads a workbook's number formats, which give a number's currency and how it is rounded."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from tracker.readers.sheets import amounts

_BRACKETED = re.compile(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].")
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_LOCALE = re.compile(r"\[\$[^\]-]*-(?:[0-9A-F]*?([1-9A-F][0-9A-F]{2,3})|[a-z]{2}-([A-Z]{2}))\]")
# For a sign that currencies share: the country, and Windows' numbers for its languages.
_LOCALES = (
    "JPY JP 411, CAD CA 1009 C0C, AUD AU C09, NZD NZ 1409, SGD SG 4809 1004, HKD HK C04,"
    "TWD TW 404, MXN MX 80A, ARS AR 2C0A, CLP CL 340A, COP CO 240A, SEK SE 41D, NOK NO 414 814,"
    "DKK DK 406, ISK IS 40F"
)
_CODE_BY_LOCALE = {
    locale: code for code, *locales in map(str.split, _LOCALES.split(",")) for locale in locales
}


def written(value: float, number_format: str) -> str:
    """Write a number with all its digits, and its currency or percent sign."""
    sign = _sign(number_format)
    return _signed(_exact(value * 100 if sign == "%" else value), sign)


def rounded(value: float, number_format: str) -> str | None:
    """Write a number as its cell shows it. Give None if the cell hides no digit."""
    if (decimals := _decimals(number_format)) is None:
        return None
    exact = _exact(value)
    if abs(exact) >= 10**13 or exact == round(exact, decimals):
        return None
    shown = exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    return _signed(shown, _sign(number_format))


def _exact(value: float) -> Decimal:
    # Excel keeps 15 digits; what a subtraction leaves beyond them is noise too.
    return Decimal(f"{round(value, 9):.15g}")


def _signed(value: Decimal, sign: str) -> str:
    digits = f"{abs(value):f}"
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        digits += "0"  # Or it could be read as thousands.
    minus = "-" if value < 0 else ""
    if sign in ("$", "€", "£"):
        return f"{minus}{sign}{digits}"
    return f"{minus}{digits}{' ' * (sign not in '%')}{sign}"


@lru_cache(maxsize=256)
def _sign(number_format: str) -> str:
    """Find the currency in `[$€-407]#,##0.00` or `"$"#,##0`, or the percent sign."""
    shown = _BRACKETED.sub(lambda found: f" {found[1] or ''} ", number_format[:300])
    shown = shown.replace('"', "").replace("\\", "")
    if "%" in shown:
        return "%"
    sign, locale = amounts.sign_in(shown), _LOCALE.search(number_format[:300])
    code = _CODE_BY_LOCALE.get(locale[1] or locale[2], "") if locale else ""
    return code if amounts.may_mean(sign, code) else sign.upper()


@lru_cache(maxsize=256)
def _decimals(number_format: str) -> int | None:
    """Count the decimals that a format shows, if it shows a plain number with no more than two."""
    pattern = _LITERAL.sub("", number_format[:300]).partition(";")[0]
    found = re.fullmatch(r"[^#0?%/]*[#0,]*[#0](?:\.([0#?]{0,2}))?[^#0?%/,]*", pattern)
    return len(found[1] or "") if found else None
