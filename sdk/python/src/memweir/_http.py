"""Sends calls, with and without asyncio. All that the two have in common is in the modules that this one imports."""

import asyncio
import ssl
import tempfile
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, Self, TypeVar

import httpx

from ._errors import APIError
from ._export import COUNTS_HEADER, AsyncExport, Export
from ._reply import error_of, reply_of
from ._request import Call, Operation
from ._retry import Attempts
from ._settings import Settings, server_token, server_url

T = TypeVar("T")
Arguments = Mapping[str, Any]


class _Configured:
    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        store: str = "default",
        *,
        timeout: float | None = 120,
        retries: int = 5,
        verify: ssl.SSLContext | bool = True,
    ) -> None:
        """Make a client. The server is first contacted by the first call.

        Args:
            url: By default MEMWEIR_SERVER, or else http://127.0.0.1:8920.
            token: By default MEMWEIR_TOKEN, or what the file MEMWEIR_TOKEN_FILE holds.
            store: The store that every call is about.
            timeout: The seconds for which an attempt may hear nothing from the server.
            retries: How often a failed request is sent again.
            verify: A context of your own, for a private certificate authority.
        """
        self._settings = Settings(server_url(url), server_token(token), store, timeout, retries, verify)
        self._connect()

    def _connect(self) -> None:
        raise NotImplementedError

    @property
    def url(self) -> str:
        return self._settings.url

    @property
    def token(self) -> str:
        return self._settings.token

    @property
    def store(self) -> str:
        return self._settings.store

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r}, store={self.store!r})"


class Connection(_Configured):
    def _connect(self) -> None:
        self._http = httpx.Client(**self._settings.http_options())

    def close(self) -> None:
        """Close the connections."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, operation: Operation, arguments: Arguments, read: Callable[[httpx.Response], T]) -> T:
        call = Call(operation, arguments, self.url, self.store)
        attempts = Attempts(call, self._settings)
        with ExitStack() as files:
            call.open(files)
            while True:
                try:
                    response = self._http.send(call.request(self._http, call.chunks()), stream=True)
                    if read is not Export or not _is_export(response):
                        response.read()
                        _check(response, operation, export=read is Export)
                    return read(response)
                except (APIError, httpx.RequestError) as error:
                    failure = error
                time.sleep(attempts.pause_after(failure))

    def _json(self, operation: Operation, arguments: Arguments, kind: type[T]) -> T:
        return self._send(operation, arguments, lambda response: reply_of(response, kind))

    def _bytes(self, operation: Operation, arguments: Arguments) -> bytes:
        return self._send(operation, arguments, lambda response: response.content)

    def _export(self, operation: Operation, arguments: Arguments) -> Export:
        return self._send(operation, arguments, Export)

    def _items(self, operation: Operation, arguments: Arguments, kind: type[Any], field: str) -> Iterator[Any]:
        following: Arguments | None = {**arguments, "limit": arguments.get("page_size")}
        while following:
            page = self._json(operation, following, kind)
            yield from getattr(page, field)
            following = _next_page(following, page, field)


class AsyncConnection(_Configured):
    _loop: asyncio.AbstractEventLoop | None = None

    def _connect(self) -> None:
        self._http = httpx.AsyncClient(**self._settings.http_options())

    def _join_loop(self) -> None:
        """Leaves behind the connections of an event loop that has ended, as after asyncio.run."""
        if self._loop and self._loop.is_closed() and not self._http.is_closed:
            self._connect()
        self._loop = asyncio.get_running_loop()

    async def aclose(self) -> None:
        """Close the connections."""
        self._join_loop()
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, operation: Operation, arguments: Arguments, read: Callable[[httpx.Response], T]) -> T:
        call = Call(operation, arguments, self.url, self.store)
        attempts = Attempts(call, self._settings)
        self._join_loop()
        with ExitStack() as files:
            await _open(call, files)
            while True:
                try:
                    response = await self._http.send(call.request(self._http, _in_thread(call.chunks())), stream=True)
                    if read is not AsyncExport or not _is_export(response):
                        await response.aread()
                        _check(response, operation, export=read is AsyncExport)
                    return read(response)
                except (APIError, httpx.RequestError) as error:
                    failure = error
                await asyncio.sleep(attempts.pause_after(failure))

    async def _json(self, operation: Operation, arguments: Arguments, kind: type[T]) -> T:
        return await self._send(operation, arguments, lambda response: reply_of(response, kind))

    async def _bytes(self, operation: Operation, arguments: Arguments) -> bytes:
        return await self._send(operation, arguments, lambda response: response.content)

    async def _export(self, operation: Operation, arguments: Arguments) -> AsyncExport:
        return await self._send(operation, arguments, AsyncExport)

    async def _items(
        self, operation: Operation, arguments: Arguments, kind: type[Any], field: str
    ) -> AsyncIterator[Any]:
        following: Arguments | None = {**arguments, "limit": arguments.get("page_size")}
        while following:
            page = await self._json(operation, following, kind)
            for item in getattr(page, field):
                yield item
            following = _next_page(following, page, field)


def _is_export(response: httpx.Response) -> bool:
    return response.is_success and COUNTS_HEADER in response.headers


def _check(response: httpx.Response, operation: Operation, *, export: bool) -> None:
    """Takes a response that has been read, which an export never is."""
    if export or response.status_code not in operation.statuses:
        raise error_of(response)


def _next_page(arguments: Arguments, page: Any, field: str) -> Arguments | None:
    if hasattr(page, "next_cursor"):
        return {**arguments, "cursor": page.next_cursor} if page.next_cursor else None
    items = getattr(page, field)
    offset = arguments.get("offset", 0) + len(items)
    return {**arguments, "offset": offset} if items and offset < page.total else None


async def _open(call: Call, files: ExitStack) -> None:
    source = call.upload.iter_bytes() if isinstance(call.upload, AsyncExport) else call.upload
    if isinstance(source, AsyncIterable):
        call.file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        async for chunk in source:
            await asyncio.to_thread(call.file.write, chunk)
    elif source is not None:
        await asyncio.to_thread(call.open, files)


async def _in_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.to_thread(next, chunks, b""):
        yield chunk
