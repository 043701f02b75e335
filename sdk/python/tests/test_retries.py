"""Each write lands once, whatever becomes of its replies."""

import socket
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from typing import Any

import pytest
from rig import BINARY, LIBRARY, NO_MODEL, Answer, Connect, Proxy, Step, cut, drop, keep, refusal

import memweir
from memweir import Memweir


def bad_gateway(_: Answer) -> Answer:
    return Answer(502, b"<html>")


def write_everything(client: Memweir) -> Iterator[Any]:
    """Yields something of each reply that a second landing would change."""
    yield client.absorb(["The kettle leaks", "Refunds take five days"], project="shop").memory_ids
    yield client.create_memory("Order spares", metadata={"type": "todo"}).memory.id
    yield client.create_batch([{"content": "Disks are mirrored"}, {"content": "Disks are mirrored twice"}]).count
    yield client.subject("ana").add("Hello").turn_ids
    yield client.update_memory(1, content="The kettle drips").memory.id
    yield client.boost_memory(2).memory.boost
    yield client.close_task(3).changed
    yield client.add_link(2, 3).changed
    yield client.remove_link(2, 3).changed
    yield client.delete_memory(2).changed
    yield client.restore_memory(2).changed
    yield (merged := client.merge_memories([4, 5]).memory.id)
    yield client.undo_merge(merged).changed
    yield (
        image := client.add_image(2, LIBRARY.parents[1] / "docs" / "console.png", caption="The console").image
    ).caption
    yield client.remove_image(2, image.sha256).changed
    yield client.store_document("guide.md", "# Guide\n\nDescale it monthly.").added
    yield client.delete_document("guide.md").deleted_ids
    yield client.create_section("Kitchen").memory.id
    yield (experiment := client.create_experiment("Try vinegar").memory.id)
    yield client.update_experiment(experiment, result="It works").changed
    yield client.save_artifact("notes", uri="urn:notes").memory.id
    yield client.rename_project("shop", "store").moved
    yield client.import_(iter([b'{"content": "An imported', b' line"}\n']), "append").written
    client.observe("s", observations=[{"kind": "failure", "text": "make"}, {"kind": "command", "text": "make"}])
    yield client.list_sessions().sessions[0].observation_count
    yield [(m.id, m.content, m.state, m.boost) for m in client.iter_memories(all_states=True)]


@pytest.fixture(scope="module")
def undisturbed() -> list[Any]:
    with memweir.local(binary=BINARY, env=NO_MODEL) as client:
        return list(write_everything(client))


@pytest.mark.usefixtures("pauses")
def test_each_write_lands_once_though_its_replies_are_lost(connect: Connect, undisturbed: list[Any]) -> None:
    with memweir.local(binary=BINARY, env=NO_MODEL) as server, Proxy(server.url) as proxy:
        steps: list[Step] = [drop, cut, bad_gateway, keep]
        proxy.steps = steps * 100
        assert list(write_everything(connect(proxy.url, server.token))) == undisturbed
        keys = [key for key in proxy.keys if key]
        assert len(keys) == 4 * len(set(keys)) > 80


def test_a_write_that_gave_up_is_finished_under_its_key(
    client: Memweir, proxy: Proxy, project: str, pauses: list[float]
) -> None:
    proxy.steps = [drop] * 6
    with pytest.raises(memweir.APIConnectionError) as raised:
        client.create_memory("Once", project=project)
    assert len(pauses) == 5 and pauses[0] < pauses[2] < pauses[4]
    client.create_memory("Once", project=project, idempotency_key=raised.value.idempotency_key)
    assert client.list_memories(project=project).total == 1


def test_retry_after_is_honoured(client: Memweir, proxy: Proxy, pauses: list[float]) -> None:
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=59), usegmt=True)
    proxy.steps = [refusal(429, "admission", "7"), refusal(429, "admission", "soon"), refusal(503, "x", date)]
    client.get_stats()
    assert 7 <= pauses[0] < 8 and pauses[1] < 1 and 1 < pauses[2] < 60

    proxy.steps = [refusal(429, "admission", "3600")]
    with pytest.raises(memweir.RateLimitError) as raised:
        client.get_stats()
    assert raised.value.retry_after == 3600 and len(pauses) == 3


def test_an_attempt_that_still_runs_is_waited_for(client: Memweir, proxy: Proxy, project: str) -> None:
    proxy.steps = [drop, *[refusal(409, "in_progress")] * 10]
    client.create_memory("Once", project=project)
    assert client.list_memories(project=project).total == 1

    proxy.steps = [refusal(409, "import_in_progress")]
    with pytest.raises(memweir.ConflictError):
        client.import_(b'{"content": "Never"}', "append")


def test_a_token_is_never_made_twice(client: Memweir, proxy: Proxy, project: str) -> None:
    proxy.steps = [refusal(429, "admission"), drop]
    with pytest.raises(memweir.APIConnectionError):
        client.create_token(["default"], label=project)
    assert [token.label for token in client.list_tokens().tokens].count(project) == 1


def test_a_server_that_is_not_there_is_named(connect: Connect, pauses: list[float]) -> None:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(memweir.APIConnectionError, match=url):
            connect(url, "token", retries=2).get_stats()
    assert len(pauses) == 2
