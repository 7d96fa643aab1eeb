"""Any history of writes and undos keeps the store's five laws, as seen from the command line.

1. Replay: every answer equals that of a new database that was given only the surviving steps.
2. Order: the order in which files are imported changes no total and no person.
3. Once: what two sources both tell counts once.
4. Attached: a payment, a correction or a removal stays with its night and its person.
5. Every write can be undone, and an id is never used twice.

A failure is shown with its steps as a shell script. TRACKER_TEST_EXAMPLES tries more histories.
"""

import os
import re
import shlex
import shutil
import tempfile
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import assume, given, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.conftest import Cli, emptied
from tests.deals import first_player_wins, ladder_winnings
from tests.store import world
from tests.store.world import CUP_PLAYERS, LOGGED_NIGHTS, NIGHTS, PEOPLE, Step

# Hypothesis begins with a history that repeats one step, which is passed over.
HISTORIES = settings(
    max_examples=1 + int(os.environ.get("TRACKER_TEST_EXAMPLES", 1)), stateful_step_count=15
)
QUERIES = (
    *("winnings", "wins", "results", "players", "tournaments", "standings", "seasons", "rounds"),
    *("hands", "stats", "matches", "pairings", "ratings", "house", "corrections"),
    *("payments --made", "payments --gaps house", "night"),
)
CUP_STEPS = (
    *("typed", "typed", "cards", "list", "correct", "withdraw", "rename"),
    *("forfeit", "void", "join", "pair"),
)
CHARGES = (
    "SELECT why, a.name, b.name, amount, t.name FROM charges c"
    " LEFT JOIN players a ON a.id = payer_id LEFT JOIN players b ON b.id = payee_id"
    " LEFT JOIN tournaments t ON t.id = tournament_id WHERE why IS NOT NULL ORDER BY c.id"
)
SEASONS = ("Spring", "Winter")
SYSTEMS = ("swiss", "round-robin --legs 2", "knockout --third-place", "double-knockout")


def take(cli, step, log=note):
    """Take a step as a user would, who adds --replace when told to. Return whether it was taken."""
    for file, content in step.files.items():
        log(f"printf %s {shlex.quote(content)} > {shlex.quote(file)}")
        Path(file).write_text(content, "utf-8")
    ran = logged(cli, *step.words, log=log)
    if ran.code and step.files and "--replace" in ran.err:
        ran = logged(cli, *step.words, "--replace", log=log)
    return ran.code == 0


def logged(cli, *words, log=note):
    ran = cli(*words, code=None)
    log(f"tracker {shlex.join(map(str, words))}" + (f" # {ran.err!r}" if ran.code else ""))
    assert ran.code in (0, 1), ran.err
    return ran


def new_database(empty_file):
    return Cli(shutil.copy(empty_file, tempfile.mkdtemp(dir=".")))


def cleared(cli, empty_file):
    """An empty database on the same engine, as each history needs its own."""
    return Cli(emptied(cli.location)) if "://" in cli.location else new_database(empty_file)


def answers(cli):
    """Every query's rows, less the ids and times of changes."""
    return {
        query: [row | {"import": "", "recorded": ""} for row in cli.rows(*query.split())]
        for query in QUERIES
    } | {"charges": cli.sql(CHARGES), "names": sorted(cli.sql("SELECT name FROM players"))}


