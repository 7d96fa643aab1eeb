"""Finds the password in a database's location, however that is mistyped, so that none is shown."""

import re

# Any setting but these may be a misspelt `password`.
PLAIN_SETTINGS = frozenset(
    ("host", "hostaddr", "port", "dbname", "user", "options", "sslmode", "connect_timeout")
)
PLAIN_USER = re.compile(r"[\w.@-]*")

_SCHEME = r"(?:[\w+]+:+/+|(?:jdbc:)?postgres[\w+]*[:;/\\]+)"
_SETTING = re.compile(r"(?:^|(?<=[\s?&;]))(\w+)\s*=|(passw\w*|pwd)\s*[=:]", re.I)
_LOGIN = re.compile(rf"^(?:\W*{_SCHEME})?+(?:[\w.@-]+:)?(.*)@", re.I | re.S)
# With no `@` after it, a password stands where the port should.
_BAD_PORT = re.compile(rf"^\W*{_SCHEME}[\w.-]*:(?!\d*(?:[/?]|$))([^@]*)$", re.I)
_HAS_PASSWORD = re.compile(
    rf"\b(?:pass?w\w*|pwd)\s*=|(?:{_SCHEME}|^)[\w.@-]{{2,}}:(?!//)\S.*@\S*/", re.I
)
_SERVER = re.compile(
    r"^\W*(?:jdbc:)?(?:postgres(?:ql)?|psql)(?:\+\w+)?(?::|//)|^\w\w+:/|:.*@"
    r"|\b(?:host|dbname|user)\s*=",
    re.I | re.S,
)


def has_password(text: str) -> bool:
    """Tell whether a text plainly is a server's location with a password in it."""
    return bool(_HAS_PASSWORD.search(text[:1000]))


def is_for_a_server(location: str) -> bool:
    """Tell whether what would be taken for a file's name was meant as a server's location."""
    return has_password(location) or bool(_SERVER.search(location))


def masked(location: str) -> str:
    """Put `***` in place of every part of a server's location that may be a password."""
    spans = [found.span(1) for each in (_LOGIN, _BAD_PORT) if (found := each.search(location))]
    # A user's name alone is no secret.
    spans = [
        (start, end)
        for start, end in spans
        if not (location[:start].endswith("://") and re.fullmatch(r"\w+", location[start:end]))
    ]
    spans += [
        (found.end(), len(location))
        for found in _SETTING.finditer(location)
        if (found[1] or "").lower() not in PLAIN_SETTINGS
    ]
    shown, at = "", 0
    for start, end in sorted(spans):
        if start >= at:
            shown += location[at:start] + "***"
        at = max(at, end)
    return shown + location[at:]
