"""The server in a `with` block, and the page's examples."""

import asyncio
import os
import select
import signal
import subprocess
import sys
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


def test_a_token_can_be_made_for_one_user() -> None:
    with memweir.local(binary=BINARY, env=NO_MODEL) as admin:
        token = admin.create_token(["default"], subject="ana").token
        with Memweir(admin.url, token) as user:
            assert user.list_stores().subject == "ana"


APPLICATION = """
import os, signal, sys, memweir
signal.signal(signal.SIGINT, lambda *_: None)
with memweir.local(sys.argv[1], binary=sys.argv[2]) as memory:
    os.killpg(0, signal.SIGINT)
    print([memory.get_stats().active for _ in range(20)][-1], flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_the_server_outlasts_a_handled_ctrl_c_but_not_its_application(tmp_path: Path) -> None:
    os.mkfifo(held := tmp_path / "held")  # It can be read to its end once the server has gone.
    (binary := tmp_path / "memweir").write_text(f'#!/bin/sh\nexec "{BINARY}" "$@" 9>"{held}"\n')
    binary.chmod(0o700)
    env = os.environ | NO_MODEL | {"PYTHONPATH": str(Path(memweir.__file__).parents[1])}
    command = [sys.executable, "-c", APPLICATION, str(tmp_path / "store"), str(binary)]
    with open(os.open(held, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        ended = subprocess.run(command, env=env, stdout=subprocess.PIPE, start_new_session=True, check=False)
        assert (ended.stdout, ended.returncode) == (b"0\n", -signal.SIGKILL)
        assert select.select([reader], [], [], 60)[0], "the server still runs"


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
