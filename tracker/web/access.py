"""Who may see and do what. A link holds a key, which opening it trades for a cookie."""

import hashlib
import hmac
import ipaddress
import secrets
import socket
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, redirect, request
from sqlalchemy import Connection, delete, insert, select

from tracker.store.database.opening import Store
from tracker.store.schema import links
from tracker.web import submissions

_YEAR = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline';"
        " img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'none'"
    ),
    # With no referrer at all, a browser would also hide the origin of a form.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Role(IntEnum):
    """Each may do all that those before it may."""

    STRANGER = 0
    MEMBER = 1
    ORGANISER = 2


Keys = dict[Role, str]


def _stored_keys(connection: Connection) -> Keys:
    return {Role[row.role.upper()]: row.key for row in connection.execute(select(links))}


def ensure_keys(store: Store, *, renew: bool = False) -> Keys:
    """Return the keys of the two links, which are made if there are none, or to `renew` them."""
    with store.writing(create=True) as connection:
        if renew or not connection.execute(select(links)).first():
            connection.execute(delete(links))
            for role in (Role.MEMBER, Role.ORGANISER):
                key = secrets.token_urlsafe(32)
                connection.execute(insert(links).values(role=role.name.lower(), key=key))
        return _stored_keys(connection)


def role_of(key: str, keys: Keys) -> Role:
    """Find whose key this is, in a time that tells nothing of the keys."""
    given = key.encode("utf-8", "replace")
    fitting = [role for role, own in keys.items() if hmac.compare_digest(given, own.encode())]
    return max(fitting, default=Role.STRANGER)


def link(address: str, key: str) -> str:
    return f"{address.rstrip('/')}/?key={key}"


@dataclass(frozen=True)
class Reach:
    """Where the app may be reached: on this machine, on its network, or at a public address."""

    lan: bool = False
    url: str | None = None

    def allows(self, host: str) -> bool:
        """Refuse other names, as a hostile site can point its own at this machine."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        own = {"localhost", urlsplit(self.url).hostname if self.url else "localhost"}
        if self.lan:
            own |= {machine := socket.gethostname().lower(), f"{machine}.local"}
        try:
            return ipaddress.ip_address(name).is_loopback or self.lan or name in own
        except ValueError:
            return name in own

    def is_own_origin(self, origin: str) -> bool:
        public = urlsplit(self.url or "")
        return origin in (
            f"{request.scheme}://{request.host}",
            f"{public.scheme}://{public.netloc}",
        )

    @property
    def is_encrypted(self) -> bool:
        return bool(self.url and self.url.lower().startswith("https://"))


def guard(app: Flask, store: Store, reach: Reach) -> None:
    """Check the host, the key and the origin of every request, and set `g.role`.

    It also sets `g.keys`, and `g.version`, which is read before a page's rows so as never to be
    ahead of them.
    """

    @app.before_request
    def admit() -> Response | None:
        g.role = Role.STRANGER
        if not reach.allows(request.host):
            abort(400, "This is not an address of this tracker.")
        # They are read each time, so that `--new-links` also reaches a server that is running.
        with store.reading() as connection:
            keys = g.keys = _stored_keys(connection)
            g.version = submissions.version(connection)
        g.role = role_of(request.cookies.get(_cookie_name(keys), ""), keys)
        if request.method == "GET" and "key" in request.args:
            return _trade(request.args["key"], keys, reach)
        if g.role is Role.STRANGER:
            abort(403, "Open the link that your organiser gave you.")
        if request.method not in ("GET", "HEAD"):
            require(Role.ORGANISER)
            _refuse_other_origins(reach)
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def require(role: Role) -> None:
    if g.role < role:
        abort(403, "Only the organiser can do this.")


def _cookie_name(keys: Keys) -> str:
    """Name the cookie for this database, as a browser shares cookies among a machine's ports."""
    return "tracker-" + hashlib.sha256(keys.get(Role.MEMBER, "").encode()).hexdigest()[:8]


def _trade(key: str, keys: Keys, reach: Reach) -> Response:
    """Swap the key in an address for a cookie, and go on to the same page without it."""
    role = role_of(key, keys)
    if max(role, g.role) is Role.STRANGER:
        abort(403, "This link no longer works. Ask your organiser for the new one.")
    response = redirect("/" + request.path.lstrip("/\\"), 303, Response)
    assert isinstance(response, Response)
    response.headers["Referrer-Policy"] = "no-referrer"
    # An organiser who opens the members' link stays the organiser.
    if role >= g.role:
        is_public = request.host == urlsplit(reach.url or "").netloc
        secure = reach.is_encrypted and is_public
        response.set_cookie(
            _cookie_name(keys), key, _YEAR, httponly=True, samesite="Lax", secure=secure
        )
    return response


def _refuse_other_origins(reach: Reach) -> None:
    """Refuse a form that a browser says came from another site. A program need not say."""
    origin = request.headers.get("Origin")
    if origin is None and request.referrer:
        origin = "/".join(request.referrer.split("/")[:3])
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if is_foreign or (origin is not None and not reach.is_own_origin(origin)):
        abort(403, "This form came from another site, so nothing was stored.")
