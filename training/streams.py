"""Reads the labelled streams of notes. streams/README.md has their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent / "streams"

# In the order of the model's outputs.
RELATIONS = ["beside", "replaces", "conflict", "same", "fuller", "vaguer"]
RESTATEMENTS = {"same", "fuller", "vaguer"}


@dataclass
class Note:
    number: int
    text: str
    relations: dict[int, str]  # by the earlier note's number


@dataclass
class Stream:
    name: str
    notes: dict[int, Note] = field(default_factory=dict)
    questions: dict[int, str] = field(default_factory=dict)  # by the number of the note that was replaced

    def with_live_notes(self) -> Iterator[tuple[Note, list[Note]]]:
        """Yields each note with the earlier ones that a perfect judge would have left live."""
        live: dict[int, Note] = {}
        for note in self.notes.values():
            yield note, list(live.values())
            for number, relation in note.relations.items():
                if relation in ("replaces", "fuller"):
                    live.pop(number, None)
            if not {"same", "vaguer"} & set(note.relations.values()):
                live[note.number] = note


def read(split: str, pattern: str = "*") -> list[Stream]:
    """Returns the streams in the files of train, dev or test whose names match the pattern."""
    streams: list[Stream] = []
    for path in sorted((FOLDER / split).glob(pattern + ".txt")):
        for row, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            try:
                if line.startswith("#"):
                    streams.append(Stream(f"{path.stem}:{row}"))
                elif line.strip():
                    add_line(streams[-1], line)
            except (ValueError, IndexError) as error:
                raise SystemExit(f"{path}:{row}: {error}") from error
    return [stream for stream in streams if stream.notes]


def add_line(stream: Stream, line: str) -> None:
    head, text = (part.strip() for part in line.split("|", 1))
    first, *words = re.split(r"[\s,]+", head)
    if first == "?":
        stream.questions[int(words[0])] = text
        return
    note, relation = Note(int(first), text, {}), ""
    for word in words:
        if word in RELATIONS:
            relation = word
        elif relation and int(word) in stream.notes:
            note.relations[int(word)] = relation
        else:
            raise ValueError(f"{word} is neither a relation nor an earlier note after one")
    if note.number in stream.notes:
        raise ValueError(f"there is already a note {note.number}")
    stream.notes[note.number] = note