class Model:
    """What the surviving steps say of the world, worked out without the program."""

    def __init__(self, steps):
        self.steps = list(steps)
        # A later version of a file takes the place of the earlier one.
        latest = {next(iter(s.files), at): s for at, s in enumerate(self.steps)}
        self.in_force = list(latest.values())
        self.shown = {name: name for names in PEOPLE for name in names}
        for step in self.steps:
            if step.kind in ("rename", "merge"):
                old, new = (self.shown[name] for name in step.facts)
                kept = step.facts[1] if step.kind == "rename" else new
                self.shown |= {k: kept for k, now in self.shown.items() if now in (old, new)}

    def said(self, kind):
        return [step.facts for step in self.in_force if step.kind == kind]

    def told(self, *kinds):
        return {number for kind in kinds for facts in self.said(kind) for number in facts}

    def ever_told(self, kind):
        return {number for step in self.steps if step.kind == kind for number in step.facts}

    def version(self, file):
        return next((list(step.facts) for step in self.in_force if file in step.files), [])

    def nights(self):
        """The nets of each night that has results, under the names that are shown."""
        nights = {
            night: {self.shown[name]: net for name, net in world.night_nets(night).items()}
            for night in self.told("nights", "typed") - self.told("removal")
        }
        for night, action, name, net in self.said("correction"):
            nets = nights.get(night, {})
            if action == "remove":
                nets.pop(self.shown[name], None)
            elif action == "add" or self.shown[name] in nets:
                nets[self.shown[name]] = net
        return nights

    def open_night(self):
        """The night in progress or None, with what its players paid in and what some left with."""
        night, paid, left = None, Counter(), {}
        for step in self.steps:
            if step.kind == "opening":
                night, paid, left = step.facts[0], Counter(step.facts[1]), {}
            elif step.words[:2] in (("night", "finish"), ("night", "cancel")):
                night = None
            elif step.kind == "move":
                move, name, amount = step.facts
                (left if move == "out" else paid).update({name: amount})
        return night, paid, left

    def contests(self):
        """Each contest's unit, and its players with their nets."""
        nights = self.nights()
        yield from (("USD", nets.items()) for nets in nights.values())
        yield from (("USD", world.night_nets(n).items()) for n in self.told("log") - nights.keys())
        yield from (("chips", world.zero_sum(n, n + 4).items()) for n in self.told("hands"))
        for number in self.told("duels"):
            yield "chips", world.zero_sum(number, first_player_wins(world.DUELS[number])).items()
        for numbers in self.said("ladder"):
            jokers = self.said("settle")[-1:] == [("camel-jokers",)]
            nets = ladder_winnings([world.BIDS[number] for number in numbers], jokers)
            yield "chips", zip((world.players(n)[0] for n in numbers), nets, strict=True)

    def winnings(self):
        totals = Counter()
        for unit, nets in self.contests():
            for name, net in nets:
                totals[self.shown[name], unit] += net
        # The host loses more by each later download of a game, which is the one that counts.
        totals["Host", "EUR"] = -sum(dict(sorted(self.said("tangled"))).values())
        return {key: total for key, total in totals.items() if total}


class Files:
    """Draws imports. Each method returns a step, or None if there is none to take just now."""

    def __init__(self, random):
        self.random = random
        self.steps = {}
        seats = [(name, account) for name in ("Sam", "Max") for account in ("s1", "s2", "s3")]
        self.seats = {
            game: {account: name for name, account in self.random.sample(seats, count)}
            for game, count in enumerate((1, 1, 2, 1, 2), 1)
        }

    @property
    def model(self):
        return Model(self.steps.values())

    def pick(self, choices):
        choices = list(choices)
        return self.random.choice(choices) if choices else None

    def next_version(self, file, possible):
        """A file's records after it has grown anywhere, lost one, or been put in another order."""
        numbers = self.model.version(file)
        new = [number for number in possible if number not in numbers]
        how = self.pick(["grow", "grow", "grow", "lose", "reorder"]) if numbers[1:] else "grow"
        if how == "grow" and new:
            for number in self.random.sample(new, min(len(new), 1 if numbers else 2)):
                numbers.insert(self.random.randint(0, len(numbers)), number)
        elif how == "reorder":
            numbers.reverse()
        else:
            numbers.remove(self.pick(numbers))
        return numbers

    def sheet(self):
        file = self.pick(["league.csv", "league.csv", "league (1).csv"])
        nights = self.next_version(file, NIGHTS)
        return world.sheet(file, nights, self.pick([0, 0, 1]), self.pick(["", "Spring"]))

    def ledger(self):
        return world.ledger(self.pick(NIGHTS), self.pick(["", " (1)"]))

    def log(self):
        return world.night_log(self.pick(LOGGED_NIGHTS))

    def tangled_ledger(self):
        game = self.pick(self.seats)
        seats = [(name, account) for account, name in self.seats[game].items()]
        return world.tangled_ledger(game, seats, self.pick([False, True]))

    def duels(self):
        return world.duels("duels.txt", self.next_version("duels.txt", range(8)))

    def duels_download(self):
        return world.duels_download(self.random.randint(4, 7))

    def ladder(self):
        return world.ladder(self.next_version("ladder.txt", range(8)))

    def history(self):
        file = self.pick(["a.phhs", "b.phhs", "home.phhs"])
        return world.history(file, self.next_version(file, range(5)))

    def match_list(self):
        file = self.pick(["matches.csv", "matches (1).csv"])
        return world.match_list(file, self.next_version(file, range(5)))


