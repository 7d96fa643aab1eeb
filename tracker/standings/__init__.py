"""The table: points, places, running totals, and skill or luck."""
