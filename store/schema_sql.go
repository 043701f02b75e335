package store

// The schema keeps to the SQL that SQLite, D1 and tursodb all run; docs/architecture.md
// lists the rules. Each statement may be repeated, since there is no transaction around them.
var schema = []string{
	`CREATE TABLE IF NOT EXISTS memweir_head (
		one INTEGER PRIMARY KEY CHECK (one = 1), format INTEGER NOT NULL, ready INTEGER NOT NULL, store TEXT NOT NULL,
		seq INTEGER NOT NULL, next_id INTEGER NOT NULL, generation INTEGER NOT NULL,
		since INTEGER NOT NULL, size INTEGER NOT NULL, model TEXT NOT NULL)`,

	// A staged row's marker is (fence, pos): its import, and its place in that import. Other rows have fence 0.
	`CREATE TABLE IF NOT EXISTS memweir_records (
		generation INTEGER NOT NULL, kind TEXT NOT NULL, id INTEGER NOT NULL, part TEXT NOT NULL,
		other_id INTEGER, fence INTEGER NOT NULL, pos INTEGER NOT NULL, common TEXT NOT NULL, body TEXT NOT NULL)`,
	`CREATE UNIQUE INDEX IF NOT EXISTS memweir_records_by_key ON memweir_records (generation, kind, id, part)`,
	`CREATE INDEX IF NOT EXISTS memweir_records_by_pos ON memweir_records (generation, fence, pos)`,
	`CREATE INDEX IF NOT EXISTS memweir_records_by_other ON memweir_records (other_id) WHERE other_id IS NOT NULL`,

	`CREATE TABLE IF NOT EXISTS memweir_receipts (
		generation INTEGER NOT NULL, write_key TEXT NOT NULL, caller TEXT NOT NULL,
		request_hash TEXT NOT NULL, response TEXT NOT NULL)`,
	`CREATE UNIQUE INDEX IF NOT EXISTS memweir_receipts_by_key ON memweir_receipts (generation, write_key)`,

	// An import is open, then published or killed, and a killed one at last swept. Its row is
	// never removed, so fences only grow. Publishing gives its rows the positions (base, top].
	`CREATE TABLE IF NOT EXISTS memweir_imports (
		fence INTEGER PRIMARY KEY, id TEXT NOT NULL, owner TEXT NOT NULL, strategy TEXT NOT NULL, state TEXT NOT NULL,
		generation INTEGER NOT NULL, leased_seq INTEGER NOT NULL, started_at INTEGER NOT NULL, expires_at INTEGER NOT NULL,
		base INTEGER NOT NULL, top INTEGER NOT NULL)`,
	`CREATE UNIQUE INDEX IF NOT EXISTS memweir_imports_by_id ON memweir_imports (id)`,
	`CREATE INDEX IF NOT EXISTS memweir_imports_by_state ON memweir_imports (state, expires_at)`,
	`CREATE INDEX IF NOT EXISTS memweir_imports_by_top ON memweir_imports (generation, top)`,

	// The generations that are not the head's: kept for an undo, or killed and not yet swept.
	`CREATE TABLE IF NOT EXISTS memweir_generations (
		generation INTEGER PRIMARY KEY, size INTEGER NOT NULL, model TEXT NOT NULL, state TEXT NOT NULL,
		displaced_seq INTEGER NOT NULL, displaced_at INTEGER NOT NULL, by_undo INTEGER NOT NULL)`,

	`CREATE TABLE IF NOT EXISTS memweir_inbox (
		store TEXT NOT NULL, seq INTEGER, next_id INTEGER, generation INTEGER, size INTEGER, model TEXT,
		records TEXT, receipts TEXT, publishes INTEGER, base INTEGER, undoes INTEGER)`,
	commitTrigger,

	`CREATE TABLE IF NOT EXISTS memweir_staging (fence INTEGER NOT NULL, generation INTEGER, records TEXT)`,
	stageTrigger,
}

