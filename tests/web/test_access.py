"""Who may see and do what."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.web.conftest import Visitor
from tracker.web.access import Reach, Role, ensure_keys
from tracker.web.app import create_app
from tracker.web.served import ROLES, path_of, served

NIGHT = ("record", "--tournament", "Opener", "--buy-in", "20", "Ada=40", "Bo")
PAYMENT = {"payer": "Bo", "payee": "Ada", "amount": "5"}


def routes(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]*>", lambda part: "json" if "json" in part[0] else "1", rule.rule)
        yield from ((method, path) for method in rule.methods - {"HEAD", "OPTIONS"})


def test_a_stranger_is_shown_nothing_on_any_route(app, club, stranger):
    club(*NIGHT)
    for method, path in [*routes(app), ("GET", "/nowhere"), ("GET", "/?key=wrong")]:
        response = stranger.client.open(path, method=method)
        assert response.status_code == 403, path
        assert "Ada" not in response.text


def test_a_member_can_write_on_no_route(app, club, member):
    club(*NIGHT)
    for path in (path for method, path in routes(app) if method != "GET"):
        assert member.client.post(path, data=PAYMENT).status_code == 403, path
    assert len(club.rows("imports")) == 1


def test_each_page_opens_for_those_whose_it_is(club, member, organiser):
    club(*NIGHT)
    for command, role in ROLES.items():
        own = organiser.client.get(path_of(command), follow_redirects=True)
        assert own.status_code in (200, 400), command
        assert not re.search(r"(?<![\w<!-])--[a-z]|`tracker", re.sub("<[^>]*>", "", own.text)), (
            command
        )
        is_refused = member.client.get(path_of(command)).status_code == 403
        assert is_refused == (role is Role.ORGANISER), command


def test_no_served_operation_takes_a_path_or_lets_a_member_write():
    for command in ROLES:
        asked = served(command)
        assert not any(each.option.is_path for each in asked.parameters.values())
        assert asked.role is Role.ORGANISER or asked.operation.access.name == "READ"


def test_a_link_is_traded_for_a_cookie_that_no_script_or_other_site_gets(stranger, keys):
    response = stranger.client.get(f"/standings?key={keys[Role.MEMBER]}")
    assert response.headers["Location"] == "/standings"
    assert response.headers["Referrer-Policy"] == "no-referrer"
    assert re.search("HttpOnly.*SameSite=Lax", response.headers["Set-Cookie"])
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_links_outlive_a_restart_until_new_ones_are_made(club, keys, member):
    assert ensure_keys(club.store) == keys
    member.get("/more")
    assert not set(ensure_keys(club.store, renew=True).values()) & set(keys.values())
    member.get("/more", status=403)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Referer": "https://elsewhere.example/page"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_form_from_another_site_stores_nothing(club, organiser, headers):
    club(*NIGHT)
    assert organiser.client.post("/pay", data=PAYMENT, headers=headers).status_code == 403
    assert club.rows("payments", "--made") == []


@pytest.mark.parametrize(
    ("reach", "host", "is_own"),
    [
        (Reach(), "127.0.0.1:8642", True),
        (Reach(), "rebound.example", False),
        (Reach(), "192.168.1.9", False),
        (Reach(lan=True), "192.168.1.9", True),
        (Reach(lan=True), "rebound.example", False),
        (Reach(url="https://club.example"), "club.example", True),
    ],
)
def test_only_the_servers_own_names_are_answered(club, keys, reach, host, is_own):
    client = Visitor(create_app(club.store, reach)).client
    response = client.get(f"/?key={keys[Role.MEMBER]}", headers={"Host": host})
    assert response.status_code == (303 if is_own else 400)


def test_keys_are_in_no_backup_or_report_and_do_not_upset_check(cli):
    cli(*NIGHT)
    keys = ensure_keys(cli.store).values()
    cli("db", "backup", "copy.db")
    cli("report", "--output", "report.md")
    cli("check")
    for file in ("copy.db", "report.md"):
        assert not any(key.encode() in Path(file).read_bytes() for key in keys)
    with closing(sqlite3.connect("copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM results").fetchone() == (2,)
