"""A lead over played hands is judged by money, never by pots won."""

import re
from pathlib import Path

import pytest
from scipy import stats

THREE_WAY = """\
# name/game/hands/seed m3 holdem.nolimit.3p.game 2 1
STATE:0:fr1000c/cc/cc/cc:AsAd|7c2d|8h3c/3h8s9d/Jc/4s:1000|-1000|0:Ann|Cy|Bo
STATE:1:fr1000c/cc/cc/cc:7c2d|AsAd|8h3c/3h8s9d/Jc/4s:-1000|1000|0:Cy|Bo|Ann
"""


def match(nets):
    """A bots' match in which Rock wins each of `nets`, or loses the big blind where it is -100."""
    lines = ["# name/game/hands/seed m1 holdem.nolimit.2p.reverse_blinds.game 200 1"]
    for number, net in enumerate(nets):
        play = "r300f:8h3s|7c2d" if net < 0 else f"r{net}c/cc/cc/cc:AsAd|7c2d/3h8s9d/Jc/4s"
        lines.append(f"STATE:{number}:{play}:{net}|{-net}:Rock|Nibbler")
    return "\n".join(lines) + "\n"


@pytest.fixture
def lopsided(cli, write):
    """Nibbler wins 90 pots of 100, and loses 21,000."""
    cli("import", write("m.log", match(([-100] * 9 + [3000]) * 10)))
    return cli


@pytest.mark.parametrize("pair", [("Rock", "Nibbler"), ("Nibbler", "Rock"), ()])
def test_the_player_who_won_the_money_leads_whoever_won_the_pots(lopsided, pair):
    said = "".join(lopsided("versus", *pair)[1:])
    assert "Rock's lead over Nibbler is more than chance" in said
    assert "Rock won 21,000 chips, and Nibbler lost 21,000 chips." in said
    assert "from everyone" not in said
    assert set(lopsided.column("leader", "versus", *pair)) == {"Rock"}


@pytest.mark.parametrize("pot", [1000, 2000, 2500, 3000])
def test_the_verdict_is_that_of_a_t_test_on_the_money(database, write, pot):
    nets = ([-100] * 9 + [pot]) * 10
    database.import_files(write("m.log", match(nets)))
    (row,) = database.versus(player="Nibbler", opponent="Rock")
    is_real = stats.ttest_1samp(nets, 0).pvalue < 0.05
    assert row.lead == ("beyond chance" if is_real else "within chance")
    assert (row.leader, row.wins, row.opponent_winnings) == ("Rock", 90, sum(nets))


def test_a_few_hands_are_too_few_however_many_pots_one_won(cli, write):
    cli("import", write("m.log", match([-100] * 20)))
    assert cli.column("lead", "versus", "Rock", "Nibbler") == ["too few"]


@pytest.mark.parametrize("by", ["winnings", "wins"])
@pytest.mark.parametrize("file", ["r.html", "r.md"])
def test_a_report_gives_the_lead_to_the_money_in_any_order(lopsided, by, file):
    lopsided("report", "--output", file, "--by", by)
    text = re.sub("<[^>]*>|[\u2066-\u2069]", "", Path(file).read_text("utf-8"))
    assert set(re.findall(r"(Rock|Nibbler)\S{1,6}s lead over", text)) == {"Rock"}


def test_standings_by_pots_won_say_who_leads_by_money(lopsided):
    ran = lopsided("standings", "--by", "wins", "--limit", 2)
    assert "By money, Rock's lead over Nibbler is more than chance" in ran.err


def test_winnings_at_a_fuller_table_are_said_to_be_from_everyone(cli, write):
    cli("import", write("m.log", THREE_WAY))
    shown = cli("versus", "Ann", "Bo").out
    assert "from everyone at the table" in shown and "Ann and Bo are level" in shown
    assert "from everyone at the table" in cli("versus", "Ann").err


def test_a_crosstable_of_played_hands_shows_who_won_more_money(cli, write):
    cli("import", write("m.log", THREE_WAY))
    rows = [line.split() for line in cli("versus").out.splitlines()[2:5]]
    assert (rows[0], rows[2]) == (["Ann", ".", "0", "+3,000"], ["Cy", "-3,000", "-3,000", "."])
    cli("report", "--output", "r.html")
    assert re.search(r'class="behind">\s*-3,000', Path("r.html").read_text("utf-8"))


def test_a_lead_over_cash_games_is_judged_by_money_and_not_by_nights_won(cli, write):
    nets = enumerate([5] * 8 + [-200], start=1)
    rows = "".join(f"2026-04-0{day},Bo,{net}\n2026-04-0{day},Cy,{-net}\n" for day, net in nets)
    cli("import", write("cash.csv", "Date,Player,Net\n" + rows))
    assert "Cy's lead over Bo is within chance" in cli("versus", "Bo", "Cy").out


def test_a_league_s_table_casts_no_doubt_on_its_champion(cli):
    cli("record", "Ada", "Bo", "--date", "2026-03-05", "--season", "Nights")
    for _ in range(2):
        cli("match", "Ada", "Bo", "--season", "Matches")
    for season in ("Nights", "Matches"):
        shown = cli("standings", "--season", season)
        assert "chance" not in shown.err
        assert "(" not in shown.out
        assert "within chance" in cli("standings", "--season", season, "--format", "csv").err


def test_only_a_table_by_points_gives_their_tie_breaks(cli):
    cli("record", "Ada", "Bo")
    assert "Ties go by titles" in cli("standings").err
    assert "Ties go by" not in cli("standings", "--by", "wins").err
