"""The page in headless Chromium."""

from decimal import Decimal
from pathlib import Path

import pytest

from tests.play import EXAMPLES, random_duels, sheet

HOSTILE = "<script>alert(1)</script>"
CELLS = """table => [...table.tBodies[0].rows].map(row => Object.fromEntries(
    [...table.querySelectorAll("th[data-column]")].map(
        heading => [heading.dataset.column, row.cells[heading.cellIndex].textContent.trim()])))"""


@pytest.fixture
def visit(browser, sqlite_cli):
    """Opens a new report. It may raise no error or dialog, and ask for nothing but itself."""
    contexts, mishaps = [], []

    def visit(*options, **settings):
        sqlite_cli("report", "--output", "report.html", *options)
        address = Path("report.html").resolve().as_uri()
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("pageerror", lambda error: mishaps.append(error))
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or mishaps.append(request.url))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not mishaps


def standings(page):
    return page.locator("#standings table").evaluate(CELLS)


def number(text):
    return Decimal(text.split()[0].replace(",", "").rstrip("%"))


@pytest.mark.parametrize("file", ["league.csv", "duels.txt", "hands/cash-table.txt"])
def test_the_figures_are_those_of_standings(visit, sqlite_cli, file):
    sqlite_cli("import", EXAMPLES / file)
    for shown, row in zip(standings(visit()), sqlite_cli.rows("standings"), strict=True):
        assert shown.pop("player") == row["player"]
        assert {"place", "winnings"} < set(shown)
        if moved := shown.pop("movement", None):
            signed = moved.replace("▲", "").replace("▼", "-").replace("–", "0")
            assert signed == row["movement"]
        for name, text in shown.items():
            exact = Decimal(row[name]) * (100 if name == "win_rate" else 1)
            is_rate = name in ("win_rate", "per_round", "bb_100")
            assert number(text) == (exact.quantize(number(text)) if is_rate else exact)


def test_a_heading_sorts_by_value_and_again_the_other_way(visit, sqlite_cli):
    sqlite_cli("import", EXAMPLES / "league.csv")
    page, rows = visit(), sqlite_cli.rows("standings")
    amounts = sorted(Decimal(row["winnings"]) for row in rows)
    for expected in (amounts[::-1], amounts):
        page.click("[data-column=winnings]", position={"x": 3, "y": 3})
        assert [number(row["winnings"]) for row in standings(page)] == expected
    page.click("[data-column=player] button")
    assert [row["player"] for row in standings(page)] == sorted(row["player"] for row in rows)


def test_a_name_that_is_a_script_shows_as_just_that(visit, sqlite_cli, write):
    sqlite_cli("import", write("a.txt", random_duels(40, ["Ada", "Bo", "Cy"])))
    sqlite_cli("players", "rename", "Ada", HOSTILE)
    sqlite_cli("players", "rename", "Bo", '"><img src=x>')
    page = visit("--title", f"</title>{HOSTILE}")
    assert {HOSTILE, '"><img src=x>'} < {row["player"] for row in standings(page)}
    assert page.title() == page.inner_text("h1") == f"</title>{HOSTILE}"
    assert '"><img src=x>' in page.text_content(".wide svg")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_a_dark_phone_with_no_scripts_shows_it_all_and_nothing_sticks_out(visit, sqlite_cli):
    sqlite_cli("import", EXAMPLES)
    phone = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}
    with_scripts, page = visit(**phone), visit(**phone, java_script_enabled=False)
    assert page.inner_text("main").split() == with_scripts.inner_text("main").split()
    assert page.locator(".narrow svg").first.is_visible()
    assert with_scripts.evaluate("document.documentElement.scrollWidth") == 360
    ink = "getComputedStyle(document.body).color.match(/\\d+/g).map(Number)"
    assert min(with_scripts.evaluate(ink)) > 200
    with_scripts.emulate_media(media="print")
    assert max(with_scripts.evaluate(ink)) < 60


PHONE = {"viewport": {"width": 360, "height": 640}}
CLUB = ["Carl Anderson", "Chloe Anderson", "عمر", *(f"Wilhelmina{n} Wollaston" for n in range(13))]
FOCUSED = "document.activeElement.textContent.trim()"


@pytest.fixture
def club(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(CLUB, CLUB[1:] + CLUB[:1])))


def test_a_search_finds_each_unit_of_a_player_and_opens_their_section(visit, sqlite_cli, write):
    names = [f"Guest {n}" for n in range(30)] + ["Inés", "Last"]
    sqlite_cli("import", write("a.csv", sheet(names)))
    sqlite_cli("record", "--cash", "Inés=5", "Guest 1=-5", "--unit", "EUR")
    page = visit(**PHONE)
    page.fill("[type=search]", "ines")
    assert page.locator("nav li small").all_inner_texts() == ["2 points · #31", "+5 EUR · #1"]
    assert not page.locator("#player-31 dl").is_visible()
    page.keyboard.press("Enter")
    page.click("#player-31 >> text=EUR: +5")
    assert page.url.endswith("#player-EUR-1")
    page.goto("about:blank")
    page.goto(Path("report.html").resolve().as_uri() + "#player-30")
    assert page.locator("#player-30 dl").is_visible()


