"""Every kind of record, in the order of rebuilding: who is who first, and then what rests on it."""

from typing import Any

from tracker.store.kinds.base import Kind
from tracker.store.kinds.deals import DuelPages, LadderPages, Settlings
from tracker.store.kinds.edits import RenameRecords, TournamentEdits
from tracker.store.kinds.evenings import NightSteps, Openings
from tracker.store.kinds.games import Games
from tracker.store.kinds.hands import Hands
from tracker.store.kinds.matches import Matches
from tracker.store.kinds.nights import Nights
from tracker.store.kinds.typed import (
    Adjustments,
    Charges,
    Corrections,
    Memberships,
    Payments,
    PriceLists,
    Rescorings,
    Rulings,
    SavedSettings,
    Starts,
    Withdrawals,
)

KINDS: tuple[type[Kind[Any]], ...] = (
    RenameRecords,
    Games,
    TournamentEdits,
    Settlings,
    Starts,
    DuelPages,
    LadderPages,
    Hands,
    Nights,
    Matches,
    Withdrawals,
    Rulings,
    Corrections,
    Payments,
    Charges,
    Adjustments,
    PriceLists,
    Rescorings,
    Memberships,
    SavedSettings,
    Openings,
    NightSteps,
)

BY_SHAPE = {kind.shape: kind for kind in KINDS}
