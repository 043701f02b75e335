"""The server in a `with` block, and the page's examples."""

import asyncio
import os
from pathlib import Path

import pytest
from rig import BINARY, NO_MODEL, run_example

import memweir
from memweir import Memweir


def is_serving(url: str) -> bool:
    with Memweir(url, "wrong", retries=0) as client, pytest.raises(memweir.MemweirError) as raised:
        client.get_stats()
    return not isinstance(raised.value, memweir.APIConnectionError)


def test_a_folder_outlasts_its_servers(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, memory: Memweir) -> None:
    monkeypatch.setenv("MEMWEIR_SERVER", memory.url)
    monkeypatch.setenv("MEMWEIR_DATABASES", f'{{"default": "{tmp_path}/other.db"}}')
    folder = tmp_path / "a new" / "folder"
    with pytest.raises(KeyError), memweir.local(folder, binary=BINARY, env=NO_MODEL) as first:
        first.absorb(["The kettle leaks"])
        assert is_serving(first.url)
        raise KeyError
    assert not is_serving(first.url)

    async def again() -> str:
        async with memweir.local(folder, binary=BINARY, env=NO_MODEL) as second:
            assert [each.content async for each in second.iter_memories()] == ["The kettle leaks"]
            return second.url

    assert not is_serving(asyncio.run(again()))
    assert [path.name for path in tmp_path.iterdir()] == ["a new"]


def test_a_failed_start_names_its_cause(tmp_path: Path) -> None:
    with pytest.raises(memweir.MemweirError, match="no program"), memweir.local(binary=tmp_path / "memweir"):
        pass
    bad = {"MEMWEIR_EMBEDDER": "other"}
    with pytest.raises(memweir.MemweirError, match="MEMWEIR_EMBEDDER"), memweir.local(binary=BINARY, env=bad):
        pass


def test_the_pages_first_example_runs(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    (tmp_path / "memweir").symlink_to(BINARY)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    run_example("memweir.local(")
    assert capsys.readouterr().out == "Deploys are frozen on Fridays\n"


def test_the_pages_chat_bot_remembers_each_user(memory: Memweir, project: str) -> None:
    def model(messages: list[dict[str, str]]) -> str:
        return "Biscuit" if "Biscuit" in messages[0]["content"] else "I do not know"

    bot = run_example("def chat(")
    bot["chat"](memory, model, project, "My dog is called Biscuit")
    assert bot["chat"](memory, model, project, "What is my dog's name?") == "Biscuit"
    assert bot["chat"](memory, model, project + "'s neighbour", "What is my dog's name?") == "I do not know"
