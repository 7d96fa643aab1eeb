"""`tracker serve`."""

import sys
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import urlsplit

from tracker.cli.terminal import say, tell
from tracker.errors import UsageError
from tracker.operation import Access, Done, Option, operation
from tracker.transaction import Transaction


def _public_address(text: str) -> str:
    parts = urlsplit(text)
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.path.strip("/")
        or parts.username
    ):
        raise UsageError("give an address such as https://club.example.org")
    return f"{parts.scheme}://{parts.netloc.lower()}"


@operation(Access.WRITE)
def serve(
    tx: Transaction,
    *,
    port: Annotated[int, Option("The port; 0 takes a free one.", "N", bounds=(0, 65535))] = 8642,
    lan: Annotated[bool, Option("Let phones on this network in, over plain HTTP.")] = False,
    url: Annotated[
        str | None, Option("The address of a proxy in front of it.", "PUBLIC", _public_address)
    ] = None,
    new_links: Annotated[bool, Option("Make new links, and end the old ones.")] = False,
    watch: Annotated[
        Sequence[str] | None,
        Option("Import what is added to this folder; may be repeated.", "FOLDER", is_path=True),
    ] = None,
) -> Done:
    """Run the club from a browser.

    It prints a link for the organiser, who can change things, and one for members, who can read.

    Example:
      tracker serve --lan
    """
    from tracker.cli.imports import report
    from tracker.imports.request import Request
    from tracker.imports.watch import Watch
    from tracker.web import server
    from tracker.web.access import Reach

    def ready(links: server.Links) -> None:
        say(f"Organiser: {links.organiser}", f"Members: {links.members}")
        for who, address in zip(("Organiser", "Members"), links, strict=True) if lan else ():
            import segno

            tell("", f"{who}:")
            segno.make(address).terminal(sys.stderr, border=2, compact=True)
        sys.stderr.flush()

    following = Watch(tx.store, watch, Request(), report) if watch else None
    server.serve(tx.store, Reach(lan, url), port, new_links=new_links, ready=ready, watch=following)
    return Done([], [])
