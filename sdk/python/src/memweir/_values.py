"""Keeps a framework's JSON values in memories, for the adapters.

A memory's text is what a search finds it by. The value is in its metadata, as `packed`: compressed and in hex digits,
which neither redaction nor the server's canonical JSON changes. A large value is instead in parts, memories that
are written before the one that names them. They are deleted at once, so that no search or list shows them.
"""

import hashlib
import json
import re
import uuid
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from ._client import AsyncMemweir, Memweir, blocking
from ._errors import MemweirError

PAGE_SIZE = 1000

_PART_TYPE = "value_part"
_PART_DIGITS = 200_000  # Metadata holds 256 KiB.
_TEXT_CHARS = 10_000  # A memory holds 50,000, and redaction can make a text longer.


def pack(value: Any) -> str:
    return zlib.compress(json.dumps(value).encode()).hex()


def unpack(packed: str) -> Any:
    return json.loads(zlib.decompress(bytes.fromhex(packed)))


def digest(*names: Any) -> str:
    """Returns what a filter finds the names by, whatever their length and characters."""
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:32]


def searchable(text: str, otherwise: str) -> str:
    """Returns a text that the server takes as a memory's."""
    text = text[:_TEXT_CHARS].replace("\0", " ").encode(errors="replace").decode()
    return text if re.search(r"\w", text) else otherwise


def lines(value: Any, label: str = "") -> Iterator[str]:
    """Yields a JSON value's texts and numbers, each after its key, by which the server may recognise a secret."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from lines(inner, f"{key}: ")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from lines(inner, label)
    elif value is not None:
        yield f"{label}{value}"


class Values:
    """Writes values as metadata, and reads them back."""

    def __init__(self, memory: Memweir | AsyncMemweir, project: str | None, redact: bool) -> None:
        self.memory, self.project, self._redact = blocking(memory), project, redact

    def write(self, value: Any, subjects: list[str] | None) -> dict[str, Any]:
        """Returns the metadata that holds the value, after storing any parts."""
        if self._redact:
            return {"json": [value]}  # in a list, so that the key is no label of a secret
        packed = pack(value)
        if len(packed) <= _PART_DIGITS:
            return {"packed": packed}
        whole, starts = uuid.uuid4().hex, range(0, len(packed), _PART_DIGITS)
        for start in starts:
            metadata = {
                "type": _PART_TYPE,
                "claim_key": f"{whole}-{start}",
                "whole": whole,
                "start": start,
                "packed": packed[start : start + _PART_DIGITS],
            }
            part = self.memory.create_memory(
                "Part of a value", metadata=metadata, project=self.project, subjects=subjects
            )
            self.memory.delete_memory(part.memory.id, reason="It is read only through its value's memory.")
        return {"parts_of": whole, "parts": len(starts)}

    def read(self, metadata: Mapping[str, Any]) -> Any:
        """Returns the value of metadata that write has returned."""
        if "json" in metadata:
            return metadata["json"][0]
        if "packed" in metadata:
            return unpack(metadata["packed"])
        found = self.memory.iter_memories(type=_PART_TYPE, metadata={"whole": metadata["parts_of"]}, all_states=True)
        parts = {part.metadata["start"]: part.metadata["packed"] for part in found}
        if len(parts) != metadata["parts"]:
            raise MemweirError(f"a value has {len(parts)} of its {metadata['parts']} parts; the others were purged")
        return unpack("".join(packed for _, packed in sorted(parts.items())))
