"""Lists of hands and the drawn table, and all that a member must not learn from them."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from tests.conftest import Cli
from tests.web.conftest import Visitor
from tracker.web.access import Reach, Role, ensure_keys
from tracker.web.app import create_app
from tracker.web.pages import hands, league
from tracker.web.served import ROLES, path_of

FLOP = 'variant = "NT"\nantes = [0, 0, 0]\nblinds_or_straddles = [1, 2, 0]\nmin_bet = 2'
DRAW = FLOP.replace("NT", "N2L1D")
STUD = 'variant = "F7S"\nantes = [1, 1, 1]\nbring_in = 1\nsmall_bet = 2\nbig_bet = 4'
# What is in braces is never shown.
HANDS = [
    # Cy wins unopposed.
    (FLOP, "d dh p1 {0}{1}, d dh p2 {2}{3}, d dh p3 {4}{5}, p3 cbr 6, p1 f, p2 f"),
    # Bo is all in and mucks, and Cy folds.
    (
        FLOP,
        "d dh p1 AsAh, d dh p2 {0}{1}, d dh p3 {2}{3}, p3 f, p1 cbr 100, p2 cc, d db AdAc2s,"
        " d db 2h, d db 2d, p1 sm AsAh, p2 sm",
    ),
    # Ada throws a card away and shows the rest.
    (
        DRAW,
        "d dh p1 7s5s4h2s{0}, d dh p2 AsAhAdAc2h, d dh p3 {1}{2}{3}{4}{5}, p3 f, p1 cc, p2 cc,"
        " p1 sd {0}, p2 sd, d dh p1 3h, p1 cc, p2 cc, p1 sm 7s5s4h2s3h, p2 sm AsAhAdAc2h",
    ),
    (STUD, "d dh p1 {0}{1}2s, d dh p2 {2}{3}As, d dh p3 {4}{5}7s, p1 pb, p2 cbr 2, p3 f, p1 f"),
    # Bo is all in and shows one card, and Cy shows none.
    (
        FLOP,
        "d dh p1 AsAh, d dh p2 7s{0}, d dh p3 {1}{2}, p3 cbr 100, p1 cc, p2 cc, d db AdAc2s,"
        " d db 2h, d db 2d, p1 sm AsAh, p2 sm 7s??, p3 sm ????",
    ),
]
HIDDEN = (["Ks", "Kh", "Qs", "Qh", "Js", "Jh"], ["9c", "8d", "Tc", "6d", "9d", "8c"])


def history(hidden):
    return "\n".join(
        f"[{number}]\n{game}\nstarting_stacks = [100, 100, 100]\nevent = 'Club'\nhand = {number}\n"
        f"players = ['Ada', 'Bo', 'Cy']\nactions = {actions.format(*hidden).split(', ')}\n"
        for number, (game, actions) in enumerate(HANDS, 1)
    )


@pytest.fixture
def played(club, write):
    club("import", write("club.phhs", history(HIDDEN[0])))
    return club


def addresses(app):
    """List every address that takes no part from its path, with the filters that look at cards."""
    fixed = {rule.rule for rule in app.url_map.iter_rules() if "<" not in rule.rule}
    for path in sorted(fixed | {f"{path_of(each)}.json" for each in ROLES}):
        yield f"{path}?player=Bo&opponent=Ada&tournament=Club"
        yield from [path] if path != "/progress" else []
    lists = [f"/{each}{kind}" for each in ("rounds", "hands") for kind in ("", ".csv")]
    asked = ("cards=KK", "cards=K&player=Bo", "cards=Ks&sort=losses", "sort=pot", "showdown=1")
    yield from map("?".join, product(lists, (*asked, "sort=winnings", "offset=1")))
    for kind, number in product(("", ".csv"), range(1, len(HANDS) + 2)):
        yield f"/show{kind}?hand={number}&tournament=Club"


def test_nothing_that_a_member_gets_depends_on_a_hidden_card_or_on_a_file(tmp_path, write):
    apps = []
    for at, hidden in enumerate(HIDDEN):
        cli, folder = Cli(tmp_path / f"secret{at}.db"), f"secret{at}"
        cli("import", write(f"{folder}/secret{at}.phhs", "\n" * at + history(hidden)))
        sheet = "\n" * at + "Date,Event,Player,Place\n2026-01-02,N,Ada,1\n2026-01-02,N,Bo,2\n"
        cli("import", write(f"{folder}/secret{at}.csv", sheet))
        cli("results", "edit", "Bo", "--tournament", "N", "--place", "3")
        apps.append((create_app(cli.store, Reach()), ensure_keys(cli.store)))
    members, organisers = (
        [Visitor(app, keys[role]).client for app, keys in apps]
        for role in (Role.MEMBER, Role.ORGANISER)
    )
    for address in addresses(apps[0][0]):
        one, other = (client.get(address) for client in members)
        assert one.status_code < 500, address
        assert one.text == other.text, address
        assert "secret" not in one.text, address
    for address in ("/hands.json", "/rounds", "/show?hand=2", "/versus?player=Bo&opponent=Ada"):
        assert len({client.get(address).text for client in organisers}) == 2, address


def test_a_member_sees_the_cards_that_were_shown_down_or_dealt_face_up(cli, write):
    cli("import", write("club.phhs", history(HIDDEN[0])))
    member = Visitor(create_app(cli.store, Reach()), ensure_keys(cli.store)[Role.MEMBER])
    rows = member.client.get("/hands.json").json
    assert [(row["round"], row["player"]) for row in rows if row["cards"]] == [
        (2, "Ada"),
        (3, "Ada"),
        (3, "Bo"),
        (5, "Ada"),
    ]
    assert [row["round"] for row in member.client.get("/rounds.json?cards=AA").json] == [2, 3, 5]
    assert "A ♠" in member.get("/show?hand=4").words
    assert "Bo shows 7S ??" in member.get("/show?hand=5").words


@pytest.mark.parametrize("kind", ["html", "md", "txt"])
def test_a_report_does_not_depend_on_a_hidden_card(tmp_path, write, kind):
    reports = []
    for at, hidden in enumerate(HIDDEN):
        cli, file = Cli(tmp_path / f"{at}.db"), tmp_path / f"{at}.{kind}"
        cli("import", write(f"{at}/club.phhs", history(hidden)))
        cli("report", "--output", file)
        reports.append(file.read_text(encoding="utf-8"))
    assert reports[0] == reports[1]
    assert "<dt>Expected" not in reports[0]


@pytest.mark.parametrize(
    ("betting", "is_told"),
    [
        ("p1 cbr 100, p2 cc, d db 2c3d7h, d db 9s, d db Jd, p1 sm AsAh, p2 sm KsKh", True),
        ("p1 cbr 100, p2 cc, d db 2c3d7h, d db 9s, d db Jd, p1 sm AsAh, p2 sm", False),
        # With no card to come, a mucked hand makes no difference to what was expected.
        (
            "p1 cc, p2 cc, d db 2c3d7h, p1 cc, p2 cc, d db 9s, p1 cc, p2 cc, d db Jd,"
            " p1 cbr 98, p2 cc, p1 sm AsAh, p2 sm",
            True,
        ),
    ],
    ids=["shown", "mucked", "mucked on the river"],
)
def test_expected_winnings_are_the_commands_or_are_withheld(club, member, write, betting, is_told):
    actions = f"d dh p1 AsAh, d dh p2 KsKh, d dh p3 4c5c, p3 f, {betting}".split(", ")
    text = f"{FLOP}\nstarting_stacks = [100, 100, 100]\nactions = {actions}\n"
    club("import", write("a.phh", text + "players = ['Ada', 'Bo', 'Cy']"))
    for command in ("stats", "hands"):
        rows = csv.DictReader(member.client.get(f"/{command}.csv").text.splitlines())
        true = club.column("expected", command)
        assert all(true) and [row["expected"] for row in rows] == (true if is_told else [""] * 3)


def shown_step(page):
    return int(re.search(r'data-step="(\d+)" style="[^"]*">', page.html)[1])


def test_a_hand_is_a_tap_from_its_row_and_is_stepped_through_by_links(played, member):
    for path in ("/rounds", "/hands"):
        assert "/show?hand=2&tournament=Club" in member.get(path).links
    first = member.get("/show?hand=1&tournament=Club")
    assert shown_step(first) == 0
    assert "/show?hand=1&tournament=Club&step=1" in first.links
    assert "Cy raises to 6 |‹" in member.get("/show?hand=1&step=3").words
    assert "Cy wins: the others folded. |‹" in member.get("/show?hand=1&step=999").words
    assert "VPIP" in member.get("/stats").words


def test_a_deal_has_a_table_too(club, member, write):
    club("import", write("duels.txt", "8C TS KC 9H 4S 7D 2S 5D 3S AC\n"))
    assert "Player 2 wins" in member.get("/show?hand=1&tournament=duels").words


def test_very_many_hands_are_listed_as_they_were_imported(played, member, monkeypatch):
    monkeypatch.setattr(hands, "_SORTED", 5)
    page = member.get("/rounds")
    assert "Filters imported" in page.words
    assert re.findall(r"hand (\d)", page.words) == ["1", "2", "3", "4", "5"]


@pytest.mark.parametrize("count", range(2, 11))
def test_no_two_players_share_a_place_at_the_table(count):
    assert len(set(hands._places(count))) == count


def test_a_hand_is_stepped_through_by_touch_and_by_keys_with_no_page_loaded(played, phone):
    page = phone("/show?hand=1", Role.MEMBER)
    page.evaluate("window.isSamePage = true")
    page.get_by_label("Next").tap()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.locator("#said").inner_text() == "Cy raises to 6"
    assert page.locator(".felt:visible .bet").all_inner_texts() == ["1", "2", "6"]
    page.keyboard.press("ArrowLeft")
    assert page.url.endswith("step=2")
    assert page.evaluate("window.isSamePage")


def test_a_page_is_rendered_once_for_all_who_ask_until_the_database_changes(
    played, app, keys, monkeypatch
):
    rendered, render = [], league.render_sections
    monkeypatch.setattr(
        league, "render_sections", lambda *a, **k: rendered.append(1) or render(*a, **k)
    )
    phones = [Visitor(app, keys[Role.MEMBER]) for _ in range(8)]
    with ThreadPoolExecutor(len(phones)) as pool:
        assert all(pool.map(lambda phone: "Ada" in phone.get("/standings").words, phones))
    assert len(rendered) == 1
    played("players", "rename", "Ada", "Zed")
    assert "Zed" in phones[0].get("/standings").words


def test_a_kept_page_reaches_no_other_role_and_holds_no_token(played, member, organiser):
    assert "K ♠" in organiser.get("/hands").words
    assert "K ♠" not in member.get("/hands").words
    played("record", "--buy-in", "20", "Ada=40", "Bo")
    tokens = {organiser.get("/payments").form("/pay")["_token"] for _ in range(2)}
    assert len(tokens) == 2
