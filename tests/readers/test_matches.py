import datetime as dt
from decimal import Decimal

import pytest

from tracker.errors import Unreadable
from tracker.readers import matches
from tracker.readers.options import Options
from tracker.readers.records import Bad, MatchResult, Note
from tracker.readers.text import Document


def read(text, kind=MatchResult, **options):
    document = Document.of(text.replace(" / ", "\n"), "list.csv")
    assert options.get("columns") or matches.detect(document)
    items = list(matches.read(document, Options(**options)))
    assert kind is Bad or not [each for each in items if isinstance(each, Bad)]
    return [each for each in items if isinstance(each, kind)]


def told(text, **options):
    """Each match as `Ann>Bo 3-2`, with the winner first."""
    found = (m.turned() if m.outcome == "second" else m for m in read(text, **options))
    return [
        f"{m.first}{'=' if m.outcome == 'draw' else '>'}{m.second}"
        + (f" {m.score[0]}-{m.score[1]}" if m.score else "")
        for m in found
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Player 1,Player 2,Winner / Ann,Bo,Ann / Ann,Cy,cy / Bo,Cy,Draw",
        "Player A;Player B;Won by / Ann;Bo;A / Ann;Cy;Player B / Bo;Cy;tie",
        "Home,Away,Result / Ann,Bo,H / Ann,Cy,A / Bo,Cy,D",
        "P1,P2,Result / Ann,Bo,1 / Ann,Cy,2 / Bo,Cy,X",
        "Winner,Loser,Draw? / Ann,Bo, / Cy,Ann,no / Bo,Cy,yes",
        "Loser,Winner,Result / Bo,Ann, / Ann,Cy, / Cy,Bo,draw",
        "Player,Opponent,Result / Ann,Bo,W / Ann,Cy,Loss / Bo,Cy,D",
        "Match,Winner / Ann vs Bo,Ann / Ann v. Cy,Cy / Bo v Cy,draw",
        "Spring ladder / ,,, / #,Player 1,Player 2,Winner / 1,Ann,Bo,Ann / Week 2 / 2,Ann,Cy,Cy"
        " / #,Player 1,Player 2,Winner / 3,Bo,Cy,draw / 4,Bo,Di, / 5,Di,BYE,Di / Total,,,3",
    ],
)
def test_a_winner_is_read_by_name_or_by_side(text):
    assert told(text) == ["Ann>Bo", "Cy>Ann", "Bo=Cy"]


@pytest.mark.parametrize(
    "text",
    [
        "Player 1,Player 2,Score 1,Score 2 / Ann,Bo,3.0,2 / Ann,Cy,0,1E+01 / Bo,Cy,1,1",
        "Player 1,Player 1 Score,Player 2,Player 2 Score / Ann,3,Bo,2 / Ann,0,Cy,10 / Bo,1,Cy,1",
        "Home,Score,Score,Away / Ann,3,2,Bo / Ann,0,10,Cy / Bo,1,1,Cy",
        "Home,Score,Score.1,Away / Ann,3,2,Bo / Ann,0,10,Cy / Bo,1,1,Cy",
        "away_team,home_team,away_score,home_score / Bo,Ann,2,3 / Cy,Ann,10,0 / Cy,Bo,1,1",
        "Home,Score,Away / Ann,3-2,Bo / Ann,0 : 10,Cy / Bo,1–1,Cy",
        "Winner,Loser,Score / Ann,Bo,3-2 / Cy,Ann,10-0 / Bo,Cy,1-1",
        "Winner,Loser,Winner's score,Loser's score / Ann,Bo,3,2 / Cy,Ann,10,0 / Bo,Cy,1,1",
        "Player 1,Player 2,Winner,Score / Ann,Bo,Ann,3-2 / Ann,Cy,Cy,10-0 / Bo,Cy,,1-1",
        "Player 1,Player 2,Winner,Score / Ann,Bo,Ann,3-2 / Ann,Cy,Cy,0-10 / Bo,Cy,draw,1-1",
        "first,second,score,winner / Ann,Bo,3-2,Ann / Ann,Cy,0-10,Cy / Bo,Cy,1-1,",
        "Player,Opponent,Score,Opponent score / Ann,Bo,3,2 / Bo,Ann,2,3 / Ann,Cy,0,10"
        " / Bo,Cy,1,1 / Cy,Ann,10,0 / Cy,Bo,1,1",
    ],
)
def test_a_score_is_read_from_one_cell_or_two(text):
    assert told(text) == ["Ann>Bo 3-2", "Cy>Ann 10-0", "Bo=Cy 1-1"]


