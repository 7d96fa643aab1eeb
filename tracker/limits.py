"""Bounds on input, far above real use."""

LINE_LENGTH = 1_000_000
NAME_LENGTH = 200
AMOUNT = 10**12

# The players of a started tournament, and the stages of a Swiss.
SEEDS = 512
SWISS_STAGES = 40

# A sum must fit a 64-bit column of hundredths.
TOTAL_HUNDREDTHS = 2**63 - 1

# Text that has to be held at once: one recorded hand, one sheet.
HELD_TEXT = 64_000_000

# Each sitting of a ledger is compared with every other.
LEDGER_ROWS = 2000

# Objects and lists within one hand of JSON, and elements of XML.
NESTING = 32
# One hand of XML, or the head of its session.
XML_PART = 1_000_000

# An archive may unpack to this many times its size, or to ARCHIVE_ALLOWANCE if that is more.
ARCHIVE_RATIO = 100
ARCHIVE_ALLOWANCE = 64_000_000
ARCHIVE_MEMBERS = 500_000
