"""Turns an HTTP response into a reply or an error."""

import dataclasses
import functools
import re
import typing
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from types import NoneType, UnionType
from typing import Any, TypeVar

import httpx

from ._errors import APIError, error_for

T = TypeVar("T")


def reply_of(response: httpx.Response, kind: type[T]) -> T:
    """Returns the reply in a response that has been read. It raises what error_of returns if there is none."""
    body = _object(response)
    if body is None or dataclasses.is_dataclass(kind) and not _is_reply(body, kind):
        raise error_of(response)
    return typing.cast(T, _decode(kind, body))


def error_of(response: httpx.Response) -> APIError:
    """Returns the error in a response that has been read."""
    body, status = _object(response) or {}, response.status_code
    if isinstance(body.get("error"), str) and isinstance(body.get("message"), str):
        error = error_for(status, body["error"], body["message"])
    else:
        hint = "it redirects, and a token is not sent after a redirect; give the server's own URL"
        if not response.is_redirect:
            hint = "the answer is not memweir's; check the server's URL, and any proxy before it"
        error = error_for(status, "", f"{response.url.netloc.decode()} answered with status {status}: {hint}")
    error.request_id = response.headers.get("X-Request-Id")
    error.retry_after = _seconds(response.headers.get("Retry-After", ""))
    return error


def _object(response: httpx.Response) -> dict[str, Any] | None:
    try:
        body = response.json()
    except ValueError:
        return None
    return body if isinstance(body, dict) else None


def _is_reply(body: dict[str, Any], kind: Any) -> bool:
    required = [field.name for field in dataclasses.fields(kind) if field.default is dataclasses.MISSING]
    return not required or any(name.removesuffix("_") in body for name in required)


def _seconds(retry_after: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


_hints = functools.cache(typing.get_type_hints)


def _decode(kind: Any, value: Any) -> Any:
    """Checks nothing, so that another version's reply is read: unknown fields are dropped, and missing ones are None."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, UnionType):
        return _decode(next(member for member in inner if member is not NoneType), value)
    if origin is list and isinstance(value, list):
        return [_decode(inner[0], each) for each in value]
    if origin is dict and isinstance(value, dict):
        return {key: _decode(inner[1], each) for key, each in value.items()}
    if kind is datetime and isinstance(value, str):
        return datetime.fromisoformat(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return kind(**{name: _decode(hint, value.get(name.removesuffix("_"))) for name, hint in _hints(kind).items()})
    return value
