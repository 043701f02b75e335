"""Times hybrid search by sqlite-vec and FTS5, in RAM, fused by reciprocal rank."""

import re
from collections import defaultdict

import apsw  # some builds of sqlite3 load no extensions
import sqlite_vec
from harness import TOP_K, Encoder, Job, read_job, time_searches, vector_of

PER_LEG = 50  # as in memweir
RANK_OFFSET = 60
# FTS5 has no stop words, and would score most of the corpus for one of these.
COMMON = re.compile("a|an|and|are|as|at|be|by|for|from|if|in|is|it|not|of|on|or|that|the|this|to|we|will|with")


def build(job: Job) -> apsw.Connection:
    db = apsw.Connection(":memory:")
    db.enable_load_extension(True)
    sqlite_vec.load(db)
    db.execute(f"CREATE VIRTUAL TABLE vectors USING vec0(embedding float[{job.passages[0]['vector']['dimension']}])")
    db.execute("CREATE VIRTUAL TABLE texts USING fts5(content, tokenize='porter unicode61')")
    for row, passage in enumerate(job.passages):
        db.execute("INSERT INTO vectors(rowid, embedding) VALUES (?, ?)", (row, vector_of(passage).tobytes()))
        db.execute("INSERT INTO texts(rowid, content) VALUES (?, ?)", (row, passage["content"]))
    db.execute("INSERT INTO texts(texts) VALUES ('optimize')")
    return db


def search(db: apsw.Connection, encoder: Encoder, query: str) -> list[str]:
    vector = encoder.embed([query])[0].tobytes()
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query.lower()) if not COMMON.fullmatch(word))
    legs = [
        db.execute("SELECT rowid FROM vectors WHERE embedding MATCH ? AND k = ? ORDER BY distance", (vector, PER_LEG)),
        db.execute("SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT ?", (words or '""', PER_LEG)),
    ]
    scores: defaultdict[int, float] = defaultdict(float)
    for leg in legs:
        for rank, (row,) in enumerate(leg, 1):
            scores[row] += 1 / (RANK_OFFSET + rank)
    best = sorted(scores, key=lambda row: -scores[row])[:TOP_K]
    return [db.execute("SELECT content FROM texts WHERE rowid = ?", (row,)).fetchone()[0] for row in best]


def main() -> None:
    job = read_job()
    db, encoder = build(job), Encoder(job.threads)
    time_searches(job, encoder, lambda query: search(db, encoder, query))


if __name__ == "__main__":
    main()
