"""A LangGraph store in memweir. It needs the extra `langgraph`."""

import asyncio
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Any, Literal

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from . import types
from ._client import AsyncMemweir, Memweir
from ._subject import check_subject, cut_query
from ._values import PAGE_SIZE, Values, digest, lines, pack, searchable, unpack

_TYPE = "langgraph_item"
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}

_Namespace = tuple[str, ...]
_Memory = types.ListedMemory | types.Hit


class MemweirStore(BaseStore):
    """A store whose items are memories, for `graph.compile(store=MemweirStore(memory))`.

    A put supersedes the item's last version in one commit, through its claim key. A query is ranked by the server.
    """

    def __init__(
        self,
        memory: Memweir | AsyncMemweir,
        *,
        project: str | None = None,
        subject: Callable[[tuple[str, ...]], str | None] | None = None,
        fields: Sequence[str] | None = None,
        redact: bool = False,
    ) -> None:
        """Make a store. Either kind of client serves both the blocking methods and the asynchronous ones.

        Args:
            memory: The client.
            project: Keeps the store within that project.
            subject: Says whom a namespace's items are about, so that the person's export and erasure cover them.
            fields: The paths in a value that a query searches, unless a put names its own. By default, all of it.
            redact: Lets the server take secrets out of the values too, and not only out of the text that is searched.
        """
        if subject is not None and not callable(subject):
            raise TypeError("subject must be a function of a namespace, such as lambda namespace: namespace[1]")
        self._values = Values(memory, project, redact)
        self._memory, self._project, self._subject, self._fields = self._values.memory, project, subject, fields

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Run the reads, and then the last put of each item, as InMemoryStore does. Each put is its own commit."""
        results: list[Result] = []
        puts: dict[tuple[_Namespace, str], PutOp] = {}
        for op in ops:
            if isinstance(op, PutOp):
                puts[tuple(op.namespace), op.key] = op
            results.append(None if isinstance(op, PutOp) else self._read(op))
        for put in puts.values():
            self._put(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """Run batch in a thread."""
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            found = self._live(claim_key=_claim_key(op))
            return Item(**self._item(found[-1])) if found else None
        if isinstance(op, SearchOp):
            return list(islice(self._search(op), op.offset, op.offset + op.limit))
        if isinstance(op, ListNamespacesOp):
            namespaces = {_address(memory)[0] for memory in self._live()}
            kept = {n[: op.max_depth] for n in namespaces if all(_has(n, each) for each in op.match_conditions or ())}
            return sorted(kept)[op.offset : op.offset + op.limit]
        raise ValueError(f"Unknown operation type: {type(op)}")

    def _live(self, **metadata: Any) -> list[types.ListedMemory]:
        """Returns the memories with that metadata, oldest first."""
        found = self._memory.iter_memories(type=_TYPE, project=self._project, metadata=metadata, page_size=PAGE_SIZE)
        return sorted(found, key=lambda memory: memory.id)

    def _item(self, memory: _Memory) -> dict[str, Any]:
        namespace, key = _address(memory)
        return {
            "namespace": namespace,
            "key": key,
            "value": self._values.read(memory.metadata),
            "created_at": _created_at(memory),
            "updated_at": memory.created_at,
        }

    def _put(self, op: PutOp) -> None:
        earlier = self._live(claim_key=_claim_key(op))
        if op.value is None:
            for memory in earlier:
                self._memory.delete_memory(memory.id)
            return
        namespace, value = tuple(op.namespace), dict(op.value)
        name = self._subject(namespace) if self._subject else None
        subjects = None if name is None else [check_subject(name)]
        text = self._text(value, op.index)
        metadata = self._values.write(value, subjects) | {
            "type": _TYPE,
            "claim_key": _claim_key(op),
            "address": pack([namespace, op.key]),
            "namespace": digest(*namespace),
            "prefixes": [digest(*namespace[:length]) for length in range(len(namespace) + 1)],
            "indexed": bool(text),
            **self._place(namespace, earlier),
        }
        content = searchable(text, "An item of a LangGraph store")
        stored = self._memory.create_memory(content, metadata=metadata, project=self._project, subjects=subjects)
        for memory in earlier:
            if memory.id not in stored.decision.supersedes:  # It was filed otherwise, or a module kept it.
                self._retire(memory)

    def _retire(self, memory: _Memory) -> None:
        if self._memory.get_memory(memory.id).state == "active":  # Another writer may have superseded it.
            self._memory.delete_memory(memory.id)

    def _text(self, value: dict[str, Any], index: Literal[False] | Sequence[str] | None) -> str:
        paths = self._fields if index is None else index or ()
        if paths is None:
            return "\n".join(lines(value))
        return "\n".join(f"{path}: {text}" for path in paths for text in get_text_at_path(value, path))

    def _place(self, namespace: _Namespace, earlier: list[types.ListedMemory]) -> dict[str, Any]:
        """Returns the metadata by which a new memory keeps the place of its item, or of its namespace."""
        if earlier:
            namespace_id, item_id = _order(earlier[-1])
            return {"namespace_id": namespace_id, "item_id": item_id, "since": _created_at(earlier[-1]).isoformat()}
        metadata = {"namespace": digest(*namespace)}
        page = self._memory.list_memories(
            type=_TYPE, project=self._project, metadata=metadata, all_states=True, limit=1
        )
        return {"namespace_id": _order(page.memories[0])[0]} if page.memories else {}

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        """Yields the query's hits and then, as InMemoryStore does, the other items without a score."""
        seen = set()
        for memory in chain(self._hits(op), self._in_order(op.namespace_prefix)):
            if memory.metadata["claim_key"] not in seen:
                seen.add(memory.metadata["claim_key"])
                item = SearchItem(**self._item(memory), score=memory.score if isinstance(memory, types.Hit) else None)
                if all(_matches(item.value.get(field), wanted) for field, wanted in (op.filter or {}).items()):
                    yield item

    def _hits(self, op: SearchOp) -> Iterator[_Memory]:
        if query := cut_query(op.query):
            limit = PAGE_SIZE if op.filter else min(op.offset + op.limit, PAGE_SIZE)
            metadata = {"prefixes": {"eq": digest(*op.namespace_prefix)}, "indexed": True}
            yield from self._memory.search(
                query, type=_TYPE, project=self._project, metadata=metadata, limit=limit
            ).results

    def _in_order(self, prefix: _Namespace) -> Iterator[_Memory]:
        newest = {memory.metadata["claim_key"]: memory for memory in self._live(prefixes={"eq": digest(*prefix)})}
        yield from sorted(newest.values(), key=_order)


