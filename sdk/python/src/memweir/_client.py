"""The clients: the generated operations, and what is built on them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import ParamSpec, Protocol, TypeVar

from . import types
from ._operations import AsyncOperations, Operations
from ._subject import AsyncSubject, Subject


class _Page(Protocol):
    @property
    def next_cursor(self) -> str | None: ...


P = ParamSpec("P")
PageT = TypeVar("PageT", bound=_Page)


class Memweir(Operations):
    """A client for one store of a server, with a method for each operation of version 2. Threads may share it."""

    def subject(self, name: str, *, project: str | None = None) -> Subject:
        """Return the memory of one user, within a project if one is given."""
        return Subject(self, name, project)

    def iter_subjects(self, query: str | None = None) -> Iterator[types.ListSubjectsSubject]:
        """Yield the subjects, or those whose name has the text."""
        for page in self.pages(self.list_subjects, query, kind="subject"):
            yield from page.subjects

    def pages(self, method: Callable[P, PageT], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[PageT]:
        """Yield every page of a method that takes a cursor, as in `memory.pages(memory.get_history, 7, limit=50)`."""
        while True:
            page = method(*args, **kwargs)
            yield page
            if not page.next_cursor:
                return
            kwargs["cursor"] = page.next_cursor


class AsyncMemweir(AsyncOperations):
    """A Memweir for asyncio. Use it in one event loop at a time."""

    _twin: Memweir | None = None
    """What the adapters' threads use in its place."""

    async def aclose(self) -> None:
        """Close the connections."""
        if self._twin:
            self._twin.close()
        await super().aclose()

    def subject(self, name: str, *, project: str | None = None) -> AsyncSubject:
        """Return the memory of one user, within a project if one is given."""
        return AsyncSubject(self, name, project)

    async def iter_subjects(self, query: str | None = None) -> AsyncIterator[types.ListSubjectsSubject]:
        """Yield the subjects, or those whose name has the text."""
        async for page in self.pages(self.list_subjects, query, kind="subject"):
            for subject in page.subjects:
                yield subject

    async def pages(
        self, method: Callable[P, Awaitable[PageT]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[PageT]:
        """Yield every page of a method that takes a cursor, as in `memory.pages(memory.get_history, 7, limit=50)`."""
        while True:
            page = await method(*args, **kwargs)
            yield page
            if not page.next_cursor:
                return
            kwargs["cursor"] = page.next_cursor


def blocking(memory: Memweir | AsyncMemweir) -> Memweir:
    """Returns the client, or its twin with the same settings, which needs no event loop."""
    if isinstance(memory, Memweir):
        return memory
    if not isinstance(memory, AsyncMemweir):
        raise TypeError(f"memory must be a Memweir or an AsyncMemweir, not a {type(memory).__name__}")
    memory._twin = memory._twin or Memweir(**vars(memory._settings))
    return memory._twin
