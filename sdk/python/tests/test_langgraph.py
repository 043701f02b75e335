"""The LangGraph store, against InMemoryStore and inside a graph."""

import asyncio
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import pytest
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import GetOp, Item, ListNamespacesOp, MatchCondition, Op, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from rig import AWKWARD_TEXTS, Proxy, drop, keep, run_example

from memweir import AsyncMemweir, Memweir
from memweir.langgraph import MemweirStore

LABELS = ["users", "Users", "a b", "a/b", "*", "\u00e9", "\ud83d", "password=hunter2!x9", "x" * 3000]
VALUES: list[Any] = [*AWKWARD_TEXTS, None, True, 1, 1.0, 10**30, 1e-7, [], {}, [1, [None]], {"b": 1, "a": {"$gt": 2}}]
FIELDS = ["text", "type", "claim_key", "supersedes", "password", "a.b", ""]
FILTERS: list[Any] = [None, None, {}, {"n": 2}, {"n": {"$gt": 1, "$lte": "3"}}, {"n": {"$ne": 0}}, {"text": None}]


def draw(rng: random.Random, namespaces: list[tuple[str, ...]]) -> Op:
    namespace, key = rng.choice(namespaces), rng.choice(AWKWARD_TEXTS[rng.choice([0, 7, 13]) :][:4])
    part = namespace[: rng.randrange(len(namespace) + 1)]
    value = {"n": rng.randrange(5)} | {rng.choice(FIELDS): rng.choice(VALUES) for _ in range(rng.randrange(4))}
    wanted = rng.choice([*FILTERS, {rng.choice(FIELDS): rng.choice(VALUES[:-1])}])
    conditions = (MatchCondition("prefix", part), MatchCondition("suffix", ("*", namespace[-1])))
    ops: list[Op] = [
        *[PutOp(namespace, key, value, index=rng.choice([None, False, ["text"]]))] * 3,
        PutOp(namespace, key, None),
        GetOp(namespace, key),
        *[SearchOp(part, wanted, rng.choice([0, 2, 100]), rng.choice([0, 0, 1, 3]))] * 2,
        ListNamespacesOp(
            conditions[: rng.randrange(3)], rng.choice([None, 1, 2]), rng.choice([2, 100]), rng.randrange(2)
        ),
    ]
    return rng.choice(ops)


def plain(result: Any) -> Any:
    """Leaves out the times. A value's repr tells 1 from 1.0 and True, and shows the order of its keys."""
    if isinstance(result, list):
        return [plain(each) for each in result]
    if isinstance(result, Item):
        return result.namespace, result.key, repr(result.value), getattr(result, "score", None)
    return result