const (
	// now is the database's clock, in milliseconds since 1970. A worker's clock decides nothing.
	now = `CAST(unixepoch('subsec') * 1000 AS INTEGER)`
	// leaseIsLive tests a row of memweir_imports.
	leaseIsLive = `state = 'open' AND expires_at > ` + now

	// ifTrigger follows a value, which is then NULL unless the trigger of the name after it exists. Tools that
	// copy a database may drop triggers, and without its trigger an insert would succeed and change nothing.
	ifTrigger = ` FROM sqlite_master WHERE type = 'trigger' AND name = `

	insertRecords = `INSERT INTO memweir_records (generation, fence, kind, id, part, other_id, pos, common, body) SELECT NEW.generation, `
	fromBatch     = `, r.value->>0, r.value->>1, r.value->>2, r.value->>3, r.value->>4, g.value->>0, r.value->>5
		FROM json_each(NEW.records) g CROSS JOIN json_each(g.value, '$[1]') r WHERE true ON CONFLICT (generation, kind, id, part) `
)

// commitTrigger first raises whatever stands in the way, and then applies the change.
const commitTrigger = `CREATE TRIGGER IF NOT EXISTS memweir_commit AFTER INSERT ON memweir_inbox BEGIN
	SELECT RAISE(ABORT, 'memweir:stale_head')
		WHERE NOT EXISTS (SELECT 1 FROM memweir_head WHERE store = NEW.store AND seq + 1 = NEW.seq);
	SELECT RAISE(ABORT, 'memweir:repeated_key') FROM json_each(NEW.receipts) j
		CROSS JOIN memweir_receipts r ON r.generation = NEW.generation AND r.write_key = CAST(j.value->>0 AS TEXT);
	SELECT RAISE(ABORT, 'memweir:lease_lost') WHERE NEW.publishes <> 0 AND NOT EXISTS (
		SELECT 1 FROM memweir_imports WHERE fence = NEW.publishes AND ` + leaseIsLive + `
			AND generation = NEW.generation AND (strategy <> 'replace' OR leased_seq + 1 = NEW.seq));
	SELECT RAISE(ABORT, 'memweir:import_in_progress') FROM memweir_imports WHERE ` + leaseIsLive + ` AND NEW.undoes = 1;
	SELECT RAISE(ABORT, 'memweir:replace_in_progress') FROM memweir_imports
		WHERE ` + leaseIsLive + ` AND strategy = 'replace' AND fence <> NEW.publishes;
	SELECT RAISE(ABORT, 'memweir:generation_gone') WHERE NEW.undoes = 1 AND NOT EXISTS (
		SELECT 1 FROM memweir_generations WHERE generation = NEW.generation AND state = 'kept' AND size = NEW.base);

	INSERT INTO memweir_receipts (generation, write_key, caller, request_hash, response)
		SELECT NEW.generation, value->>0, value->>1, value->>2, value->>3 FROM json_each(NEW.receipts);
	` + insertRecords + `0` + fromBatch + `
		DO UPDATE SET other_id = excluded.other_id, fence = 0, pos = excluded.pos, common = excluded.common, body = excluded.body;
	UPDATE memweir_imports SET state = 'published', base = NEW.base, top = NEW.size WHERE fence = NEW.publishes;
	UPDATE memweir_imports SET state = 'killed' WHERE NEW.undoes = 1 AND state = 'open';
	DELETE FROM memweir_generations WHERE NEW.undoes = 1 AND generation = NEW.generation;
	INSERT INTO memweir_generations (generation, size, model, state, displaced_seq, displaced_at, by_undo)
		SELECT generation, size, model, 'kept', NEW.seq, ` + now + `, NEW.undoes FROM memweir_head WHERE generation <> NEW.generation;
	UPDATE memweir_head SET since = iif(generation = NEW.generation, since, NEW.seq), seq = NEW.seq,
		 next_id = NEW.next_id, generation = NEW.generation, size = NEW.size, model = NEW.model;
	DELETE FROM memweir_inbox;
END`

// stageTrigger adds nothing for a repeated batch.
const stageTrigger = `CREATE TRIGGER IF NOT EXISTS memweir_stage AFTER INSERT ON memweir_staging BEGIN
	SELECT RAISE(ABORT, 'memweir:lease_lost')
		WHERE NOT EXISTS (SELECT 1 FROM memweir_imports WHERE fence = NEW.fence AND ` + leaseIsLive + `);
	` + insertRecords + `NEW.fence` + fromBatch + `DO NOTHING;
	DELETE FROM memweir_staging;
END`
