"""Settings, arguments, replies, errors, pages and subjects."""

import asyncio
import gc
import inspect
import json
import keyword
import pickle
import re
import uuid
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import pytest
from rig import Answer, Connect, Proxy

import memweir
from memweir import AsyncMemweir, Memweir


@pytest.mark.parametrize("kind", [Memweir, AsyncMemweir])
def test_every_operation_that_the_server_offers_is_a_method_with_all_its_fields(memory: Memweir, kind: type) -> None:
    def python_name(name: str) -> str:
        name = re.sub("(?<=[a-z])-?([A-Z])", r"_\1", name).lower()
        return name + "_" * keyword.iskeyword(name)

    operations = [each for path in memory.get_open_api()["paths"].values() for each in path.values()]
    assert len(operations) > 60
    for operation in operations:
        method = getattr(kind, python_name(operation["operationId"]))
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
        fields = [each["name"] for each in operation.get("parameters", [])] + list(body.get("properties", []))
        assert {python_name(field) for field in fields} - {"store"} <= inspect.signature(method).parameters.keys()
        assert method.__module__ == "memweir._operations", "a method that is written by hand hides it"
        assert inspect.iscoroutinefunction(method) == (kind is AsyncMemweir)


def test_a_fact_is_found_by_its_meaning(client: Memweir, project: str) -> None:
    absorbed = client.absorb(["Deploys are frozen on Fridays", "The kettle leaks"], project=project)
    hit = client.search("can I ship at the end of the week?", project=project).results[0]
    assert (hit.id, hit.content) == (absorbed.memory_ids[0], "Deploys are frozen on Fridays")
    assert isinstance(hit, memweir.types.Hit) and hit.created_at.tzinfo


def test_the_environment_names_the_server_and_the_token(
    connect: Connect, memory: Memweir, monkeypatch: pytest.MonkeyPatch, tmp_path: Path, proxy: Proxy
) -> None:
    with pytest.raises(ValueError, match="MEMWEIR_TOKEN"):
        connect()
    monkeypatch.setenv("MEMWEIR_SERVER", memory.url + "/")
    monkeypatch.setenv("MEMWEIR_TOKEN", memory.token + "\n")
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    assert connect().list_stores().role == "admin"
    assert not proxy.keys

    (tmp_path / "token").write_bytes(f"\ufeff{memory.token}\r\n".encode())
    monkeypatch.setenv("MEMWEIR_TOKEN_FILE", str(tmp_path / "token"))
    with pytest.raises(ValueError, match="only one"):
        connect()
    monkeypatch.setenv("MEMWEIR_TOKEN", "")
    assert connect().list_stores().role == "admin"
    assert memory.token not in repr(memory) + repr(memory._settings)


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1:1", "ftp://127.0.0.1", "http://a:secret@127.0.0.1", "http://127.0.0.1?a"]
)
def test_a_bad_url_is_refused_without_being_shown(url: str) -> None:
    with pytest.raises(ValueError, match="must be a URL") as raised:
        Memweir(url, "token")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("path", ["/api/v2", "/api/v2/", "/api/v1/default", "/behind/mcp"])
def test_a_url_below_the_root_is_refused(memory: Memweir, path: str) -> None:
    with pytest.raises(ValueError, match="server's root"):
        Memweir(memory.url + path, "token")


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # An ended loop's connections are left to the collector.
def test_an_asynchronous_client_outlasts_an_event_loop(memory: Memweir) -> None:
    client = AsyncMemweir(memory.url, memory.token, verify=False)
    assert [asyncio.run(client.list_stores()).role for _ in range(2)] == ["admin", "admin"]
    asyncio.run(client.aclose())
    gc.collect()


def test_each_refusal_has_its_class(client: Memweir, connect: Connect, proxy: Proxy, pauses: list[float]) -> None:
    reader = connect(proxy.url, client.create_token(["default"], role="read").token)
    key = client.token[-8:] + str(proxy.server_port)
    client.create_memory("One text", idempotency_key=key)
    cases: list[tuple[type[memweir.APIError], int, str, Any]] = [
        (memweir.BadRequestError, 400, "bad_request", lambda: client.search("a", limit=0)),
        (memweir.AuthenticationError, 401, "bad_token", lambda: connect(proxy.url, "wrong").get_stats()),
        (memweir.PermissionDeniedError, 403, "store_forbidden", lambda: reader.absorb(["A fact"])),
        (memweir.NotFoundError, 404, "not_found", lambda: client.get_memory(10**9)),
        (memweir.ConflictError, 409, "key_conflict", lambda: client.create_memory("Another", idempotency_key=key)),
    ]
    for kind, status, code, call in cases:
        with pytest.raises(kind) as raised:
            call()
        error = pickle.loads(pickle.dumps(raised.value))
        assert (error.status, error.code) == (status, code)
        assert error.request_id and error.message in str(error)
    assert not pauses


@pytest.mark.parametrize(
    "answer", [Answer(200, b"<html>"), Answer(200, b'{"ok": 1}'), Answer(307, b"", {"Location": "/"})]
)
def test_another_programs_answer_is_an_error(client: Memweir, proxy: Proxy, answer: Answer) -> None:
    for call in (client.get_stats, client.export):
        proxy.steps = [answer]
        with pytest.raises(memweir.APIError, match="URL"):
            call()
    assert len(proxy.keys) == 2


