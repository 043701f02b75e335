"""Turns streams into the pairs that the judge is asked about, and those into tokens."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from streams import Stream
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
# As absorb finds its candidates.
FLOOR = 0.2
CANDIDATES = 5
TEXT_TOKENS = 126
CLS, SEP = 1, 2


@dataclass
class Pair:
    old: str
    new: str
    relation: str
    labelled: bool = True  # or else it is only a near neighbour
    stream: str = ""
    cosine: float = 0
    crowd: float = 0  # the mean cosine of the new note's other nearest notes, with 0 for each that is lacking


def embed(texts: list[str]) -> dict[str, Tensor]:
    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER).eval()
    texts = sorted(set(texts), key=len)
    vectors: dict[str, Tensor] = {}
    for first in range(0, len(texts), 64):
        batch = texts[first : first + 64]
        inputs = tokenizer(batch, padding=True, truncation=True, max_length=256, return_tensors="pt")
        with torch.no_grad():
            sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        vectors.update(zip(batch, torch.nn.functional.normalize(sums), strict=True))
    return vectors


def mine(streams: list[Stream]) -> list[Pair]:
    """Returns each labelled pair, and each note with its nearest live notes, as absorb finds its candidates."""
    vectors = embed([note.text for stream in streams for note in stream.notes.values()])
    pairs = []
    for stream in streams:
        for note, live in stream.with_live_notes():
            near = sorted(((float(vectors[old.text] @ vectors[note.text]), old.number) for old in live), reverse=True)
            for rank, (cosine, number) in enumerate(near):
                relation = note.relations.get(number)
                if relation or rank < CANDIDATES and cosine >= FLOOR:
                    others = [max(0, other) for other, n in near[:CANDIDATES] if n != number][: CANDIDATES - 1]
                    old, crowd = stream.notes[number].text, sum(others) / (CANDIDATES - 1)
                    pairs.append(Pair(old, note.text, relation or "beside", bool(relation), stream.name, cosine, crowd))
    return pairs


def implied(streams: list[Stream]) -> Iterator[Pair]:
    """Yields the pairs that follow from the labels: a restatement read backwards, and one in place of what it restates."""
    converse = {"same": "same", "fuller": "vaguer", "vaguer": "fuller"}
    for stream in streams:
        rewordings: dict[int, str] = {}
        for note in stream.notes.values():
            for number, relation in note.relations.items():
                if relation in converse:
                    yield Pair(note.text, stream.notes[number].text, converse[relation])
                elif number in rewordings:
                    yield Pair(rewordings[number], note.text, relation)
                if relation == "same":
                    rewordings[number] = note.text


class Batcher:
    """Tokenizes pairs as internal/model does, and groups those of like length."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True

    def frame(self, pair: Pair) -> tuple[list[int], list[int]]:
        old, new = (self.tokenizer.encode(t, add_special_tokens=False).ids[:TEXT_TOKENS] for t in (pair.old, pair.new))
        types = [0, *(int(token in new) for token in old), 0, *(2 + int(token in old) for token in new), 2]
        return [CLS, *old, SEP, *new, SEP], types

    def batches(self, pairs: list[Pair], size: int) -> list[tuple[list[int], Tensor, Tensor]]:
        """Returns the indexes, tokens and types of each batch, in a random order."""
        framed = [self.frame(pair) for pair in pairs]
        order = sorted(range(len(pairs)), key=lambda i: len(framed[i][0]) + random.uniform(0, 3))
        batches = []
        for indexes in (order[first : first + size] for first in range(0, len(order), size)):
            tokens, types = (
                pad_sequence([torch.tensor(framed[i][part]) for i in indexes], batch_first=True) for part in (0, 1)
            )
            batches.append((indexes, tokens, types))
        random.shuffle(batches)
        return batches