def test_halves_are_read_as_chess_players_write_them():
    found = read("White,Black,Result / Ann,Bo,½-½ / Ann,Cy,1/2-1/2 / Bo,Cy,2½–1½ / Bo,Di,0.5-11.5")
    halves = [(1, 1), (1, 1), (5, 3), (1, 23)]
    assert [each.score for each in found] == [(Decimal(a) / 2, Decimal(b) / 2) for a, b in halves]


def test_columns_of_any_name_can_be_chosen():
    columns = {"first": "Red", "second": "Blue", "score1": "R", "score2": "B"}
    assert told("Red,Blue,R,B / Ann,Bo,1,2", columns=columns) == ["Bo>Ann 2-1"]
    assert told("Up,Down / Ann,Bo", columns={"winner": "Down", "loser": "Up"}) == ["Bo>Ann"]
    assert told("Winner,Loser,Score / Ann,Bo,12-101", columns={"score": ""}) == ["Ann>Bo"]


def test_two_meetings_on_one_day_are_two_matches_in_the_order_of_play():
    rows = ["2026-03-06,Ann,Bo", "2026-03-06,bo,Ann", "2026-03-13,Ann,Bo"]
    for listed in (rows, rows[::-1]):
        found = read(" / ".join(["Date,Winner,Loser", *listed]))
        assert [(m.date.day, m.first, m.meeting) for m in found] == [
            (6, "Ann", 1),
            (6, "bo", 2),
            (13, "Ann", 1),
        ]


def test_an_event_is_one_tournament_over_all_its_days():
    found = read(
        "When,Event,Winner,Loser / 13/3/2026,Cup,Ann,Bo / ,Cup,Cy,Di / 20/3/2026,Cup,Ann,Cy"
    )
    assert {(each.event.name, each.event.date) for each in found} == {("Cup", dt.date(2026, 3, 13))}
    assert [each.date.day for each in found] == [13, 13, 20]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P1,P2,Winner / Ann,Bo,Cy", "'Cy' is not Ann, Bo, a draw or a score"),
        ("P1,P2,Winner / Ann,ann,Ann", "Ann is on both sides"),
        ("P1,P2,Winner / Ann,,Ann", "a player is missing"),
        ("P1,P2,Score 1,Score 2 / Ann,Bo,3,", "one score is blank"),
        ("P1,P2,Score 1,Score 2 / Ann,Bo,3,two", "'two' is not a score"),
        ("P1,P2,Score 1,Score 2 / Ann,Bo,1.500,900", "may be thousands"),
        ("P1,P2,Score 1,Score 2 / Ann,Bo,1,500,900", "beyond the last header"),
        ("P1,P2,Score 1,Score 2,Winner / Ann,Bo,3,2,Bo", "Bo won, but the score"),
        ("Winner,Loser,Score / Ann,Bo,2-3", "Ann won, but the score"),
        ("P1,P2,Score / Ann,Bo,02-Mar", "if a spreadsheet made it of a score"),
        ("P1,P2,Score / Ann,Bo,2026-03-02", "if a spreadsheet made it of a score"),
        ("P1,P2,Score / Ann,Bo,2", "'2' is not Ann, Bo"),
        ("Date,Winner,Loser / 2026-02-30,Ann,Bo", "no day of the calendar"),
    ],
)
def test_a_row_in_doubt_is_named(text, cause):
    (bad,) = read(text, Bad)
    assert bad.line == 2
    assert cause in bad.cause


