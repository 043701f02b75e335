"""The client library of memweir, a memory server for AI agents.

memory = Memweir(url, token)
memory.absorb(["Deploys are frozen on Fridays"], project="shop")
memory.search("can I ship on Friday?").results[0].content
"""

from ._client import AsyncMemweir, Memweir
from ._errors import (
    APIConnectionError,
    APIError,
    AuthenticationError,
    BadRequestError,
    ConflictError,
    MemweirError,
    NotFoundError,
    PermissionDeniedError,
    RateLimitError,
    ServerError,
)
from ._export import AsyncExport, Export
from ._local import local
from ._subject import AsyncSubject, Subject

__version__ = "0.2.0"

__all__ = [
    "APIConnectionError",
    "APIError",
    "AsyncExport",
    "AsyncMemweir",
    "AsyncSubject",
    "AuthenticationError",
    "BadRequestError",
    "ConflictError",
    "Export",
    "Memweir",
    "MemweirError",
    "NotFoundError",
    "PermissionDeniedError",
    "RateLimitError",
    "ServerError",
    "Subject",
    "local",
]
