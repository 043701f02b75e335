"""Where the server is, and how to reach it."""

import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx


@dataclass(frozen=True)
class Settings:
    """A client's checked arguments."""

    url: str
    token: str = field(repr=False)
    store: str
    timeout: float | None
    retries: int
    verify: ssl.SSLContext | bool

    def http_options(self) -> dict[str, Any]:
        """Returns the arguments of an httpx client. It follows no redirect, and uses no proxy for this machine."""
        return {
            "headers": {"Authorization": f"Bearer {self.token}", "User-Agent": "memweir-python"},
            "timeout": httpx.Timeout(self.timeout, connect=min(self.timeout or 10, 10)),
            "verify": self.verify,
            "mounts": dict.fromkeys(["all://127.0.0.1", "all://localhost", "all://[::1]"]),
        }


def server_url(given: str | None) -> str:
    """Returns the URL, by default that of the environment or of `memweir serve`, without a final slash."""
    text = (given if given is not None else os.environ.get("MEMWEIR_SERVER") or "http://127.0.0.1:8920").strip()
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or "?" in text or "#" in text:
        raise ValueError(
            "url or MEMWEIR_SERVER must be a URL such as http://127.0.0.1:8920, with no user, password or query"
        )
    if re.search("/(mcp|api/v[12](/[^/]+)?)/*$", url.path):
        raise ValueError("url or MEMWEIR_SERVER must be a URL of the server's root, without /mcp or /api/v2")
    return text.rstrip("/")


def server_token(given: str | None) -> str:
    """Returns the token, by default that of the environment, without the space around it."""
    if given is None:
        given, file = os.environ.get("MEMWEIR_TOKEN", ""), os.environ.get("MEMWEIR_TOKEN_FILE")
        if given and file:
            raise ValueError("set only one of MEMWEIR_TOKEN and MEMWEIR_TOKEN_FILE")
        if file:
            given = Path(file).read_text(encoding="utf-8-sig", errors="replace")
    token = given.strip()
    if not token:
        raise ValueError("there is no token: pass one, or set MEMWEIR_TOKEN or MEMWEIR_TOKEN_FILE")
    if not re.fullmatch("[!-~]+", token):
        raise ValueError("the token must be one word of ASCII characters")
    return token
