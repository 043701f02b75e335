"""Record what Hugging Face's libraries give, for internal/model's tests.

Needs sentence-transformers. From the repository's root:

    python scripts/reference/generate.py
"""

import base64
import hashlib
import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

TESTDATA = Path(__file__).resolve().parents[2] / "internal/model/testdata"
TEXTS: list[str] = json.loads((TESTDATA / "texts.json").read_text(encoding="utf-8"))

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Each model's prefix for documents.
ENCODERS: dict[str, str] = {
    "sentence-transformers/all-MiniLM-L6-v2": "",
    "sentence-transformers/all-MiniLM-L12-v2": "",
    "intfloat/e5-small-v2": "passage: ",
    MULTILINGUAL: "",
}
TOKENIZERS: list[str] = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-multilingual-cased",
]


def spaced(ids: list[int]) -> str:
    return " ".join(map(str, ids))


def vectors(name: str, prefix: str) -> list[str]:
    """Each text's unit vector times 32767, as little-endian int16 in base64."""
    model = SentenceTransformer(name, device="cpu")
    rows = model.encode([prefix + text for text in TEXTS], normalize_embeddings=True)
    return [base64.b64encode((row * 32767).round().astype("<i2").tobytes()).decode() for row in rows]


def logits() -> list[float]:
    """The reranker's logit for each text as the answer to the first, and for the first as the answer to each."""
    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu", max_length=256)
    pairs = [pair for text in TEXTS for pair in ((TEXTS[0], text), (text, TEXTS[0]))]
    return [round(float(logit), 4) for logit in model.predict(pairs, activation_fn=lambda x: x)]


def plane_digest(tokenizer: Tokenizer, plane: int) -> str:
    """A hash of the ids of every character of a Unicode plane, each inside a word."""
    points = range(plane << 16, (plane + 1) << 16)
    text = " ".join(f"a{chr(point)}b" for point in points if not 0xD800 <= point <= 0xDFFF)
    return hashlib.sha256(spaced(tokenizer.encode(text).ids).encode()).hexdigest()


def tokens(name: str) -> dict[str, list[str]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return {
        "ids": [spaced(tokenizer.encode(text).ids) for text in TEXTS],
        "planes": [plane_digest(tokenizer, plane) for plane in range(17)],
    }


def write(file: str, value: object) -> None:
    (TESTDATA / file).write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write("tokens.json", {name: tokens(name) for name in TOKENIZERS})
    write("unigram_tokens.json", tokens(MULTILINGUAL))
    write("vectors.json", {name: vectors(name, prefix) for name, prefix in ENCODERS.items()})
    write("logits.json", logits())
