"""Pages are kept until the database changes, as a whole table of phones asks for the same ones."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from flask import Response, current_app, g, make_response, request
from flask.typing import ResponseReturnValue

_PAGES, _LARGEST = 32, 500_000
# A program may write to the tables with no new version, and a page may tell today's date.
_SECONDS = 60


@dataclass
class _CachedPage:
    # Held while the page is rendered, so that those who want it too wait and do not repeat that.
    lock: threading.Lock = field(default_factory=threading.Lock)
    html: bytes | None = None
    made: float = field(default_factory=time.monotonic)


class PageCache:
    """The pages that were asked for last."""

    def __init__(self) -> None:
        self._pages: OrderedDict[Hashable, _CachedPage] = OrderedDict()
        self._lock = threading.Lock()

    def place_for(self, key: Hashable) -> _CachedPage:
        with self._lock:
            page = self._pages.pop(key, None)
            if page is None or time.monotonic() - page.made > _SECONDS:
                page = _CachedPage()
            self._pages[key] = page
            if len(self._pages) > _PAGES:
                self._pages.popitem(last=False)
            return page


def cached(render: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Render this request's page, unless it is kept. One with a form's token is never kept."""
    cache: PageCache = current_app.extensions["pages"]
    page = cache.place_for((g.version, g.role, request.path, request.query_string))
    with page.lock:
        if page.html is not None:
            return Response(page.html, mimetype="text/html")
        response = make_response(render())
        is_page = response.status_code == 200 and response.mimetype == "text/html"
        if is_page and "has_form" not in g and len(response.data) <= _LARGEST:
            page.html = response.data
        return response
