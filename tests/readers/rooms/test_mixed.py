"""A zip of many rooms, through every command that takes hands."""

import io
import json
import zipfile

from pokerkit import HandHistory

from tests.readers.rooms import test_acpc as acpc
from tests.readers.rooms import test_coinpoker as coinpoker
from tests.readers.rooms import test_ggpoker_summaries as ggpoker
from tests.readers.rooms import test_ohh as ohh
from tests.readers.rooms import test_pokernow as pokernow
from tests.rooms import STEAL, STEAL_EVENTS, download, json_hand, log, log_hand

FILES = {
    "log.csv": log(log_hand(1, STEAL, after=pokernow.BOUNTIES), log_hand(2, pokernow.SHOWDOWN)),
    "hands.json": download(json_hand(9, *STEAL_EVENTS)),
    "hand.ohh": json.dumps(ohh.hand(game_number="72")),
    "final.log": acpc.MATCH.replace("Bo", "Bot1").replace("Cy", "Bot2"),
    "coin.txt": coinpoker.hand(f"{coinpoker.ALL_IN}; Hero collected ₮15 from pot", coinpoker.RAKED),
    "summary.txt": ggpoker.summary(),
}


def test_mixed_rooms_are_imported_shown_exported_checked_and_undone(cli, write, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)
    write("all.zip", packed.getvalue())
    said = cli("import", "all.zip", "--timezone", "UTC").out
    assert "final: 2 rounds, 2 players; Bot2 won most, 20,700 chips." in said
    assert [(row["rounds"], row["results"]) for row in cli.rows("imports")] == [("7", "1")]
    won = {(row["player"], row["unit"]): row["winnings"] for row in cli.rows("winnings")}
    expected = {("Cy", "chips"): "12", ("Ann", "EUR"): "0.55", ("Bot2", "chips"): "20700"}
    expected |= {("Hero", "USDT"): "5", ("Hero", "USD"): "6.40"}
    assert expected.items() <= won.items()
    cli("check")

    assert "bounty +6" in cli("show", "1", "--tournament", "PokerNow 2026-03-06 (2)").out
    assert "cashed out for 15" in cli("show", "71").out
    for number in ("0", "9", "72"):
        assert "fold" in cli.column("action", "show", number)

    said = cli("export", "--output", "all.phhs").err
    assert "a bounty" in said and "a cash-out" in said
    with (tmp_path / "all.phhs").open("rb") as file:
        payoffs = [max(list(each)[-1].payoffs) for each in HandHistory.load_all(file)]
    assert sorted(map(int, payoffs)) == [0, 3, 100, 700, 20000]

    cli("undo", "--yes")
    assert cli.rows("tournaments") == cli.rows("players") == []
