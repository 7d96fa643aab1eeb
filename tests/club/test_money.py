"""The house and payments, through the command line."""

from tests.standings.test_league import paid

FEE = """Date,Player,Place,Buy-in,Fee,Prize
2026-03-06,Odile,1,20,2,60
2026-03-06,Pavel,2,20,2,0
2026-03-06,Quinn,3,20,2,0
"""
THIRDS = """Date,Player,Place,Buy-in,Prize
2026-02-02,Orla,1,20,33.33
2026-02-02,Pim,1,20,33.33
2026-02-02,Wyn,1,20,33.33
2026-02-02,Yara,4,20,0
2026-02-02,Zed,5,20,0
"""


def night(cli, day, *arguments, season="S"):
    named = ("--tournament", f"N{day}", "--date", f"2026-01-{day:02}", "--season", season)
    return cli("record", *named, *" ".join(arguments).split())


def cash(cli, day, nets, season="S"):
    return night(cli, day, "--cash", nets, season=season)


def owed(cli, *options):
    return ", ".join(row.removesuffix(" money") for row in paid(cli, *options))


def house(cli, *options):
    return [(r["tournament"], r["amount"], r["balance"]) for r in cli.rows("house", *options)]


def test_a_sheets_fees_go_to_the_house(cli, write):
    cli("import", write("fee.csv", FEE))
    assert owed(cli) == "Pavel Odile 16, Pavel House 6, Quinn Odile 22"
    assert house(cli) == [("2026-03-06", "6", "6")]
    assert owed(cli, "--house", "Kitty") == "Pavel Odile 16, Pavel Kitty 6, Quinn Odile 22"
    assert owed(cli, "--house", "odile") == "Pavel Odile 22, Quinn Odile 22"
    cli("pay", "Pavel", "Kitty", "--house", "Kitty")
    assert owed(cli) == "Pavel Odile 16, Quinn Odile 22"
    assert house(cli) == [("2026-03-06", "6", "6")] and "House" not in cli("players").out


def test_a_kitty_funds_a_later_final(sqlite_cli):
    night(sqlite_cli, 1, "Ada=30 Bo --buy-in 20 --fee 1 --house 10")
    assert not night(sqlite_cli, 2, "Bo=52 Ada --buy-in 20 --house -12").err
    assert house(sqlite_cli) == [("N1", "12", "12"), ("N2", "-12", "0")]
    assert owed(sqlite_cli) == "Ada Bo 11"
    assert owed(sqlite_cli, "--tournament", "N2") == "Ada Bo 20, House Bo 12"
    assert "balance is 0" in sqlite_cli("house", "--tournament", "N2").err
    assert "balance is -5" in night(sqlite_cli, 3, "Bo=5 Ada --buy-in 0 --house -5").out


def test_rake_in_played_hands_goes_to_the_house(sqlite_cli, write):
    hand = (
        "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n"
        "starting_stacks = [50, 50]\nfinishing_stacks = [59, 40]\nplayers = ['Ada', 'Bo']\n"
        "actions = ['d dh p1 AsAd', 'd dh p2 7c2d', 'p2 cbr 10', 'p1 cbr 50', 'p2 f']\n"
    )
    sqlite_cli("import", write("a.phh", hand))
    assert paid(sqlite_cli) == ["Bo Ada 9 chips", "Bo House 1 chips"]


def test_a_room_keeps_its_fees_and_pays_its_players_itself(sqlite_cli, write):
    summary = (
        "PokerStars Tournament #7001, No Limit Hold'em\nBuy-In: $20.00/$2.00 USD\n2 players\n"
        "Total Prize Pool: $40.00 USD\nTournament started 2024/03/01 19:30:00 ET\n"
        "  1: Ann (Norway), $40.00 (100%)\n  2: Bo (Chile),\n"
    )
    sqlite_cli("import", write("a.txt", summary))
    assert house(sqlite_cli) == [("PokerStars #7001", "4", "4")]
    assert paid(sqlite_cli) == [] and "online rooms" in sqlite_cli("payments").err
    cash(sqlite_cli, 1, "Ann=-5 Bo=5 --unit USD")
    assert paid(sqlite_cli) == ["Ann Bo 5 USD"]
    assert "balance is 2." in cash(sqlite_cli, 2, "Ann=-5 Bo=5 --unit USD --fee 1").out
    assert "balance is 8 USD" in sqlite_cli("dues", "3").out
    assert [balance for *_, balance in house(sqlite_cli)] == ["2", "8"]
    assert house(sqlite_cli, "--tournament", "PokerStars #7001") == [("PokerStars #7001", "4", "4")]


