"""Times faiss and usearch on one thread, for the suite in bench/vectors.go.

Usage: vectors.py ROWS DIMENSION INDEX [QUERIES]

ROWS and QUERIES hold float32 vectors. INDEX keeps usearch's graph, which is slow to build, between
runs. Prints one JSON line for each series of searches. Without QUERIES it only builds the graph.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias

import faiss
import numpy as np
from numpy.typing import NDArray
from usearch.index import Index

Vectors: TypeAlias = NDArray[np.float32]
K = 10


def report(name: str, every: int, queries: Vectors, search: Callable[[Vectors], list[int]]) -> None:
    search(queries[0])
    times, found = [], []
    for query in queries:
        start = time.perf_counter_ns()
        found.append(search(query))
        times.append(time.perf_counter_ns() - start)
    print(json.dumps({"name": name, "k": K, "every": every, "times": times, "found": found}))


def time_faiss(rows: Vectors, queries: Vectors, every: int) -> None:
    faiss.omp_set_num_threads(1)
    index = faiss.IndexFlatIP(rows.shape[1])
    index.add(rows)
    bitmap = np.packbits(np.arange(len(rows)) % every == 0, bitorder="little")
    selector = faiss.IDSelectorBitmap(bitmap)
    params = faiss.SearchParameters(sel=selector) if every > 1 else None
    name = f"faiss {version('faiss-cpu')} IndexFlatIP"
    report(name, every, queries, lambda query: index.search(query[None], K, params=params)[1][0].tolist())


def build_graph(rows: Vectors, path: Path) -> None:
    index = Index(ndim=rows.shape[1], metric="ip", dtype="f32")
    index.add(np.arange(len(rows)), rows)
    index.save(f"{path}.partial")
    Path(f"{path}.partial").rename(path)


def time_usearch(queries: Vectors, path: Path) -> None:
    index = Index(ndim=queries.shape[1], metric="ip", dtype="f32")
    index.load(str(path))
    for expansion in (32, 64, 96, 128, 160, 192, 256, 512):
        index.expansion_search = expansion
        name = f"usearch {version('usearch')} HNSW, expansion {expansion}"
        report(name, 1, queries, lambda query: index.search(query, K, threads=1).keys.tolist())


def read_vectors(path: str) -> Vectors:
    return np.fromfile(path, dtype="<f4").reshape(-1, int(sys.argv[2]))


def main() -> None:
    rows, graph = read_vectors(sys.argv[1]), Path(sys.argv[3])
    if not graph.exists():
        build_graph(rows, graph)
    if len(sys.argv) > 4:
        queries = read_vectors(sys.argv[4])
        for every in (1, 2, 10, 100):
            time_faiss(rows, queries, every)
        time_usearch(queries, graph)


if __name__ == "__main__":
    main()
