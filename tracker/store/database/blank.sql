-- Written by `python -m tracker.store.database.upgrading`.
DROP TABLE IF EXISTS alembic_version;
CREATE TABLE accounts (
	room TEXT NOT NULL,
	account TEXT NOT NULL,
	player_id INTEGER NOT NULL,
	merged BOOLEAN NOT NULL,
	CONSTRAINT pk_accounts PRIMARY KEY (room, account),
	CONSTRAINT fk_accounts_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
CREATE TABLE adjustments (
	id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	player_id INTEGER NOT NULL,
	season TEXT NOT NULL,
	points TEXT NOT NULL,
	why TEXT NOT NULL,
	date DATE,
	CONSTRAINT pk_adjustments PRIMARY KEY (id),
	CONSTRAINT uq_adjustments_key UNIQUE ("key"),
	CONSTRAINT fk_adjustments_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT fk_adjustments_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE aliases (
	folded TEXT NOT NULL,
	name TEXT NOT NULL,
	player_id INTEGER NOT NULL,
	CONSTRAINT pk_aliases PRIMARY KEY (folded),
	CONSTRAINT fk_aliases_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
CREATE TABLE claims (
	source_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	kind TEXT NOT NULL,
	first_id INTEGER NOT NULL,
	last_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	steps BLOB,
	CONSTRAINT pk_claims PRIMARY KEY (source_id, position),
	CONSTRAINT fk_claims_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
)
 WITHOUT ROWID

;
CREATE TABLE corrections (
	id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	tournament_id INTEGER,
	night_key TEXT NOT NULL,
	night_name TEXT NOT NULL,
	action TEXT NOT NULL,
	player_id INTEGER,
	entry BIGINT NOT NULL,
	place BIGINT,
	paid BIGINT,
	prize BIGINT,
	winnings BIGINT,
	knockouts BIGINT,
	house BIGINT,
	points TEXT,
	awarded TEXT,
	why TEXT,
	season TEXT,
	told TEXT,
	date DATE,
	CONSTRAINT pk_corrections PRIMARY KEY (id),
	CONSTRAINT uq_corrections_key UNIQUE ("key"),
	CONSTRAINT fk_corrections_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT fk_corrections_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_corrections_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
CREATE TABLE entries (
	tournament_id INTEGER NOT NULL,
	player_id INTEGER NOT NULL,
	unit TEXT NOT NULL,
	rounds BIGINT NOT NULL,
	wins BIGINT NOT NULL,
	ties BIGINT NOT NULL,
	losses BIGINT NOT NULL,
	winnings BIGINT,
	squares DOUBLE, blinded BIGINT DEFAULT '0' NOT NULL, blinds DOUBLE, blind_squares DOUBLE, results BIGINT DEFAULT '0' NOT NULL, titles BIGINT DEFAULT '0' NOT NULL, incomplete BIGINT DEFAULT '0' NOT NULL, matches BIGINT DEFAULT '0' NOT NULL, in_ledgers BIGINT DEFAULT '0' NOT NULL,
	CONSTRAINT pk_entries PRIMARY KEY (tournament_id, player_id, unit),
	CONSTRAINT fk_entries_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_entries_player_id FOREIGN KEY(player_id) REFERENCES players (id)
)
 WITHOUT ROWID

;
CREATE TABLE first_scorings (
	folded TEXT NOT NULL,
	name TEXT NOT NULL,
	scoring TEXT,
	best INTEGER,
	knockout TEXT,
	attendance TEXT,
	tie_breaks TEXT,
	CONSTRAINT pk_first_scorings PRIMARY KEY (folded)
);
CREATE TABLE hands (
	round_id INTEGER NOT NULL,
	seat BIGINT NOT NULL,
	player_id INTEGER NOT NULL,
	cards TEXT NOT NULL,
	category TEXT,
	rank_key INTEGER,
	complete BOOLEAN DEFAULT 1 NOT NULL,
	stake BIGINT NOT NULL,
	outcome TEXT,
	winnings BIGINT, folded BOOLEAN, collected BIGINT, cashed_out BIGINT,
	CONSTRAINT pk_hands PRIMARY KEY (round_id, seat),
	CONSTRAINT ck_hands_ranked CHECK (complete = (rank_key IS NOT NULL AND category IS NOT NULL)),
	CONSTRAINT ck_hands_outcome CHECK (outcome = 'loss' OR outcome = 'win' OR outcome = 'tie'),
	CONSTRAINT fk_hands_round_id FOREIGN KEY(round_id) REFERENCES rounds (id),
	CONSTRAINT fk_hands_player_id FOREIGN KEY(player_id) REFERENCES players (id)
)
 WITHOUT ROWID

;
CREATE TABLE imports (
	id INTEGER NOT NULL,
	time DATETIME NOT NULL,
	file TEXT NOT NULL,
	options TEXT NOT NULL,
	bad_lines INTEGER NOT NULL,
	CONSTRAINT pk_imports PRIMARY KEY (id)
);
CREATE TABLE matches (
	id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	date DATE,
	meeting INTEGER NOT NULL,
	first_id INTEGER NOT NULL,
	second_id INTEGER NOT NULL,
	outcome TEXT NOT NULL,
	first_score TEXT,
	second_score TEXT,
	stage INTEGER,
	by_cards BOOLEAN NOT NULL,
	CONSTRAINT pk_matches PRIMARY KEY (id),
	CONSTRAINT fk_matches_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_matches_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT uq_matches_key UNIQUE ("key"),
	CONSTRAINT fk_matches_first_id FOREIGN KEY(first_id) REFERENCES players (id),
	CONSTRAINT fk_matches_second_id FOREIGN KEY(second_id) REFERENCES players (id)
);
CREATE TABLE nights (
	id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	date DATE,
	entrants BIGINT,
	buy_in BIGINT,
	scored BOOLEAN NOT NULL, house BIGINT, gap BIGINT, until DATETIME, fee BIGINT,
	CONSTRAINT pk_nights PRIMARY KEY (id),
	CONSTRAINT fk_nights_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_nights_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT uq_nights_key UNIQUE ("key")
);
CREATE TABLE payments (
	id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	tournament_id INTEGER,
	payer_id INTEGER,
	payee_id INTEGER,
	amount BIGINT NOT NULL,
	unit TEXT NOT NULL,
	season TEXT,
	date DATE,
	CONSTRAINT pk_payments PRIMARY KEY (id),
	CONSTRAINT uq_payments_key UNIQUE ("key"),
	CONSTRAINT fk_payments_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT fk_payments_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_payments_payer_id FOREIGN KEY(payer_id) REFERENCES players (id),
	CONSTRAINT fk_payments_payee_id FOREIGN KEY(payee_id) REFERENCES players (id)
);
CREATE TABLE players (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	folded TEXT NOT NULL,
	edited BOOLEAN DEFAULT 0 NOT NULL, anonymous TEXT,
	CONSTRAINT pk_players PRIMARY KEY (id),
	CONSTRAINT uq_players_folded UNIQUE (folded)
);
CREATE TABLE plays (
	round_id INTEGER NOT NULL,
	room TEXT,
	table_name TEXT,
	game TEXT NOT NULL,
	bet_limit TEXT,
	small_blind BIGINT NOT NULL,
	big_blind BIGINT NOT NULL,
	ante BIGINT NOT NULL,
	bring_in BIGINT NOT NULL,
	small_bet BIGINT NOT NULL,
	big_bet BIGINT NOT NULL,
	button BIGINT,
	dead_antes BOOLEAN NOT NULL,
	added BIGINT NOT NULL,
	actions TEXT NOT NULL, ledger_id BIGINT,
	CONSTRAINT pk_plays PRIMARY KEY (round_id),
	CONSTRAINT fk_plays_round_id FOREIGN KEY(round_id) REFERENCES rounds (id)
);
CREATE TABLE prices (
	id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	season TEXT NOT NULL,
	clears BOOLEAN NOT NULL,
	buy_in BIGINT,
	fee BIGINT,
	bounty BIGINT,
	unit TEXT,
	split TEXT,
	CONSTRAINT pk_prices PRIMARY KEY (id),
	CONSTRAINT uq_prices_key UNIQUE ("key"),
	CONSTRAINT fk_prices_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE repeats (
	import_id INTEGER NOT NULL,
	first_source INTEGER NOT NULL,
	last_source INTEGER NOT NULL,
	CONSTRAINT pk_repeats PRIMARY KEY (import_id, first_source),
	CONSTRAINT fk_repeats_import_id FOREIGN KEY(import_id) REFERENCES imports (id)
)
 WITHOUT ROWID

;
CREATE TABLE results (
	id INTEGER NOT NULL,
	night_id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	player_id INTEGER NOT NULL,
	place BIGINT,
	paid BIGINT,
	prize BIGINT,
	winnings BIGINT,
	unit TEXT NOT NULL,
	knockouts BIGINT,
	points TEXT,
	incomplete BOOLEAN NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL, bonus TEXT, awarded TEXT, account TEXT,
	CONSTRAINT pk_results PRIMARY KEY (id),
	CONSTRAINT fk_results_night_id FOREIGN KEY(night_id) REFERENCES nights (id),
	CONSTRAINT fk_results_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_results_player_id FOREIGN KEY(player_id) REFERENCES players (id),
	CONSTRAINT fk_results_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE rounds (
	id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	number BIGINT NOT NULL,
	kind TEXT NOT NULL,
	rules TEXT,
	unit TEXT NOT NULL,
	settled BOOLEAN DEFAULT 0 NOT NULL,
	source_id INTEGER,
	line BIGINT, "key" TEXT, reference TEXT, time DATETIME, board TEXT, big_blind BIGINT, rake BIGINT, house BIGINT,
	CONSTRAINT pk_rounds PRIMARY KEY (id),
	CONSTRAINT fk_rounds_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_rounds_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE scorings (
	id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	season TEXT NOT NULL,
	clears BOOLEAN NOT NULL,
	scoring TEXT,
	best INTEGER,
	knockout TEXT,
	attendance TEXT,
	tie_breaks TEXT,
	CONSTRAINT pk_scorings PRIMARY KEY (id),
	CONSTRAINT uq_scorings_key UNIQUE ("key"),
	CONSTRAINT fk_scorings_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE seasons (
	folded TEXT NOT NULL,
	name TEXT NOT NULL,
	scoring TEXT,
	best INTEGER,
	knockout TEXT,
	attendance TEXT,
	tie_breaks TEXT,
	CONSTRAINT pk_seasons PRIMARY KEY (folded)
);
CREATE TABLE seats (
	round_id INTEGER NOT NULL,
	seat BIGINT NOT NULL,
	stack BIGINT,
	position TEXT,
	number BIGINT,
	account TEXT,
	anonymous BOOLEAN NOT NULL,
	style INTEGER NOT NULL,
	rake BIGINT NOT NULL,
	expected BIGINT,
	bounty BIGINT,
	CONSTRAINT pk_seats PRIMARY KEY (round_id, seat),
	CONSTRAINT fk_seats_round_id_seat FOREIGN KEY(round_id, seat) REFERENCES hands (round_id, seat)
)
 WITHOUT ROWID

;
CREATE TABLE seeds (
	start_id INTEGER NOT NULL,
	seed INTEGER NOT NULL,
	player_id INTEGER NOT NULL,
	CONSTRAINT pk_seeds PRIMARY KEY (start_id, seed),
	CONSTRAINT fk_seeds_start_id FOREIGN KEY(start_id) REFERENCES starts (id),
	CONSTRAINT fk_seeds_player_id FOREIGN KEY(player_id) REFERENCES players (id)
)
 WITHOUT ROWID

;
CREATE TABLE side_keys (
	round_id INTEGER NOT NULL,
	seat BIGINT NOT NULL,
	board INTEGER NOT NULL,
	half TEXT NOT NULL,
	rank_key INTEGER NOT NULL,
	CONSTRAINT pk_side_keys PRIMARY KEY (round_id, seat, board, half),
	CONSTRAINT fk_side_keys_round_id_seat FOREIGN KEY(round_id, seat) REFERENCES hands (round_id, seat)
)
 WITHOUT ROWID

;
CREATE TABLE source_accounts (
	source_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	room TEXT NOT NULL,
	account TEXT NOT NULL,
	name TEXT NOT NULL,
	beside TEXT NOT NULL,
	CONSTRAINT pk_source_accounts PRIMARY KEY (source_id, position),
	CONSTRAINT fk_source_accounts_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
)
 WITHOUT ROWID

;
CREATE TABLE source_players (
	source_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	name TEXT NOT NULL,
	player_id INTEGER NOT NULL,
	CONSTRAINT pk_source_players PRIMARY KEY (source_id, position),
	CONSTRAINT fk_source_players_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT fk_source_players_player_id FOREIGN KEY(player_id) REFERENCES players (id)
)
 WITHOUT ROWID

;
CREATE TABLE source_tournaments (
	source_id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	date DATE,
	season TEXT,
	CONSTRAINT pk_source_tournaments PRIMARY KEY (source_id, tournament_id),
	CONSTRAINT fk_source_tournaments_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT fk_source_tournaments_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
)
 WITHOUT ROWID

;
CREATE TABLE sources (
	id INTEGER NOT NULL,
	import_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	path TEXT,
	digest TEXT NOT NULL,
	format TEXT NOT NULL,
	options TEXT NOT NULL,
	rules TEXT,
	event_key TEXT,
	event_name TEXT,
	opening TEXT,
	bad_lines INTEGER NOT NULL,
	lineage INTEGER NOT NULL,
	copy_of INTEGER,
	replaced_by INTEGER, reading INTEGER DEFAULT '1' NOT NULL, room TEXT,
	CONSTRAINT pk_sources PRIMARY KEY (id),
	CONSTRAINT fk_sources_import_id FOREIGN KEY(import_id) REFERENCES imports (id),
	CONSTRAINT fk_sources_copy_of FOREIGN KEY(copy_of) REFERENCES sources (id),
	CONSTRAINT fk_sources_replaced_by FOREIGN KEY(replaced_by) REFERENCES sources (id)
);
CREATE TABLE starts (
	id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	system TEXT NOT NULL,
	stages INTEGER,
	buy_in BIGINT,
	split TEXT,
	unit TEXT NOT NULL, edition INTEGER DEFAULT '2' NOT NULL,
	CONSTRAINT pk_starts PRIMARY KEY (id),
	CONSTRAINT fk_starts_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_starts_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT uq_starts_key UNIQUE ("key")
);
CREATE TABLE styles (
	tournament_id INTEGER NOT NULL,
	player_id INTEGER NOT NULL,
	round_id INTEGER NOT NULL,
	position TEXT,
	hands BIGINT NOT NULL,
	winnings BIGINT NOT NULL,
	rake BIGINT NOT NULL,
	vpip_count BIGINT NOT NULL,
	vpip_chances BIGINT NOT NULL,
	pfr_count BIGINT NOT NULL,
	pfr_chances BIGINT NOT NULL,
	three_bet_count BIGINT NOT NULL,
	three_bet_chances BIGINT NOT NULL,
	fold_to_three_bet_count BIGINT NOT NULL,
	fold_to_three_bet_chances BIGINT NOT NULL,
	steal_count BIGINT NOT NULL,
	steal_chances BIGINT NOT NULL,
	cbet_count BIGINT NOT NULL,
	cbet_chances BIGINT NOT NULL,
	wtsd_count BIGINT NOT NULL,
	wtsd_chances BIGINT NOT NULL,
	won_at_showdown_count BIGINT NOT NULL,
	won_at_showdown_chances BIGINT NOT NULL,
	CONSTRAINT pk_styles PRIMARY KEY (tournament_id, player_id, round_id),
	CONSTRAINT fk_styles_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id)
)
 WITHOUT ROWID

;
CREATE TABLE swiss_stages (
	start_id INTEGER NOT NULL,
	basis TEXT NOT NULL,
	pairs TEXT NOT NULL,
	CONSTRAINT pk_swiss_stages PRIMARY KEY (start_id, basis),
	CONSTRAINT fk_swiss_stages_start_id FOREIGN KEY(start_id) REFERENCES starts (id)
);
CREATE TABLE tellings (
	kind TEXT NOT NULL,
	id INTEGER NOT NULL,
	part INTEGER NOT NULL,
	"key" TEXT,
	source_id INTEGER NOT NULL,
	packed BLOB NOT NULL,
	CONSTRAINT pk_tellings PRIMARY KEY (kind, id, part),
	CONSTRAINT fk_tellings_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE tournaments (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	date DATE,
	season TEXT,
	folded TEXT NOT NULL,
	"key" TEXT,
	edited TEXT DEFAULT '' NOT NULL,
	CONSTRAINT pk_tournaments PRIMARY KEY (id),
	CONSTRAINT uq_tournaments_folded UNIQUE (folded),
	CONSTRAINT uq_tournaments_key UNIQUE ("key")
);
CREATE TABLE withdrawals (
	id INTEGER NOT NULL,
	tournament_id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	line BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	player_id INTEGER NOT NULL,
	stage INTEGER NOT NULL,
	played INTEGER NOT NULL,
	CONSTRAINT pk_withdrawals PRIMARY KEY (id),
	CONSTRAINT fk_withdrawals_tournament_id FOREIGN KEY(tournament_id) REFERENCES tournaments (id),
	CONSTRAINT fk_withdrawals_source_id FOREIGN KEY(source_id) REFERENCES sources (id),
	CONSTRAINT uq_withdrawals_key UNIQUE ("key"),
	CONSTRAINT fk_withdrawals_player_id FOREIGN KEY(player_id) REFERENCES players (id)
);
CREATE VIEW action_details AS
        SELECT t.name AS tournament, r.number AS round, r.reference, a.key + 1 AS step,
               CASE CAST(json_extract(a.value, '$[0]') AS bigint) WHEN 0 THEN 'preflop' WHEN 1 THEN 'flop' WHEN 2 THEN 'turn' WHEN 3 THEN 'river' WHEN 4 THEN 'showdown' WHEN 5 THEN 'third' WHEN 6 THEN 'fourth' WHEN 7 THEN 'fifth' WHEN 8 THEN 'sixth' WHEN 9 THEN 'seventh' WHEN 10 THEN 'predraw' WHEN 11 THEN 'first draw' WHEN 12 THEN 'second draw' WHEN 13 THEN 'third draw' END AS street, p.name AS player, s.position,
               CASE CAST(json_extract(a.value, '$[2]') AS bigint) WHEN 0 THEN 'fold' WHEN 1 THEN 'check' WHEN 2 THEN 'call' WHEN 3 THEN 'bet' WHEN 4 THEN 'raise' WHEN 5 THEN 'blind' WHEN 6 THEN 'ante' WHEN 7 THEN 'return' WHEN 8 THEN 'show' WHEN 9 THEN 'muck' WHEN 10 THEN 'dead blind' WHEN 11 THEN 'straddle' WHEN 12 THEN 'bring-in' WHEN 13 THEN 'draw' END AS action, coalesce(CAST(json_extract(a.value, '$[3]') AS bigint), 0) / 100.0 AS amount,
               coalesce(CAST(json_extract(a.value, '$[4]') AS bigint), 0) = 1 AS all_in, json_extract(a.value, '$[5]') AS cards, r.unit,
               r.id AS round_id, h.seat
        FROM plays y
        JOIN rounds r ON r.id = y.round_id
        JOIN tournaments t ON t.id = r.tournament_id
        CROSS JOIN json_each(y.actions) a
        JOIN hands h ON h.round_id = y.round_id AND h.seat = CAST(json_extract(a.value, '$[1]') AS bigint)
        JOIN seats s ON s.round_id = h.round_id AND s.seat = h.seat
        JOIN players p ON p.id = h.player_id;
CREATE VIEW hand_details AS
        SELECT t.name AS tournament, r.number AS round, r.rules, p.name AS player, h.cards,
               h.category, h.rank_key, h.outcome, h.winnings / 100.0 AS winnings, r.unit
        FROM hands h
        JOIN rounds r ON r.id = h.round_id
        JOIN tournaments t ON t.id = r.tournament_id
        JOIN players p ON p.id = h.player_id;
CREATE INDEX ix_accounts_player_id ON accounts (player_id);
CREATE INDEX ix_adjustments_player_id ON adjustments (player_id);
CREATE INDEX ix_adjustments_source_id ON adjustments (source_id);
CREATE INDEX ix_aliases_player_id ON aliases (player_id);
CREATE INDEX ix_claims_ids ON claims (kind, last_id, first_id);
CREATE INDEX ix_corrections_night_key ON corrections (night_key);
CREATE INDEX ix_corrections_player_id ON corrections (player_id);
CREATE INDEX ix_corrections_source_id ON corrections (source_id);
CREATE INDEX ix_corrections_tournament_id ON corrections (tournament_id);
CREATE INDEX ix_entries_player_id ON entries (player_id);
CREATE INDEX ix_matches_first_id ON matches (first_id);
CREATE INDEX ix_matches_second_id ON matches (second_id);
CREATE INDEX ix_matches_source_id ON matches (source_id);
CREATE INDEX ix_matches_tournament_id ON matches (tournament_id);
CREATE INDEX ix_nights_source_id ON nights (source_id);
CREATE INDEX ix_nights_tournament_id ON nights (tournament_id);
CREATE INDEX ix_payments_payee_id ON payments (payee_id);
CREATE INDEX ix_payments_payer_id ON payments (payer_id);
CREATE INDEX ix_payments_source_id ON payments (source_id);
CREATE INDEX ix_payments_tournament_id ON payments (tournament_id);
CREATE INDEX ix_players_anonymous ON players (anonymous) WHERE anonymous IS NOT NULL;
CREATE INDEX ix_plays_ledger_id ON plays (ledger_id) WHERE ledger_id IS NOT NULL;
CREATE INDEX ix_prices_source_id ON prices (source_id);
CREATE INDEX ix_results_night_id ON results (night_id);
CREATE INDEX ix_results_player_id ON results (player_id);
CREATE INDEX ix_results_source_id ON results (source_id);
CREATE INDEX ix_results_tournament_id ON results (tournament_id);
CREATE UNIQUE INDEX ix_rounds_key ON rounds ("key") WHERE key IS NOT NULL;
CREATE INDEX ix_rounds_open ON rounds (settled) WHERE settled = 0;
CREATE INDEX ix_rounds_source_id ON rounds (source_id);
CREATE INDEX ix_rounds_tournament_id ON rounds (tournament_id);
CREATE INDEX ix_scorings_source_id ON scorings (source_id);
CREATE INDEX ix_source_tournaments_tournament_id ON source_tournaments (tournament_id);
CREATE INDEX ix_sources_copy_of ON sources (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX ix_sources_digest ON sources (digest);
CREATE INDEX ix_sources_import_id ON sources (import_id);
CREATE INDEX ix_sources_lineage ON sources (lineage);
CREATE INDEX ix_sources_opening ON sources (opening) WHERE opening IS NOT NULL;
CREATE INDEX ix_sources_path ON sources (path);
CREATE INDEX ix_sources_replaced_by ON sources (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX ix_starts_source_id ON starts (source_id);
CREATE INDEX ix_starts_tournament_id ON starts (tournament_id);
CREATE INDEX ix_tellings_key ON tellings ("key") WHERE key IS NOT NULL;
CREATE INDEX ix_tellings_source_id ON tellings (source_id);
CREATE INDEX ix_withdrawals_source_id ON withdrawals (source_id);
CREATE INDEX ix_withdrawals_tournament_id ON withdrawals (tournament_id);
CREATE VIEW match_details AS
        SELECT t.name AS tournament, coalesce(m.date, t.date) AS date, t.season, m.stage,
               a.name AS first, b.name AS second, m.first_score, m.second_score,
               CASE m.outcome WHEN 'first' THEN a.name WHEN 'second' THEN b.name END AS winner,
               m.by_cards
        FROM matches m
        JOIN tournaments t ON t.id = m.tournament_id
        JOIN players a ON a.id = m.first_id
        JOIN players b ON b.id = m.second_id;
CREATE VIEW player_totals AS
        SELECT p.name AS player, count(*) AS tournaments, sum(e.rounds) AS rounds,
               sum(e.wins) AS wins, sum(e.ties) AS ties, sum(e.losses) AS losses,
               sum(e.winnings) / 100.0 AS winnings, e.unit
        FROM entries e
        JOIN players p ON p.id = e.player_id
        GROUP BY p.id, p.name, e.unit;
CREATE VIEW result_details AS
        SELECT t.name AS tournament, coalesce(n.date, t.date) AS date, t.season, r.place,
               p.name AS player, r.paid / 100.0 AS paid, r.prize / 100.0 AS prize,
               r.winnings / 100.0 AS winnings, r.unit, r.knockouts, r.points, r.incomplete
        FROM results r
        JOIN nights n ON n.id = r.night_id
        JOIN tournaments t ON t.id = r.tournament_id
        JOIN players p ON p.id = r.player_id;
INSERT INTO alembic_version VALUES ('tracker_0012');
