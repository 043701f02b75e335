"""One user's memory."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from . import types
from ._export import AsyncExport, Export
from ._operations import AsyncOperations, Operations

Messages: TypeAlias = str | Mapping[str, Any] | Sequence[Mapping[str, Any]]

_QUERY_CHARS = 2000


def check_subject(name: str) -> str:
    """Refuses a missing name, with which a request would be about everybody."""
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f"a subject's name must be a text that is not blank, not {name!r}")
    return name


def cut_query(text: str | None) -> str:
    """Returns as much of a message as the server takes as a query. Of a long one, that is the start and the end."""
    text, half = (text or "").strip(), _QUERY_CHARS // 2
    return text if len(text) <= _QUERY_CHARS else f"{text[: half - 1]} {text[-half:]}"


class _Bound:
    name: str
    project: str | None

    def _bind(self, name: str, project: str | None) -> None:
        self.name, self.project = check_subject(name), project

    def _options(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"project": self.project} | options

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


def _messages(messages: Messages) -> Sequence[Mapping[str, Any]]:
    if isinstance(messages, str):
        return [{"role": "user", "content": messages}]
    return [messages] if isinstance(messages, Mapping) else messages


def _facts(facts: str | Sequence[str]) -> Sequence[str]:
    return [facts] if isinstance(facts, str) else facts


def _text(pack: types.GetContextReply) -> str:
    return pack.text if pack.text and pack.ids else ""


class Subject(_Bound):
    """The memory of one user, from `Memweir.subject`. Further options are those of the client's method.

    All that it writes is about that subject. It reads those memories and, unless `subject_only=True`, the ones about nobody.
    """

    def __init__(self, memory: Operations, name: str, project: str | None = None) -> None:
        self._memory = memory
        self._bind(name, project)

    def add(self, messages: Messages, *, thread: str = "main", **options: Any) -> types.AppendTurnsReply:
        """Add messages to a conversation, as `append_turns` does. A text is one message of the user's."""
        return self._memory.append_turns(thread, _messages(messages), subjects=[self.name], **self._options(options))

    def absorb(self, facts: str | Sequence[str], **options: Any) -> types.AbsorbReply:
        """Absorb facts, which may supersede earlier ones."""
        return self._memory.absorb(_facts(facts), subjects=[self.name], **self._options(options))

    def search(self, query: str, **options: Any) -> types.SearchReply:
        """Find facts and messages."""
        return self._memory.search(query, subject=self.name, **self._options(options))

    def context(self, query: str | None = None, **options: Any) -> str:
        """Return the text of `get_context`, ready for a prompt, or "" if it has no memory. A long query is cut."""
        pack = self._memory.get_context(cut_query(query), subject=self.name, format="text", **self._options(options))
        return _text(pack)

    def export(self, *, vectors: bool = False) -> Export:
        """Export all about the subject, in every project."""
        return self._memory.export_subject(self.name, vectors=vectors)

    def erase(self, *, dry_run: bool = False) -> types.EraseSubjectReply:
        """Destroy all about the subject, in every project, for good. Needs the role admin."""
        return self._memory.erase_subject(self.name, dry_run=dry_run)


class AsyncSubject(_Bound):
    """A Subject for asyncio, from `AsyncMemweir.subject`."""

    def __init__(self, memory: AsyncOperations, name: str, project: str | None = None) -> None:
        self._memory = memory
        self._bind(name, project)

    async def add(self, messages: Messages, *, thread: str = "main", **options: Any) -> types.AppendTurnsReply:
        """Add messages to a conversation, as `append_turns` does. A text is one message of the user's."""
        options = self._options(options)
        return await self._memory.append_turns(thread, _messages(messages), subjects=[self.name], **options)

    async def absorb(self, facts: str | Sequence[str], **options: Any) -> types.AbsorbReply:
        """Absorb facts, which may supersede earlier ones."""
        return await self._memory.absorb(_facts(facts), subjects=[self.name], **self._options(options))

    async def search(self, query: str, **options: Any) -> types.SearchReply:
        """Find facts and messages."""
        return await self._memory.search(query, subject=self.name, **self._options(options))

    async def context(self, query: str | None = None, **options: Any) -> str:
        """Return the text of `get_context`, ready for a prompt, or "" if it has no memory. A long query is cut."""
        options = self._options(options)
        return _text(await self._memory.get_context(cut_query(query), subject=self.name, format="text", **options))

    async def export(self, *, vectors: bool = False) -> AsyncExport:
        """Export all about the subject, in every project."""
        return await self._memory.export_subject(self.name, vectors=vectors)

    async def erase(self, *, dry_run: bool = False) -> types.EraseSubjectReply:
        """Destroy all about the subject, in every project, for good. Needs the role admin."""
        return await self._memory.erase_subject(self.name, dry_run=dry_run)
