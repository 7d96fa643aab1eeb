"""Read a results sheet by running one list of passes over it, in order.

Each pass takes the `Sheet`, adds to it or changes it, and may refuse it with `Unreadable`.
"""

from collections.abc import Callable, Sequence

from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.sheets import checks, columns, finishes, layout, nights, pool, summaries, tabs
from tracker.readers.sheets.sheet import MissingColumn, NotResults, Sheet
from tracker.readers.text import Document

PASSES: Sequence[Callable[[Sheet], None]] = (
    # From text to a table: an entry for each player and night, whose cells are still text.
    layout.find_header,
    layout.split_into_rows,
    layout.apply_column_choices,
    layout.read_table,
    # Decide which entries are results at all.
    tabs.name_undated_night,
    checks.drop_called_off_nights,
    checks.ask_about_marked_rows,
    checks.require_results,
    tabs.check_against_other_tabs,
    summaries.drop_summaries,
    # From entries to finishes, whose cells are values.
    finishes.parse_entries,
    finishes.add_up_itemised_rows,
    pool.remove_house_and_blinds,
    # Group the finishes into nights.
    nights.join_past_midnight,
    nights.group_finishes,
    # Work out what the figures mean, by what makes the nights add up.
    finishes.share_lone_buy_in,
    finishes.count_knockouts,
    finishes.resolve_running_totals,
    pool.price_counted_buy_ins,
    pool.price_extras,
    pool.find_house_cut,
    # Build the records, and refuse a reading that the sheet itself speaks against.
    checks.compare_totals,
    nights.build_records,
    tabs.date_by_name,
    checks.refuse_doubtful_players,
    checks.refuse_unused_columns,
)


def read_sheet(document: Document, options: Options) -> list[Item]:
    """Return which column was taken for what, the notes and bad lines, and then the nights."""
    sheet = Sheet(document, options, columns.chosen_fields(options.columns))
    try:
        for run_pass in PASSES:
            run_pass(sheet)
    except (NotResults, MissingColumn) as fault:
        return [tabs.pass_over(document, fault)]
    return [sheet.table.summary(), *sheet.table.sorted_remarks(), *sheet.records]
