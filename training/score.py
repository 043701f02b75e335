"""Scores a built memweir on the streams of dev or test, over its HTTP API, and fails if it misses a target."""

import argparse
import json
import os
import subprocess
import tempfile
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streams
from streams import RESTATEMENTS, Stream

# The least and the most of each figure: a percentage of its pairs or lines, or the mean count in a stream of notes.
TARGETS: dict[str, tuple[float, float]] = {
    "pairs: updates retired": (60, 100),
    "pairs: updates noticed": (90, 100),
    "pairs: updates skipped": (0, 1),
    "pairs: true facts lost": (0, 2),
    "pairs: true facts flagged": (0, 12),
    "pairs: restatements that leave one memory": (70, 100),
    "notes: updates retired": (12, 25),
    "notes: true facts lost": (0, 2),
    "notes: false flags": (0, 10),
    "notes: stale facts served unwarned": (0, 6),
    "sound: lines flagged": (0, 5),
    "sound: lines lost": (0, 2),
}


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token

    def post(self, route: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": "Bearer " + self.token, "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/v2/default/{route}", json.dumps(body).encode(), headers)
        with urllib.request.urlopen(request) as response:
            return json.load(response)


@contextmanager
def serving(binary: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "MEMWEIR_DATA_DIR": folder, "MEMWEIR_LOG_LEVEL": "warn"}
        subprocess.run([binary, "init", "--fetch-model"], env=env, check=True, stdout=subprocess.DEVNULL)
        command: list[str | Path] = [binary, "serve", "--addr", "127.0.0.1:0", "--json"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                url = json.loads(process.stdout.readline())["url"]
                yield Server(url, (Path(folder) / "admin.token").read_text().strip())
            finally:
                process.terminate()


class Run:
    """One stream, absorbed a note at a time into a project of its own. The sets hold (new, old) note numbers."""

    def __init__(self, server: Server, stream: Stream, project: str) -> None:
        self.server, self.stream, self.project = server, stream, project
        self.numbers: dict[int, int] = {}  # by memory id
        self.retired: set[tuple[int, int]] = set()
        self.skipped: set[tuple[int, int]] = set()
        self.flagged: set[tuple[int, int]] = set()
        self.near: set[tuple[int, int]] = set()
        for note in stream.notes.values():
            decision = server.post("absorb", {"facts": [note.text], "project": project})["decisions"][0]
            if decision["action"] == "skipped":
                self.skipped.add((note.number, self.numbers[decision["memory_id"]]))
                continue
            self.numbers[decision["memory_id"]] = note.number
            self.retired |= {(note.number, self.numbers[old]) for old in decision["supersedes"]}
            self.flagged |= {(note.number, self.numbers[c["old"]["id"]]) for c in decision["conflicts"]}
            self.near |= {(note.number, self.numbers[near["id"]]) for near in decision.get("near", [])}

    def labelled(self, *relations: str) -> set[tuple[int, int]]:
        notes = self.stream.notes.values()
        return {(n.number, old) for n in notes for old, relation in n.relations.items() if relation in relations}

    def with_restatements(self, pairs: set[tuple[int, int]]) -> set[tuple[int, int]]:
        """Adds the same pairs with a restatement in the old note's place, which is as stale as that note."""
        restating = self.labelled(*RESTATEMENTS)
        either_way = restating | {(old, new) for new, old in restating}
        return pairs | {(new, other) for new, old in pairs for one, other in either_way if one == old}

    def stale(self, number: int, at: int) -> bool:
        return any(old == number and new <= at for new, old in self.with_restatements(self.labelled("replaces")))

    def lost(self) -> set[tuple[int, int]]:
        """Returns the retirements and skips that took away something true."""
        retired = {
            (new, old) for new, old in self.retired - self.labelled("same", "fuller") if not self.stale(old, new)
        }
        return retired | (self.skipped - self.labelled("same", "vaguer", "replaces"))

    def false_flags(self) -> set[tuple[int, int]]:
        return {(new, old) for new, old in self.flagged - self.labelled("conflict") if not self.stale(old, new)}

    def served_unwarned(self) -> int:
        """Counts the questions whose first three hits have the replaced note, with no conflict shown on it."""
        count = 0
        for number, query in self.stream.questions.items():
            hits = self.server.post("search", {"query": query, "project": self.project, "limit": 3})["results"]
            count += any(self.numbers[hit["id"]] == number and not hit.get("conflicts") for hit in hits)
        return count


def tally(kind: str, run: Run) -> dict[str, tuple[int, int]]:
    """Returns each figure's count in this run, and what that is out of."""
    updates, restatements = run.labelled("replaces"), run.labelled(*RESTATEMENTS)
    if kind == "sound":
        lines = len(run.stream.notes)
        return {"lines flagged": (len({new for new, _ in run.flagged}), lines), "lines lost": (len(run.lost()), lines)}
    true = len(run.labelled("beside", "conflict")) if kind == "pairs" else len(run.stream.notes)
    figures = {
        "updates retired": (len(updates & run.retired), len(updates)),
        "updates noticed": (len(updates & (run.retired | run.flagged)), len(updates)),
        "updates noticed or shown as near": (len(updates & (run.retired | run.flagged | run.near)), len(updates)),
        "updates skipped": (len(updates & run.skipped), len(updates)),
        "true facts lost": (len(run.lost() - restatements), true),
        "restatements that leave one memory": (len(restatements & (run.retired | run.skipped)), len(restatements)),
        "restatements that lose a detail": (len(restatements & run.lost()), len(restatements)),
    }
    if kind == "pairs":
        return figures | {"true facts flagged": (len(run.flagged & run.labelled("beside")), true)}
    return figures | {
        "false flags": (len(run.false_flags()), true),
        "stale facts served unwarned": (run.served_unwarned(), len(run.stream.questions)),
    }


def report(server: Server, split: str, kind: str) -> list[str]:
    """Prints the figures of one kind of stream, and returns those that miss their targets."""
    counts, totals = Counter[str](), Counter[str]()
    chosen, missed = streams.read(split, kind + "*"), []
    for i, stream in enumerate(chosen):
        for figure, (count, total) in tally(kind, Run(server, stream, f"{kind}-{i}")).items():
            counts[f"{kind}: {figure}"] += count
            totals[f"{kind}: {figure}"] += total
    for name, total in totals.items():
        percent, each = 100 * counts[name] / max(total, 1), counts[name] / len(chosen)
        value, shown = (each, f"{each:.1f} a stream") if kind == "notes" else (percent, f"{percent:.1f}%")
        least, most = TARGETS.get(name, (value, value))
        missed += [name] if not least <= value <= most else []
        target = f"target {least} to {most}" if name in TARGETS else ""
        print(f"{name:46} {counts[name]:4} of {total:<4} {shown:>14}   {target}", flush=True)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("split", choices=["dev", "test"])
    options = parser.parse_args()
    with serving(options.binary.resolve()) as server:
        missed = [name for kind in ("pairs", "notes", "sound") for name in report(server, options.split, kind)]
    if missed:
        raise SystemExit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
