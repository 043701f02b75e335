"""DeBERTa-v3 with a low-rank adapter, as internal/model/bert runs it."""

import json
import math
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from streams import RELATIONS
from torch import Tensor, nn
from torch.nn import functional

RANK = 16
SCALE = 2.0
# The screen reads the state after this many layers, so that most unrelated pairs skip the rest.
SCREEN_LAYERS = 4
MAPS = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]


class LowRank(torch.autograd.Function):  # type: ignore[misc]
    """x -> x(W + up down)' + bias, with no gradient for W: a third less work than tuning it."""

    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")  # type: ignore[untyped-decorator]
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, up: Tensor, down: Tensor) -> Tensor:
        merged = torch.addmm(weight, up, down)
        x = x.to(merged.dtype)
        ctx.save_for_backward(x, merged, up, down)
        return torch.addmm(bias, x, merged.T)

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")  # type: ignore[untyped-decorator]
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, merged, up, down = ctx.saved_tensors
        dx = dy @ merged if ctx.needs_input_grad[0] else None
        return dx, None, None, dy.T @ (x @ down.T), (dy @ up).T @ x


class Judge(nn.Module):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.config = json.loads((folder / "config.json").read_text())
        weights = load_file(folder / "model.safetensors")
        self.base = {name.removeprefix("deberta."): tensor.float() for name, tensor in weights.items()}
        hidden = self.config["hidden_size"]
        self.tuned: dict[str, Tensor] = {}
        for layer in range(self.config["num_hidden_layers"]):
            for name in (f"encoder.layer.{layer}.{part}" for part in MAPS):
                outputs, inputs = self.base[name + ".weight"].shape
                self.tuned[name + ".up"] = torch.zeros(outputs, RANK)
                self.tuned[name + ".down"] = torch.randn(RANK, inputs) / math.sqrt(3 * inputs)
        for name, outputs in [("screen", 1), ("classifier", len(RELATIONS))]:
            self.tuned[name + ".weight"] = torch.randn(outputs, hidden) * 0.02
            self.tuned[name + ".bias"] = torch.zeros(outputs)
            # What a pair's cosine and crowd add to the logits. Only calibration sets it.
            self.tuned[name + ".closeness"] = torch.zeros(outputs, 2)
        # A token's type says which text it is in, and whether the other has it too.
        self.tuned["embeddings.token_type_embeddings.weight"] = torch.zeros(4, hidden)
        for tensor in self.tuned.values():
            tensor.share_memory_().requires_grad_()

    def adapter(self) -> dict[str, Tensor]:
        """Returns the tuned weights as they are shipped: a map's weight is the base's plus up times down."""
        return {name: (t * SCALE if name.endswith(".up") else t).detach().half() for name, t in self.tuned.items()}

    def load_adapter(self, adapter: dict[str, Tensor]) -> None:
        for name, tensor in self.tuned.items():
            tensor.data.copy_(adapter[name].float() / (SCALE if name.endswith(".up") else 1))

    def forward(self, tokens: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the screen's logit and the relations' logits for each row of tokens, which 0 pads."""
        real = tokens != 0
        state = self.base["embeddings.word_embeddings.weight"][tokens]
        state = self.norm("embeddings.LayerNorm", state + self.tuned["embeddings.token_type_embeddings.weight"][types])
        distances = self.distances(tokens.shape[1])
        for layer in range(self.config["num_hidden_layers"]):
            if layer == SCREEN_LAYERS:
                screened = self.head("screen", state, real)[:, 0]
            state = self.layer(f"encoder.layer.{layer}.", state, distances, real)
        return screened, self.head("classifier", state, real)

    def head(self, name: str, state: Tensor, real: Tensor) -> Tensor:
        mean = (state * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return functional.linear(mean, self.tuned[name + ".weight"], self.tuned[name + ".bias"]).float()

    def distances(self, length: int) -> Tensor:
        """Returns the embeddings of the distances from 1-length to length-1. Far ones share buckets."""
        buckets, farthest = self.config["position_buckets"], self.config["max_position_embeddings"] - 1
        near, distance = buckets // 2, torch.arange(1 - length, length)
        far = torch.ceil(torch.log(distance.abs().clamp(min=near) / near) / math.log(farthest / near) * (near - 1))
        bucket = torch.where(distance.abs() <= near, distance, (far.long() + near) * distance.sign())
        return self.norm("encoder.LayerNorm", self.base["encoder.rel_embeddings.weight"][bucket + buckets])

    def layer(self, prefix: str, state: Tensor, distances: Tensor, real: Tensor) -> Tensor:
        attended = self.attend(prefix + "attention.self.", state, distances, real)
        state = state + self.linear(prefix + "attention.output.dense", attended)
        state = self.norm(prefix + "attention.output.LayerNorm", state)
        expanded = functional.gelu(self.linear(prefix + "intermediate.dense", state))
        return self.norm(prefix + "output.LayerNorm", state + self.linear(prefix + "output.dense", expanded))

    def attend(self, prefix: str, state: Tensor, distances: Tensor, real: Tensor) -> Tensor:
        rows, length, hidden = state.shape
        heads = self.config["num_attention_heads"]

        def by_head(name: str, x: Tensor) -> Tensor:
            return self.linear(prefix + name, x).unflatten(-1, (heads, -1)).movedim(-2, 0).contiguous()

        def by_distance(x: Tensor, table: Tensor) -> Tensor:
            """Element i, j is row i of x times the table's row length-1-i+j."""
            products = (x.flatten(1, 2) @ table.mT).view(heads, rows, length, -1)
            strides = (*products.stride()[:2], 2 * length - 2, 1)
            return products.as_strided((heads, rows, length, length), strides, length - 1)

        query, key, value = (by_head(name + "_proj", state) for name in ("query", "key", "value"))
        scores = query @ key.mT + by_distance(query, by_head("key_proj", distances).flip(1))
        scores = scores + by_distance(key, by_head("query_proj", distances)).mT
        padding = torch.where(real, 0.0, -math.inf)[None, :, None, :]
        weights = torch.add(padding, scores, alpha=1 / math.sqrt(3 * hidden / heads)).softmax(-1)
        return (weights @ value).movedim(0, 2).flatten(2)

    def linear(self, name: str, x: Tensor) -> Tensor:
        base = self.base[name + ".weight"], self.base[name + ".bias"]
        y = LowRank.apply(x.flatten(0, -2), *base, self.tuned[name + ".up"] * SCALE, self.tuned[name + ".down"])
        return y.unflatten(0, x.shape[:-1])

    def norm(self, name: str, x: Tensor) -> Tensor:
        gain, bias = self.base[name + ".weight"], self.base[name + ".bias"]
        return functional.layer_norm(x, gain.shape, gain, bias, self.config["layer_norm_eps"])