class History(Files):
    """Takes steps on a database. `steps` are those that survive, by the ids of their changes."""

    def __init__(self, random, cli, empty_file):
        super().__init__(random)
        self.cli, self.empty_file = cli, empty_file
        self.used_ids = set()
        self.cup_files = 0

    def ids(self):
        return {int(number) for number in self.cli.column("id", "imports")}

    def names(self):
        return [name for name in self.cli.column("player", "players") if name in self.model.shown]

    def tournaments_of_nights(self):
        rows = self.cli.rows("results", "--unit", "USD") if self.model.nights() else []
        return {world.night_of(row["date"]): row["tournament"] for row in rows}

    def a_night(self, among=NIGHTS):
        """One of the nights that count, and its tournament; or None twice."""
        tournaments = self.tournaments_of_nights()
        night = self.pick(sorted(tournaments.keys() & set(among)))
        return night, tournaments.get(night)

    def a_season(self):
        return self.pick(sorted(set(self.cli.column("season", "tournaments")) - {""}))

    def typed_night(self):
        # Typing a night that was taken out would start it afresh.
        night = self.pick(sorted(set(NIGHTS) - self.model.told("typed", "removal")))
        return night and world.typed_night(night)

    def night_in_progress(self):
        """Play one of the world's nights as a cash game: open it, take a step, or end it."""
        night, paid, left = (model := self.model).open_night()
        untold = sorted(set(NIGHTS) - model.told("typed", "removal"))
        if not night:
            return (night := self.pick(untold)) and world.opening(night)
        nets = world.night_nets(night)
        due = {name: paid[name] + net for name, net in nets.items()}
        seated = [name for name in paid if name not in left]
        if late := self.pick(name for name in nets if name not in paid):
            return world.move("join", late, 100)
        how = self.pick(["rebuy", "out", "finish", "finish"])
        if how != "finish" and seated[1:]:
            name = self.pick(seated)
            return world.move(how, name, due[name] if how == "out" else 20)
        # An undo may have taken a rebuy from under a cash-out, or another night's place.
        if night not in untold or not left.items() <= due.items():
            return Step(("night", "cancel"), {}, "cancelling")
        stacks = (f"{name}={due[name]}" for name in seated)
        return Step(("night", "finish", *stacks), {}, "typed", (night,))

    def correction(self):
        # A log's hands would go on telling the money of a corrected night.
        night, tournament = self.a_night(set(NIGHTS) - set(LOGGED_NIGHTS))
        if not night:
            return None
        if self.pick(range(5)) == 4:
            return Step(("tournaments", "remove", tournament), {}, "removal", (night,))
        nets, net = self.model.nights()[night], self.random.randint(20, 60)
        name = self.model.shown[self.pick(world.players(night, 4))]
        action = self.pick(["edit", "edit", "remove"][: len(nets)]) if name in nets else "add"
        figures = () if action == "remove" else ("--winnings", net)
        words = "results", action, name, "--tournament", tournament, *figures
        return Step(words, {}, "correction", (night, action, name, net))

    def payment(self):
        night, tournament = self.a_night()
        if not night or len(names := sorted(self.model.nights()[night])) < 2:
            return None
        # No two payments are of one amount, so that each can be found again.
        pair, amount = self.random.sample(names, 2), len(self.used_ids) + 1
        words = "pay", *pair, amount, "--tournament", tournament, "--unit", "USD"
        return Step(words, {}, "payment", (night, *pair, amount))

    def charge(self):
        """An expense that belongs with a night, or a season's dues."""
        night, tournament = self.a_night()
        if not night or len(names := sorted(self.model.nights()[night])) < 2:
            return None
        (payer, payee), why = self.random.sample(names, 2), f"Charge {len(self.used_ids)}"
        given = "--for", why, "--unit", "USD"
        how = self.pick(["shared", "house", "dues"])
        if how == "dues" and (season := self.a_season()):
            words = "dues", 7, payer, "--season", season, "--date", "2026-03-31", *given
            return Step(words, {}, "charge", (None, why, payer, None))
        words = "expense", 7, "--by", payee, "--tournament", tournament, *given
        if how == "house":
            return Step(words, {}, "charge", (night, why, None, payee))
        return Step((*words, "--among", payer), {}, "charge", (night, why, payer, payee))

    def tournament_edit(self):
        night, tournament = self.a_night()
        if not night:
            return None
        edits = {
            "--name": f"Gala {len(self.used_ids)}",
            "--date": world.night_date(night, self.pick([0, 1])),
            "--season": self.pick(SEASONS),
        }
        return Step(("tournaments", "edit", tournament, *self.pick(edits.items())), {}, "edit")

    def adjustment(self):
        name, points = self.pick(self.names()), self.pick([-2, 3])
        words = "adjust", name, points, "--season", (season := self.a_season()), "--why", "Hosted"
        return name and season and Step(words, {}, "adjustment")

    def scoring(self):
        choice = self.pick([("--scoring", "10,7,5"), ("--best", 2), ("--attendance", 1)])
        return Step(("seasons", "set", self.pick(SEASONS), *choice), {}, "scoring")

    def rename_or_merge(self):
        names = self.names()
        if not (old := self.pick(names)):
            return None
        new = self.pick(n for person in PEOPLE if old in person for n in person if n != old)
        if new in names:
            # A merge is refused for two who met, as all in a ladder have.
            if {old, new} <= set(
                self.cli.column("player", "hands", "--tournament", "ladder")
                if self.model.said("ladder")
                else ()
            ):
                return None
            return Step(("players", "merge", old, new, "--yes"), {}, "merge", (old, new))
        if self.model.shown[new] not in (new, old):
            return None
        return Step(("players", "rename", old, new), {}, "rename", (old, new))

    def settle(self):
        rules = self.pick(["camel", "camel-jokers"])
        words = "settle", "--tournament", "ladder", "--rules", rules
        return Step(words, {}, "settle", (rules,)) if self.model.said("ladder") else None

    def typed_match(self):
        # A match that is typed after it was stored is another meeting.
        number = self.pick(sorted(set(range(5)) - self.model.ever_told("matches")))
        return None if number is None else world.typed_match(number)

    def cup(self):
        """Start a cup, or take any of the steps of one that is running."""
        if not (pairing := self.pick(self.cli.rows("pairings"))):
            system = self.pick(SYSTEMS).split()
            field = self.random.sample(CUP_PLAYERS, self.random.randint(3, 5))
            start = "tournaments", "start", f"Cup {len(self.used_ids)}", *field, "--system", *system
            return Step(
                (*start, "--buy-in", 10, "--unit", "GBP", "--date", "2026-06-01"), {}, "cup"
            )
        pair = self.random.sample([pairing["first"], pairing["second"]], 2)
        into = "--tournament", pairing["tournament"]
        how = self.pick(CUP_STEPS)
        other = self.pick(name for name in CUP_PLAYERS if name not in pair)
        if how in ("forfeit", "void"):
            absent = ("--forfeit", "--draw") if how == "void" else ("--forfeit",)
            return Step(("match", *pair, *absent, *into, "--date", "2026-06-01"), {}, "cup")
        if how in ("join", "pair"):
            named = (other,) if how == "join" else (pair[0], other)
            return Step(("tournaments", how, into[1], *named), {}, "cup change")
        if how == "correct" and (played := self.pick(self.cli.rows("matches", *into))):
            pair = self.random.sample([played["first"], played["second"]], 2)
            return Step(("match", *pair, *into, "--replace"), {}, "cup change")
        if how == "withdraw":
            return Step(("tournaments", "withdraw", into[1], pair[0]), {}, "withdrawal")
        if how == "rename":
            return Step(("players", "rename", pair[0], f"{pair[0]}a"), {}, "cup change")
        if how in ("cards", "list"):
            self.cup_files += 1
            listed = f"Date,Winner,Loser\n2026-06-{self.cup_files + 1:02},{pair[0]},{pair[1]}\n"
            content = world.duel_line(40 + self.cup_files, pair) if how == "cards" else listed
            return world.importing(f"cup{self.cup_files}.txt", content, "cup", (), *into)
        return Step(("match", *pair, *into, "--date", "2026-06-01"), {}, "cup")

    def write(self, step):
        was_taken = take(self.cli, step)
        assert was_taken or step.kind in MAY_BE_REFUSED, "a sound step was refused"
        new = self.ids() - self.steps.keys()
        assert len(new) <= was_taken, "a step is at most one change"
        if was_taken and step.kind in ALWAYS_A_CHANGE:
            assert new, "a write has no id by which to undo it"
        assert not new & self.used_ids, "an id was used twice"
        self.used_ids |= new
        self.steps |= dict.fromkeys(new, step)
        if not new and step.kind in ("nights", "log", "duels", "ladder", "hands", "matches"):
            known = self.model.told(step.kind)
            assert known >= set(step.facts), "a file that tells something new was skipped"

    def undo(self, chosen):
        """Undo a change, and any later one that a new database would then refuse."""
        # The model has one open night, and undoing an earlier one's end would open a second.
        is_end = self.steps[chosen].words[:2] in (("night", "finish"), ("night", "cancel"))
        if is_end and any(at > chosen and s.kind == "opening" for at, s in self.steps.items()):
            return
        ran = logged(self.cli, "undo", chosen, "--yes")
        if ran.code:
            named = {int(number) for number in re.findall(r"\d+", ran.err)}
            later = {number for number in self.steps if number > chosen}
            assert named & later, "an undo was refused without naming what rests on it"
            assert self.ids() == self.steps.keys()
            return
        del self.steps[chosen]
        self.cli("check")
        fresh, stranded = self.replay()
        for number in reversed(stranded):
            ran = logged(self.cli, "undo", number, "--yes")
            # A rename that later steps rest on stays, and then no new database is comparable.
            assume(not (ran.code and self.steps[number].kind == "rename"))
            assert ran.code == 0
            del self.steps[number]
        assert self.ids() == self.steps.keys()
        self.assert_same_answers(fresh)

    def replay(self):
        """A new database that was given the surviving steps, and the ids of any that it refused."""
        fresh = new_database(self.empty_file)
        return fresh, [at for at, step in self.steps.items() if not take(fresh, step, log=len)]

    def assert_same_answers(self, fresh):
        found, expected = answers(self.cli), answers(fresh)
        for query in found:
            assert found[query] == expected[query], f"`{query}` differs from a new database's"

    def assert_counted_once(self):
        model, found, in_cups = self.model, {}, 0
        for row in self.cli.rows("winnings"):
            if (net := Decimal(row["winnings"])) and row["player"] in (*model.shown, "Host"):
                found[row["player"], row["unit"]] = net
            in_cups += net * (row["unit"] == "GBP")
        assert (found, in_cups) == (model.winnings(), 0)
        if model.ever_told("matches"):
            rows = self.cli.rows("matches", "--until", "2026-05-31")
            assert [(row["date"], row["winner"]) for row in rows] == [
                (world.match_date(number), model.shown[world.players(number)[0]])
                for number in sorted(model.told("matches"))
            ]

    def assert_payments_are_attached(self):
        if not (model := self.model).said("payment"):
            return
        made = {int(row["amount"]): row for row in self.cli.rows("payments", "--made")}
        tournaments = self.tournaments_of_nights()
        assert made.keys() == {amount for *_, amount in model.said("payment")}
        for night, payer, payee, amount in model.said("payment"):
            row = made[amount]
            assert (row["from"], row["to"]) == (model.shown[payer], model.shown[payee])
            assert row["tournament"] == tournaments.get(night, row["tournament"])

    def assert_charges_are_attached(self):
        if not (model := self.model).said("charge"):
            return
        tournaments, due = self.tournaments_of_nights(), model.said("charge")
        for row, (night, why, *pair) in zip(self.cli.sql(CHARGES), due, strict=True):
            assert row == (why, *map(model.shown.get, pair), 700, tournaments.get(night, row[4]))

    def assert_open_night_is_as_played(self):
        night, paid, _ = (model := self.model).open_night()
        if model.said("opening"):
            due = {model.shown[name]: str(amount) for name, amount in paid.items() if night}
            assert self.cli.by_player("paid", "night") == due

    def assert_replayed_and_undone(self):
        self.cli("check")
        fresh, refused = self.replay()
        assert not refused
        self.assert_same_answers(fresh)
        for number in reversed(self.steps):
            assert logged(self.cli, "undo", number, "--yes").code == 0
        assert {query: rows for query, rows in answers(self.cli).items() if rows} == {}
        self.cli("check")


