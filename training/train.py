"""Trains the judge's adapter on streams/train."""

import argparse
import os
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import streams
import torch
from huggingface_hub import snapshot_download
from network import Judge
from pairs import Batcher, Pair, implied, mine
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

BASE = "cross-encoder/nli-deberta-v3-xsmall"
ADAPTER = Path(__file__).parent.parent / "internal/model/judge_adapter.safetensors"
WORKERS = 2
BATCH = 16
# A round takes this many labelled pairs, reads POOL neighbours, and trains on the HARD ones among them too.
ROUND, POOL, HARD = 320, 704, 224
# After the first pass, a labelled pair whose loss was under this mostly sits out.
LEARNT = 0.15
# Where the processor has instructions for bfloat16, training with them is much faster.
BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass
class Phase:
    rounds: int  # for each worker
    learning_rate: float
    contrast_repeats: int  # how often a pass has each pair of the contrast sets
    other_share: float  # how much of the other labelled pairs it has
    smoothing: float  # of the labels


# Whole streams teach what a store is like. The contrast sets then teach the plain cases, which streams seldom have.
PHASES = [Phase(60, 1e-3, 0, 1, 0), Phase(26, 5e-4, 2, 0.5, 0.02)]


def base_folder(name: str = BASE) -> Path:
    return Path(snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"]))


def labels(pairs: list[Pair]) -> Tensor:
    return torch.tensor([streams.RELATIONS.index(pair.relation) for pair in pairs])


def closeness(pairs: list[Pair]) -> Tensor:
    return torch.tensor([[pair.cosine, pair.crowd] for pair in pairs], dtype=torch.float)


@torch.no_grad()  # type: ignore[untyped-decorator]
def predict(judge: Judge, batcher: Batcher, pairs: list[Pair]) -> tuple[Tensor, Tensor]:
    """Returns the screen's logit and the relations' logits for each pair."""
    screened, logits = torch.empty(len(pairs)), torch.empty(len(pairs), len(streams.RELATIONS))
    for indexes, tokens, types in batcher.batches(pairs, 32):
        screened[indexes], logits[indexes] = judge(tokens, types)
    close = closeness(pairs)
    return screened + close @ judge.tuned["screen.closeness"][0], logits + close @ judge.tuned["classifier.closeness"].T


def draw(pairs: list[Pair], weights: Tensor, count: int) -> list[Pair]:
    return [pairs[i] for i in torch.multinomial(weights, min(count, len(pairs)))]


class Worker:
    """Trains on its share of the labelled pairs. Workers update one set of weights, without locks."""

    def __init__(
        self, judge: Judge, batcher: Batcher, phase: Phase, labelled: list[Pair], neighbours: list[Pair]
    ) -> None:
        self.phase = phase
        self.judge, self.batcher, self.labelled, self.neighbours = judge, batcher, labelled, neighbours
        self.optimizer = torch.optim.AdamW(judge.tuned.values(), betas=(0.9, 0.99), weight_decay=0.01, fused=True)
        self.losses: dict[int, float] = {}  # each pair's latest, by its id()

    def run(self, seed: int) -> None:
        random.seed(seed)
        torch.manual_seed(seed)
        began, due, rounds = time.monotonic(), self.due(), self.phase.rounds
        for done in range(rounds):
            pairs = [next(due) for _ in range(ROUND)] + self.hard_neighbours(
                trained=done >= 2 or self.phase != PHASES[0]
            )
            batches = self.batcher.batches(pairs, BATCH)
            for step, (indexes, tokens, types) in enumerate(batches, 1):
                progress = (done + step / len(batches)) / rounds
                schedule = min(progress / 0.03, (1 - progress) / 0.7, 1)
                self.optimizer.param_groups[0]["lr"] = self.phase.learning_rate * schedule
                self.step([pairs[i] for i in indexes], tokens, types)
            loss, minutes = fmean(self.losses[id(pair)] for pair in pairs), (time.monotonic() - began) / 60
            print(f"worker {seed}, round {done + 1} of {rounds}, {minutes:.1f} min: loss {loss:.3f}", flush=True)

    def due(self) -> Iterator[Pair]:
        while True:
            random.shuffle(self.labelled)
            yield from (p for p in self.labelled if self.losses.get(id(p), 1) > LEARNT or random.random() < 0.35)

    def hard_neighbours(self, trained: bool) -> list[Pair]:
        """Favours the near ones and, once the model has learnt something, those that it gets wrong."""
        pool = draw(self.neighbours, closeness(self.neighbours)[:, 0] ** 2, POOL if trained else HARD)
        if not trained:
            return pool
        with torch.autocast("cpu", enabled=BFLOAT16):
            logits = predict(self.judge, self.batcher, pool)[1]
        return draw(pool, 1.05 - logits.softmax(1)[:, 0], HARD)

    def step(self, pairs: list[Pair], tokens: Tensor, types: Tensor) -> None:
        with torch.autocast("cpu", enabled=BFLOAT16):
            (screened, logits), targets = self.judge(tokens, types), labels(pairs)
        losses = functional.cross_entropy(logits, targets, reduction="none", label_smoothing=self.phase.smoothing)
        screen_loss = functional.binary_cross_entropy_with_logits(screened, (targets > 0).float())
        self.optimizer.zero_grad()
        (losses.mean() + 0.3 * screen_loss).backward()
        torch.nn.utils.clip_grad_norm_(self.judge.tuned.values(), 1)
        self.optimizer.step()
        self.losses.update(zip(map(id, pairs), losses.tolist(), strict=True))


def train(judge: Judge, batcher: Batcher, data: list[streams.Stream], phase: Phase) -> None:
    data = [stream for stream in data if phase.contrast_repeats or not stream.name.startswith("contrasts")]
    mined, extra = mine(data), list(implied(data))
    contrasts = [pair for pair in mined if pair.labelled and pair.stream.startswith("contrasts")]
    others = [pair for pair in mined if pair.labelled and not pair.stream.startswith("contrasts")]
    others += random.sample(extra, len(extra) // 2)
    labelled = contrasts * phase.contrast_repeats + random.sample(others, int(len(others) * phase.other_share))
    neighbours = [pair for pair in mined if not pair.labelled]
    print(f"{len(labelled)} labelled pairs, and {len(neighbours)} neighbours", flush=True)
    workers = [Worker(judge, batcher, phase, labelled[i::WORKERS], neighbours[i::WORKERS]) for i in range(WORKERS)]
    torch.multiprocessing.start_processes(lambda i: workers[i].run(i), nprocs=WORKERS, start_method="fork")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default=BASE, help="a DeBERTa-v3 on huggingface.co")
    parser.add_argument("--start", type=Path, help="an adapter of the first phase, which is then skipped")
    parser.add_argument("--out", type=Path, default=ADAPTER)
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)  # threads do not survive a fork
    random.seed(1)
    torch.manual_seed(1)
    folder = base_folder(options.base)
    judge = Judge(folder)
    if options.start:
        judge.load_adapter(load_file(options.start))
    for phase in PHASES[1:] if options.start else PHASES:
        train(judge, Batcher(folder), streams.read("train"), phase)
    save_file(judge.adapter(), options.out)


if __name__ == "__main__":
    main()
