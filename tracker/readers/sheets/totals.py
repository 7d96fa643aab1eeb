"""A sheet's own totals, which are checked and never imported."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import accumulate

from tracker.errors import TrackerError, Unreadable, quoted
from tracker.readers.records import Bad, Note
from tracker.readers.sheets import cells, headers
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.table import Table, Total

# Points are often shown rounded, and added up unrounded.
_ROUNDING = Decimal("0.005")
# Three thirds of 100 are saved as a hair less.
_NOISE = Decimal("0.0001")


def check(table: Table, amounts: Amounts, is_strict: bool) -> Iterator[Note | Bad]:
    @cache
    def value(text: str) -> Decimal | None:
        try:
            return amounts.number(text)
        except TrackerError:
            return Decimal(1) if cells.tick(text) else None

    @cache
    def running(field: str) -> list[Decimal]:
        values = (value(entry.cells[field]) or Decimal(0) for entry in table.entries)
        return list(accumulate(values, initial=Decimal(0)))

    def added(field: str, scope: Sequence[int]) -> Decimal:
        sums = running(field)
        if isinstance(scope, range):
            return sums[scope.stop] - sums[scope.start]
        return sum((sums[index + 1] - sums[index] for index in scope), Decimal(0))

    def with_bonuses(scope: Sequence[int]) -> Decimal:
        own = ((f, added(f, scope)) for f in table.fields(headers.BONUSES))
        return added("points", scope) + sum(headers.signed(field, n) for field, n in own)

    def faults(total: Total) -> Iterator[str]:
        for field, text in total.cells.items():
            if (stated := value(text)) is None:
                continue
            rounded = field == "points" and stated % 1
            sums = [added(field, scope) for scope in total.scopes]
            slack = [_ROUNDING * (len(scope) + 1) if rounded else _NOISE for scope in total.scopes]
            if field == "points" and stated in (with_bonuses(scope) for scope in total.scopes):
                continue
            # Cells in cents are often totalled in dollars.
            in_cents = headers.kind(field) in headers.MONEY and stated * 100 in sums
            if in_cents and amounts.cents:
                continue
            if all(abs(stated - each) > most for each, most in zip(sums, slack, strict=True)):
                column = f" under {quoted(table.headers[field])}" if len(total.cells) > 1 else ""
                hint = "; if they are cents, pass --cents" if in_cents else ""
                yield f"is {stated:,f}{column}, but the cells add up to {sums[0]:,f}{hint}"

    def is_best_few(total: Total) -> bool:
        """Tell whether a total is the sum of a player's best nights, as many leagues count."""
        if total.cells.keys() != {"points"}:
            return False
        own = sorted((added("points", [index]) for index in total.scopes[0]), reverse=True)
        return value(total.cells["points"]) in set(accumulate(own[:1000]))

    stated = [t for t in table.totals if t.label and t.scopes and any(map(value, t.cells.values()))]
    failed = [t for t in stated if any(faults(t)) and not is_best_few(t)]
    if is_strict and len(failed) > max(1, len(stated) * 2 / 3):
        raise Unreadable(
            f"as the sheet was read, {len(failed):,} of its {len(stated):,} totals fail:"
            f" {failed[0].label[:80]} {next(faults(failed[0]))}. It took {', '.join(table.taken)}."
            " If that is right, mend the totals or take them out",
            failed[0].line,
        )
    nameless = defaultdict(list)
    for total in table.totals:
        if total.label:
            yield from (Note(total.line, f"{total.label[:80]} {fault}") for fault in faults(total))
        else:
            nameless[total.line].append(total)
    for line, own in nameless.items():
        values = [{value(t) for t in each.cells.values() if not cells.is_blank(t)} for each in own]
        # Formulas that are filled down below the last player give rows of noughts.
        if all(each == {0} for each in values):
            table.remark(line, "only noughts, so passed over")
        elif all(each - {None} for each in values) and not any(any(faults(t)) for t in own):
            table.remark(line, "a row with no name adds up the others, so it was taken as a total")
        else:
            yield Bad(line, "figures with no name beside them, which are not a total of the others")
