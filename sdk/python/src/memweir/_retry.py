"""When a failed request is sent again."""

import random
import time

import httpx

from ._errors import APIConnectionError, APIError, MemweirError
from ._request import Call
from ._settings import Settings

_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 5.0
_LONGEST_RETRY_AFTER = 60.0

# A repeat would make a second token, or report a revoked one as unknown.
# Every other operation reads, has a key, or does nothing the second time.
_UNREPEATABLE = {("POST", "/api/v2/tokens"), ("DELETE", "/api/v2/tokens/{id}")}

_UNSENT = httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout


class Attempts:
    """The failures of one call so far."""

    def __init__(self, call: Call, settings: Settings) -> None:
        self._call, self._settings = call, settings
        self._repeatable = (call.operation.method, call.operation.path) not in _UNREPEATABLE
        self._failures = self._retries = 0
        self._may_be_running = False
        self._last_lost = time.monotonic()

    def pause_after(self, failure: APIError | httpx.RequestError) -> float:
        """Returns the seconds to wait before the next attempt, or raises the call's error."""
        asked = failure.retry_after or 0 if isinstance(failure, APIError) else 0
        if asked > _LONGEST_RETRY_AFTER or not self._again(failure):
            raise self._error(failure)
        self._failures += 1
        backoff = min(_FIRST_PAUSE * 2.0 ** min(self._failures - 1, 10), _LONGEST_PAUSE)
        return asked + backoff * random.uniform(0.5, 1)

    def _again(self, failure: APIError | httpx.RequestError) -> bool:
        if isinstance(failure, httpx.LocalProtocolError):
            return False
        if isinstance(failure, httpx.RequestError):
            lost, refused = not isinstance(failure, _UNSENT), isinstance(failure, _UNSENT)
        elif failure.code in ("in_progress", "import_in_progress") and self._may_be_running:
            # It may be an earlier attempt that still runs. Waiting for that takes time, and no retries.
            return time.monotonic() - self._last_lost < (self._settings.timeout or float("inf"))
        else:
            lost = failure.status >= 500 and failure.status != 501
            refused = failure.status in (408, 429) or failure.code == "in_progress"
        if lost:
            self._may_be_running, self._last_lost = True, time.monotonic()
        self._retries += 1
        return (refused or lost and self._repeatable) and self._retries <= self._settings.retries

    def _error(self, failure: APIError | httpx.RequestError) -> MemweirError:
        error: MemweirError
        if isinstance(failure, APIError):
            error = failure
        else:
            error = APIConnectionError(f"no answer from {self._settings.url}: {str(failure) or type(failure).__name__}")
            error.__cause__ = failure
        error.idempotency_key = self._call.key
        return error
