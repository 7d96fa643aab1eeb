"""Who owes what, what was paid, and the house."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from tracker.api.base import Base
from tracker.api.keywords import Filters, Gaps, selection
from tracker.api.rows import Payment
from tracker.money import Amount
from tracker.queries.selection import Selection

if TYPE_CHECKING:
    from tracker.imports.operations import Imported
    from tracker.queries.house import Taking
    from tracker.queries.paid import Transfer


class Money(Base):
    def payments(
        self, *, house: str | None = None, gaps: Gaps | None = None, **filters: Unpack[Filters]
    ) -> list[Transfer]:
        """What is still owed, in as few payments as can be."""
        from tracker.queries.paid import Transfer
        from tracker.queries.payments import payments

        chosen = selection(filters, Filters)
        return self._rows(Transfer, lambda scope: payments(scope, house, gaps=bool(gaps)), chosen)

    def payments_made(
        self, *, house: str | None = None, **filters: Unpack[Filters]
    ) -> list[Payment]:
        """What was handed over, with the ids that `undo` takes."""
        from tracker.queries.paid import made

        return self._rows(Payment, lambda scope: made(scope, house), selection(filters, Filters))

    def pay(
        self,
        payer: str,
        payee: str,
        amount: Amount | None = None,
        *,
        tournament: str | None = None,
        season: str | None = None,
        unit: str | None = None,
        house: str | None = None,
        gaps: Gaps | None = None,
    ) -> Imported:
        """Note a payment, by default of what the plan says."""
        from tracker.club.paying import Paying, pay

        chosen = Selection(tournament, season, unit=unit)
        return pay(self._store, Paying(payer, payee, amount, chosen, house, bool(gaps)))

    def house(self, *, gaps: Gaps | None = None, **filters: Unpack[Filters]) -> list[Taking]:
        """What the house took and gave, night by night."""
        from tracker.queries.house import Taking, house

        chosen = selection(filters, Filters)
        return self._rows(Taking, lambda scope: house(scope, gaps=bool(gaps)), chosen)