def test_a_newer_servers_reply_is_read(client: Memweir, proxy: Proxy, project: str) -> None:
    def newer(answer: Answer) -> Answer:
        reply = json.loads(answer.body) | {"added": {"a": 1}}
        reply["results"][0] |= {"added": [1], "state": "archived"}
        return Answer(200, json.dumps(reply).encode())

    client.absorb(["The kettle leaks"], project=project)
    proxy.steps = [newer]
    [hit] = client.search("kettle", project=project).results
    assert (hit.content, str(hit.state)) == ("The kettle leaks", "archived")


def test_a_store_that_is_down_is_the_reply_of_health(client: Memweir, proxy: Proxy) -> None:
    proxy.steps = [lambda answer: Answer(503, answer.body.replace(b'"ok"', b'"down"'))]
    assert client.get_health().status == "down"


def test_arguments_of_every_kind_reach_the_server(client: Memweir, project: str) -> None:
    then = datetime(2020, 5, 1, tzinfo=UTC)
    metadata = {"occurred_at": then, "n": 3, "text": "a&b=\u00e9 +"}
    old = client.create_memory("Half an emoji \ud83d", project=project, tags=("a b", "c"), metadata=metadata).memory
    new = client.create_memory("Another", project=project, tags=["c"]).memory
    assert old.content == "Half an emoji \ufffd"
    filters: list[dict[str, Any]] = [
        {"tags_all": ("a b", "c")},
        {"metadata": {"n": {"gt": 2}, "text": "a&b=\u00e9 +"}},
        {"date_to": then + timedelta(days=1), "all_states": False},
    ]
    for each in filters:
        assert [memory.id for memory in client.list_memories(project=project, **each).memories] == [old.id]
    assert client.list_memories(project=project, date_to=date(2020, 5, 2)).total == 1
    assert client.add_link(new.id, old.id).memory.links[0].from_ in (old.id, new.id)
    assert client.update_memory(old.id, tags=[], metadata={"n": None}).memory.tags == []
    assert "n" not in client.get_memory(old.id).metadata
    assert client.rename_project(project, project + "-2").moved == 2
    with pytest.raises(TypeError, match="object"):
        client.create_memory("A text", metadata={"a": object()})


def test_no_ids_never_stand_for_every_memory(client: Memweir, proxy: Proxy) -> None:
    with pytest.raises(ValueError, match="ids"):
        list(client.iter_memories(ids=[]))
    assert not proxy.keys


def test_a_key_is_a_uuid_or_a_text_that_the_server_takes(client: Memweir, proxy: Proxy, project: str) -> None:
    key: Any
    for key in ("", "caf\u00e9", "a\nb", 7):
        with pytest.raises(ValueError, match="idempotency_key"):
            client.absorb(["A fact"], idempotency_key=key)
    given: Any = uuid.uuid4()
    client.absorb(["A fact"], project=project, idempotency_key=given)
    assert proxy.keys == [str(given)]


def test_the_question_after_a_long_text_is_searched_for(memory: Memweir, project: str) -> None:
    user = memory.subject(project, project=project)
    user.absorb("The order ZX4471 went to Oslo")
    assert "Oslo" in user.context("Lorem ipsum. " * 300 + "Where is ZX4471?", only_relevant=True)


def test_iterators_go_through_every_page(client: Memweir, proxy: Proxy, project: str) -> None:
    texts = [f"Message {number}" for number in range(5)]
    ids = client.append_turns("t", [{"role": "user", "content": text} for text in texts], project=project).turn_ids
    assert [memory.id for memory in client.iter_memories(project=project, page_size=2)] == ids[::-1]
    assert len(proxy.keys) == 1 + 3
    assert [message.content for message in client.iter_conversation("t", project=project, page_size=2)] == texts
    assert [len(page.memories) for page in client.pages(client.list_memories, project=project, limit=2)] == [2, 2, 1]

    for number in range(3):  # Naming a memory that is superseded flags its successor.
        old = client.create_memory(f"Old {number}", project=project).memory.id
        client.update_memory(old, content=f"New {number}")
        client.create_memory(f"Rival {number}", project=project, metadata={"supersedes": old})
    rivals = [conflict.new.content for conflict in client.iter_conflicts(project=project, page_size=2)]
    assert sorted(rivals) == ["Rival 0", "Rival 1", "Rival 2"]


@pytest.mark.parametrize("name", ["ana", "..", "a/b?c#d %2F \u00e9"])
def test_a_subject_has_its_own_memory(client: Memweir, project: str, name: str) -> None:
    user, other = client.subject(name, project=project), client.subject("other", project=project)
    assert user.context() == user.context("kettle " * 1000) == ""
    user.add("My kettle leaks")
    user.add([{"role": "assistant", "content": "A new kettle ships today"}], thread="ticket")
    user.absorb("Owns a red kettle")
    other.add({"role": "user", "content": "My kettle is fine"})
    client.absorb(["A kettle has a year's warranty"], project=project)

    own = {"My kettle leaks", "A new kettle ships today", "Owns a red kettle"}
    assert {hit.content for hit in user.search("kettle", subject_only=True).results} == own
    text = user.context("kettle", budget_tokens=500)
    assert "leaks" in text and "warranty" in text and "is fine" not in text
    assert {record["content"] for record in user.export() if "content" in record} == own
    assert name in [subject.name for subject in client.iter_subjects()]
    assert user.erase(dry_run=True).memories == user.erase().memories > 0
    assert not user.search("kettle", subject_only=True).results
    assert other.search("kettle", subject_only=True).count == 1


@pytest.mark.parametrize("name", ["", None])
def test_a_missing_name_never_stands_for_everybody(client: Memweir, proxy: Proxy, name: Any) -> None:
    for call in (client.subject, client.erase_subject):
        with pytest.raises(ValueError, match="name"):
            call(name)
    assert not proxy.keys
