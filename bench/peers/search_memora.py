"""Times memora's hybrid search, called inside this process and so without MCP."""

import importlib
import os
from typing import Any
from unittest.mock import patch

from harness import TOP_K, Encoder, Job, read_job, time_searches, vector_of


class Model:
    """Stands where memora keeps its SentenceTransformer: cached vectors for passages, ONNX Runtime for queries."""

    def __init__(self, job: Job) -> None:
        self.encoder = Encoder(job.threads)
        self.known = {p["content"]: vector_of(p) for p in job.passages}

    def encode(self, text: str, **_: bool) -> Any:
        return self.known[text] if text in self.known else self.encoder.embed([text])[0]


def main() -> None:
    job = read_job()
    os.chdir(job.folder)
    os.environ.update(  # read on import
        MEMORA_STORAGE_URI="",
        MEMORA_DB_PATH=os.path.join(job.folder, "memories.db"),
        MEMORA_EMBEDDING_MODEL="sentence-transformers",
        MEMORA_LLM_ENABLED="false",
    )
    storage, model = importlib.import_module("memora.storage"), Model(job)
    importlib.import_module("memora.embeddings")._embedding_model_cache["sentence_transformers"] = model
    db = storage.connect()
    # Cross-references take a scan for each memory, and a search does not read them.
    with patch.object(storage, "_should_skip_crossrefs", return_value=True):
        storage.add_memories(db, [{"content": p["content"]} for p in job.passages])
    time_searches(job, model.encoder, lambda query: storage.hybrid_search(db, query, top_k=TOP_K))


if __name__ == "__main__":
    main()
