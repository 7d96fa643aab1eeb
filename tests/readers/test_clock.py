"""A tournament clock's log imports as a night."""

import pytest

HEAD = "Time,Event,Players,Eliminated By,Amount,Position\n"
THREE = HEAD + '8:00pm,BuyIn,Ada,,$10.00 each,\n8:00pm,BuyIn,"Bo, Cy",,$10.00 each,\n'


@pytest.fixture
def imported(sqlite_cli, write):
    def results(text, *columns):
        sqlite_cli("import", write("log.csv", text))
        wanted = ("player", *(columns or ("place", "paid", "knockouts")))
        return [" ".join(row[name] for name in wanted) for row in sqlite_cli.rows("results")]

    return results


@pytest.mark.parametrize(
    "text",
    [
        THREE + "8:40pm,Eliminated,Cy,Ada,,\n9:00pm,Level Up,,,,\n9:30pm,Eliminated,Bo,Ada,,\n",
        # Newest first, and the winner goes out too.
        "Action;Name;Hitman;Cost;Rank\nBust out;Ada;;;1\nBust out;Bo;Ada;;2\nKO;Cy;Ada;;3\n"
        "Seat change;Cy;;;\nLate reg;Cy;;10,00 €;\nRegistered;Bo;;10,00 €;\nEntry;Ada;;10,00 €;\n",
        "[20:00] Ada and Bo bought in for $10 each\n[20:01] Cy buys in ($10)\n"
        "[20:20] Level 2 started\n[20:40] Cy was eliminated by Ada in 3rd place.\n"
        "[21:30] Ada knocked out Bo\n[21:30] Ada wins the tournament\n",
        "2026-03-25\xa020:00\xa0Ada, Bo and Cy bought in for $10 each\n"
        "2026-03-25  20:40 Ada knocked out Cy\n2026-03-25\t21:30\tAda knocked out Bo\n",
        "Time,Description\n8:00 PM,Ada bought in for 10\n8:00 PM,Bo bought in for 10\n"
        "8:00 PM,Cy bought in for 10\n8:40 PM,Cy busted out by Ada\n9:00 PM,Bo busted by Ada\n",
        THREE + "8:30pm,Eliminated,Bo,Cy,,\n8:31pm,Undo Elimination,Bo,,,\n8:35pm,BuyIn,Dev,,$10,\n"
        "8:36pm,Unregistered,Dev,,,\n8:40pm,Eliminated,Cy,Ada,,\n9:30pm,Eliminated,Bo,Ada,,\n",
    ],
)
def test_places_follow_from_the_order_of_going_out_however_it_is_worded(imported, text):
    assert imported(text) == ["Ada 1 10 2", "Bo 2 10 0", "Cy 3 10 0"]


def test_rebuys_add_ons_and_prizes_are_counted(imported):
    steps = (
        ",Eliminated,Cy,Ada,,3\n,BuyIn,Cy,,$10,\n,Add-on,Bo,,$5,\n,Eliminated,Ada,Cy,,3\n"
        ",Eliminated,Bo,Cy,,2\n,Payout,Cy,,$30,1\n,Payout,Bo,,$15,2\n"
    )
    assert imported(THREE + steps, "place", "winnings") == ["Cy 1 10", "Bo 2 0", "Ada 3 -10"]


def test_two_who_go_out_on_one_line_share_a_place(imported):
    assert imported(THREE + ',Eliminated,"Bo, Cy",Ada,,\n', "place") == ["Ada 1", "Bo 2", "Cy 2"]


def test_a_game_keeps_its_date_past_midnight_and_the_next_game_is_another_night(imported):
    text = (
        "Timestamp,Event,Player\n2026-03-05 23:00,Buy-in,Ada\n2026-03-05 23:00,Buy-in,Bo\n"
        "2026-03-06 00:30,Out,Bo\n2026-03-12 20:00,Buy-in,Ada\n2026-03-12 20:00,Buy-in,Bo\n"
        "2026-03-12 21:00,Out,Ada\n"
    )
    assert sorted(imported(text, "date", "place")) == [
        *("Ada 2026-03-05 1", "Ada 2026-03-12 2", "Bo 2026-03-05 2", "Bo 2026-03-12 1")
    ]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (",Eliminated,Cy,Ada,,\n", "log.csv:4: the log ends before the game does"),
        (",Eliminated,Cy,,,\n,Eliminated,Bob,,,\n", "log.csv:5: There is no player 'Bob'"),
        (",Eliminated,Cy,,,\n,Fined,Bo,,$5,\n", "log.csv:5: 'Fined' is none of"),
    ],
)
def test_a_log_that_makes_no_sense_is_refused_at_its_line(sqlite_cli, write, steps, said):
    assert said in sqlite_cli("import", write("log.csv", THREE + steps), code=1).err
