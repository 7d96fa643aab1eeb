"""Time zones, as hand histories abbreviate them and as users name them."""

import datetime as dt
import re
from functools import lru_cache
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from tracker.errors import TrackerError, quoted

# These name a region, and do not change with daylight saving.
_REGION_BY_LABEL = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AKT": "America/Anchorage",
    "HT": "Pacific/Honolulu",
    "AT": "America/Halifax",
    "NT": "America/St_Johns",
    "BRT": "America/Sao_Paulo",
    "ART": "America/Argentina/Buenos_Aires",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Paris",
    "EET": "Europe/Athens",
    "MSK": "Europe/Moscow",
    "IST": "Asia/Kolkata",
    "CCT": "Asia/Shanghai",
    "JST": "Asia/Tokyo",
    "AWST": "Australia/Perth",
    "ACST": "Australia/Adelaide",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}
_HOURS_BY_LABEL: dict[str, float] = {"UTC": 0, "GMT": 0, "BST": 1, "WEST": 1, "CEST": 2, "EEST": 3}
_HOURS_BY_LABEL |= {"EDT": -4, "CDT": -5, "MDT": -6, "PDT": -7}
_HOURS_BY_LABEL |= {"EST": -5, "CST": -6, "MST": -7, "PST": -8}
_HOURS_BY_LABEL |= {"AKST": -9, "AKDT": -8, "HST": -10, "AST": -4, "ADT": -3, "BRST": -2}
_HOURS_BY_LABEL |= {"NST": -3.5, "NDT": -2.5, "MSD": 4, "SAST": 2, "TRT": 3, "ICT": 7, "WIB": 7}
_HOURS_BY_LABEL |= {"HKT": 8, "SGT": 8, "MYT": 8, "PHT": 8, "KST": 9, "ACDT": 10.5}
_HOURS_BY_LABEL |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
# As a German computer names them.
_HOURS_BY_LABEL |= {"MEZ": 1, "MESZ": 2}
# The usual names of countries that the time zone database lists under another.
_CODE_BY_COUNTRY = dict.fromkeys(("united kingdom", "uk", "england", "scotland", "wales"), "GB")
_CODE_BY_COUNTRY |= {"united states of america": "US", "usa": "US", "czechia": "CZ"}
_CODE_BY_COUNTRY |= {"south korea": "KR", "macao": "MO"}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])([01]?[0-9])(?::?([0-5][0-9]))?")


@lru_cache(maxsize=256)
def zone(label: str) -> dt.tzinfo | None:
    """Find the time zone that an abbreviation such as `ET` or `UTC+10` stands for."""
    label = label.upper()
    if offset := _OFFSET.fullmatch(label):
        ahead = dt.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return dt.timezone(ahead if offset[1] == "+" else -ahead)
    if label in _REGION_BY_LABEL:
        return ZoneInfo(_REGION_BY_LABEL[label])
    if label in _HOURS_BY_LABEL:
        return dt.timezone(dt.timedelta(hours=_HOURS_BY_LABEL[label]))
    return None


@lru_cache(maxsize=64)
def zones_of_place(city: str, country: str) -> tuple[ZoneInfo, ...]:
    """Find the zone that is named after a city, or else every zone of a country."""
    wanted = country.casefold().removeprefix("the ").removeprefix("republic of ")
    codes = {_CODE_BY_COUNTRY.get(wanted, wanted.upper())}
    codes |= {code for code, name in _table("iso3166.tab") if name.casefold() == wanted}
    every = _table("zone.tab")
    inland = [row[2] for row in every if row[0] in codes]
    ending = "/" + city.casefold().replace(" ", "_")
    # Many countries have a Dublin or a London, so a city counts only within its own.
    within = inland if country else [row[2] for row in every]
    return tuple(
        map(ZoneInfo, [key for key in within if key.casefold().endswith(ending)] or inland)
    )


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def zone_at(local: dt.datetime, label: str | None, city: str, country: str) -> dt.tzinfo | None:
    """Find the zone of a clock by its place and abbreviation: IST is Irish, Israeli or Indian."""
    zones = zones_of_place(city, country) if city or country else ()
    if label:
        # The hour that comes twice is told apart by its abbreviation.
        times = [local.replace(tzinfo=each, fold=fold) for each in zones for fold in (0, 1)]
        offsets = {time.utcoffset() for time in times if time.tzname() == label.upper()}
        if not offsets and (usual := zone(label)):
            return usual
    if not label or not offsets:
        offsets = {each.utcoffset(local) for each in zones}
    return dt.timezone(offsets.pop() or dt.timedelta()) if len(offsets) == 1 else None


@lru_cache(maxsize=8)
def named(name: str) -> dt.tzinfo:
    """Find the zone that a user means by `America/New_York`, `new york`, `ET` or `UTC-5`."""
    wanted = name.strip().replace(" ", "_").upper()
    if abbreviated := zone(wanted):
        return abbreviated
    keys = [key for key in available_timezones() if f"/{key.upper()}".endswith(f"/{wanted}")]
    if not keys:
        raise TrackerError(f"{quoted(name)} is not a time zone such as America/New_York or UTC-5")
    return ZoneInfo(min(keys, key=lambda key: (key.upper() != wanted, key)))


def checked(name: str) -> str:
    """Refuse a name that is no zone's, and give any other as it was typed."""
    named(str(name))
    return str(name)


def local_day(time: dt.datetime, timezone: str | None) -> dt.date:
    """Give the date at a time in UTC: in the zone that is named, else in this machine's."""
    try:
        return time.replace(tzinfo=dt.UTC).astimezone(named(timezone) if timezone else None).date()
    except (OverflowError, OSError, ValueError):
        # At the very ends of the calendar.
        return time.date()
