"""Prints what each threshold on the model's probabilities would do to the labelled pairs of dev or test."""

import argparse

import streams
from network import Judge
from pairs import Batcher, mine
from safetensors.torch import load_file
from train import ADAPTER, base_folder, labels, predict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["dev", "test"])
    pairs = [pair for pair in mine(streams.read(parser.parse_args().split)) if pair.labelled]
    folder = base_folder()
    judge = Judge(folder)
    judge.load_adapter(load_file(ADAPTER))
    probabilities, relations = predict(judge, Batcher(folder), pairs)[1].softmax(1), labels(pairs)
    updates, true = relations == 1, relations != 1
    print(f"{int(updates.sum())} updates, and {int(true.sum())} pairs whose old note must not be retired as untrue")
    print("| Least probability | Updates retired | Others retired | Right, of those from here to the next row |")
    thresholds = [0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98]
    for least, above in zip(thresholds, [*thresholds[1:], 1.1], strict=True):
        retired = probabilities[:, 1] >= least
        band = retired & (probabilities[:, 1] < above)
        shares = " | ".join(f"{retired[among].float().mean():.1%}" for among in (updates, true))
        print(f"| {least} | {shares} | {int((band & updates).sum())} of {int(band.sum())} |")


if __name__ == "__main__":
    main()
