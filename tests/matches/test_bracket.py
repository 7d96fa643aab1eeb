import pytest

from tracker.league.pairings import Bracket, PlayedMatch
from tracker.matches.bracket import Drawing
from tracker.render.text import width


def test_a_tree_shows_seeds_winners_and_scores_and_a_bye_starts_a_stage_later():
    bracket = Bracket("knockout", 3, [PlayedMatch(2, 3, 3), PlayedMatch(1, 3, 1)])
    assert Drawing(bracket, ["Odile", "Pavel", "Quinn"], {0: "3-2"}).lines() == [
        "  Stage 1    Stage 2",
        "             1 Odile ┐",
        "                     ├─ Odile",
        "  2 Pavel ┐          │",
        "          ├─ Quinn ──┘",
        "  3 Quinn ┘  3-2",
    ]


@pytest.mark.parametrize("system", ["knockout", "double-knockout"])
@pytest.mark.parametrize("stem", ["P", "Maximiliane Oberholzer ", "東京の選手"])
@pytest.mark.parametrize("size", [2, 11, 16, 33])
def test_a_tree_fits_80_columns_with_every_name_whole(system, stem, size):
    names = [f"{stem}{seed}." for seed in range(1, size + 1)]
    matches = []
    while True:
        bracket = Bracket(system, size, matches)
        lines = Drawing(bracket, names, {}).lines()
        assert max(map(width, lines)) <= 80
        text = "\n".join(lines)
        for seed, name in enumerate(names, 1):
            wins = sum(each.winner == seed for each in matches)
            assert f" {seed} {name}" in text
            assert text.count(f"├─ {name}") == wins
        if bracket.is_over:
            break
        matches += [PlayedMatch(each.first, each.second, each.second) for each in bracket.ready]