def test_what_was_not_played_is_passed_over_with_a_note():
    text = "P1,P2,Score / Ann,Bo,1-0 / Ann,Cy,w/o / Bo,Cy,"
    assert told(text) == ["Ann>Bo 1-0"]
    assert "not played, so passed over (2 lines: 3, 4)" in [each.text for each in read(text, Note)]


@pytest.mark.parametrize("text", ["Date,Home,Away / 2026-03-06,Ann,Bo", "P1,P2,Points / Ann,Bo,3"])
def test_pairs_with_no_result_are_refused_and_never_read_as_points(text):
    with pytest.raises(Unreadable, match="no winner or score"):
        read(text)


def test_teams_of_two_are_refused_and_never_read_as_points():
    with pytest.raises(Unreadable, match="give each team one name"):
        read("Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 / Ann,Bo,Cy,Di,10,7")


@pytest.mark.parametrize(
    "text",
    [
        "Player 1,Score 1,Player 2,Score 2,Player 3,Score 3 / Ann,1,Bo,2,Cy,3",
        "Date,Player,Place,Score / 2026-03-06,Ann,1,10",
        "Date,Player 1,Player 2 / 2026-03-06,30,-30",
        "Date,Player 1,Player 2,Player 3,Winner / 2026-03-06,Ann,Bo,Cy,Ann",
        "Date,First,Second / 2026-03-06,Ann,Bo",
        "Date,Winner,Runner-up,Loser / 2026-03-06,Ann,Bo,Cy",
        "Date,Winner,Second,Third / 2026-03-06,Ann,Bo,Cy",
        "Date,Player,Opponent,Buy-in,Prize / 2026-03-06,Ann,Bo,10,20",
        "Date,Player 1,Player 2,Place,Score / 2026-03-06,Ann,Bo,1,62",
        "Date,Player,Won,Lost / 2026-03-06,Ann,30, / 2026-03-06,Bo,,30",
        "Date,Player,Won,Lost / 2026-03-06,Ann,, / 2026-03-06,Bo,,",
        "Date,Player,Game,Net / 2026-03-06,Ann,Reds vs Blues,5",
        "Date,Player,Net,Winner,Loser / 2026-03-06,Ann,5,yes,no",
        "Date,A,B / 2026-03-06,3,2",
        "Date,White,Black,Green / 2026-03-06,10,-5,-5",
        "Date,Ann,Bo / 2026-03-06,3,2",
    ],
)
def test_a_sheet_of_results_is_no_list_of_matches(text):
    assert not matches.detect(Document.of(text.replace(" / ", "\n"), "sheet.csv"))


@pytest.mark.parametrize(
    ("header", "early", "late"),
    [
        ("Date", "2026-03-06 19:00", "2026-03-06 21:00"),
        ("Date", "2026-03-06 11:00 am", "2026-03-06 1:00 pm"),
        ("Date,Time", "2026-03-06,9:30", "2026-03-06,21:00"),
        ("Date,Round", "2026-03-06,9", "2026-03-06,10"),
        ("Date,Stage", "2026-03-06,R16", "2026-03-06,Semi-final"),
        ("Round", "Round 1", "Round 2"),
        ("#,Date", "1,2026-03-06", "2,2026-03-06"),
    ],
)
def test_a_time_or_a_round_gives_the_order(header, early, late):
    rows = [f"{early},Orla,Pim", f"{late},Pim,Orla"]
    lists = [" / ".join([f"{header},Winner,Loser", *each]) for each in (rows, rows[::-1])]
    assert told(lists[0]) == told(lists[1]) == ["Orla>Pim", "Pim>Orla"]
    # A match's number starts again in each file, so it is no part of its key.
    if "#" not in header:
        assert [m.key for m in read(lists[0])] == [m.key for m in read(lists[1])]


def test_numbers_that_only_count_rows_do_not_give_the_order():
    text = "#,Date,Winner,Loser / 1,2026-03-07,Cy,Di / 2,2026-03-06,Bo,Ann / 3,2026-03-06,Ann,Bo"
    assert told(text) == ["Ann>Bo", "Bo>Ann", "Cy>Di"]


