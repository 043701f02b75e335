"""A session of the OpenAI Agents SDK in memweir. It needs the extra `openai-agents`."""

import asyncio
import json
import uuid
from collections.abc import Iterator
from itertools import islice
from typing import Any

from agents import TResponseInputItem
from agents.memory import SessionABC, SessionSettings

from . import params, types
from ._client import AsyncMemweir, Memweir
from ._subject import check_subject
from ._values import PAGE_SIZE, Values, digest, lines, searchable

_TYPE = "agent_session_item"
_BATCH_ENTRIES, _BATCH_BYTES = 100, 1_000_000


class MemweirSession(SessionABC):
    """A transcript whose items are memories, for `Runner.run(agent, text, session=MemweirSession("chat-7", memory))`."""

    session_id: str
    session_settings: SessionSettings | None

    def __init__(
        self,
        session_id: str,
        memory: Memweir | AsyncMemweir,
        *,
        subject: str | None = None,
        project: str | None = None,
        session_settings: SessionSettings | None = None,
        redact: bool = False,
    ) -> None:
        """Open a session, which is empty if it is new.

        Args:
            session_id: Any text. Each subject and project has its own session of that id.
            memory: The client, of either kind.
            subject: Whom the items are about, so that the person's searches, export and erasure cover them.
            project: The project of the items.
            session_settings: Its limit is that of get_items.
            redact: Lets the server take secrets out of the items too, and not only out of the text that is searched.
        """
        self.session_id, self.session_settings = session_id, session_settings
        self._values = Values(memory, project, redact)
        self._memory, self._project = self._values.memory, project
        self._subjects = None if subject is None else [check_subject(subject)]

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        """Return the latest items, or all, oldest first."""
        if limit is None and self.session_settings:
            limit = self.session_settings.limit
        return await asyncio.to_thread(lambda: [self._values.read(memory.metadata) for memory in self._latest(limit)])

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        """Append items. Up to 100 of them, within a megabyte, are one commit."""
        await asyncio.to_thread(self._add, items)

    async def pop_item(self) -> TResponseInputItem | None:
        """Remove the newest item and return it, or None. Of several callers, only one gets each item."""
        return await asyncio.to_thread(self._pop)

    async def clear_session(self) -> None:
        """Remove all items, newest first. They stay in the store as deleted memories."""
        await asyncio.to_thread(self._clear)

    def _labels(self) -> dict[str, Any]:
        return {"type": _TYPE, "transcript": digest(self.session_id, self._subjects, self._project)}

    def _latest(self, limit: int | None) -> list[types.ListedMemory]:
        if limit is not None and limit < 0:  # as SQLiteSession takes it
            limit = None
        found = self._memory.iter_memories(metadata=self._labels(), page_size=min(limit or PAGE_SIZE, PAGE_SIZE))
        # A boosted memory is listed first, however old it is.
        boosted: list[types.ListedMemory] = []
        plain: list[types.ListedMemory] = []
        for memory in found if limit != 0 else ():
            (boosted if memory.boost else plain).append(memory)
            if len(plain) == limit:
                break
        return list(islice(sorted(boosted + plain, key=lambda memory: -memory.id), limit))[::-1]

    def _add(self, items: list[TResponseInputItem]) -> None:
        entries: list[params.CreateBatchEntry] = []
        for item in items:
            # With a claim key of its own, a repeated message is no duplicate to merge, or for an import to leave out.
            metadata = self._values.write(item, self._subjects) | self._labels() | {"claim_key": uuid.uuid4().hex}
            entries.append({"content": _text(item), "metadata": metadata})
        for batch in _batches(entries):
            self._memory.create_batch(batch, project=self._project, subjects=self._subjects)

    def _pop(self) -> TResponseInputItem | None:
        while newest := self._latest(1):
            item: TResponseInputItem = self._values.read(newest[0].metadata)
            if self._memory.delete_memory(newest[0].id).changed:
                return item
        return None

    def _clear(self) -> None:
        for memory in reversed(self._latest(None)):
            self._memory.delete_memory(memory.id)


def _text(item: Any) -> str:
    """Returns a message as its role and its text, and a tool's call or result as its fields."""
    content = item.get("content")
    if isinstance(content, list):
        content = "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    if content and "role" in item:
        text = f"{item['role']}: {content}"
    else:
        text = "\n".join(lines({field: item.get(field) for field in ("type", "name", "arguments", "output")}))
    return searchable(text, "An item of an agent's session")


def _batches(entries: list[params.CreateBatchEntry]) -> Iterator[list[params.CreateBatchEntry]]:
    batch: list[params.CreateBatchEntry] = []
    total = 0
    for entry in entries:
        size = len(json.dumps(entry))
        if batch and (len(batch) == _BATCH_ENTRIES or total + size > _BATCH_BYTES):
            yield batch
            batch, total = [], 0
        batch.append(entry)
        total += size
    if batch:
        yield batch
