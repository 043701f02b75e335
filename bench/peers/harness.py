"""What the peers of the embed and hybrid suites share: their job, the encoder and the clock."""

import base64
import json
import sys
import time
from collections.abc import Callable, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
TOP_K = 10


@dataclass
class Job:
    """The file that bench names in the first argument."""

    threads: int
    folder: str
    passages: list[dict[str, Any]]
    queries: list[dict[str, Any]]


def read_job() -> Job:
    return Job(**json.loads(Path(sys.argv[1]).read_bytes()))


def vector_of(passage: dict[str, Any]) -> Any:
    """Returns memweir's vector as float32."""
    vector = passage["vector"]
    steps = np.frombuffer(base64.b64decode(vector["base64"]), "<i2")[: vector["dimension"]]
    return steps.astype(np.float32) / np.float32(32767)


def open_session(path: str, threads: int) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(path, options)


class Encoder:
    """The default model under ONNX Runtime, with mean pooling."""

    def __init__(self, threads: int, file: str = "onnx/model.onnx") -> None:
        self.session = open_session(hf_hub_download(MODEL, file), threads)
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.enable_padding()  # to the longest of a batch

    def embed(self, texts: list[str]) -> Any:
        encodings = self.tokenizer.encode_batch(texts) if len(texts) > 1 else [self.tokenizer.encode(texts[0])]
        ids = np.array([e.ids for e in encodings], np.int64)
        mask = np.array([e.attention_mask for e in encodings], np.int64)
        hidden = self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        sums = (hidden * mask[:, :, None].astype(np.float32)).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def time_queries(job: Job, call: Callable[[str], Sized], results: int) -> list[int]:
    """Returns the nanoseconds of each query, which must give that many results."""
    took = []
    for query in job.queries:
        start = time.perf_counter_ns()
        found = call(query["content"])
        took.append(time.perf_counter_ns() - start)
        if len(found) != results:
            sys.exit(f"{query['content']!r} gave {len(found)} results, not {results}")
    return took


def time_searches(job: Job, encoder: Encoder, search: Callable[[str], Sized]) -> None:
    """Prints the times, once the encoder has shown that it is the model of the stored vectors."""
    first = job.queries[0]
    cosine = encoder.embed([first["content"]])[0] @ vector_of(first)
    if cosine < 0.99:
        sys.exit(f"ONNX Runtime's vector has a cosine of {cosine} with memweir's")
    print(json.dumps(time_queries(job, search, TOP_K)))
