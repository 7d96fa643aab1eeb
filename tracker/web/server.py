"""Listening for browsers."""

import logging
import socket
from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

import waitress

from tracker.errors import TrackerError
from tracker.imports.watch import Watch
from tracker.messages import Flag
from tracker.store.database.opening import Store
from tracker.web.access import Reach, Role, ensure_keys, link
from tracker.web.app import UPLOAD_LIMIT, create_app

_THREADS = 8
# Each phone keeps a few connections open.
_CONNECTIONS = 400


class Links(NamedTuple):
    organiser: str
    members: str


def serve(
    store: Store,
    reach: Reach,
    port: int,
    *,
    new_links: bool,
    ready: Callable[[Links], None],
    watch: Watch | None = None,
) -> None:
    """Serve until interrupted. `ready` is told the two links once they work."""
    try:
        listening = socket.create_server(("" if reach.lan else "127.0.0.1", port))
    except OSError as error:
        why = f"Port {port} cannot be used ({error.strerror}); choose another with "
        raise TrackerError(why, Flag("port"), ".", field="port") from None
    with listening:
        keys = ensure_keys(store, renew=new_links)
        app = create_app(store, reach)
        # Phones that ask together wait their turn, which is nothing to warn of.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = waitress.create_server(
            app,
            sockets=[listening],
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            max_request_body_size=UPLOAD_LIMIT,
            ident=None,
        )
        host = _address_on_the_network() if reach.lan else "127.0.0.1"
        address = reach.url or f"http://{host}:{listening.getsockname()[1]}"
        ready(Links(link(address, keys[Role.ORGANISER]), link(address, keys[Role.MEMBER])))
        with watch.in_the_background() if watch else nullcontext():
            server.run()
        app.extensions["tracker"].drop_uploads()


def _address_on_the_network() -> str:
    """Find this machine's address among its own interfaces, a home network's first."""
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    own = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not each.address.startswith(("127.", "169.254."))
    ]
    return str(
        min(
            own,
            key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")),
            default="127.0.0.1",
        )
    )