class Machine(RuleBasedStateMachine):
    """Lets Hypothesis draw a history of a subject's steps, and shrink one that fails."""

    def __init__(self, subject, cli, empty_file):
        super().__init__()
        self.subject, self.databases = subject, (cleared(cli, empty_file), empty_file)
        self.history, self.is_sound = None, False

    @initialize(random=st.randoms())
    def begin(self, random):
        if random.randrange(256):
            self.history = History(random, *self.databases)

    @rule(random=st.randoms())
    def step(self, random):
        if not (history := self.history):
            return
        history.random, self.is_sound = random, False
        if len(history.steps) > 2 and history.pick(range(5)) == 4:
            history.undo(history.pick(history.steps))
            return
        rules = SUBJECTS[self.subject]
        first = history.pick(range(len(rules)))
        drawn = (getattr(history, name)() for name in rules[first:] + rules[:first])
        history.write(next(filter(None, drawn)))

    @invariant()
    def agrees_with_the_model(self):
        if history := self.history:
            history.assert_counted_once()
            history.assert_payments_are_attached()
            history.assert_charges_are_attached()
            history.assert_open_night_is_as_played()
            self.is_sound = True

    def teardown(self):
        if self.is_sound:
            self.history.assert_replayed_and_undone()


# These may change nothing, name a season that is not there or a name that is taken, or unpair a
# match that was played.
MAY_BE_REFUSED = {"edit", "adjustment", "correction", "rename", "withdrawal", "cup change"}
ALWAYS_A_CHANGE = {
    *("rename", "merge", "payment", "removal", "adjustment", "withdrawal", "cup", "charge"),
    *("opening", "move", "cancelling"),
}