def test_a_cent_a_player_is_rounding_and_the_losers_pay_just_their_buy_in(sqlite_cli, write):
    sqlite_cli("import", write("thirds.csv", THIRDS))
    rows = sqlite_cli.rows("payments")
    for side, name, amount in (("from", "Yara", 2000), ("from", "Zed", 2000), ("to", "Orla", 1334)):
        assert sum(round(float(r["amount"]) * 100) for r in rows if r[side] == name) == amount
    assert "rounding" in sqlite_cli("payments").err and not house(sqlite_cli)


def test_a_night_that_is_out_is_refused_until_the_house_takes_the_gap(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=9.97 Bo=-10")
    refused = sqlite_cli("payments", code=1).err
    assert "N1: -0.03" in refused and "--gaps house" in refused
    assert owed(sqlite_cli, "--gaps", "house") == "Bo Ada 9.97, Bo House 0.03"
    assert not house(sqlite_cli) and house(sqlite_cli, "--gaps", "house") == [
        ("N1", "0.03", "0.03")
    ]
    assert "no plan" in sqlite_cli("pay", "Bo", "Ada", code=1).err
    sqlite_cli("pay", "Bo", "Ada", "--gaps", "house")
    cash(sqlite_cli, 2, "Ada=10.03 Bo=-10")
    assert "cancel out (N1: -0.03, N2: +0.03)" in sqlite_cli("payments", code=1).err


def test_a_payment_takes_all_or_part_of_a_debt_and_changes_no_winnings(cli):
    cash(cli, 1, "Ada=40 Bo=-30 Cy=-35 Dev=25")
    winnings = cli.rows("winnings")
    assert owed(cli) == "Bo Ada 5, Bo Dev 25, Cy Ada 35"
    assert "Still to pay: 25" in cli("pay", "cy", "ada", "10").err
    # A plan drawn afresh would pair Cy with Dev.
    assert owed(cli) == "Bo Ada 5, Bo Dev 25, Cy Ada 25"
    cli("pay", "Cy", "Ada")
    assert owed(cli) == owed(cli, "--season", "S") == "Bo Ada 5, Bo Dev 25"
    assert cli.column("amount", "payments", "--made") == ["10", "25"]
    assert cli.rows("winnings") == winnings
    cli("undo", "--yes")
    assert owed(cli) == "Bo Ada 5, Bo Dev 25, Cy Ada 25"


def test_a_plan_stays_when_its_sheet_grows_or_is_replaced(sqlite_cli, write):
    rows = [f"2026-01-01,{each}\n" for each in ("Ada,40", "Bo,-30", "Cy,-35", "Dev,25")]
    sheet = "Date,Player,Net\n" + "".join(rows)
    sqlite_cli("import", write("a.csv", sheet))
    sqlite_cli("pay", "Cy", "Ada", "10")
    for later, options in (("5", ()), ("6", ("--replace",))):
        more = f"2026-01-02,Ada,{later}\n2026-01-02,Bo,-{later}\n"
        sqlite_cli("import", write("a.csv", sheet + more), *options)
        assert owed(sqlite_cli, "--tournament", "2026-01-01") == "Bo Ada 5, Bo Dev 25, Cy Ada 25"


def test_a_plan_stays_when_a_player_is_renamed(cli):
    cash(cli, 1, "Ada=10 Bo=-10 Cy=-10 Dev=10")
    cli("pay", "Bo", "Ada", "4")
    cli("players", "rename", "Ada", "Zoe")
    assert owed(cli) == "Bo Zoe 6, Cy Dev 10"


def test_a_payment_that_is_too_large_or_off_the_plan_is_taken(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=19 Bo=-19 Cy=-7 Dev=7")
    assert (
        "1 more than the plan says. Now Ada pays Bo 1" in sqlite_cli("pay", "Bo", "Ada", "20").err
    )
    assert "not in the plan" in sqlite_cli("pay", "Cy", "Bo", "1").err
    assert owed(sqlite_cli) == "Ada Dev 1, Cy Dev 6"


def test_a_payment_is_spread_over_the_nights_that_it_settles(cli):
    cash(cli, 1, "Ada=10 Bo=-10")
    cash(cli, 2, "Ada=5 Bo=-5")
    cash(cli, 3, "Ada=1 Cy=-1")
    assert "12: 10 for N1, 2 for N2" in cli("pay", "Bo", "Ada", "12").out
    assert [owed(cli, "--tournament", n) for n in ("N1", "N2")] == ["", "Bo Ada 3"]
    assert "3, for N2" in cli("pay", "Bo", "Ada").out
    assert owed(cli) == owed(cli, "--since", "2026-01-03") == "Cy Ada 1"
    assert cli("check")
    cli("undo", 4, "--yes")
    assert owed(cli, "--tournament", "N1") == "Bo Ada 10"


def test_a_payment_settles_the_oldest_season_first(sqlite_cli):
    cash(sqlite_cli, 9, "Ada=10 Bo=-10", season="Two")
    cash(sqlite_cli, 1, "Ada=50 Bo=-50", season="One")
    sqlite_cli("pay", "Bo", "Ada", "50")
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["", "Bo Ada 10"]
    assert sqlite_cli("payments", "--season", "Two").err == ""


def test_a_payment_passes_over_a_season_that_is_paid_or_owed_to_another(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=50 Bo=-50", season="One")
    sqlite_cli("pay", "Bo", "Ada", "--season", "One")
    cash(sqlite_cli, 2, "Cy=7 Bo=-7", season="Two")
    cash(sqlite_cli, 3, "Ada=10 Bo=-10", season="Three")
    assert "for N3" in sqlite_cli("pay", "Bo", "Ada").out


def test_the_oldest_debt_to_the_house_is_settled_first(sqlite_cli):
    night(sqlite_cli, 1, "--cash --fee 2 Ada=2 Bo=-2", season="One")
    night(sqlite_cli, 2, "--cash --fee 1 Ada=1 Bo=-1", season="Two")
    sqlite_cli("pay", "Bo", "House", "4")
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["", "Bo House 2"]


def test_debts_that_were_set_against_each_other_are_owed_in_neither_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=50 Bo=-50", season="One")
    cash(sqlite_cli, 2, "Bo=10 Ada=-10", season="Two")
    assert "40" in sqlite_cli("pay", "Bo", "Ada").out
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["", ""]


def test_one_who_has_become_square_owes_nothing_in_any_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=30 Bo=-30", season="One")
    cash(sqlite_cli, 2, "Ada=-40 Bo=35 Cy=5", season="Two")
    assert owed(sqlite_cli, "--season", "One") == "Bo Ada 30"
    sqlite_cli("pay", "Ada", "Bo", "5")
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["", "Ada Cy 5"]


def test_paying_for_one_season_or_night_moves_no_debt_of_another(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=20 Bo=-20", season="One")
    cash(sqlite_cli, 2, "Ada=-20 Bo=20 --paid", season="Two")
    assert owed(sqlite_cli, "--tournament", "N1") == "Bo Ada 20"
    cash(sqlite_cli, 3, "Ada=-10 Bo=30 Cy=-20", season="Two")
    sqlite_cli("pay", "Ada", "Bo", "--season", "Two")
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["Bo Ada 20", "Cy Bo 20"]


def test_debts_that_cancelled_stay_cancelled_as_a_sheet_grows(sqlite_cli, write):
    sheet = "Date,Season,Player,Net\n"
    for day, season, net in ((1, "One", 50), (2, "Two", -10), (3, "Two", -5)):
        sheet += f"2026-01-0{day},{season},Ada,{net}\n2026-01-0{day},{season},Bo,{-net}\n"
        sqlite_cli("import", write("a.csv", sheet))
        if day == 2:
            sqlite_cli("pay", "Bo", "Ada", "40", "--season", "One")
    assert [owed(sqlite_cli, "--season", s) for s in ("One", "Two")] == ["", "Ada Bo 5"]


def test_a_plan_for_one_night_names_payments_that_may_have_covered_it(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=10 Bo=-10")
    cash(sqlite_cli, 2, "Ada=5 Bo=-5")
    sqlite_cli("pay", "Bo", "Ada", "12", "--tournament", "N2")
    assert "Not counted here: 1 payment" in sqlite_cli("payments", "--tournament", "N1").err
    assert "did not call for" in sqlite_cli("payments", "--tournament", "N2").err


def test_a_first_night_that_was_paid_with_its_season_is_not_asked_for_again(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=10 Bo=-10")
    sqlite_cli("pay", "--all", "--season", "S")
    assert owed(sqlite_cli, "--tournament", "N1") == ""


def test_two_who_never_met_pay_within_their_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=10 Bo=-10")
    cash(sqlite_cli, 2, "Bo=10 Cy=-10")
    cash(sqlite_cli, 3, "Eli=3 Fay=-3", season="T")
    assert "for season S" in sqlite_cli("pay", "Cy", "Ada").out
    assert (owed(sqlite_cli, "--season", "S"), owed(sqlite_cli, "--season", "T")) == (
        "",
        "Fay Eli 3",
    )


def test_a_night_after_a_settled_one_has_the_same_plan_alone_and_in_its_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=40 Bo=-30 Cy=-35 Dev=25")
    for row in sqlite_cli.rows("payments"):
        sqlite_cli("pay", row["from"], row["to"], "--season", "S")
    cash(sqlite_cli, 2, "Ada=10 Bo=-10 Cy=-10 Dev=10")
    assert owed(sqlite_cli) == owed(sqlite_cli, "--tournament", "N2") == "Bo Ada 10, Cy Dev 10"


def test_each_unit_is_paid_apart(cli):
    cash(cli, 1, "Ada=10 Bo=-10 --unit CAD")
    cash(cli, 2, "Ada=€7 Bo=-€7")
    assert "pass --unit" in cli("pay", "Bo", "Ada", code=1).err
    assert "no unit 'GBP'" in cli("pay", "Bo", "Ada", "£1", code=1).err
    assert "for N1" in cli("pay", "Bo", "Ada", "$4").out
    cli("pay", "Bo", "Ada", "--unit", "EUR")
    assert owed(cli) == "Bo Ada 6 CAD"


def test_what_was_paid_for_a_removed_night_is_given_back_in_its_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=10 Bo=-10")
    cash(sqlite_cli, 2, "Ada=3 Bo=-3")
    sqlite_cli("pay", "Bo", "Ada", "--tournament", "N2")
    sqlite_cli("tournaments", "remove", "N2")
    assert (
        owed(sqlite_cli, "--season", "S") == owed(sqlite_cli, "--until", "2026-01-02") == "Bo Ada 7"
    )
    assert "paid for N2 counts" in sqlite_cli("payments").err


def test_money_that_was_handed_over_outlives_its_night_and_follows_a_merge(cli):
    cash(cli, 1, "Ada=10 Bob=-10")
    cash(cli, 2, "Ada=3 Bo=-3")
    cli("pay", "Bob", "Ada")
    cli("players", "merge", "Bob", "Bo", "--yes")
    cli("undo", "1", "--yes")
    assert owed(cli) == "Ada Bo 7"
    cli("check")


def test_a_bad_payment_is_refused_and_nothing_is_stored(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=10 Bo=-10")
    for arguments, cause in {
        "Bo Zed": "no player 'Zed'",
        "Bo bo 5": "both the payer and the payee",
        "Ada Bo": "Ada owes nothing",
        "Bo House": "Bo pays Ada 10",
        "Bo Ada 0": "more than 0",
        "Bo Ada -5": "negative",
        "Bo Ada lots": "not an amount",
        "Bo Ada 0.001": "finer than a hundredth",
        "Bo Ada --tournament N9": "no tournament",
    }.items():
        assert cause in sqlite_cli("pay", *arguments.split(), code=1).err
    assert len(sqlite_cli.rows("imports")) == 1


def test_a_seasons_prices_make_a_usual_night_and_can_be_undone(sqlite_cli):
    sqlite_cli("seasons", "set", "S", "--buy-in", "$20", "--fee", "2", "--split", "70,30")
    sqlite_cli("seasons", "set", "s", "--bounty", "5")
    night(sqlite_cli, 1, "Ada Bo Cy Dev --knockouts Ada=2,Cy")
    assert sqlite_cli.column("winnings", "results") == ["44", "-3", "-22", "-27"]
    sqlite_cli("undo", "2", "--yes")
    night(sqlite_cli, 2, "Ada=40 Bo --fee 0")
    cash(sqlite_cli, 3, "Ada=1 Bo=-1")
    assert sqlite_cli.column("winnings", "results", "--since", "2026-01-02") == [
        "20",
        "-20",
        "1",
        "-1",
    ]
    assert set(sqlite_cli.column("unit", "results")) == {"USD"}
    assert "no --buy-in" in night(sqlite_cli, 4, "Ada=9 Bo --unit EUR").err
    sqlite_cli("seasons", "set", "S", "--clear")
    assert sqlite_cli.column("buy_in", "seasons") == [""]


def test_setting_a_season_says_only_what_was_saved_and_whether_it_may_be_a_slip(sqlite_cli):
    first = sqlite_cli("seasons", "set", "Spring", "--fee", "2")
    assert (first.out, first.err) == ("A usual night in Spring: fee 2.\n", "")
    assert "Sprng is a new season" in sqlite_cli("seasons", "set", "Sprng", "--fee", "3").out


def test_undoing_a_seasons_choices_leaves_those_made_before_and_since(cli):
    def saved():
        return [(row["scoring"], row["best"], row["fee"]) for row in cli.rows("seasons")]

    cli("seasons", "set", "S", "--scoring", "5,3", "--best", "2")
    cli("seasons", "set", "s", "--scoring", "9,1", "--fee", "2")
    cli("seasons", "set", "S", "--best", "all")
    cli("undo", "2", "--yes")
    assert saved() == [("5,3", "", "")]
    cli("seasons", "set", "S", "--clear")
    cli("undo", "3", "--yes")
    assert saved() == []
    cli("undo", "--yes")
    assert saved() == [("5,3", "2", "")]
    cli.sql("UPDATE seasons SET best = 3")
    assert "seasons, S: best is 3, and should be 2" in cli("check", code=1).out


def test_check_verifies_the_house_the_payments_and_the_corrections(cli):
    night(cli, 1, "Ada=40 Bo --buy-in 20 --fee 2")
    cli("pay", "Bo", "House")
    cli("pay", "Bo", "Ada")
    cli("results", "edit", "Ada", "--tournament", "N1", "--knockouts", "1")
    cli("check")
    cli.sql("UPDATE nights SET house = 700")
    cli.sql("DELETE FROM payments WHERE payee_id IS NULL")
    cli.sql("UPDATE payments SET amount = 1")
    cli.sql("UPDATE results SET knockouts = 9")
    assert cli("check", code=1).out.splitlines() == [
        "nights, N1: house is 7, and should be 4",
        "payments, N1, Bo, Ada: amount is 0.01, and should be 18",
        "payments, N1, Bo: it is missing",
        "results, N1, Ada: knockouts is 9, and should be 1",
        "results, N1, Bo: knockouts is 9, and should be empty",
    ]
