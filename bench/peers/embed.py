"""Times ONNX Runtime on each query, and then on all the passages together: in float32, and again in int8."""

import json
import time

from harness import Encoder, Job, read_job, time_queries

BATCH = 16


def time_encoder(job: Job, encoder: Encoder) -> list[int]:
    took = time_queries(job, lambda query: encoder.embed([query]), 1)
    start = time.perf_counter_ns()
    # Batches of like length waste the least on padding.
    texts = sorted((p["content"] for p in job.passages), key=lambda text: len(encoder.tokenizer.encode(text)))
    for first in range(0, len(texts), BATCH):
        encoder.embed(texts[first : first + BATCH])
    return [*took, time.perf_counter_ns() - start]


def main() -> None:
    job = read_job()
    files = ["onnx/model.onnx", "onnx/model_quantized.onnx"]
    print(json.dumps([took for file in files for took in time_encoder(job, Encoder(job.threads, file))]))


if __name__ == "__main__":
    main()
