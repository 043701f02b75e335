"""Records what Hugging Face's own DeBERTa and tokenizer give under the adapter, for internal/model's tests."""

import json

import torch
from network import SCREEN_LAYERS
from pairs import Batcher, Pair
from safetensors.torch import load_file
from torch.nn import functional
from train import ADAPTER, base_folder
from transformers import AutoModel

TESTDATA = ADAPTER.parent / "testdata"
LONG = " ".join(f"Step {i} of the rollout waits for queue {i + 1} to drain." for i in range(9))
COSINE, CROWD = 0.4, 0.3
PAIRS = [
    ("Feature flags live in config/flags.yml", "Flags are served by Unleash; the YAML file is gone"),
    ("The user lives in Oslo", "The user lives in Lima"),
    ("User likes jazz.", "User likes techno."),
    ("The team holds no meetings on Wednesdays.", "Wednesday is the team's meeting-free day."),
    ("Backups go to cold storage", "Backups go to cold storage in Frankfurt, every night"),
    ("Deploys are frozen on Fridays", "The mobile app is written in Kotlin"),
    ("Der Server läuft auf Port 8080.", "数据库端口是 5433"),
    (LONG + " It takes 5 minutes.", LONG + " It takes 8 minutes."),  # far enough for distances to share buckets
]


def main() -> None:
    folder, adapter = base_folder(), {name: tensor.float() for name, tensor in load_file(ADAPTER).items()}
    model, batcher = AutoModel.from_pretrained(folder).eval().requires_grad_(False), Batcher(folder)
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        model.get_parameter(name + ".weight").add_(adapter[name + ".up"] @ adapter[name + ".down"])
    relations, close = [], torch.tensor([COSINE, CROWD])
    for old, new in PAIRS:
        tokens, types = map(torch.tensor, batcher.frame(Pair(old, new, "")))
        inputs = model.embeddings.word_embeddings(tokens) + adapter["embeddings.token_type_embeddings.weight"][types]
        states = model(inputs_embeds=inputs[None], output_hidden_states=True).hidden_states
        screen, logits = (
            functional.linear(states[layer][0].mean(0), adapter[head + ".weight"], adapter[head + ".bias"])
            + adapter[head + ".closeness"] @ close
            for head, layer in [("screen", SCREEN_LAYERS), ("classifier", -1)]
        )
        relations.append({"old": old, "new": new, "screen": screen.sigmoid().item(), "p": logits.softmax(0).tolist()})
    texts = json.loads((TESTDATA / "texts.json").read_text(encoding="utf-8"))
    ids = [" ".join(map(str, batcher.tokenizer.encode(text, add_special_tokens=False).ids)) for text in texts]
    record = json.dumps(
        {"cosine": COSINE, "crowd": CROWD, "relations": relations, "ids": ids}, indent=1, ensure_ascii=False
    )
    (TESTDATA / "judge.json").write_text(record + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
