"""Times ONNX Runtime on each query, and then on all the passages together."""

import json
import time

from harness import Encoder, read_job, time_queries

BATCH = 16


def main() -> None:
    job = read_job()
    encoder = Encoder(job.threads)
    took = time_queries(job, lambda query: encoder.embed([query]), 1)
    start = time.perf_counter_ns()
    # Batches of like length waste the least on padding.
    texts = sorted((p["content"] for p in job.passages), key=lambda text: len(encoder.tokenizer.encode(text)))
    for first in range(0, len(texts), BATCH):
        encoder.embed(texts[first : first + BATCH])
    print(json.dumps([*took, time.perf_counter_ns() - start]))


if __name__ == "__main__":
    main()
