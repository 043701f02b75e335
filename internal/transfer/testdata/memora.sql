CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            content TEXT NOT NULL,
            metadata TEXT,
            tags TEXT,
            created_at TEXT NOT NULL DEFAULT (datetime('now')),
            updated_at TEXT
        , importance REAL DEFAULT 1.0, last_accessed TEXT, access_count INTEGER DEFAULT 0);
INSERT INTO "memories" VALUES(1,'The ferry leaves at seven','{"pier": 4}','["travel"]','2026-12-25 07:49:20',NULL,1.0,NULL,0);
INSERT INTO "memories" VALUES(2,'The ferry leaves at eight',NULL,'["travel"]','2026-12-25 07:49:20',NULL,1.0,NULL,0);
INSERT INTO "memories" VALUES(4,'Zoë''s café sells the tickets','{"project": "harbour"}','[]','2026-12-25 07:49:20',NULL,1.0,NULL,0);
INSERT INTO "memories" VALUES(5,'The gangway light flickers','{"type": "issue", "status": "open", "severity": "major", "hierarchy": {"path": ["memora", "issues"]}, "section": "memora", "subsection": "issues"}','["memora/issues"]','2026-12-25 07:49:20',NULL,1.0,NULL,0);
INSERT INTO "memories" VALUES(6,'Repaint the timetable board','{"type": "todo", "status": "open", "priority": "medium", "hierarchy": {"path": ["memora", "todos"]}, "section": "memora", "subsection": "todos"}','["memora/todos"]','2026-12-25 07:49:20',NULL,1.0,NULL,0);
CREATE TABLE memories_actions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            memory_id INTEGER,
            action TEXT NOT NULL,
            summary TEXT NOT NULL,
            timestamp TEXT NOT NULL DEFAULT (datetime('now'))
        );
INSERT INTO "memories_actions" VALUES(1,1,'create','Created memory #1','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(2,2,'create','Created memory #2','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(3,3,'create','Created memory #3','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(4,4,'create','Created memory #4','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(5,5,'create','Created memory #5','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(6,6,'create','Created memory #6','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(7,2,'link','Linked #2 -> #1 (supersedes)','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(8,4,'link','Linked #4 -> #2 (references)','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(9,5,'link','Linked #5 -> #6 (related_to)','2026-12-25 07:49:20');
INSERT INTO "memories_actions" VALUES(10,3,'delete','Deleted memory #3','2026-12-25 07:49:20');
CREATE TABLE memories_crossrefs (
            memory_id INTEGER PRIMARY KEY,
            related TEXT,
            FOREIGN KEY(memory_id) REFERENCES memories(id) ON DELETE CASCADE
        );
INSERT INTO "memories_crossrefs" VALUES(1,'[{"id": 2, "score": 1.0, "edge_type": "superseded_by"}]');
INSERT INTO "memories_crossrefs" VALUES(2,'[{"id": 1, "score": 1.0, "edge_type": "supersedes"}, {"id": 4, "score": 1.0, "edge_type": "referenced_by"}]');
INSERT INTO "memories_crossrefs" VALUES(4,'[{"id": 1, "score": 0.12499999999999997, "edge_type": "related_to"}, {"id": 2, "score": 1.0, "edge_type": "references"}]');
INSERT INTO "memories_crossrefs" VALUES(5,'[{"id": 2, "score": 0.0721687836487032, "edge_type": "related_to"}, {"id": 1, "score": 0.06249999999999999, "edge_type": "related_to"}, {"id": 4, "score": 0.06249999999999999, "edge_type": "related_to"}, {"id": 6, "score": 1.0, "edge_type": "related_to"}]');
INSERT INTO "memories_crossrefs" VALUES(6,'[{"id": 2, "score": 0.0721687836487032, "edge_type": "related_to"}, {"id": 1, "score": 0.06249999999999999, "edge_type": "related_to"}, {"id": 4, "score": 0.06249999999999999, "edge_type": "related_to"}, {"id": 5, "score": 1.0, "edge_type": "related_to"}]');
CREATE TABLE memories_embedding_repairs (
            memory_id INTEGER PRIMARY KEY,
            repaired_generation TEXT NOT NULL,
            repaired_at TEXT NOT NULL DEFAULT (datetime('now'))
        );
CREATE TABLE memories_embeddings (
            memory_id INTEGER PRIMARY KEY,
            embedding TEXT,
            representation TEXT,
            dimension INTEGER,
            encoding_source TEXT,
            writer_token TEXT,
            FOREIGN KEY(memory_id) REFERENCES memories(id) ON DELETE CASCADE
        );
INSERT INTO "memories_embeddings" VALUES(1,'[["4", 0.125], ["at", 0.125], ["ferry", 0.125], ["leaves", 0.125], ["pier", 0.125], ["seven", 0.125], ["the", 0.125], ["travel", 0.125]]','sparse',NULL,'python','def8643a-af5b-43e2-a61d-0f7d64f297c2');
INSERT INTO "memories_embeddings" VALUES(2,'[["at", 0.16666666666666666], ["eight", 0.16666666666666666], ["ferry", 0.16666666666666666], ["leaves", 0.16666666666666666], ["the", 0.16666666666666666], ["travel", 0.16666666666666666]]','sparse',NULL,'python','d49faeaf-6ccf-4f1b-aaa4-bae61fa53f0f');
INSERT INTO "memories_embeddings" VALUES(4,'[["caf", 0.125], ["harbour", 0.125], ["project", 0.125], ["s", 0.125], ["sells", 0.125], ["the", 0.125], ["tickets", 0.125], ["zo", 0.125]]','sparse',NULL,'python','8293145e-a983-41cb-a299-82983697e79c');
INSERT INTO "memories_embeddings" VALUES(5,'[["flickers", 0.05], ["gangway", 0.05], ["hierarchy", 0.05], ["issue", 0.05], ["issues", 0.15], ["light", 0.05], ["major", 0.05], ["memora", 0.15], ["open", 0.05], ["path", 0.05], ["section", 0.05], ["severity", 0.05], ["status", 0.05], ["subsection", 0.05], ["the", 0.05], ["type", 0.05]]','sparse',NULL,'python','aa421cb8-1f2f-4c40-88f4-8c4575704257');
INSERT INTO "memories_embeddings" VALUES(6,'[["board", 0.05], ["hierarchy", 0.05], ["medium", 0.05], ["memora", 0.15], ["open", 0.05], ["path", 0.05], ["priority", 0.05], ["repaint", 0.05], ["section", 0.05], ["status", 0.05], ["subsection", 0.05], ["the", 0.05], ["timetable", 0.05], ["todo", 0.05], ["todos", 0.15], ["type", 0.05]]','sparse',NULL,'python','1ad70019-2499-48e8-9df9-4c3224f33d3d');
CREATE TABLE memories_events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            memory_id INTEGER NOT NULL,
            tags TEXT NOT NULL,
            timestamp TEXT NOT NULL DEFAULT (datetime('now')),
            consumed INTEGER DEFAULT 0,
            FOREIGN KEY(memory_id) REFERENCES memories(id) ON DELETE CASCADE
        );
CREATE TABLE memories_meta (
            key TEXT PRIMARY KEY,
            value TEXT
        );
INSERT INTO "memories_meta" VALUES('embedding_change_epoch','14');
CREATE INDEX idx_memories_embeddings_representation ON memories_embeddings(representation, dimension);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memories',6);
INSERT INTO "sqlite_sequence" VALUES('memories_actions',10);
