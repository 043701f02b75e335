"""A server of one's own, for as long as a `with` block."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from ._client import AsyncMemweir, Memweir
from ._errors import MemweirError

_START_SECONDS, _STOP_SECONDS = 300, 30
_SHELL = "/bin/sh"

# The settings that would lead the server to another store, address or tokens file than its folder's.
_NOT_INHERITED = re.compile(
    "(MEMWEIR|MEMORA)_(ADDR|API_TOKENS_FILE|AUTH_STORE|DATA_DIR|DATABASES|PUBLIC_URL|SERVER|TLS_.*|TOKEN|TOKEN_FILE)"
)


class local:
    """Runs the memweir binary on a free port, and gives a client with the role admin.

    `with local("memory") as memory` gives a Memweir, and `async with` an AsyncMemweir. The server stops with the block.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        binary: str | os.PathLike[str] = "memweir",
        env: Mapping[str, str] | None = None,
    ) -> None:
        """Start nothing yet.

        Args:
            folder: Holds the store and its token, and is made if need be. Without one, nothing is kept.
            binary: A path, or a name on PATH.
            env: Settings for the server, over those of this process.
        """
        self._folder, self._binary, self._env = folder, os.path.expanduser(binary), dict(env or {})
        self._running = ExitStack()

    def __enter__(self) -> Memweir:
        credentials = self._start()
        return self._running.enter_context(Memweir(*credentials))

    def __exit__(self, *_: object) -> None:
        self._running.close()

    async def __aenter__(self) -> AsyncMemweir:
        starting = asyncio.ensure_future(asyncio.to_thread(self._start))
        try:
            self._client = AsyncMemweir(*await asyncio.shield(starting))
        except asyncio.CancelledError:
            await asyncio.wait([starting])  # The thread goes on, and its server must not stay behind.
            await asyncio.to_thread(self._running.close)
            raise
        return self._client

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._client.aclose()
        finally:
            await asyncio.to_thread(self._running.close)

    def _start(self) -> tuple[str, str]:
        """Returns the server's URL and token."""
        binary = shutil.which(self._binary)
        if not binary:
            raise MemweirError(f"there is no program {self._binary}: put memweir on PATH, or pass its path as binary")
        env = {name: value for name, value in os.environ.items() if not _NOT_INHERITED.fullmatch(name)} | self._env
        if not env.get("MEMWEIR_DATABASES") and not env.get("MEMORA_DATABASES"):
            env.setdefault("MEMWEIR_AUTH_STORE", "default")  # which create_token needs
        with ExitStack() as running:
            given = running.enter_context(tempfile.TemporaryDirectory()) if self._folder is None else self._folder
            folder = Path(given).expanduser().absolute()
            log = running.enter_context(tempfile.TemporaryFile())
            command = [binary, "serve", "--json", "--addr", "127.0.0.1:0", "--data-dir", str(folder)]
            welcome = _welcome(_spawn(command, env, log, running), log)
            if "token_file" not in welcome:
                raise MemweirError(f"the admin.token in {folder} is gone or revoked, so no client can be made")
            token = Path(welcome["token_file"]).read_text(encoding="utf-8")
            self._running.push(running.pop_all())
        return welcome["url"], token


def _spawn(command: list[str], env: dict[str, str], log: IO[bytes], running: ExitStack) -> subprocess.Popen[bytes]:
    """Starts the server, and a shell that stops it if this process is killed.

    The two have sessions of their own, so that a Ctrl-C which the block catches does not reach them.
    """
    watched = os.name == "posix" and os.path.exists(_SHELL)
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    server = subprocess.Popen(command, env=env, stdin=null, stdout=pipe, stderr=log, start_new_session=watched)
    running.callback(_stop, server)
    if watched:
        watch = [_SHELL, "-c", f"read -r line; kill {server.pid}"]  # Its input ends when this process does.
        running.callback(_stop, subprocess.Popen(watch, stdin=pipe, stdout=null, stderr=null, start_new_session=True))
    return server


def _welcome(server: subprocess.Popen[bytes], log: IO[bytes]) -> dict[str, Any]:
    """Waits for what the server prints once it is ready."""
    deadline = threading.Timer(_START_SECONDS, server.kill)
    deadline.start()
    printed = b""
    try:
        for line in server.stdout or ():
            printed += line
            with suppress(ValueError):
                if isinstance(welcome := json.loads(printed), dict) and "url" in welcome:
                    return welcome
    finally:
        deadline.cancel()
    log.seek(0)
    raise MemweirError(f"memweir did not start: {(log.read() + printed)[-2000:].decode(errors='replace').strip()}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.terminate()
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
