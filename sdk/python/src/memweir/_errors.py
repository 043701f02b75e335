"""What a call raises."""


class MemweirError(Exception):
    """The base of the library's errors. A bad argument or setting raises ValueError or TypeError instead."""

    idempotency_key: str | None = None
    """The key of the write that failed. Send it with the same request to finish that write, and it lands once."""


class APIConnectionError(MemweirError, ConnectionError):
    """No whole answer came from the server. A write may have landed."""


class APIError(MemweirError):
    """The server, or a proxy before it, refused the request or failed."""

    status: int
    code: str
    """Such as `not_found`, or "" if the answer was not memweir's."""
    message: str
    request_id: str | None = None
    """Names the request in the server's log."""
    retry_after: float | None = None
    """The seconds that the server asked to wait."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message)
        self.status, self.code, self.message = status, code, message

    def __str__(self) -> str:
        return f"{self.status} {self.code}: {self.message}" if self.code else self.message


class BadRequestError(APIError):
    """400, 413 or 422: the message says what is wrong with the request."""


class AuthenticationError(APIError):
    """401: the token is unknown, revoked or expired."""


class PermissionDeniedError(APIError):
    """403: the token may not do that, or not in that store."""


class NotFoundError(APIError):
    """404: there is no such thing, or the token may not read it."""


class ConflictError(APIError):
    """409: the store's state does not allow it, or the idempotency key was used for another request."""


class RateLimitError(APIError):
    """429: the server is busy, or the token is over its limit."""


class ServerError(APIError):
    """5xx: a fault, or the store is unavailable."""


_BY_STATUS: dict[int, type[APIError]] = {
    400: BadRequestError,
    401: AuthenticationError,
    403: PermissionDeniedError,
    404: NotFoundError,
    409: ConflictError,
    413: BadRequestError,
    422: BadRequestError,
    429: RateLimitError,
}


def error_for(status: int, code: str, message: str) -> APIError:
    """Returns the error of the status's class."""
    return _BY_STATUS.get(status, ServerError if status >= 500 else APIError)(status, code, message)
