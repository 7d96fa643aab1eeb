"""One player's own results: profit, sessions, and what their page shows."""
