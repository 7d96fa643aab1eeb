"""Visitors of the web app: without a browser, and with one on a server of this process."""

import threading
from html.parser import HTMLParser

import pytest
from werkzeug.datastructures import MultiDict
from werkzeug.serving import make_server

from tracker.web.access import Reach, Role, ensure_keys
from tracker.web.app import create_app

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


class Parsed(HTMLParser):
    """A page's words, its links, and its forms as they would be sent."""

    def __init__(self, html):
        super().__init__()
        self.links, self.forms, self._words, self._area = [], [], [], None
        self.feed(html)
        self.words = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "a" and "href" in own:
            self.links.append(own["href"])
        elif tag == "form":
            self.forms.append((own.get("action"), MultiDict()))
        elif tag == "textarea":
            self._area = own["name"]
        elif tag == "input" and "name" in own:
            is_sent = own.get("type") not in ("checkbox", "radio") or "checked" in own
            if is_sent:
                self.forms[-1][1].add(own["name"], own.get("value", "on"))

    def handle_data(self, data):
        if self._area:
            self.forms[-1][1].add(self._area, data)
        else:
            self._words.append(data)

    def handle_endtag(self, tag):
        self._area = None

    def form(self, action, **having):
        """The fields of the first form that goes to this path, and has these values."""
        return next(
            fields.copy()
            for path, fields in self.forms
            if path == action and all(fields.get(name) == str(v) for name, v in having.items())
        )


class Visitor:
    """Someone who has opened a link, or none."""

    def __init__(self, app, key=None):
        self.client = app.test_client()
        if key:
            assert self.client.get(f"/?key={key}").status_code == 303

    def get(self, path, status=200):
        return self._parsed(self.client.get(path, follow_redirects=True), status)

    def post(self, path, fields=(), status=200, **typed):
        data = MultiDict(fields)
        for name, value in typed.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        return self._parsed(self.client.post(path, data=data, follow_redirects=True), status)

    def _parsed(self, response, status):
        page = Parsed(response.text)
        assert response.status_code == status, page.words
        page.html = response.text
        return page


@pytest.fixture
def club(sqlite_cli):
    """The command line, on the database that is served."""
    return sqlite_cli


@pytest.fixture
def keys(club):
    return ensure_keys(club.store)


@pytest.fixture
def app(club, keys):
    app = create_app(club.store, Reach())
    app.testing = True
    return app


@pytest.fixture
def organiser(app, keys):
    return Visitor(app, keys[Role.ORGANISER])


@pytest.fixture
def member(app, keys):
    return Visitor(app, keys[Role.MEMBER])


@pytest.fixture
def stranger(app):
    return Visitor(app)


@pytest.fixture
def phone(browser, app, keys):
    """Opens a link in Chromium. The page may raise no error, and ask no other site for anything."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    site, contexts, mishaps = f"http://127.0.0.1:{server.port}", [], []

    def phone(path="/", role=Role.ORGANISER, **settings):
        contexts.append(browser.new_context(base_url=site, **PHONE | settings))
        page = contexts[-1].new_page()
        page.on("console", lambda said: "status of 4" in said.text or mishaps.append(said.text))
        page.on("pageerror", lambda error: mishaps.append(error))
        page.on("request", lambda asked: asked.url.startswith(site) or mishaps.append(asked.url))
        page.goto(f"/version?key={keys[role]}")
        page.goto(path)
        return page

    yield phone
    for context in contexts:
        context.close()
    server.shutdown()
    assert not mishaps