CLUB = ["sheet", "sheet", "ledger", "typed_night", "payment", "correction", "tournament_edit"]
SUBJECTS = {
    "club": [*CLUB, "correction", "rename_or_merge", "adjustment", "scoring", "charge"],
    "evenings": [*["night_in_progress"] * 5, "sheet", "charge", "payment", "rename_or_merge"],
    "pokernow": ["ledger", "log", "sheet", "payment", "rename_or_merge", *["tangled_ledger"] * 3],
    "cards": ["duels", "duels_download", "ladder", "settle", *["history"] * 2, "rename_or_merge"],
    "matches": ["match_list", "typed_match", "rename_or_merge", *["cup"] * 4],
}
# It comes first, as PostgreSQL by default takes no other.
SUBJECTS = {"everything": [rule for rules in SUBJECTS.values() for rule in rules], **SUBJECTS}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_any_history_of_writes_and_undos_keeps_the_laws(cli, empty_file, subject):
    machine = seed(subject)(lambda: Machine(subject, cli, empty_file))
    run_state_machine_as_test(machine, settings=HISTORIES)


def people(cli):
    """Each person's totals and results. Only a person whose nickname varies has no name here."""
    facts = defaultdict(list)
    for query, columns in (
        ("winnings", ("unit", "winnings")),
        ("wins", ("wins",)),
        ("results", ("unit", "winnings")),
        ("players", ("rounds", "results")),
    ):
        for row in cli.rows(query):
            facts[row["player"]].append((query, *(row[column] for column in columns)))
    return sorted(
        ("" if name.startswith(("Sam", "Max")) else name, sorted(own))
        for name, own in facts.items()
    )


FILES = {
    "nights": ["sheet", "sheet", "ledger", "ledger", "log"],
    "accounts": ["tangled_ledger"],
    "cards": ["duels", "duels_download", "duels_download", "history", "history", "match_list"],
}


@pytest.mark.parametrize("subject", FILES)
@HISTORIES
@given(random=st.randoms())
def test_the_order_of_imports_changes_no_total_and_no_person(cli, empty_file, subject, random):
    drawn = Files(random)
    drawn.steps = {at: getattr(drawn, drawn.pick(FILES[subject]))() for at in range(8)}
    files = drawn.model.in_force
    if len(files) < 2:
        return
    cli = cleared(cli, empty_file)
    orders = [files, files[::-1], drawn.random.sample(files, len(files))]
    found = []
    for order, each in zip(orders, [cli, *map(new_database, [empty_file] * 2)], strict=True):
        note("# A new database.")
        assert all(take(each, step) for step in order)
        each("check")
        found.append(people(each))
    assert found[0] == found[1] == found[2]
    nets = {(r["player"], r["unit"]): Decimal(r["winnings"]) for r in cli.rows("winnings")}
    assert drawn.model.winnings().items() <= nets.items()
