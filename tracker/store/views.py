"""The views of a new SQLite file. A test compares them with those that the migrations make."""

from collections.abc import Sequence

from tracker.play.style import ALL_IN_SHOWDOWN
from tracker.store.actions import KINDS, STREETS


def _number(at: int) -> str:
    return f"CAST(json_extract(a.value, '$[{at}]') AS bigint)"


def _word(at: int, words: Sequence[str]) -> str:
    cases = " ".join(f"WHEN {number} THEN '{word}'" for number, word in enumerate(words))
    return f"CASE {_number(at)} {cases} END"


VIEWS = (
    f"""CREATE VIEW action_details AS
        SELECT t.name AS tournament, r.number AS round, r.reference, a.key + 1 AS step,
               {_word(0, STREETS)} AS street, p.name AS player, s.position,
               {_word(2, KINDS)} AS action, coalesce({_number(3)}, 0) / 100.0 AS amount,
               coalesce({_number(4)}, 0) = 1 AS all_in, json_extract(a.value, '$[5]') AS cards,
               r.unit, r.id AS round_id, h.seat
        FROM plays y
        JOIN rounds r ON r.id = y.round_id
        JOIN tournaments t ON t.id = r.tournament_id
        CROSS JOIN json_each(y.actions) a
        JOIN hands h ON h.round_id = y.round_id AND h.seat = {_number(1)}
        JOIN seats s ON s.round_id = h.round_id AND s.seat = h.seat
        JOIN players p ON p.id = h.player_id""",
    f"""CREATE VIEW hand_details AS
        SELECT t.name AS tournament, r.number AS round, r.rules, p.name AS player, h.cards,
               h.category, h.rank_key, h.outcome, h.winnings / 100.0 AS winnings, r.unit,
               r.time, s.position, r.big_blind / 100.0 AS big_blind,
               CASE WHEN (s.style & {ALL_IN_SHOWDOWN}) <> 0 THEN s.expected
                    WHEN s.style IS NOT NULL OR r.kind <> 'recorded' THEN h.winnings
               END / 100.0 AS expected
        FROM hands h
        JOIN rounds r ON r.id = h.round_id
        JOIN tournaments t ON t.id = r.tournament_id
        JOIN players p ON p.id = h.player_id
        LEFT JOIN seats s ON s.round_id = h.round_id AND s.seat = h.seat""",
    """CREATE VIEW match_details AS
        SELECT t.name AS tournament, coalesce(m.date, t.date) AS date, t.season, m.stage,
               a.name AS first, b.name AS second, m.first_score, m.second_score,
               CASE m.outcome WHEN 'first' THEN a.name WHEN 'second' THEN b.name END AS winner,
               m.by_cards
        FROM matches m
        JOIN tournaments t ON t.id = m.tournament_id
        JOIN players a ON a.id = m.first_id
        JOIN players b ON b.id = m.second_id""",
    """CREATE VIEW player_totals AS
        SELECT p.name AS player, count(*) AS tournaments, sum(e.rounds) AS rounds,
               sum(e.wins) AS wins, sum(e.ties) AS ties, sum(e.losses) AS losses,
               sum(e.winnings) / 100.0 AS winnings, e.unit
        FROM entries e
        JOIN players p ON p.id = e.player_id
        GROUP BY p.id, p.name, e.unit""",
    """CREATE VIEW result_details AS
        SELECT t.name AS tournament, coalesce(n.date, t.date) AS date, t.season, r.place,
               p.name AS player, r.paid / 100.0 AS paid, r.prize / 100.0 AS prize,
               r.winnings / 100.0 AS winnings, r.unit, r.knockouts, r.points, r.incomplete
        FROM results r
        JOIN nights n ON n.id = r.night_id
        JOIN tournaments t ON t.id = r.tournament_id
        JOIN players p ON p.id = r.player_id""",
)
