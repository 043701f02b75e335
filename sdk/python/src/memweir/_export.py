"""An export, as it arrives."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

import httpx

from ._errors import APIConnectionError

COUNTS_HEADER = "X-Memweir-Reply"


class _Stream:
    counts: dict[str, Any]
    """What the server says that the export holds."""

    def __init__(self, response: httpx.Response) -> None:
        self._response = response
        self._rest = bytearray()
        self.counts = json.loads(response.headers[COUNTS_HEADER])

    def _records(self, chunk: bytes) -> list[dict[str, Any]]:
        """Returns the records that the chunk completes. Only a line feed ends one, unlike in httpx's iter_lines."""
        self._rest += chunk
        if b"\n" not in chunk:
            return []
        *lines, self._rest = self._rest.split(b"\n")
        return [json.loads(line) for line in lines if line]


class Export(_Stream):
    """JSON Lines that can be read once, as records or as bytes. One that is cut short raises APIConnectionError."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for chunk in self.iter_bytes():
            yield from self._records(chunk)

    def iter_bytes(self) -> Iterator[bytes]:
        """Yield the file in pieces."""
        with self, _whole():
            yield from self._response.iter_bytes()

    def read(self) -> bytes:
        """Return the whole file."""
        return b"".join(self.iter_bytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, which only its owner may read. The path is replaced only once all of it has come."""
        with self, _replacing(path) as file:
            file.writelines(self.iter_bytes())

    def close(self) -> None:
        """Give up the rest. Reading to the end does so too."""
        self._response.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncExport(_Stream):
    """An Export for asyncio."""

    async def __aiter__(self) -> AsyncIterator[dict[str, Any]]:
        async for chunk in self.iter_bytes():
            for record in self._records(chunk):
                yield record

    async def iter_bytes(self) -> AsyncIterator[bytes]:
        """Yield the file in pieces."""
        async with self:
            with _whole():
                async for chunk in self._response.aiter_bytes():
                    yield chunk

    async def read(self) -> bytes:
        """Return the whole file."""
        return b"".join([chunk async for chunk in self.iter_bytes()])

    async def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, which only its owner may read. The path is replaced only once all of it has come."""
        async with self:
            with _replacing(path) as file:
                async for chunk in self.iter_bytes():
                    await asyncio.to_thread(file.write, chunk)

    async def aclose(self) -> None:
        """Give up the rest. Reading to the end does so too."""
        await self._response.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


@contextmanager
def _whole() -> Iterator[None]:
    try:
        yield
    except httpx.RequestError as error:
        raise APIConnectionError(f"the export is incomplete: {str(error) or type(error).__name__}") from error


@contextmanager
def _replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device must stay what it is.
        with open(path, "wb") as file:
            yield file
        return
    path = os.path.realpath(path)
    try:
        descriptor, partial = tempfile.mkstemp(dir=Path(path).parent, prefix=".memweir-export-")
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    try:
        with open(descriptor, "wb") as file:
            yield file
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