def test_a_time_or_a_round_is_in_the_key_only_where_the_list_gives_it():
    plain = "2026-03-06\torla\tpim\t1"
    found = [
        read(f"Date,Round,Winner,Loser / 2026-03-06{rest},Orla,Pim")[0]
        for rest in (",", " 00:00:00,", " 12:30:15,", ",Round 2")
    ]
    assert [(each.key, each.former_keys) for each in found] == [
        (plain, ()),
        (plain, ()),
        ("2026-03-06\torla\tpim\tat 12:30\t1", (plain,)),
        ("2026-03-06\torla\tpim\tround 2\t1", (plain,)),
    ]


@pytest.mark.parametrize(
    ("header", "played", "unplayed"),
    [
        *(
            ("Status", "Played", f"0,0,{word}")
            for word in ("Postponed", "SCHEDULED", "Not started", "Pending", "Cancelled (snow)")
        ),
        ("Status", "Final", "0,0,Not yet played"),
        ("Status", "FINISHED", "1,0,STATUS_IN_PLAY"),
        ("Match status", "FT", "3,0,Walkover"),
        ("State", "", "1,0,Abandoned"),
        ("Played?", "yes", "0,0,no"),
        ("Notes", "postponed from May", "3,0,Won by forfeit"),
        ("Comment", "", "0,0,postponed"),
        ("Walkover", "no", "3,0,yes"),
    ],
)
def test_a_status_says_that_a_match_was_not_played(header, played, unplayed):
    text = f"Home,Away,Home score,Away score,{header} / Ann,Bo,3,1,{played} / Cy,Di,{unplayed}"
    assert told(text) == ["Ann>Bo 3-1"]
    assert len(told(text, columns={"status": ""})) == 2


@pytest.mark.parametrize(
    "mark",
    ["0-0", "0:0", "0F-0F", "1F-0F", "-/-", "+/-", "--+", "-:-", "1-0 ff", "0-1 (forfeit)", "*"],
)
def test_a_forfeit_among_chess_results_was_not_played(mark):
    assert told(f"White,Black,Result / Ann,Bo,1-0 / Cy,Di,{mark}") == ["Ann>Bo 1-0"]
    assert told(f"P1,P2,Result / Ann,Bo,½-½ / Cy,Di,{mark}") == ["Ann=Bo 0.5-0.5"]


def test_noughts_are_a_draw_outside_chess():
    assert told("Home,Away,Score / Ann,Bo,1-0 / Cy,Di,0-0") == ["Ann>Bo 1-0", "Cy=Di 0-0"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Home,Away,Score / Pim,Orla,{cell}"
            for cell in ("1-1 (3-4)", "1-1 aet (0-1 pens)", "1:1 3:4 i.E.", "1 (3) - 1 (4)")
        ),
        "Home,Away,Home score,Away score / Pim,Orla,1 (3),1 (4)",
        "Home,Away,Home score,Away score,Home pens,Away pens / Pim,Orla,1,1,3,4",
        "Home,Away,Score / Pim,Orla,(3) 1-1 (4)",
        "Home,Away,Score,Penalties / Pim,Orla,1-1,3-4",
        "Home,Away,Score,Result,Shoot-out winner / Pim,Orla,1-1,Draw,Orla",
        "Winner,Loser,Score / Orla,Pim,1-1 (4-3)",
        "Winner,Loser,Score / Orla,Pim,1-1 (1-0 pens)",
        "P1,P2,Winner,Score / Pim,Orla,Orla,1-1 (4-3)",
    ],
)
def test_a_shoot_out_decides_a_level_score(text):
    assert told(text) == ["Orla>Pim 1-1"]