class Reference(InMemoryStore):
    """InMemoryStore, less the namespaces that hold no item, which it lists once any operation has named them."""

    def batch(self, ops: Any) -> list[Any]:
        with self.only_namespaces_that_were_written(ops):
            return list(super().batch(ops))

    @contextmanager
    def only_namespaces_that_were_written(self, ops: list[Op]) -> Iterator[None]:
        known = dict.fromkeys(self._data)
        yield
        last = {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}
        known |= dict.fromkeys(op.namespace for op in last.values() if op.value is not None)
        items = {namespace: self._data[namespace] for namespace in known}
        self._data.clear()
        self._data.update(items)

    def _handle_list_namespaces(self, op: ListNamespacesOp) -> Any:
        filled = InMemoryStore()
        filled._data.update({namespace: items for namespace, items in self._data.items() if items})
        return filled.batch([op])[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_seeded_sequence_gives_what_the_in_memory_store_gives(memory: Memweir, project: str, seed: int) -> None:
    rng = random.Random(seed)
    namespaces = [tuple(rng.choices(rng.sample(LABELS, 2) + ["users"], k=rng.randint(1, 3))) for _ in range(6)]
    ours, theirs = MemweirStore(memory, project=project), Reference()
    for step in range(150):
        ops = [draw(rng, namespaces) for _ in range(rng.choice([1, 1, 4]))]
        results = asyncio.run(ours.abatch(ops)) if step % 2 else ours.batch(ops)
        assert plain(results) == plain(theirs.batch(ops)), f"step {step}"
    assert plain(ours.search((), limit=1000)) == plain(theirs.search((), limit=1000)) != []


def test_a_query_ranks_by_meaning(memory: Memweir, project: str) -> None:
    store = MemweirStore(AsyncMemweir(memory.url, memory.token), project=project)
    store.put(("ana",), "pet", {"text": "Has a spaniel", "n": 1})
    store.put(("ana",), "food", {"text": "Loves pizza", "n": 2})
    store.put(("ana",), "hidden", {"text": "Her favourite dinner"}, index=False)
    store.put(("bob",), "food", {"text": "Eats dinner late"})
    found = store.search(("ana",), query="what to cook for dinner")
    assert [(item.key, item.score is None) for item in found] == [("food", False), ("pet", False), ("hidden", True)]
    assert [item.key for item in store.search(("ana",), query="dinner", filter={"n": {"$lt": 2}})] == ["pet"]
    assert [item.key for item in store.search(("ana",), query="pizza " * 1000, offset=1, limit=1)] == ["pet"]


def test_values_of_any_size_are_kept_and_erased_with_their_subject(memory: Memweir, project: str) -> None:
    store = MemweirStore(memory, project=project, subject=lambda namespace: namespace[1])
    namespace = ("users", project)
    values: dict[str, dict[str, Any]] = {"empty": {}, "large": {"data": random.Random(1).randbytes(700_000).hex()}}
    for key, value in values.items():
        store.put(namespace, key, {"earlier": True})
        store.put(namespace, key, value)
    assert {item.key: item.value for item in store.search(namespace)} == values
    assert all(item.created_at < item.updated_at for item in store.search(namespace))
    assert memory.list_memories(project=project).total == 2
    memory.subject(project).erase()
    assert not store.search(())
    assert not [each for each in memory.iter_memories(project=project, all_states=True) if each.metadata]


@pytest.mark.parametrize("redact", [False, True])
def test_a_secret_is_never_in_the_text_that_is_searched(memory: Memweir, project: str, redact: bool) -> None:
    store = MemweirStore(memory, project=project, redact=redact)
    store.put(("a",), "b", {"password": "hunter2!x9"})
    assert "hunter2" not in repr(memory.list_memories(project=project))
    assert ("hunter2" in repr(store.get(("a",), "b"))) != redact


def test_an_absorbed_fact_and_an_item_leave_each_other_alone(memory: Memweir, project: str) -> None:
    store = MemweirStore(memory, project=project)
    for key in "ab":
        store.put(("a",), key, {"text": "Ana lives in Oslo"})
    assert memory.absorb(["text: Ana lives in Oslo"], project=project).decisions[0].stored
    assert len(store.search(())) == 2


def test_of_concurrent_puts_one_stays(memory: Memweir, project: str) -> None:
    store = MemweirStore(memory, project=project)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: store.put(("a",), "b", {"n": n}), range(40)))
    assert memory.list_memories(project=project).total == 1
    store.delete(("a",), "b")
    assert store.get(("a",), "b") is None


@pytest.mark.usefixtures("pauses")
def test_a_put_lands_once_though_replies_are_lost(memory: Memweir, proxy: Proxy, project: str) -> None:
    proxy.steps = [drop, keep] * 10
    MemweirStore(Memweir(proxy.url, memory.token), project=project).put(("a",), "b", {"n": 1})
    assert memory.list_memories(project=project, all_states=True).total == 1


def test_a_graph_remembers_from_one_run_to_the_next(memory: Memweir, project: str) -> None:
    model = GenericFakeChatModel(messages=iter([AIMessage("Noted"), AIMessage("Pizza, then")]))
    recalled = []

    def answer(state: MessagesState) -> dict[str, Any]:
        store, said = get_store(), str(state["messages"][-1].content)
        recalled.append([item.value["text"] for item in store.search(("users", project), query=said)])
        store.put(("users", project), said, {"text": said})
        return {"messages": [model.invoke(state["messages"])]}

    builder = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer")
    page = run_example("MemweirStore(", memory=memory, builder=builder)
    page["graph"].invoke({"messages": ["I love pizza"]})
    state = asyncio.run(page["graph"].ainvoke({"messages": ["What shall I eat?"]}))
    assert (recalled, state["messages"][-1].content) == ([[], ["I love pizza"]], "Pizza, then")
    assert memory.subject(project).search("pizza", subject_only=True).count == 2
    page["graph"].store.put((project,), "about nobody", {})
    assert page["graph"].store.get((project,), "about nobody")
    page["graph"].store.delete((project,), "about nobody")
