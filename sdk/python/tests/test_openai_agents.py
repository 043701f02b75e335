"""The session of the OpenAI Agents SDK, against SQLiteSession and inside a run."""

import asyncio
import json
import random
from typing import Any

import pytest
from agents import Agent, Runner, SQLiteSession, function_tool
from agents.memory import Session, SessionSettings
from agents.testing import ScriptedModel, assistant_message, function_call
from rig import AWKWARD_TEXTS, Proxy, drop, keep, run_example

from memweir import AsyncMemweir, Memweir
from memweir.openai_agents import MemweirSession


def draw(rng: random.Random) -> Any:
    text = rng.choice(AWKWARD_TEXTS)
    items: list[Any] = [
        {"role": "user", "content": text},
        {"role": "user", "content": "yes"},
        {"role": "assistant", "id": "same", "content": [{"type": "output_text", "text": text, "annotations": []}]},
        {"role": "user", "content": [{"type": "input_image", "image_url": None}]},
        {"type": "function_call", "call_id": "c1", "name": "log_in", "arguments": json.dumps({"password": text})},
        {"type": "function_call_output", "call_id": "c1", "output": text},
        {"type": "reasoning", "summary": [], "encrypted_content": text, "n": 1.0},
        {},
    ]
    return rng.choice(items)


@pytest.mark.parametrize("seed", range(4))
def test_a_seeded_sequence_gives_what_the_sqlite_session_gives(memory: Memweir, project: str, seed: int) -> None:
    rng, settings = random.Random(seed), SessionSettings(limit=[None, 3][seed % 2])
    pairs = [
        (
            MemweirSession(name, memory, project=project, session_settings=settings),
            SQLiteSession(name, session_settings=settings),
        )
        for name in ("chat", "Chat", "")
    ]

    async def run() -> None:
        for step in range(150):
            ours, theirs = rng.choice(pairs)
            calls: list[tuple[Any, ...]] = [
                ("add_items", [draw(rng) for _ in range(rng.randrange(5))]),
                ("get_items", rng.choice([None, None, -1, 0, 1, 2, 5000])),
                ("pop_item",),
                ("clear_session",),
            ]
            [(method, *args)] = rng.choices(calls, [8, 8, 4, 1])
            assert repr(await getattr(ours, method)(*args)) == repr(await getattr(theirs, method)(*args)), (
                f"step {step}"
            )

    asyncio.run(run())


def test_many_items_and_large_ones_keep_their_order(memory: Memweir, project: str) -> None:
    session, rng = MemweirSession("chat", memory, project=project), random.Random(1)
    sizes = [1] * 150 + [80_000] * 7 + [700_000]
    items: list[Any] = [{"type": "reasoning", "encrypted_content": rng.randbytes(size).hex()} for size in sizes]
    asyncio.run(session.add_items(items))
    memory.boost_memory(min(each.id for each in memory.iter_memories(project=project)))
    assert asyncio.run(session.get_items()) == items
    assert asyncio.run(session.pop_item()) == items[-1]


def test_a_transcript_with_repeats_outlasts_an_export_and_a_merging_import(memory: Memweir, project: str) -> None:
    session, user = MemweirSession("chat", memory, subject=project), memory.subject(project)
    items: list[Any] = [{"role": "user", "content": "yes"}] * 2
    items.append({"type": "reasoning", "encrypted_content": random.Random(1).randbytes(250_000).hex()})
    asyncio.run(session.add_items(items))
    assert memory.find_duplicates(subject=project, subject_only=True).total == 0
    exported = user.export().read()
    user.erase()
    memory.import_(exported, "merge")
    assert asyncio.run(session.get_items()) == items


def test_concurrent_callers_lose_and_repeat_nothing(memory: Memweir, project: str) -> None:
    session = MemweirSession("chat", AsyncMemweir(memory.url, memory.token), project=project)
    pairs: list[Any] = [[{"role": role, "content": str(n)} for role in ("user", "assistant")] for n in range(6)]

    async def run() -> None:
        await asyncio.gather(*map(session.add_items, pairs))
        items = await session.get_items()
        assert sorted([items[at : at + 2] for at in range(0, len(items), 2)], key=repr) == pairs
        popped = await asyncio.gather(*[session.pop_item() for _ in range(13)])
        assert sorted(popped, key=repr) == sorted([*items, None], key=repr)

    asyncio.run(run())


@pytest.mark.usefixtures("pauses")
def test_lost_replies_add_and_pop_once(memory: Memweir, proxy: Proxy, project: str) -> None:
    session = MemweirSession("chat", Memweir(proxy.url, memory.token), project=project)
    items: list[Any] = [{"role": "user", "content": text} for text in "ab"]
    proxy.steps = [drop, keep] * 10
    asyncio.run(session.add_items(items))
    assert [*asyncio.run(session.get_items(5))[:1], asyncio.run(session.pop_item())] == items
    assert asyncio.run(session.get_items()) == items[:1]


def test_an_agent_gets_the_same_history_as_from_the_sqlite_session(memory: Memweir) -> None:
    @function_tool
    def weather(city: str) -> str:
        return f"Rain in {city}"

    def second_prompt(session: Session) -> Any:
        call = function_call("weather", {"city": "Oslo"}, call_id="c1")
        model = ScriptedModel([[call], [assistant_message("It rains")], [assistant_message("Yes")]])
        agent = Agent(name="Helper", model=model, tools=[weather])
        for text in ("How is Oslo?", "Do I need an umbrella?"):
            asyncio.run(Runner.run(agent, text, session=session))
        return model.calls[-1].input

    page = run_example("MemweirSession(", memory=memory)
    prompt = second_prompt(page["session"])
    assert prompt == second_prompt(SQLiteSession("chat")) and len(prompt) == 5
    assert memory.subject("ana").search("umbrella").results[0].content == "user: Do I need an umbrella?"
    assert asyncio.run(MemweirSession(page["session"].session_id, memory, subject="bob").get_items()) == []
    memory.subject("ana").erase()
    assert asyncio.run(page["session"].get_items()) == []
