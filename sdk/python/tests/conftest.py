"""The tests run against the binary that MEMWEIR_TEST_BINARY names."""

import asyncio
import inspect
import os
import uuid
from collections.abc import AsyncIterable, Callable, Iterator
from contextlib import ExitStack
from typing import Any, cast

import pytest
from rig import BINARY, LONG, Connect, Proxy

import memweir
from memweir import AsyncMemweir, Memweir

collect_ignore = [] if LONG else ["test_langgraph.py", "test_openai_agents.py", "test_package.py"]

for name in [name for name in os.environ if name.startswith(("MEMWEIR_", "MEMORA_")) and name != "MEMWEIR_MODEL_DIR"]:
    del os.environ[name]
os.environ.update(MEMWEIR_JUDGE="none", LANGSMITH_TRACING="false", OPENAI_AGENTS_DISABLE_TRACING="1")


@pytest.fixture(scope="session")
def memory() -> Iterator[Memweir]:
    """An admin's client of a server with the embedding model. Tests keep apart by their projects and subjects."""
    with memweir.local(binary=BINARY) as client:
        yield client


@pytest.fixture
def project() -> str:
    return uuid.uuid4().hex


@pytest.fixture
def proxy(memory: Memweir) -> Iterator[Proxy]:
    with Proxy(memory.url) as running:
        yield running


@pytest.fixture
def pauses(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """The pauses between attempts, which take no time."""
    asked: list[float] = []
    pause_after = memweir._retry.Attempts.pause_after

    def record(attempts: Any, failure: Any) -> float:
        asked.append(pause_after(attempts, failure))
        return 0

    monkeypatch.setattr(memweir._retry.Attempts, "pause_after", record)
    return asked


class Awaited:
    """Gives an asynchronous object the blocking one's interface, so that one test covers both."""

    def __init__(self, target: Any, runner: asyncio.Runner) -> None:
        self.target, self.runner = target, runner

    def __getattr__(self, name: str) -> Any:
        return self.wrap(getattr(self.target, name))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.wrap(self.target(*[arg.target if isinstance(arg, Awaited) else arg for arg in args], **kwargs))

    def __iter__(self) -> Iterator[Any]:
        async def collect() -> list[Any]:
            return [item async for item in self.target]

        return iter(self.runner.run(collect()))

    def wrap(self, value: Any) -> Any:
        if inspect.iscoroutine(value):
            return self.wrap(self.runner.run(value))
        if inspect.ismethod(value) or isinstance(value, AsyncIterable | memweir.AsyncSubject):
            return Awaited(value, self.runner)
        return value


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request: pytest.FixtureRequest) -> Iterator[Connect]:
    """Makes a client of either kind. It loads no certificates, which is most of the time that that takes."""
    with asyncio.Runner() as runner, ExitStack() as clients:

        def connect(*args: Any, **kwargs: Any) -> Memweir:
            kind: Callable[..., Any] = Memweir if request.param == "blocking" else AsyncMemweir
            client = kind(*args, verify=False, **kwargs)
            if isinstance(client, Memweir):
                return clients.enter_context(client)
            clients.callback(lambda: runner.run(client.aclose()))
            return cast(Memweir, Awaited(client, runner))

        yield connect


@pytest.fixture
def client(connect: Connect, memory: Memweir, proxy: Proxy, pauses: list[float]) -> Memweir:
    """An admin's client of either kind, behind the proxy."""
    return connect(proxy.url, memory.token)
