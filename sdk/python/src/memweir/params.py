# Generated from the OpenAPI document by scripts/generate. Do not edit.
"""The dictionaries that requests take."""

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypedDict


class AbsorbCodeFile(TypedDict):
    path: str
    """From the repository's root."""
    named: NotRequired[str]
    """How the text spells it, if not as path."""
    digest: str
    """Of its content."""


ApplyRefileMove = TypedDict(
    "ApplyRefileMove",
    {
        "id": int,
        "from": NotRequired[str],
        "to": NotRequired[str],
        "content_sha256": str,
        "metadata_sha256": str,
    },
)


class CreateBatchCodeFile(TypedDict):
    path: str
    """From the repository's root."""
    named: NotRequired[str]
    """How the text spells it, if not as path."""
    digest: str
    """Of its content."""


class CreateBatchEntry(TypedDict):
    content: str
    tags: NotRequired[list[str]]
    metadata: NotRequired[dict[str, Any]]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    project: NotRequired[str]
    """In place of the batch's."""


class CreateMemoryCodeFile(TypedDict):
    path: str
    """From the repository's root."""
    named: NotRequired[str]
    """How the text spells it, if not as path."""
    digest: str
    """Of its content."""


class GetContextCodeWarning(TypedDict):
    id: int
    warning: str


class ObserveObservation(TypedDict):
    id: NotRequired[str]
    """An observation whose id the session has is skipped."""
    kind: Literal["prompt", "edit", "read", "command", "failure", "todos", "tool"]
    """A command is one that passed."""
    text: NotRequired[str]
    """The prompt, the command line, or what a tool did; of todos, each open one on a line. It is cut to 400 characters, or 2,000 for todos."""
    error: NotRequired[str]
    """What a failure printed. It is cut to 400 characters."""
    files: NotRequired[list[str]]
    """Paths from the repository's root, or absolute ones outside it. The first 40 are kept."""
    at: NotRequired[str]
    """An ISO time. Now, if left out."""


class UpdateMemoryCodeFile(TypedDict):
    path: str
    """From the repository's root."""
    named: NotRequired[str]
    """How the text spells it, if not as path."""
    digest: str
    """Of its content."""
