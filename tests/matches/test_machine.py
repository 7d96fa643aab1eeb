"""Any order of matches, cards, corrections, withdrawals and undos agrees with a plain model.

The model is the imports that stand, played from nothing by the pure pairing systems.
"""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import text as sql

from tracker import Database, TrackerError
from tracker.league.pairings import SYSTEMS, Bracket, PlayedMatch, Withdrawal

NAMES = [None, "Ada", "Bo", "Cy", "Dev", "Eli"]


class Cup(RuleBasedStateMachine):
    template = database = None

    @initialize(system=st.sampled_from(list(SYSTEMS)), size=st.integers(2, 5))
    def start(self, system, size):
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.database = Database(shutil.copy(self.template, self.folder / "tracker.db"))
        self.database.start_tournament("Cup", *NAMES[1 : size + 1], system=system, buy_in=10)
        self.system, self.size = system, size
        # By import id: what happened, and the imports that were typed.
        self.imports, self.typed = {}, set()

    def bracket(self, imports=None):
        happened = (self.imports if imports is None else imports).values()
        # A correction stands for the match before it of the same stage and players.
        played = {(m.stage, *m[:2]): m for m in happened if isinstance(m, PlayedMatch)}
        gone = [each for each in happened if isinstance(each, Withdrawal)]
        return Bracket(self.system, self.size, list(played.values()), gone)

    def attempt(self, imports, change):
        """A change is made if, and only if, every match still has its pairing."""
        try:
            made = change()
        except TrackerError:
            assert self.bracket(imports).unpaired
            return None
        assert not self.bracket(imports).unpaired
        self.imports = {key or made.id: each for key, each in imports.items()}
        return made

    @precondition(lambda self: self.bracket().ready)
    @rule(data=st.data(), how=st.sampled_from(["typed", "typed", "cards", "list"]))
    def play(self, data, how):
        pairing = data.draw(st.sampled_from(self.bracket().ready))
        winner, loser = data.draw(st.permutations(pairing.players))
        pair, file = (NAMES[winner], NAMES[loser]), Path(tempfile.mkdtemp(dir=self.folder), "m.txt")
        if how == "typed":
            made = self.database.match(*pair, tournament="Cup")
            self.typed.add(made.id)
        else:
            duel = "# {2}\n{0}: AS AD 3C 4C 9H {1}: KS KD 3H 4H 9D\n"
            text = duel if how == "cards" else "Winner,Loser,Notes\n{0},{1},{2}\n"
            file.write_text(text.format(*pair, file))
            made = self.database.import_files(file, tournament="Cup")
            self.typed.discard(made.id)
        self.imports[made.id] = PlayedMatch(*sorted(pairing.players), winner, pairing.stage)

    @precondition(lambda self: self.typed & self.imports.keys())
    @rule(data=st.data())
    def correct(self, data):
        old = self.imports[data.draw(st.sampled_from(sorted(self.typed & self.imports.keys())))]
        theirs = [
            m for m in self.imports.values() if isinstance(m, PlayedMatch) and m[:2] == old[:2]
        ]
        if any(each.stage > old.stage for each in theirs):
            return
        winner = data.draw(st.sampled_from([*old[:2], None]))
        pair = [NAMES[each] for each in (old[:2] if winner == old.first else old[1::-1])]
        made = self.attempt(
            self.imports | {None: old._replace(winner=winner)},
            lambda: self.database.match(*pair, draw=not winner, tournament="Cup", replace=True),
        )
        if made:
            self.typed.add(made.id)

    @rule(player=st.integers(1, 5))
    def withdraw(self, player):
        if player <= self.size and self.bracket().may_withdraw(player):
            made = self.database.withdraw("Cup", NAMES[player])
            self.imports[made.id] = self.bracket().withdrawal(player)
            self.typed.discard(made.id)

    @precondition(lambda self: self.imports)
    @rule(data=st.data())
    def undo(self, data):
        chosen = data.draw(st.sampled_from(sorted(self.imports)))
        left = {key: each for key, each in self.imports.items() if key != chosen}
        self.attempt(left, lambda: self.database.undo(chosen))

    @invariant()
    def agrees_with_the_model(self):
        bracket = self.bracket()
        ready = [(each.stage, NAMES[each.first], NAMES[each.second]) for each in bracket.ready]
        assert [each[:3] for each in self.database.pairings(tournament="Cup")] == ready
        wins = Counter(
            NAMES[each.winner or 0] for each in bracket.pairings if each.state == "played"
        )
        assert Counter(each.winner for each in self.database.matches()) == wins
        with self.database.session() as session:
            results = session.execute(sql("SELECT player, place, prize FROM result_details")).all()
        places = bracket.places.items() if bracket.is_over else ()
        assert {row[:2] for row in results} == {(NAMES[seed], place) for seed, place in places}
        assert round(sum(row.prize for row in results), 2) == 10 * len(results)

    def teardown(self):
        if self.database:
            assert self.database.check().faults == []


def test_a_tournament_agrees_with_a_plain_model(empty_file):
    Cup.template = empty_file
    examples = int(os.environ.get("TRACKER_TEST_EXAMPLES", 4))
    run_state_machine_as_test(Cup, settings=settings(max_examples=examples, stateful_step_count=12))