def _claim_key(op: GetOp | PutOp) -> str:
    return digest(_TYPE, op.namespace, op.key)


def _address(memory: _Memory) -> tuple[_Namespace, str]:
    namespace, key = unpack(memory.metadata["address"])
    return tuple(namespace), key


def _order(memory: _Memory) -> tuple[int, int]:
    """Returns the ids of the first memories of its namespace and of its item."""
    return memory.metadata.get("namespace_id", memory.id), memory.metadata.get("item_id", memory.id)


def _created_at(memory: _Memory) -> datetime:
    return datetime.fromisoformat(memory.metadata["since"]) if "since" in memory.metadata else memory.created_at


def _has(namespace: _Namespace, condition: MatchCondition) -> bool:
    if condition.match_type not in ("prefix", "suffix"):
        raise ValueError(f"Unsupported match type: {condition.match_type}")
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for label, wanted in pairs)


def _matches(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, Mapping):
        if any(key.startswith("$") for key in wanted):
            return all(_passes(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(_matches(value.get(key), inner) for key, inner in wanted.items())
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(_matches, value, wanted))
    return bool(value == wanted)


def _passes(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise ValueError(f"Unsupported operator: {name}")
    try:
        return bool(_ORDERINGS[name](float(value), float(operand)))
    except (TypeError, ValueError, OverflowError):  # where InMemoryStore raises
        return isinstance(value, str) and isinstance(operand, str) and bool(_ORDERINGS[name](value, operand))
