"""Calibrates a newly trained adapter on streams/dev, in place.

Training sees far more hard pairs than absorb does, and no cosine. So each head gets a temperature, a bias, and
weights for a pair's cosine and crowd, fitted to all the candidates that absorb would find.
"""

import streams
import torch
from network import Judge
from pairs import Batcher, mine
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from train import ADAPTER, base_folder, closeness, labels, predict


def fit(logits: Tensor, close: Tensor, targets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the scale, the shifts and the closeness weights that make the logits' probabilities likeliest."""
    outputs = logits.shape[1]
    scale, shift, weights = (t.requires_grad_() for t in (torch.ones(1), torch.zeros(outputs), torch.zeros(outputs, 2)))
    optimizer = torch.optim.LBFGS([scale, shift, weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        fitted = logits * scale + shift + close @ weights.T
        if outputs == 1:
            fitted = functional.pad(fitted, (1, 0))
        total = functional.cross_entropy(fitted, targets, reduction="sum") + 0.02 * weights.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return scale.detach(), shift.detach(), weights.detach()


def fold(judge: Judge, head: str, scale: Tensor, shift: Tensor, weights: Tensor) -> None:
    judge.tuned[head + ".weight"].data.mul_(scale)
    judge.tuned[head + ".bias"].data.mul_(scale).add_(shift)
    judge.tuned[head + ".closeness"].data.mul_(scale).add_(weights)


def main() -> None:
    folder, pairs = base_folder(), mine(streams.read("dev"))
    judge = Judge(folder)
    judge.load_adapter(load_file(ADAPTER))
    (screened, logits), close, targets = predict(judge, Batcher(folder), pairs), closeness(pairs), labels(pairs)
    fold(judge, "screen", *fit(screened[:, None], close, (targets > 0).long()))
    fold(judge, "classifier", *fit(logits, close, targets))
    save_file(judge.adapter(), ADAPTER)


if __name__ == "__main__":
    main()
