"""Exports, imports, images and modules."""

import io
import json
import os
from pathlib import Path
from typing import Any

import pytest
from rig import LIBRARY, Proxy, cut, drop

import memweir
from memweir import Memweir


def test_an_export_is_read_as_records_saved_or_imported(client: Memweir, project: str, tmp_path: Path) -> None:
    user = client.subject(project, project=project)
    texts = ["One line\u2028\u0085 and\r\nanother", *[f"{number} " + "\U0001f600" * 45_000 for number in range(2)]]
    user.add([{"role": "user", "content": text} for text in texts])
    assert [record["content"] for record in user.export() if "content" in record] == texts

    export = user.export()
    assert export.counts["memories"] == 3
    export.save(path := tmp_path / "export.jsonl")
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_mode & 0o077 == 0

    skipped = io.BytesIO(b"skipped" + path.read_bytes())
    skipped.seek(7)
    sources: list[Any] = [path, str(path), user.export().read(), skipped, user.export()]
    for source in sources:
        assert client.import_(source, "merge", dry_run=True).skipped == 3
    with pytest.raises(TypeError, match="binary"):
        client.import_(io.StringIO("{}"), "merge")  # type: ignore[arg-type]


def test_an_export_that_is_cut_short_replaces_nothing(client: Memweir, proxy: Proxy, tmp_path: Path) -> None:
    (path := tmp_path / "export.jsonl").write_text("earlier")
    proxy.steps = [drop, cut]
    with pytest.raises(memweir.APIConnectionError, match="incomplete"):
        client.export_subject("nobody").save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_an_export_is_saved_through_a_link_or_a_pipe(client: Memweir, tmp_path: Path) -> None:
    (link := tmp_path / "link").symlink_to(file := tmp_path / "file")
    client.export_subject("nobody").save(link)
    assert link.is_symlink() and json.loads(file.read_bytes())

    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        client.export_subject("nobody").save(pipe)
        assert pipe.is_fifo() and json.loads(reader.read())
    with pytest.raises(FileNotFoundError, match=r"export\.jsonl"):
        client.export_subject("nobody").save(tmp_path / "missing" / "export.jsonl")


def test_an_image_comes_back(client: Memweir, project: str) -> None:
    picture = (LIBRARY.parents[1] / "docs" / "console.png").read_bytes()
    memory = client.create_memory("The console", project=project).memory
    image = client.add_image(memory.id, picture, caption="Its first page", index=0).image
    assert (image.caption, image.content_type) == ("Its first page", "image/png")
    assert client.get_image(memory.id, image.sha256) == picture


def test_a_module_reaches_the_sandbox(client: Memweir) -> None:
    config = {"words": "a" * 60_000}
    assert len(json.dumps(config)) < 65_536
    with pytest.raises(memweir.BadRequestError, match="export"):
        client.deploy_module("empty", b"\0asm\1\0\0\0", config=config, shadow=True)