def test_a_phone_finds_names_as_typed_sorts_every_table_and_is_told_what_scrolls(
    visit, sqlite_cli, write
):
    names = ["O'Brien", "Søren", "Łukasz", *(f"Guest {n}" for n in range(29))]
    nights = sheet(names, names[:3]).replace('03-02,"Łukasz",3,$10', '03-02,"Łukasz",3,')
    sqlite_cli("import", write("a.csv", nights))
    sqlite_cli("tournaments", "start", "Cup", *names[:8], "--system", "knockout")
    page = visit(**PHONE)
    assert page.locator("#standings sup").count() == 1
    for typed, name in {"o’brien": "O'Brien", "soren": "Søren", "lukasz": "Łukasz"}.items():
        page.fill("[type=search]", typed)
        assert page.locator("nav li bdi").all_inner_texts() == [name]
    page.fill("[type=search]", "guest 28")
    assert page.inner_text("nav li small") == "1 point · #32"
    page.fill("[type=search]", "†")
    assert not page.locator("nav li a").count()

    for table in (page.locator(f"#{each} table").first for each in ("ratings", "results")):
        table.locator("[data-column=player]").click()
        assert table.locator("tbody a").all_inner_texts()[-2:] == ["O'Brien", "Søren"]
    assert "provisional" in page.inner_text("#ratings tbody")
    assert "?" not in page.inner_text("#ratings")

    hidden = """frames => frames.map(frame => [
        frame.closest("section").id,
        frame.scrollHeight > frame.clientHeight + 1 || frame.scrollWidth > frame.clientWidth + 1,
        getComputedStyle(frame, "::before").content.includes("scroll")])"""
    frames = page.locator(".scroll:visible").evaluate_all(hidden)
    assert all(hides == says for _, hides, says in frames)
    assert {section for section, hides, _ in frames if hides} == {"standings", "ratings", "versus"}
    drawn = page.locator("#progress .narrow").first
    assert drawn.locator("text", has_text="Guest").count() == 5
    assert "first 8 of 32" in drawn.inner_text()


def test_there_is_a_way_back_from_a_player_and_the_focus_follows(visit, club):
    page = visit(**PHONE)
    page.click("#standings >> text=Carl Anderson")
    page.wait_for_selector("details:target > summary:focus")
    page.go_back()
    page.wait_for_selector("#standings a:focus")
    assert page.evaluate(FOCUSED) == "Carl Anderson"
    page.click("#player-1 >> text=Back to the standings")
    page.wait_for_selector("#row-1:target a:focus")


def test_a_phone_keeps_names_apart_in_sight_and_in_their_direction(visit, club):
    page = visit(**PHONE)
    labels = page.locator("#progress .narrow").first.locator("text").all_text_contents()
    assert {"Carl Anderson", "Chloe A."} < set(labels)
    frame = page.locator("#versus .scroll")
    frame.evaluate("frame => (frame.scrollIntoView(), frame.scrollTo(9999, 9999))")
    assert frame.evaluate("frame => frame.scrollTop > 0 && frame.scrollLeft > 0")
    box, row, column = (
        each.last.bounding_box() for each in (frame, *map(frame.locator, ("tbody th", "thead th")))
    )
    assert 0 <= row["x"] - box["x"] < 2 and 0 <= column["y"] - box["y"] < 2
    page.set_viewport_size({"width": 1100, "height": 700})
    label = page.locator("#progress .wide text", has_text="عمر").last
    starts = """text => [..."ع-2"].map(letter => text.getStartPositionOfChar(
        text.textContent.replace(/ +/g, " ").indexOf(letter)).x)"""
    name, minus, digit = label.evaluate(starts)
    assert name < minus < digit


def test_on_paper_nothing_is_wider_than_the_page_and_headings_can_repeat(visit, club):
    page = visit(viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    breaks = "all => all.map(each => getComputedStyle(each).breakAfter)"
    assert set(page.locator("h2, h3, h4, h5, thead").evaluate_all(breaks)) == {"avoid"}
    # Chromium repeats a heading only if it is unbroken, in the flow, and outside a button.
    style = "thead => [getComputedStyle(thead).breakInside, thead.innerText.split(/\\s+/)[1]]"
    assert page.locator("#standings thead").evaluate(style) == ["avoid", "PLAYER"]
    assert set(page.locator("#standings button").all_text_contents()) == {""}
