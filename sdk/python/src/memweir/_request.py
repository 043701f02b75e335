"""Turns a method's arguments into an HTTP request."""

import dataclasses
import io
import json
import os
import re
import tempfile
import uuid
from collections.abc import AsyncIterable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, datetime
from typing import IO, Any, TypeAlias
from urllib.parse import quote

import httpx

from ._export import AsyncExport, Export

Upload: TypeAlias = bytes | str | os.PathLike[str] | IO[bytes] | Iterable[bytes] | Export
AsyncUpload: TypeAlias = Upload | AsyncIterable[bytes] | AsyncExport

_KEY_HEADER = "Idempotency-Key"
_CHUNK_BYTES = 1 << 18


@dataclass(frozen=True)
class Operation:
    """A route of the API."""

    method: str
    path: str
    statuses: tuple[int, ...]
    """Those that come with its reply, and not with an error."""
    fields: dict[str, tuple[str, str]]
    """Each argument's place in the request, and its name there."""


class Call:
    """One request, which every attempt sends alike. An argument that is None is left out."""

    def __init__(self, operation: Operation, arguments: Mapping[str, Any], url: str, store: str) -> None:
        self.operation = operation
        self.places: dict[str, dict[str, Any]] = {}
        for name, (place, field) in operation.fields.items():
            value = _repeatable(field, arguments.get(name))
            given = self.places.setdefault(place, {})
            if value is not None or place == "path":
                given[field] = value
        segments = {name: _segment(name, value) for name, value in (self._at("path") | {"store": store}).items()}
        self.url = url + operation.path.format_map(segments)
        self.key: str | None = self._at("header").get(_KEY_HEADER)
        self.query = {name: _texts(value) for name, value in self._at("query").items()}
        self.query |= {name: [_json(value)] for name, value in self._at("json_query").items()}
        if self.query.get("ids") == []:  # A URL cannot say so, and without ids all memories are listed.
            raise ValueError("ids must not be empty")
        self.body = _json(self.places["body"]).encode(errors="backslashreplace") if "body" in self.places else None
        self.upload = next(iter((self._at("file") | self._at("form_file")).values()), None)
        self.file: IO[bytes] | None = None
        self.start = 0

    def _at(self, place: str) -> dict[str, Any]:
        return self.places.get(place, {})

    def open(self, files: ExitStack) -> None:
        """Opens the upload, if there is one. What cannot be read twice is first copied to a temporary file."""
        source = self.upload
        if source is None:
            return
        if isinstance(source, bytes | bytearray | memoryview):
            source = io.BytesIO(source)
        elif isinstance(source, str | os.PathLike):
            source = files.enter_context(open(source, "rb"))  # noqa: SIM115
        if isinstance(source, io.TextIOBase):
            raise TypeError('open the file in binary mode, "rb"')
        if hasattr(source, "seekable") and source.seekable():
            self.file, self.start = source, source.tell()
            return
        self.file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.file.writelines(source.iter_bytes() if isinstance(source, Export) else source)

    def chunks(self) -> Iterator[bytes]:
        """Yields the upload from its start."""
        if self.file:
            self.file.seek(self.start)
            while chunk := self.file.read(_CHUNK_BYTES):
                yield chunk

    def request(self, http: httpx.Client | httpx.AsyncClient, chunks: Any) -> httpx.Request:
        """Returns an attempt's request. It takes self.chunks() in the form that the client streams."""
        headers = dict(self._at("header"))
        options: dict[str, Any] = {}
        if "file" in self.places:
            headers["Content-Type"] = "application/octet-stream"
            # The answer comes only once all of a large file is stored.
            options = {"content": chunks, "timeout": httpx.Timeout(**http.timeout.as_dict() | {"read": None})}
        elif "form_file" in self.places:
            options["data"] = {name: _text(value) for name, value in self._at("form").items()}
            options["files"] = {name: (name, b"".join(self.chunks())) for name in self._at("form_file")}
        elif self.body is not None and self.operation.method != "DELETE":
            headers["Content-Type"] = "application/json"
            options["content"] = self.body
        try:
            return http.build_request(self.operation.method, self.url, params=self.query, headers=headers, **options)
        except httpx.InvalidURL as error:
            raise ValueError(f"the arguments do not fit a URL: {error}") from None


def _repeatable(field: str, value: Any) -> Any:
    """Adds what lets the server recognise a repeat. Observations take no key, but are known by their id or time."""
    if field == _KEY_HEADER:
        return _key(uuid.uuid4() if value is None else value)
    if field == "observations" and isinstance(value, list | tuple):
        return [each if each.get("id") or each.get("at") else {**each, "id": uuid.uuid4().hex} for each in value]
    return value


def _key(value: object) -> str:
    key = str(value) if isinstance(value, uuid.UUID) else value
    if not isinstance(key, str) or not re.fullmatch("[A-Za-z0-9._:-]{1,128}", key):
        raise ValueError("idempotency_key must be a text of 1 to 128 of the characters A-Z a-z 0-9 . _ : -")
    return key


def _segment(name: str, value: object) -> str:
    if value is None or value == "":
        raise ValueError(f"{name} must not be empty")
    # A bare . or .. would be a step in the path.
    return quote(str(value), safe="").replace(".", "%2E")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.astimezone()).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):  # a message as a model's own library returns it
        return value.model_dump(mode="json", exclude_none=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {name.removesuffix("_"): inner for name, inner in vars(value).items() if inner is not None}
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


def _text(value: object) -> str:
    if isinstance(value, date):
        return str(_plain(value))
    return value if isinstance(value, str) else _json(value)


def _texts(value: object) -> list[str]:
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return [_text(each) for each in (_plain(value) if many else [value])]
