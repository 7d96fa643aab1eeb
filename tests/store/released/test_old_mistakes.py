"""An upgrade names what the release counted twice or gave to the wrong person."""

import pytest

from tests.store.released.test_released import thaw

# For each mistake, the names of which any one would lead a user to it.
MISTAKES = {
    "counted-twice": [
        ("a.csv", "b.csv", "Ada"),
        ("friday",),
        ("m.csv", "m (1)"),
        ("duels",),
        ("typed.csv", "Final"),
        ("log.csv", "logged.csv", "2026-03-20"),
    ],
    "misplaced": [("Bob", "idB"), ("Fay",), ("ledger",), ("m.csv", "Hal")],
}


@pytest.mark.parametrize("name", MISTAKES)
def test_an_upgrade_names_each_old_mistake_with_a_command_that_mends_it(blank, name):
    ran = thaw(f"tracker_0011/{name}", blank)("db", "upgrade")
    said = ran.out + ran.err
    assert [names for names in MISTAKES[name] if not any(each in said for each in names)] == []
    assert "`tracker " in said
