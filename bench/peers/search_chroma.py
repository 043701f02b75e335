"""Times Chroma inside this process. It ranks by vector alone, with its approximate index."""

import chromadb
from harness import TOP_K, Encoder, read_job, time_searches, vector_of

BATCH = 5000


def main() -> None:
    job = read_job()
    client = chromadb.PersistentClient(job.folder, chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("texts", embedding_function=None)
    for first in range(0, len(job.passages), BATCH):
        batch = job.passages[first : first + BATCH]
        collection.add(
            ids=[str(first + i) for i in range(len(batch))],
            documents=[p["content"] for p in batch],
            embeddings=[vector_of(p) for p in batch],
        )
    encoder = Encoder(job.threads)
    time_searches(job, encoder, lambda query: collection.query(encoder.embed([query]), n_results=TOP_K)["ids"][0])


if __name__ == "__main__":
    main()
