"""Times ONNX Runtime on the judge's base model, for each query "PAIRSxTOKENS": in float32, and again in int8.

The graph is built here for one length, so that no PyTorch is needed. That favours ONNX Runtime, which
folds the projections of the distances into constants.
"""

import json
import statistics
import time
from typing import Any

import numpy as np
import onnx
from harness import open_session, read_job
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors import safe_open

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
LAYERS, HEADS, HIDDEN, BUCKETS, EPSILON = 12, 6, 384, 256, 1e-7
WORDS = 2000  # The timed ids are below this.
SECONDS = 0.7


class Graph:
    """DeBERTa-v3 for at most BUCKETS / 2 tokens, within which each distance has its own bucket."""

    def __init__(self, tokens: int) -> None:
        self.tokens = tokens
        self.file = safe_open(hf_hub_download(MODEL, "model.safetensors"), "np")
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def weight(self, name: str) -> Any:
        return self.file.get_tensor("deberta." + name)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def linear(self, x: str, name: str) -> str:
        return self.op("Add", self.op("MatMul", x, self.weight(name + ".weight").T), self.weight(name + ".bias"))

    def norm(self, x: Any, name: str) -> str:
        gain, bias = self.weight(name + "LayerNorm.weight"), self.weight(name + "LayerNorm.bias")
        return self.op("LayerNormalization", x, gain, bias, epsilon=EPSILON)

    def heads(self, x: str, perm: list[int]) -> str:
        return self.op("Transpose", self.op("Reshape", x, [0, 0, HEADS, -1]), perm=perm)

    def by_distance(self, x: str, distances: Any, name: str, places: Any) -> str:
        """Returns the products of each head's rows with the projected distances, at the flat places."""
        table = distances @ self.weight(name + ".weight").T + self.weight(name + ".bias")
        products = self.op("MatMul", x, table.reshape(len(table), HEADS, -1).transpose(1, 2, 0))
        shape = self.op("Concat", self.op("Shape", x, end=2), [self.tokens**2], axis=0)
        flat = self.op("Reshape", products, [0, 0, -1])
        picked = self.op("GatherElements", flat, self.op("Expand", places.ravel(), shape), axis=2)
        return self.op("Reshape", picked, [0, 0, self.tokens, self.tokens])

    def attention(self, x: str, distances: Any, at: str) -> str:
        query, key, value = (
            self.heads(self.linear(x, f"{at}{n}_proj"), [0, 2, 1, 3]) for n in ("query", "key", "value")
        )
        i, j = np.indices((self.tokens, self.tokens))
        distance = i - j + self.tokens - 1
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        scores = self.op(
            "Add", scores, self.by_distance(query, distances, at + "key_proj", i * len(distances) + distance)
        )
        scores = self.op(
            "Add", scores, self.by_distance(key, distances, at + "query_proj", j * len(distances) + distance)
        )
        shares = self.op("Softmax", self.op("Mul", scores, np.float32((3 * HIDDEN / HEADS) ** -0.5)))
        return self.op(
            "Reshape", self.op("Transpose", self.op("MatMul", shares, value), perm=[0, 2, 1, 3]), [0, 0, HIDDEN]
        )

    def gelu(self, x: str) -> str:
        """It is spelled as PyTorch exports it, which ONNX Runtime fuses."""
        erf = self.op("Erf", self.op("Div", x, np.float32(2**0.5)))
        return self.op("Mul", self.op("Mul", x, self.op("Add", erf, np.float32(1))), np.float32(0.5))

    def save(self, path: str) -> None:
        near = self.weight("encoder.rel_embeddings.weight")[BUCKETS + 1 - self.tokens : BUCKETS + self.tokens]
        near = (near - near.mean(1, keepdims=True)) / np.sqrt(near.var(1, keepdims=True) + EPSILON)
        distances = near * self.weight("encoder.LayerNorm.weight") + self.weight("encoder.LayerNorm.bias")
        words = self.file.get_slice("deberta.embeddings.word_embeddings.weight")[:WORDS]
        x = self.norm(self.op("Gather", words, "ids"), "embeddings.")
        for at in (f"encoder.layer.{layer}." for layer in range(LAYERS)):
            attended = self.linear(self.attention(x, distances, at + "attention.self."), at + "attention.output.dense")
            x = self.norm(self.op("Add", attended, x), at + "attention.output.")
            wide = self.gelu(self.linear(x, at + "intermediate.dense"))
            x = self.norm(self.op("Add", self.linear(wide, at + "output.dense"), x), at + "output.")
        ids = helper.make_tensor_value_info("ids", TensorProto.INT64, ["pairs", self.tokens])
        states = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["pairs", self.tokens, HIDDEN])
        graph = helper.make_graph(self.nodes, "judge", [ids], [states], self.constants)
        onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)


def mean_time(session: Any, pairs: int, tokens: int) -> int:
    feed = {"ids": np.tile(1000 + np.arange(tokens), (pairs, 1))}
    session.run(None, feed)
    took: list[int] = []
    while sum(took) < SECONDS * 1e9:
        start = time.perf_counter_ns()
        session.run(None, feed)
        took.append(time.perf_counter_ns() - start)
    return round(statistics.mean(took))


def main() -> None:
    job = read_job()
    sizes = [[int(n) for n in query["content"].split("x")] for query in job.queries]
    for tokens in {tokens for _, tokens in sizes}:
        floats = f"{job.folder}/float32-{tokens}.onnx"
        Graph(tokens).save(floats)
        quantize_dynamic(floats, f"{job.folder}/int8-{tokens}.onnx", op_types_to_quantize=["MatMul"])
    took = [
        mean_time(open_session(f"{job.folder}/{kind}-{tokens}.onnx", job.threads), pairs, tokens)
        for kind in ("float32", "int8")
        for pairs, tokens in sizes
    ]
    print(json.dumps(took))


if __name__ == "__main__":
    main()