@pytest.mark.parametrize(
    "text",
    [
        "Home,Away,Score / Ann,Bo,2-1 (0-1) / Cy,Di,1-1 (1-0)",
        "Home,Away,Score,Home penalties,Away penalties / Ann,Bo,2-1,5,2 / Cy,Di,1-1,3,4"
        " / Bo,Cy,2-0,1,1",
    ],
)
def test_figures_that_decided_matches_have_too_are_no_shoot_out(text):
    assert told(text)[:2] == ["Ann>Bo 2-1", "Cy=Di 1-1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Winner,Loser,Score / Orla,Pim,6-4 3-6 7-5 / Wyn,Yara,3-6 2-1 RET / Wyn,Pim,W/O",
            ["Orla>Pim 2-1", "Wyn>Yara"],
        ),
        ('P1,P2,Score / Orla,Pim,"6-7(5), 6-0, [8-10]"', ["Pim>Orla 2-1"]),
        ("P1,P2,Score / Orla,Pim,6/4 7/6(2)", ["Orla>Pim 2-0"]),
        ("P1,P2,Winner,Score / Orla,Pim,Pim,7-6 (7-3) 6-2", ["Pim>Orla 2-0"]),
        (
            "P1,P2,Set 1,Set 2,Set 3 / Orla,Pim,11-5,9-11,8-11 / A,B,11-1,11-2,",
            ["Pim>Orla 2-1", "A>B 2-0"],
        ),
    ],
)
def test_a_match_in_sets_is_scored_by_the_sets_won(text, expected):
    assert told(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P1,P2,Score / Ann,Bo,6-4 2-1 ret.", "does not say who won"),
        ("P1,P2,Score,Notes / Ann,Bo,1-1,Bo won on penalties", "does not say who won"),
        ("Home,Away,Score,Home ET,Away ET / Ann,Bo,1-1,2,1", "does not say who won"),
        ("P1,P2,Score,Status / Ann,Bo,0-0,Unconfirmed", "may be a draw or not played"),
        ("P1,P2,Score / Ann,Bo,1-1 (pens)", "does not say who won"),
        ("P1,P2,Score / Ann,Bo,2-2 (2-1)", "a shoot-out or the score at half time"),
        ("P1,P2,Score,Status / Ann,Bo,0-0,Moved", "may be a draw or not played"),
        ("Winner,Loser,Score / Ann,Bo,1-1 (3-4)", "Ann won, but the score"),
        ("P1,P2,Winner / Kristof,Bo,Christof", "did you mean Kristof?"),
    ],
)
def test_a_result_that_could_go_either_way_is_bad(text, cause):
    (bad,) = read(text, Bad)
    assert cause in bad.cause


@pytest.mark.parametrize(
    "header",
    [
        "Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Team 1 Score,Team 2 Score",
        "Home 1,Home 2,Away 1,Away 2,Home score,Away score",
        "Red offense,Red defense,Blue offense,Blue defense,Red score,Blue score",
        "Winner 1,Winner 2,Loser 1,Loser 2,For,Against",
        "Player,Partner,Opponent 1,Opponent 2,Score,Opponent score",
        "Player 1,Partner 1,Player 2,Partner 2,Score 1,Score 2",
        "A1,A2,B1,B2,Score A,Score B",
    ],
)
def test_doubles_are_refused_and_no_option_is_advised(header):
    with pytest.raises(Unreadable, match="doubles") as refusal:
        read(f"Date,{header} / 2026-03-06,Orla,Pim,Wyn,Yara,10,4")
    assert "--" not in str(refusal.value)


def test_teams_that_have_names_play_as_one():
    header = "Home,Away,Home 1,Home 2,Away 1,Away 2,Score"
    assert told(f"{header} / Owls,Foxes,Orla,Pim,Wyn,Yara,10-4") == ["Owls>Foxes 10-4"]


@pytest.mark.parametrize("typo", ["Christof", "Kit"])
def test_a_winner_who_is_often_misspelt_refuses_the_list_in_one_line(typo):
    text = f"P1,P2,Winner / Kristof,Bo,{typo} / Cy,Kristof,{typo} / Bo,Kristof,Bo"
    with pytest.raises(Unreadable, match=rf"^{typo} \(2 rows\): did you mean Kristof\?"):
        read(text)
