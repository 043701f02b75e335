"""What the tests share, besides their fixtures."""

import http.client
import json
import os
import re
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

from memweir import Memweir

BINARY = os.environ["MEMWEIR_TEST_BINARY"]
LONG = bool(os.environ.get("MEMWEIR_TEST_LONG"))
LIBRARY = Path(__file__).resolve().parents[1]
NO_MODEL = {"MEMWEIR_EMBEDDER": "none"}

# Texts that memweir would refuse, change or take for one another, were they a memory's.
AWKWARD_TEXTS = [
    *["", " ", "\0", "\u200b", "*", "%", "a/b", "a b", "A B", "caf\u00e9", "cafe\u0301", "\U0001f600", "\ud83d"],
    *["line\r\nbreak\u2028", "The password is hunter2!x9", "AKIA" + "IOSFODNN7EXAMPL3", "long " * 12_000],
    *["Ana lives in Oslo", "Ana lives in Rome"],
]

Connect = Callable[..., Memweir]


def run_example(containing: str, **given: Any) -> dict[str, Any]:
    """Runs the Python block of the docs that has the text, with those variables, and returns all its variables."""
    page = (LIBRARY.parents[1] / "docs" / "sdks.md").read_text(encoding="utf-8")
    [block] = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if containing in block]
    exec(block, given)  # noqa: S102
    return given


@dataclass
class Answer:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)
    missing: int = 0
    """The bytes that it announces and never sends."""


def refusal(status: int, code: str, retry_after: str = "") -> Answer:
    headers = {"Retry-After": retry_after} if retry_after else {}
    return Answer(status, json.dumps({"error": code, "message": "no"}).encode(), headers)


Step = Answer | Callable[[Answer], Answer | None]
"""An answer that the proxy gives by itself, or what it makes of the server's. None closes the connection."""


def drop(_: Answer) -> None:
    return None


def keep(answer: Answer) -> Answer:
    return answer


def cut(answer: Answer) -> Answer:
    half = len(answer.body) // 2
    return Answer(answer.status, answer.body[:half], answer.headers, len(answer.body) - half)


class Proxy(ThreadingHTTPServer):
    """Passes requests on to a server. Each takes the next of steps, while there is one."""

    def __init__(self, server: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.url = server.removeprefix("http://"), f"http://127.0.0.1:{self.server_port}"
        self.steps: list[Step] = []
        self.keys: list[str | None] = []
        """The idempotency key of each request."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.005]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Proxy

    def relay(self) -> None:
        body = self.body()
        self.server.keys.append(self.headers["Idempotency-Key"])
        step = self.server.steps.pop(0) if self.server.steps else keep
        answer = step if isinstance(step, Answer) else step(self.forward(body))
        if answer is None:
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        self.send_response_only(answer.status)
        for name, value in (answer.headers | {"Content-Length": str(len(answer.body) + answer.missing)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def body(self) -> bytes:
        if not self.headers["Transfer-Encoding"]:
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += chunk
        return body

    def forward(self, body: bytes) -> Answer:
        upstream = http.client.HTTPConnection(self.server.upstream)
        upstream.request(self.command, self.path, body, _unframed(self.headers.items()))
        response = upstream.getresponse()
        answer = Answer(response.status, response.read(), _unframed(response.getheaders()))
        upstream.close()
        return answer


def _unframed(headers: Any) -> dict[str, str]:
    return {name: value for name, value in headers if name not in ("Content-Length", "Transfer-Encoding")}
