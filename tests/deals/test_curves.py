from collections import defaultdict
from decimal import Decimal

import numpy as np
import pytest

from tests.play import EXAMPLES, random_duels, random_ladder, sheet
from tests.scopes import reading
from tracker.deals import scan
from tracker.deals.curves import Curves, winnings_charts


def test_thinning_keeps_the_ends_and_a_peak_of_one_step():
    gains = np.random.default_rng(0).integers(-100, 101, 300_000)
    gains[123_457:123_459] = 10**7, -(10**7)
    curves = Curves(scan.Roster([5]))
    for steps in np.array_split(np.arange(1, len(gains) + 1), 17):
        curves.add(steps, np.full_like(steps, 5), gains[steps - 1])
    (line,) = curves.lines(["Ada"], len(gains))
    exact = np.append(0, gains.cumsum())
    for each, most in ((line, 1100), (line.thinned(10), 40)):
        assert len(each.steps) <= most
        assert (each.totals == exact[each.steps]).all()
        assert (each.totals.max(), each.totals.min()) == (exact.max(), exact.min())
        assert (each.steps[0], each.steps[-1]) == (0, len(gains))


def test_a_line_is_level_while_its_player_is_away():
    curves = Curves(scan.Roster([1]))
    curves.add(np.array([2, 3, 6]), np.array([1, 9, 1]), np.array([5, 100, 2]))
    (line,) = curves.lines(["Ada"], 8)
    assert np.interp(range(9), line.steps, line.totals).tolist() == [0, 0, 5, 5, 5, 5, 7, 7, 7]


@pytest.mark.parametrize("page", [4, 20_000])
def test_lines_follow_the_running_totals_in_playing_order(cli, database, write, monkeypatch, page):
    monkeypatch.setattr(scan, "PAGE", page)
    names = ["Ada", "Bo", "Cy"]
    cli("import", write("undated.txt", random_duels(21, names)), "--unit", "USD")
    cli(
        "import", write("b.txt", random_duels(9, names, 1)), "--unit", "USD", "--date", "2026-03-02"
    )
    cli("import", write("c.txt", random_ladder(30, names)), "--unit", "USD", "--date", "2026-01-01")
    cli("import", write("d.csv", sheet(names, names[::-1], names[1:])), EXAMPLES / "hands")
    expected = defaultdict(lambda: [0])
    for row in cli.rows("winnings", "--cumulative"):
        expected[row["player"], row["unit"]].append(int(Decimal(row["cumulative"]) * 100))
    with reading(database) as scope:
        charts = winnings_charts(scope)

    def changes(totals):
        return [now for before, now in zip([None, *totals], totals, strict=False) if now != before]

    found = {(e.player, c.unit): changes(e.totals.tolist()) for c in charts for e in c.lines}
    assert found == {key: changes(totals) for key, totals in expected.items()}
