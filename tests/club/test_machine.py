"""After any imports, records, payments, corrections and undos, a club's money adds up.

The model replays the imports that stand from nothing. It covers what the store's own machine does
not: the house's take, and the plan of payments.
"""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tracker import Database, TrackerError

NAMES = ["Ada", "Bo", "Cy", "Dev", "Eli"]
FIELDS = st.lists(st.sampled_from(NAMES), min_size=2, unique=True)
FEES = st.integers(0, 2)


def played(field, fee):
    """At 10 each, with 7 for second place: each player's cost and prize, and the house's take."""
    prizes = [10 * len(field) - 7, 7, 0, 0, 0]
    return {name: (10 + fee, prizes[at]) for at, name in enumerate(field)}, fee * len(field)


class Club(RuleBasedStateMachine):
    template = None

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.database = Database(
            shutil.copy(self.template, self.folder / "tracker.db"), notify=print
        )
        # By import id: what kind it is, and what it says.
        self.imports = {}
        self.recorded = 0

    def said(self, kind):
        return [facts for each, *facts in self.imports.values() if each == kind]

    def sheet(self):
        return dict(self.said("sheet")[-1][0]) if self.said("sheet") else {}

    def nights(self):
        told = self.sheet() | {name: night for name, *night in self.said("record")}
        found = {name: played(*night) for name, night in told.items()}
        for name, action, player, figures, house in self.said("correction"):
            if name in found:
                results, took = found[name]
                if action == "remove":
                    results.pop(player, None)
                elif action == "add" or player in results:
                    results[player] = figures
                found[name] = results, took if house is None else house
        out = {name for (name,) in self.said("removal")}
        return {name: night for name, night in found.items() if night[0] and name not in out}

    def plan(self, **filters):
        owed = self.database.payments(gaps="house", **filters)
        return {(each.payer, each.payee): each.amount for each in owed}

    @rule(number=st.integers(1, 3), field=FIELDS, fee=FEES)
    def grow_or_change_the_sheet(self, number, field, fee):
        nights = self.sheet() | {f"Sheet {number}": (field, fee)}
        rows = ["Date,Event,Player,Place,Buy-in,Fee,Prize"]
        for name, (players, fee) in nights.items():
            for place, (player, (_, prize)) in enumerate(played(players, fee)[0].items(), 1):
                rows.append(f"2026-01-0{name[-1]},{name},{player},{place},10,{fee},{prize}")
        (self.folder / "a.csv").write_text("\n".join(rows))
        replace = f"Sheet {number}" in self.sheet()
        if done := self.database.import_files(
            self.folder / "a.csv", season="S", replace=replace
        ).id:
            self.imports[done] = ("sheet", nights)

    @rule(field=FIELDS, fee=FEES, season=st.sampled_from("ST"))
    def record(self, field, fee, season):
        self.recorded += 1
        name, finishers = (
            f"Typed {self.recorded}",
            [f"{field[0]}=100%", f"{field[1]}=7", *field[2:]],
        )
        done = self.database.record(*finishers, tournament=name, buy_in=10, fee=fee, season=season)
        self.imports[done.id] = ("record", name, field, fee)

    @precondition(lambda self: self.nights())
    @rule(
        data=st.data(), player=st.sampled_from(NAMES), paid=st.integers(20, 22), out=st.booleans()
    )
    def correct(self, data, player, paid, out):
        name = data.draw(st.sampled_from(sorted(self.nights())))
        results, _ = self.nights()[name]
        action = (
            "add" if player not in results else "remove" if out and len(results) > 1 else "edit"
        )
        if results.get(player) == (paid, 3):
            return
        house = data.draw(st.sampled_from([None, 1, -4]))
        figures = {} if action == "remove" else {"paid": paid, "prize": 3}
        done = self.database.correct(action, player, tournament=name, house=house, **figures)
        self.imports[done.id] = ("correction", name, action, player, (paid, 3), house)

    @precondition(lambda self: len(self.nights()) > 1)
    @rule(data=st.data())
    def remove_a_night(self, data):
        name = data.draw(st.sampled_from(sorted(self.nights())))
        self.imports[self.database.remove_tournament(name).id] = ("removal", name)

    @precondition(lambda self: self.nights())
    @rule(data=st.data(), whole=st.booleans())
    def pay_from_a_plan_and_leave_the_rest_of_it(self, data, whole):
        scopes = [{}, *({"tournament": name} for name in sorted(self.nights()))]
        scopes += [{"season": "S"}] * any(name in self.sheet() for name in self.nights())
        scope = data.draw(st.sampled_from(scopes))
        if plan := self.plan(**scope):
            pair = data.draw(st.sampled_from(sorted(plan)))
            done = self.database.pay(*pair, None if whole else 1, gaps="house", **scope)
            self.imports[done.id] = ("payment", *pair, amount := plan[pair] if whole else 1)
            plan[pair] -= amount
            assert self.plan(**scope) == {pair: left for pair, left in plan.items() if left}

    @precondition(lambda self: self.nights())
    @rule(data=st.data(), amount=st.integers(1, 40))
    def pay_anyone(self, data, amount):
        known = sorted({"House", *(name for night in self.nights().values() for name in night[0])})
        payer, payee, *_ = data.draw(st.permutations(known))
        self.imports[self.database.pay(payer, payee, amount).id] = ("payment", payer, payee, amount)

    @precondition(lambda self: self.nights())
    @rule(data=st.data(), no=st.booleans(), weight=st.integers(0, 2))
    def mark_a_guest_and_weight_a_night_without_moving_any_money(self, data, no, weight):
        name = data.draw(st.sampled_from(sorted(self.nights())))
        player = data.draw(st.sampled_from(sorted(self.nights()[name][0])))
        if marked := self.database.mark_guest(player, no=no).id:
            self.imports[marked] = ("guest",)
        self.database.edit_tournament(name, weight=weight)
        self.imports[self.database.imports()[-1].id] = ("weight",)

    @precondition(lambda self: self.imports)
    @rule(data=st.data())
    def undo(self, data):
        chosen = data.draw(st.sampled_from(sorted(self.imports)))
        self.database.undo(chosen)
        del self.imports[chosen]

    @invariant()
    def players_and_house_add_up_to_zero_and_the_plan_clears_everyone(self):
        winnings, house, gaps = Counter(), 0, []
        for results, took in self.nights().values():
            winnings.update({name: prize - paid for name, (paid, prize) in results.items()})
            house += took
            gaps.append(sum(paid - prize for paid, prize in results.values()) - took)
        stored = {row.player: row.winnings for row in self.database.standings(by="winnings")}
        assert stored == dict(winnings)
        assert sum(row.amount for row in self.database.house()) == house
        winnings["House"] = sum(row.amount for row in self.database.house(gaps="house"))
        assert winnings.total() == 0
        to_pay = [(*pair, amount) for pair, amount in self.plan().items()]
        for payer, payee, amount in self.said("payment") + to_pay:
            winnings.update({payer: amount, payee: -amount})
        assert not any(winnings.values())
        if any(gaps):
            with pytest.raises(TrackerError, match="--gaps house"):
                self.database.payments()

    def teardown(self):
        assert self.database.check().faults == []


def test_a_clubs_money_agrees_with_a_plain_model(empty_file):
    Club.template = empty_file
    examples = int(os.environ.get("TRACKER_TEST_EXAMPLES", 3))
    run_state_machine_as_test(
        Club, settings=settings(max_examples=examples, stateful_step_count=14)
    )
