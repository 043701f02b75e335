# Generated from the OpenAPI document by scripts/generate. Do not edit.
"""The server's replies. A newer server may send values that no Literal lists."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal


@dataclass(kw_only=True)
class AbsorbProfile:
    phase: str
    ms: float
    database_requests: int
    """All that the process sent to the store meanwhile, since operations share them."""
    model_calls: int


@dataclass(kw_only=True)
class AddImageMoved:
    from_: str | None
    memories: int
    """With its earlier versions, and a document's fragments."""


@dataclass(kw_only=True)
class AddImageSettlement:
    at: datetime
    """Names it, for an undo."""
    also_closed: list[int]
    """The others that the retired side was in conflict with. Those conflicts end with it."""


@dataclass(kw_only=True)
class AppendTurnsDecisionLifetime:
    from_: datetime
    to: datetime | None = None


@dataclass(kw_only=True)
class AppendTurnsDecisionSimilar:
    id: int
    score: float
    """The cosine, or 1 for the same words."""
    threshold: float
    action: Literal["warn", "skip", "merge_metadata"]


@dataclass(kw_only=True)
class AppendTurnsExtraction:
    status: Literal["done", "incomplete", "failed"]
    """Unless it is done, a warning says how to go on with the pending turns."""
    turns: int
    """People's turns that were read."""
    pending: int
    """The request's turns that are still to be read."""
    dropped: int
    """The model's facts that were not kept, such as those without evidence."""
    error: str | None = None
    """Why it failed."""


@dataclass(kw_only=True)
class ApplyRefileResult:
    id: int
    outcome: Literal["applied", "already-applied", "skipped-stale", "skipped-missing", "skipped-retired", "refused"]
    reason: str | None = None
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class ChangeMoved:
    from_: str | None
    memories: int
    """With its earlier versions, and a document's fragments."""


@dataclass(kw_only=True)
class ChangeSettlement:
    at: datetime
    """Names it, for an undo."""
    also_closed: list[int]
    """The others that the retired side was in conflict with. Those conflicts end with it."""


@dataclass(kw_only=True)
class CreateMemoryDecisionLifetime:
    from_: datetime
    to: datetime | None = None


@dataclass(kw_only=True)
class CreateMemoryDecisionSimilar:
    id: int
    score: float
    """The cosine, or 1 for the same words."""
    threshold: float
    action: Literal["warn", "skip", "merge_metadata"]


@dataclass(kw_only=True)
class CreateMemoryExtraction:
    status: Literal["done", "incomplete", "failed"]
    """Unless it is done, a warning says how to go on with the pending turns."""
    turns: int
    """People's turns that were read."""
    pending: int
    """The request's turns that are still to be read."""
    dropped: int
    """The model's facts that were not kept, such as those without evidence."""
    error: str | None = None
    """Why it failed."""


@dataclass(kw_only=True)
class CreateMemorySuggestions:
    type: str
    """For metadata.type."""
    tags: list[str]
    """The typed tag, which a memory of that type may have."""


@dataclass(kw_only=True)
class CreateSectionDecisionLifetime:
    from_: datetime
    to: datetime | None = None


@dataclass(kw_only=True)
class CreateSectionDecisionSimilar:
    id: int
    score: float
    """The cosine, or 1 for the same words."""
    threshold: float
    action: Literal["warn", "skip", "merge_metadata"]


@dataclass(kw_only=True)
class CreateSectionExtraction:
    status: Literal["done", "incomplete", "failed"]
    """Unless it is done, a warning says how to go on with the pending turns."""
    turns: int
    """People's turns that were read."""
    pending: int
    """The request's turns that are still to be read."""
    dropped: int
    """The model's facts that were not kept, such as those without evidence."""
    error: str | None = None
    """Why it failed."""


@dataclass(kw_only=True)
class CreateSectionSuggestions:
    type: str
    """For metadata.type."""
    tags: list[str]
    """The typed tag, which a memory of that type may have."""


@dataclass(kw_only=True)
class CreateTokenReply:
    token: str
    id: str
    """The start of its hash."""
    stores: list[str]
    role: Literal["read", "write", "admin"]
    """It is write if left out."""
    source: Literal["file", "store", "oauth"]
    """The worker's tokens file, the auth store, or a sign-in."""
    agent: str | None = None
    """The agent that it is bound to, whose memories are then private."""
    subject: str | None = None
    """The one person whose memories it reads and writes. Not with the role admin."""
    shared: bool | None = None
    """The agent's memories are open to all."""
    label: str | None = None
    expires_at: datetime | None = None
    created_at: datetime | None = None
    created_by: str | None = None
    last_used_at: datetime | None = None
    """To within an hour; of a sign-in, its last refresh."""
    client: str | None = None
    """Of a sign-in, the name that its client gave itself."""
    client_host: str | None = None
    """Of a sign-in, the host that its code was sent to."""
    parent: str | None = None
    """Of a sign-in, the id of the token that allowed it."""


@dataclass(kw_only=True)
class DecisionGate:
    gate: str
    verdict: str
    reason: str | None = None
    confidence: float | None = None
    """The local judge's probability that its verdict is right."""
    module: str | None = None
    sha256: str | None = None
    shadow: bool | None = None
    may_approve: bool | None = None
    log: str | None = None
    microseconds: int | None = None


@dataclass(kw_only=True)
class DeleteDocumentReply:
    key: str
    deleted_ids: list[int]
    """The root, and then its fragments."""
    deleted_roots: int
    """More than one if an import had copied the document."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class DigestItem:
    id: int
    content_preview: str
    project: str | None
    tags: list[str]
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    state: Literal["active", "superseded", "deleted", "purged"]
    created_at: datetime
    heading: str | None = None
    document: str | None = None
    status: str | None = None
    """Of a todo or an issue."""
    occurred_at: datetime | None = None
    """metadata.occurred_at, if it has one."""
    score: float | None = None
    """Of a hit."""
    stale_warning: str | None = None
    conflict_ids: list[int] | None = None
    """The other sides of its open conflicts."""


@dataclass(kw_only=True)
class DigestLineageChain:
    ids: list[int]
    active_ids: list[int]
    memories: list[DigestItem]


@dataclass(kw_only=True)
class DigestRelatedEdge:
    from_: int
    to: int
    hop: int
    edge_type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"]
    score: float | None
    """The cosine of the two, or null without vectors."""
    inbound: bool | None = None
    """The link itself points the other way."""


@dataclass(kw_only=True)
class DigestReply:
    topic: str
    memory_ids: list[int]
    memories: list[DigestItem]
    """The hits, best first, and then the seeds."""
    lineage_chains: list[DigestLineageChain]
    """Of the memories that have other versions."""
    related_ids: list[int]
    """The memories that the links lead to, the nearest first."""
    related: list[DigestItem]
    """Those of them that are not in memories."""
    related_edges: list[DigestRelatedEdge]
    todos: list[DigestItem]
    """Those in memories, and then more that contain the topic, the open ones first."""
    issues: list[DigestItem]
    """As todos."""
    source_ids: list[int]
    """Every memory of the digest, once."""
    truncated: bool
    """A lineage or the links were cut at their limit."""
    missing_seed_ids: list[int] | None = None
    """The seeds that lead to no live memory."""
    note: str | None = None
    """Why nothing was found, if the project does not exist."""


@dataclass(kw_only=True)
class EditAccess:
    owner: str | None = None
    readers: list[str] | None = None
    writers: list[str] | None = None
    subjects: list[str] | None = None


@dataclass(kw_only=True)
class EditBoost:
    from_: float
    to: float


@dataclass(kw_only=True)
class EnrichFailed:
    id: int
    reason: str


@dataclass(kw_only=True)
class EnrichReply:
    enriched: list[int]
    failed: list[EnrichFailed]
    remaining: int
    """The memories after last_id that lack an enrichment."""
    last_id: int
    """The last memory that was tried, or else after."""


@dataclass(kw_only=True)
class EraseSubjectReply:
    dry_run: bool
    memories: int
    """In every state, with turns and the parts of documents."""
    turns: int
    documents: int
    images: int
    replaced: int
    """The memories in what a replace has displaced, which the other counts leave out."""
    shared: list[int]
    """Those of the memories that were also about other subjects."""
    reassigned: list[int]
    """Memories that stay, though they or their earlier versions were once about the subject."""
    mentions: list[int]
    """Other memories that stay, though they have the name."""
    tokens_revoked: list[str]
    """The ids of the subject's tokens and sign-ins that no longer open the store."""
    tokens_left: list[str]
    """Those that still do, as the tokens file could not be changed."""
    not_reached: list[str]
    """Where copies may be that no erasure reaches."""


@dataclass(kw_only=True)
class ExpandExperimentObservation:
    session: str
    key: str
    """It stays the same through an export and an import."""
    kind: str
    text: str
    at: datetime
    id: int | None = None
    """The memory that holds it. One that came after the session was full has none."""
    error: str | None = None
    """What a failure printed."""
    files: list[str] | None = None


@dataclass(kw_only=True)
class ExpandExperimentSession:
    id: str
    memory_id: int
    project: str | None
    status: Literal["active", "ended"]
    started_at: datetime
    last_at: datetime
    observation_count: int
    capped: bool
    """It was full, and holds of what came later only what the hand-off needs."""
    agent: str | None = None
    owner: str | None = None
    ended_at: datetime | None = None
    first_prompt: str | None = None


@dataclass(kw_only=True)
class FactDecisionLifetime:
    from_: datetime
    to: datetime | None = None


@dataclass(kw_only=True)
class FactDecisionSimilar:
    id: int
    score: float
    """The cosine, or 1 for the same words."""
    threshold: float
    action: Literal["warn", "skip", "merge_metadata"]


@dataclass(kw_only=True)
class FindDuplicatesClusterPair:
    old: int
    new: int
    similarity: float
    verdict: Literal["duplicate", "similar"] | None = None
    """The judge's, if it read the pair. Similar ones each have a detail of their own."""
    confidence: float | None = None
    reason: str | None = None


@dataclass(kw_only=True)
class GetAuditEvent:
    at: datetime
    action: str
    """Such as token_created, sign_in, module_deployed, import or purge."""
    by: str
    """The agent or the label of the caller."""
    stores: list[str]
    detail: str


@dataclass(kw_only=True)
class GetAuditReply:
    events: list[GetAuditEvent]
    next_cursor: str | None


@dataclass(kw_only=True)
class GetContextDates:
    from_: datetime
    to: datetime
    phrase: str


@dataclass(kw_only=True)
class GetContextStampedStamp:
    commit: str
    repository: str
    files: dict[str, str]
    """The digest of each path from the repository's root."""


@dataclass(kw_only=True)
class GetConversationMessage:
    turn_id: int
    """The memory that holds it."""
    role: str
    """Empty for a memory of type turn that was stored without one."""
    content: str
    at: datetime
    id: str | None = None
    """The client's own."""
    name: str | None = None


@dataclass(kw_only=True)
class GetConversationReply:
    thread: str
    project: str | None
    messages: list[GetConversationMessage]
    total: int
    """On all pages."""
    next_cursor: str | None
    owner: str | None = None
    subjects: list[str] | None = None


@dataclass(kw_only=True)
class GetFileHistoryObservation:
    session: str
    key: str
    """It stays the same through an export and an import."""
    kind: str
    text: str
    at: datetime
    id: int | None = None
    """The memory that holds it. One that came after the session was full has none."""
    error: str | None = None
    """What a failure printed."""
    files: list[str] | None = None


@dataclass(kw_only=True)
class GetFileHistoryReply:
    observations: list[GetFileHistoryObservation]
    total: int


@dataclass(kw_only=True)
class GetGraphEdge:
    from_: str
    to: str
    type: str
    """mentions, or the link's type."""


@dataclass(kw_only=True)
class GetGraphNodeMemory:
    id: int
    preview: str
    created_at: datetime
    project: str | None = None
    type: str | None = None
    state: str | None = None
    """Left out if it is active."""
    stale_warning: str | None = None
    conflict_ids: list[int] | None = None
    """The memories with which it is in open conflict."""


@dataclass(kw_only=True)
class GetGraphTotals:
    entities: int
    memories: int


@dataclass(kw_only=True)
class GetHandoffFailure:
    text: str
    error: str | None = None


@dataclass(kw_only=True)
class GetHandoffSession:
    id: str
    memory_id: int
    project: str | None
    status: Literal["active", "ended"]
    started_at: datetime
    last_at: datetime
    observation_count: int
    capped: bool
    """It was full, and holds of what came later only what the hand-off needs."""
    agent: str | None = None
    owner: str | None = None
    ended_at: datetime | None = None
    first_prompt: str | None = None


@dataclass(kw_only=True)
class GetHierarchyHierarchyMemory:
    id: int
    preview: str
    tags: list[str]
    type: str | None = None
    status: str | None = None
    """Of a todo or an issue."""
    document: str | None = None
    """The key of the document that it stands for."""
    state: Literal["active", "superseded", "deleted", "purged"] | None = None
    """Unless it is active."""
    content: str | None = None
    """Unless compact."""
    metadata: dict[str, Any] | None = None
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    created_at: datetime | None = None
    """Unless compact."""


@dataclass(kw_only=True)
class GetStatsImport:
    fence: int
    strategy: str
    started_at: datetime
    state: str
    """running, stalled (its lease has expired), published, killed or swept."""


@dataclass(kw_only=True)
class GetStatsReply:
    store: str
    active: int
    superseded: int
    deleted: int
    expired: int
    """Among the deleted."""
    purged: int
    stale: int
    unscored: int
    conflicts: int
    projects: dict[str, int]
    """The empty name stands for none."""
    types: dict[str, int]
    tags: dict[str, int]
    authors: dict[str, int]
    """The empty name stands for none."""
    months: dict[str, int]
    """Of creation, as 2026-12, in UTC."""
    ages: dict[str, int]
    """Under a day, week, month or year, or older."""
    embedding_model: str
    documents: int | None = None
    """The live ones. The other counts have their fragments, and not their roots."""
    imports: list[GetStatsImport] | None = None
    """The last ones, only for an admin."""


@dataclass(kw_only=True)
class GetTimelineObservation:
    session: str
    key: str
    """It stays the same through an export and an import."""
    kind: str
    text: str
    at: datetime
    id: int | None = None
    """The memory that holds it. One that came after the session was full has none."""
    error: str | None = None
    """What a failure printed."""
    files: list[str] | None = None


@dataclass(kw_only=True)
class GetTimelineSession:
    id: str
    memory_id: int
    project: str | None
    status: Literal["active", "ended"]
    started_at: datetime
    last_at: datetime
    observation_count: int
    capped: bool
    """It was full, and holds of what came later only what the hand-off needs."""
    agent: str | None = None
    owner: str | None = None
    ended_at: datetime | None = None
    first_prompt: str | None = None


@dataclass(kw_only=True)
class Health:
    status: Literal["ok", "degraded", "down"]
    store: str
    version: str
    read_only: bool
    projects: list[str]
    """Those that the store declares. With none, any is allowed."""
    reason: str | None = None
    detail: str | None = None


@dataclass(kw_only=True)
class Image:
    src: str
    """The path that serves it, to a token that may read the memory."""
    caption: str
    sha256: str
    content_type: Literal["image/jpeg", "image/png", "image/gif", "image/webp"]
    size_bytes: int


@dataclass(kw_only=True)
class ImportProblem:
    line: int
    message: str


@dataclass(kw_only=True)
class ImportReply:
    strategy: Literal["append", "merge", "replace"]
    format: str
    dry_run: bool
    written: int
    skipped: int
    """The memories that a merge found in the store or earlier in the file, and stubs of purged ones."""
    refused: int
    """Invalid lines."""
    links: int
    decisions: int
    conflicts: int
    """Supersessions of the store's own memories, which a merge flags instead."""
    replaced: int
    """The memories that a replace displaced."""
    unscored: int
    """The memories written without a vector, which a worker with the store's model fills in. A dry run leaves it 0."""
    modules_removed: list[str] | None = None
    modules_restored: list[str] | None = None
    problems: list[ImportProblem] | None = None
    notes: list[str] | None = None


@dataclass(kw_only=True)
class Link:
    from_: int
    to: int
    type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"]
    created_at: datetime
    reason: str | None = None
    removed_at: datetime | None = None


@dataclass(kw_only=True)
class ListDocumentsDocument:
    key: str
    project: str | None
    version: int
    root_id: int
    tags: list[str]
    sha256: str
    """Of the text as it was sent."""
    fragment_count: int
    updated_at: datetime
    title: str | None = None
    subjects: list[str] | None = None
    folder: str | None = None


@dataclass(kw_only=True)
class ListDocumentsReply:
    documents: list[ListDocumentsDocument]
    total: int
    """On all pages."""
    next_cursor: str | None


@dataclass(kw_only=True)
class ListEntitiesEntityMemory:
    id: int
    preview: str
    created_at: datetime
    project: str | None = None
    type: str | None = None
    state: str | None = None
    """Left out if it is active."""
    stale_warning: str | None = None
    conflict_ids: list[int] | None = None
    """The memories with which it is in open conflict."""


@dataclass(kw_only=True)
class ListSessionsSession:
    id: str
    memory_id: int
    project: str | None
    status: Literal["active", "ended"]
    started_at: datetime
    last_at: datetime
    observation_count: int
    capped: bool
    """It was full, and holds of what came later only what the hand-off needs."""
    agent: str | None = None
    owner: str | None = None
    ended_at: datetime | None = None
    first_prompt: str | None = None


@dataclass(kw_only=True)
class ListStoresReply:
    stores: list[str]
    role: Literal["read", "write", "admin"]
    shared: bool
    agent: str | None = None
    subject: str | None = None


@dataclass(kw_only=True)
class ListSubjectsAgent:
    name: str
    count: int
    """Its active memories. A document counts by its fragments."""
    retired: int
    """Its superseded and deleted memories."""
    last_seen_at: datetime
    """When the newest of all those was created."""


@dataclass(kw_only=True)
class ListSubjectsSubject:
    name: str
    count: int
    """Its active memories. A document counts by its fragments."""
    retired: int
    """Its superseded and deleted memories."""
    last_seen_at: datetime
    """When the newest of all those was created."""


@dataclass(kw_only=True)
class ListSubjectsThread:
    name: str
    count: int
    """Its active memories. A document counts by its fragments."""
    retired: int
    """Its superseded and deleted memories."""
    last_seen_at: datetime
    """When the newest of all those was created."""


@dataclass(kw_only=True)
class ListSubjectsTotals:
    subjects: int
    agents: int
    threads: int


@dataclass(kw_only=True)
class ListTokensToken:
    id: str
    """The start of its hash."""
    stores: list[str]
    role: Literal["read", "write", "admin"]
    """It is write if left out."""
    source: Literal["file", "store", "oauth"]
    """The worker's tokens file, the auth store, or a sign-in."""
    agent: str | None = None
    """The agent that it is bound to, whose memories are then private."""
    subject: str | None = None
    """The one person whose memories it reads and writes. Not with the role admin."""
    shared: bool | None = None
    """The agent's memories are open to all."""
    label: str | None = None
    expires_at: datetime | None = None
    created_at: datetime | None = None
    created_by: str | None = None
    last_used_at: datetime | None = None
    """To within an hour; of a sign-in, its last refresh."""
    client: str | None = None
    """Of a sign-in, the name that its client gave itself."""
    client_host: str | None = None
    """Of a sign-in, the host that its code was sent to."""
    parent: str | None = None
    """Of a sign-in, the id of the token that allowed it."""


@dataclass(kw_only=True)
class ModuleCallsCall:
    at: datetime
    hook: Literal["gate", "project"]
    new: int
    """The memory that it was about."""
    gate: str
    verdict: str
    old: int | None = None
    """The one that a gate weighed it against."""
    reason: str | None = None
    confidence: float | None = None
    """The local judge's probability that its verdict is right."""
    module: str | None = None
    sha256: str | None = None
    shadow: bool | None = None
    may_approve: bool | None = None
    log: str | None = None
    microseconds: int | None = None


@dataclass(kw_only=True)
class ModuleVersion:
    sha256: str
    size: int
    hooks: list[Literal["gate", "project"]]
    config: Any
    may_approve: bool
    shadow: bool
    deployed_at: datetime
    deployed_by: str | None = None


@dataclass(kw_only=True)
class ObserveReply:
    stored: int
    skipped: int
    """Repeats, and those that are empty or too old to keep."""
    over_cap: int
    """Those that came after the session was full. The hand-off still goes by them."""
    project: str | None
    redacted: list[str]
    """The kinds of secret that were taken out."""


@dataclass(kw_only=True)
class PackItem:
    id: int
    preview: str
    tags: list[str]
    created_at: datetime
    score: float | None = None
    relevant: bool | None = None
    """Of a hit: whether it plausibly bears on the query."""
    type: str | None = None
    status: str | None = None
    """Of a todo or an issue."""
    occurred_at: datetime | None = None
    """metadata.occurred_at, if it has one."""
    note: str | None = None
    """Why it is here, unless it is a plain hit."""


@dataclass(kw_only=True)
class PreviewRefileRowEvidence:
    source: str
    """metadata.project, metadata.section, or "tag" or "rule" and its name."""
    project: str


@dataclass(kw_only=True)
class PreviewRefileRowProposal:
    project: str | None
    """Null if the evidence does not settle it."""


@dataclass(kw_only=True)
class PreviewRefileRowStored:
    project: str | None
    content_sha256: str
    metadata_sha256: str
    """Of its tags and metadata."""


@dataclass(kw_only=True)
class ProposeMergesFailed:
    ids: list[int]
    reason: str
    content: str | None = None
    """The note that was refused, if there was one."""


@dataclass(kw_only=True)
class ProposeMergesRefused:
    ids: list[int]
    reason: str
    content: str | None = None
    """The note that was refused, if there was one."""


@dataclass(kw_only=True)
class PurgeMemoryReply:
    id: int
    copies: list[int]
    """Others with the same text, which were not touched."""
    fragments: list[int] | None = None
    """Those that went with a document's root."""


@dataclass(kw_only=True)
class RenameProjectNotMoved:
    id: int
    reason: str


@dataclass(kw_only=True)
class RenameProjectReply:
    moved: int
    """Memories, in every state."""
    documents: int
    conflicts: int
    """Opened with a memory that has the same claim key."""
    duplicates: int
    """Live memories whose wording was there already."""
    tagged: int
    """Live memories that keep a tag under the former name, by which its filter still finds them."""
    not_moved: list[RenameProjectNotMoved]
    examined: int
    """A memory with its versions counts as one, and so does a document."""
    remaining: int
    """Those that are still to be examined."""
    next_cursor: str | None
    """Until it is null, send the request again with it, under a new key."""
    note: str | None = None
    """Why nothing was found, if the project does not exist."""


@dataclass(kw_only=True)
class ReplayModuleChange:
    at: datetime
    new: int
    old: int
    new_content: str
    old_content: str
    was: Literal["superseded", "flagged", "kept"]
    would_be: Literal["superseded", "flagged", "kept"]
    reason: str


@dataclass(kw_only=True)
class ReplayModuleReply:
    replayed: int
    """The decisions that reached the modules."""
    failed: int
    """The candidate's failures on them."""
    changes: list[ReplayModuleChange]


@dataclass(kw_only=True)
class Retirement:
    state: Literal["active", "superseded", "deleted", "purged"]
    at: datetime
    by: str | None = None
    reason: str | None = None
    successor: int | None = None
    expired: bool | None = None
    undone_at: datetime | None = None
    undone_by: str | None = None


@dataclass(kw_only=True)
class RevokeTokenRevoked:
    id: str
    """The start of its hash."""
    stores: list[str]
    role: Literal["read", "write", "admin"]
    """It is write if left out."""
    source: Literal["file", "store", "oauth"]
    """The worker's tokens file, the auth store, or a sign-in."""
    agent: str | None = None
    """The agent that it is bound to, whose memories are then private."""
    subject: str | None = None
    """The one person whose memories it reads and writes. Not with the role admin."""
    shared: bool | None = None
    """The agent's memories are open to all."""
    label: str | None = None
    expires_at: datetime | None = None
    created_at: datetime | None = None
    created_by: str | None = None
    last_used_at: datetime | None = None
    """To within an hour; of a sign-in, its last refresh."""
    client: str | None = None
    """Of a sign-in, the name that its client gave itself."""
    client_host: str | None = None
    """Of a sign-in, the host that its code was sent to."""
    parent: str | None = None
    """Of a sign-in, the id of the token that allowed it."""


@dataclass(kw_only=True)
class Rival:
    id: int
    content: str
    newer: bool
    """Than the memory that it is shown with."""
    reason: str


@dataclass(kw_only=True)
class ScanReply:
    scanned: int
    resumed: int
    """The memories that earlier requests had looked at."""
    remaining: int
    flagged: int
    superseded: int
    vetoed: int
    failed: int
    """The pairs that the judge gave no answer about."""


@dataclass(kw_only=True)
class Side:
    id: int
    content: str
    """Empty if the caller can no longer read it."""


@dataclass(kw_only=True)
class SimilarExisting:
    id: int
    content: str
    """Empty if the caller can no longer read it."""
    score: float


@dataclass(kw_only=True)
class StoreDocumentReply:
    key: str
    project: str | None
    version: int
    root_id: int
    tags: list[str]
    sha256: str
    """Of the text as it was sent."""
    fragment_count: int
    updated_at: datetime
    changed: bool
    """False if it was already as asked."""
    added: int
    """New fragments that supersede none."""
    unchanged: int
    superseded: int
    retired: int
    redacted: list[str]
    """The kinds of secret that were taken out."""
    title: str | None = None
    subjects: list[str] | None = None
    folder: str | None = None
    node_map: dict[str, list[int]] | None = None
    """The fragments' ids, by node_kind. A dry run has none."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class SweepReply:
    imports: int
    generations: int
    rows: int


@dataclass(kw_only=True)
class UndoImportReply:
    replaced_at: datetime
    """When the restored contents had been displaced."""
    displaced: int
    """The memories that the store showed until now."""


@dataclass(kw_only=True)
class AppendTurnsDecisionConflict:
    new: Side
    old: Side


@dataclass(kw_only=True)
class ApplyRefileReply:
    results: list[ApplyRefileResult]
    remaining: int
    """The last moves, which did not fit the commit. Send them again, under a new key."""


@dataclass(kw_only=True)
class CreateMemoryDecisionConflict:
    new: Side
    old: Side


@dataclass(kw_only=True)
class CreateSectionDecisionConflict:
    new: Side
    old: Side


@dataclass(kw_only=True)
class Decision:
    new: int
    old: int
    at: datetime
    cosine: float | None
    gates: list[DecisionGate] | None
    outcome: Literal["superseded", "flagged", "kept"]
    reason: str
    new_revision: int | None = None
    old_revision: int | None = None
    caller: str | None = None
    context: str | None = None
    proposed: Literal["superseded", "flagged", "kept"] | None = None
    forced: bool | None = None


@dataclass(kw_only=True)
class Edit:
    id: int
    revision: int
    at: datetime
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    by: str | None = None
    tags: list[str] | None = None
    access: EditAccess | None = None
    boost: EditBoost | None = None
    expires_at: datetime | None = None
    new_expires_at: datetime | None = None
    move: Literal["update", "refile", "rename", "undo"] | None = None
    """What moved it to another project, if this edit did."""
    project: str | None = None
    """The project that a move took it from, unless that was none."""
    new_project: str | None = None
    """The project that a move took it to, unless that was none."""


@dataclass(kw_only=True)
class FactDecisionConflict:
    new: Side
    old: Side


@dataclass(kw_only=True)
class GetContextStamped:
    id: int
    stamp: GetContextStampedStamp


@dataclass(kw_only=True)
class GetGraphNode:
    id: str
    """entity: and the name in lower case, or memory: and the id."""
    type: Literal["entity", "memory"]
    label: str
    """An entity's name, or a memory's preview."""
    degree: int
    """Its edges in the whole graph, shown or not."""
    kind: str | None = None
    """Of an entity."""
    memory: GetGraphNodeMemory | None = None


@dataclass(kw_only=True)
class GetGraphReply:
    nodes: list[GetGraphNode]
    """The starts come first, and then the others by their distance."""
    edges: list[GetGraphEdge]
    truncated: bool
    """Whether limit left out a node or an edge."""
    totals: GetGraphTotals
    """Of the whole graph under the filter."""
    note: str | None = None
    """Why a start is missing."""


@dataclass(kw_only=True)
class GetHandoffReply:
    goal: str
    """The first prompt."""
    files_changed: list[str]
    """The last changed first."""
    failures: list[GetHandoffFailure]
    """What failed and was not later seen to pass, the last first."""
    open_todos: list[str]
    """The agent's own list, and then the open todos that were stored in the project since the session began."""
    text: str
    """All that within the budget, marked as data and ready for a prompt."""
    session: GetHandoffSession | None = None
    last_prompt: str | None = None


@dataclass(kw_only=True)
class GetHierarchyHierarchy:
    name: str
    path: list[str]
    memories: list[GetHierarchyHierarchyMemory]
    """Its own, in the order of a list."""
    children: list[dict[str, Any]]
    count: int
    """With its descendants' memories."""


@dataclass(kw_only=True)
class GetHierarchyReply:
    count: int
    """With those that have no place. A document counts once."""
    unplaced: int
    """The memories that have no place."""
    hierarchy: list[GetHierarchyHierarchy]
    truncated: bool
    """Memories or nodes were left out; path asks for one branch."""
    note: str | None = None
    """Why nothing was found, if the project does not exist."""


@dataclass(kw_only=True)
class GetTimelineReply:
    session: GetTimelineSession
    observations: list[GetTimelineObservation]


@dataclass(kw_only=True)
class LinkedMemory:
    id: int
    content: str
    project: str | None
    tags: list[str]
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    created_at: datetime
    state: Literal["active", "superseded", "deleted", "purged"]
    superseded_by: int | None
    links: list[Link]
    conflicts: list[Rival]
    heading: str | None = None
    """Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker."""
    document: str | None = None
    """The key of the document whose root or fragment it is."""
    structured: bool | None = None
    """It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type."""
    boost: float | None = None
    """How far it is lifted in lists and packs."""
    status: str | None = None
    """Of a todo or an issue: its metadata.status, or open if it has none."""
    images: list[Image] | None = None
    """Those that are attached. They are also at the end of metadata.images."""
    source: str | None = None
    author: str | None = None
    stale_warning: str | None = None
    """Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed."""
    expires_at: datetime | None = None
    owner: str | None = None
    readers: list[str] | None = None
    writers: list[str] | None = None
    subjects: list[str] | None = None
    retirements: list[Retirement] | None = None
    """Each period in which it was not active."""


@dataclass(kw_only=True)
class ListEntitiesEntity:
    name: str
    """As it was first written."""
    kind: Literal["path", "identifier", "url", "ticket", "name"]
    count: int
    """All memories that mention it."""
    memories: list[ListEntitiesEntityMemory]
    """The boosted ones, and then newest first."""


@dataclass(kw_only=True)
class ListEntitiesReply:
    entities: list[ListEntitiesEntity]
    total: int
    """The entities on all pages."""
    next_cursor: str | None
    note: str | None = None
    """Why nothing was found, if the project does not exist."""


@dataclass(kw_only=True)
class ListSessionsReply:
    sessions: list[ListSessionsSession]
    total: int


@dataclass(kw_only=True)
class ListSubjectsReply:
    subjects: list[ListSubjectsSubject]
    agents: list[ListSubjectsAgent]
    """The owners of memories."""
    threads: list[ListSubjectsThread]
    """The values of metadata.thread."""
    totals: ListSubjectsTotals
    """The names on all pages, whatever the kind asked for."""
    next_cursor: str | None


@dataclass(kw_only=True)
class ListTokensReply:
    tokens: list[ListTokensToken]
    can_create: bool
    """The server has an auth store, where it keeps the tokens that it makes."""


@dataclass(kw_only=True)
class ListedMemory:
    id: int
    content: str
    project: str | None
    tags: list[str]
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    created_at: datetime
    state: Literal["active", "superseded", "deleted", "purged"]
    superseded_by: int | None
    conflicts: list[Rival]
    heading: str | None = None
    """Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker."""
    document: str | None = None
    """The key of the document whose root or fragment it is."""
    structured: bool | None = None
    """It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type."""
    boost: float | None = None
    """How far it is lifted in lists and packs."""
    status: str | None = None
    """Of a todo or an issue: its metadata.status, or open if it has none."""
    images: list[Image] | None = None
    """Those that are attached. They are also at the end of metadata.images."""
    source: str | None = None
    author: str | None = None
    stale_warning: str | None = None
    """Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed."""
    expires_at: datetime | None = None
    owner: str | None = None
    readers: list[str] | None = None
    writers: list[str] | None = None
    subjects: list[str] | None = None
    retirements: list[Retirement] | None = None
    """Each period in which it was not active."""


@dataclass(kw_only=True)
class Memory:
    id: int
    content: str
    project: str | None
    tags: list[str]
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    created_at: datetime
    state: Literal["active", "superseded", "deleted", "purged"]
    superseded_by: int | None
    heading: str | None = None
    """Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker."""
    document: str | None = None
    """The key of the document whose root or fragment it is."""
    structured: bool | None = None
    """It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type."""
    boost: float | None = None
    """How far it is lifted in lists and packs."""
    status: str | None = None
    """Of a todo or an issue: its metadata.status, or open if it has none."""
    images: list[Image] | None = None
    """Those that are attached. They are also at the end of metadata.images."""
    source: str | None = None
    author: str | None = None
    stale_warning: str | None = None
    """Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed."""
    expires_at: datetime | None = None
    owner: str | None = None
    readers: list[str] | None = None
    writers: list[str] | None = None
    subjects: list[str] | None = None
    retirements: list[Retirement] | None = None
    """Each period in which it was not active."""


@dataclass(kw_only=True)
class Module:
    name: str
    versions: list[ModuleVersion]
    """Its deployments, the present one last."""
    removed: bool | None = None


@dataclass(kw_only=True)
class ModuleCalls:
    calls: list[ModuleCallsCall]
    next_cursor: str | None = None
    """Left out unless there are earlier calls."""


@dataclass(kw_only=True)
class PreviewRefileRow:
    id: int
    preview: str
    """The start of its text, or a document's key."""
    stored: PreviewRefileRowStored
    evidence: list[PreviewRefileRowEvidence]
    status: Literal["proposed", "needs-human"]
    proposal: PreviewRefileRowProposal
    approved: bool
    """Always false. It is for the reviewer to set."""
    reason: str | None = None
    """Why it needs a human."""


@dataclass(kw_only=True)
class ProposeMergesProposal:
    ids: list[int]
    """The newest first."""
    content: str
    sources_sha256: str
    sources: list[Side]


@dataclass(kw_only=True)
class ProposeMergesReply:
    proposals: list[ProposeMergesProposal]
    refused: list[ProposeMergesRefused]
    """The model keeps them apart, or a check, a gate or a module refuses its note."""
    failed: list[ProposeMergesFailed]
    """The model gave no usable answer."""
    remaining: int
    """The groups after those that were examined."""


@dataclass(kw_only=True)
class RevokeTokenReply:
    revoked: RevokeTokenRevoked


@dataclass(kw_only=True)
class AddImageReply:
    image: Image
    memory: LinkedMemory
    changed: bool
    """False if it was already as asked."""
    redacted: list[str]
    """The kinds of secret that were taken out."""
    warnings: list[str] | None = None
    unlinked: (
        list[Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"]]
        | None
    ) = None
    """The types of the links that were removed."""
    moved: AddImageMoved | None = None
    """Present if it went to another project."""
    settlement: AddImageSettlement | None = None
    """Present if it settled an open conflict."""


@dataclass(kw_only=True)
class AppendTurnsDecision:
    fact: str
    """As it was given, less its secrets."""
    action: Literal["created", "superseded", "linked", "skipped"]
    reason: str
    memory_id: int | None
    """The new memory, or the one that the fact duplicates."""
    stored: bool
    """The memory is new."""
    project: str | None
    supersedes: list[int]
    redacted: list[str]
    """The kinds of secret that were taken out."""
    conflicts: list[AppendTurnsDecisionConflict]
    turn_ids: list[int]
    """The turns that hold its evidence."""
    related_to: int | None = None
    near: list[Side] | None = None
    """Memories that the judge could not rule out. Each can be settled as a conflict is."""
    superseded_by: int | None = None
    """The later fact behind which this one went into history."""
    wording_id: int | None = None
    """Where a skipped restatement is in history."""
    similar: AppendTurnsDecisionSimilar | None = None
    """What the request's own rule for near-duplicates found."""
    provisional: bool | None = None
    """The judge's model has yet to read the fact."""
    lifetime: AppendTurnsDecisionLifetime | None = None
    """The duplicate's expiry before and after, if the fact changed it. Without to, it never expires."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class AppendTurnsReply:
    turn_ids: list[int]
    """The new memories, in the order of their messages."""
    skipped: int
    """Messages whose id the thread had."""
    without_text: int
    """Messages that had no text to store, such as tool calls."""
    project: str | None
    redacted: list[str]
    """The kinds of secret that were taken out."""
    warnings: list[str] | None = None
    decisions: list[AppendTurnsDecision] | None = None
    """What became of each extracted fact."""
    extraction: AppendTurnsExtraction | None = None


@dataclass(kw_only=True)
class Change:
    memory: LinkedMemory
    changed: bool
    """False if it was already as asked."""
    redacted: list[str]
    """The kinds of secret that were taken out."""
    warnings: list[str] | None = None
    unlinked: (
        list[Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"]]
        | None
    ) = None
    """The types of the links that were removed."""
    moved: ChangeMoved | None = None
    """Present if it went to another project."""
    settlement: ChangeSettlement | None = None
    """Present if it settled an open conflict."""


@dataclass(kw_only=True)
class CreateBatchReply:
    count: int
    memories: list[Memory]
    redacted: list[str]
    """The kinds of secret that were taken out."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class CreateMemoryDecision:
    fact: str
    """As it was given, less its secrets."""
    action: Literal["created", "superseded", "linked", "skipped"]
    reason: str
    memory_id: int | None
    """The new memory, or the one that the fact duplicates."""
    stored: bool
    """The memory is new."""
    project: str | None
    supersedes: list[int]
    redacted: list[str]
    """The kinds of secret that were taken out."""
    conflicts: list[CreateMemoryDecisionConflict]
    turn_ids: list[int]
    """The turns that hold its evidence."""
    related_to: int | None = None
    near: list[Side] | None = None
    """Memories that the judge could not rule out. Each can be settled as a conflict is."""
    superseded_by: int | None = None
    """The later fact behind which this one went into history."""
    wording_id: int | None = None
    """Where a skipped restatement is in history."""
    similar: CreateMemoryDecisionSimilar | None = None
    """What the request's own rule for near-duplicates found."""
    provisional: bool | None = None
    """The judge's model has yet to read the fact."""
    lifetime: CreateMemoryDecisionLifetime | None = None
    """The duplicate's expiry before and after, if the fact changed it. Without to, it never expires."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class CreateSectionDecision:
    fact: str
    """As it was given, less its secrets."""
    action: Literal["created", "superseded", "linked", "skipped"]
    reason: str
    memory_id: int | None
    """The new memory, or the one that the fact duplicates."""
    stored: bool
    """The memory is new."""
    project: str | None
    supersedes: list[int]
    redacted: list[str]
    """The kinds of secret that were taken out."""
    conflicts: list[CreateSectionDecisionConflict]
    turn_ids: list[int]
    """The turns that hold its evidence."""
    related_to: int | None = None
    near: list[Side] | None = None
    """Memories that the judge could not rule out. Each can be settled as a conflict is."""
    superseded_by: int | None = None
    """The later fact behind which this one went into history."""
    wording_id: int | None = None
    """Where a skipped restatement is in history."""
    similar: CreateSectionDecisionSimilar | None = None
    """What the request's own rule for near-duplicates found."""
    provisional: bool | None = None
    """The judge's model has yet to read the fact."""
    lifetime: CreateSectionDecisionLifetime | None = None
    """The duplicate's expiry before and after, if the fact changed it. Without to, it never expires."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class ExpandExperimentReply:
    experiment: LinkedMemory
    artifacts: list[Memory]
    """Its own, and those of its evidence."""
    evidence: list[Memory]
    observations: list[ExpandExperimentObservation]
    """Until they are removed."""
    sessions: list[ExpandExperimentSession]


@dataclass(kw_only=True)
class FactDecision:
    fact: str
    """As it was given, less its secrets."""
    action: Literal["created", "superseded", "linked", "skipped"]
    reason: str
    memory_id: int | None
    """The new memory, or the one that the fact duplicates."""
    stored: bool
    """The memory is new."""
    project: str | None
    supersedes: list[int]
    redacted: list[str]
    """The kinds of secret that were taken out."""
    conflicts: list[FactDecisionConflict]
    related_to: int | None = None
    near: list[Side] | None = None
    """Memories that the judge could not rule out. Each can be settled as a conflict is."""
    superseded_by: int | None = None
    """The later fact behind which this one went into history."""
    wording_id: int | None = None
    """Where a skipped restatement is in history."""
    similar: FactDecisionSimilar | None = None
    """What the request's own rule for near-duplicates found."""
    provisional: bool | None = None
    """The judge's model has yet to read the fact."""
    lifetime: FactDecisionLifetime | None = None
    """The duplicate's expiry before and after, if the fact changed it. Without to, it never expires."""
    warnings: list[str] | None = None


@dataclass(kw_only=True)
class FindDuplicatesCluster:
    ids: list[int]
    similarity: float
    """Of its closest pair."""
    memories: list[Memory]
    pairs: list[FindDuplicatesClusterPair]
    """What joins them, the closest first."""


@dataclass(kw_only=True)
class FindDuplicatesReply:
    clusters: list[FindDuplicatesCluster]
    total: int
    """The clusters, with those beyond the limit."""
    candidates: int
    """The pairs that reached the threshold."""
    judged: int
    """Those of them that the judge read."""
    by_llm: bool
    """The judge is an LLM."""


@dataclass(kw_only=True)
class GetContextReply:
    hits: list[PackItem]
    supporting: list[PackItem]
    """A typed link away from a hit."""
    history: list[PackItem]
    """What the hits replaced."""
    warnings: list[PackItem]
    """Open conflicts, stale facts and dead ends."""
    used: dict[str, int]
    """The characters of previews and notes in each tier."""
    budget_used: int
    omitted: list[int]
    """The memories that did not fit."""
    truncated: bool
    dates: GetContextDates | None = None
    """The time that the query mentions."""
    note: str | None = None
    """That nothing is relevant, that the project does not exist, or that the budget is too small for a text."""
    hint: str | None = None
    """How to change the model, if it is for English and the query or the memories are not."""
    text: str | None = None
    """In the text format: one line a memory, ready for a prompt."""
    ids: list[int] | None = None
    """The memories in text, in its order."""
    cut: list[int] | None = None
    """Those of which text has only a part."""
    stamped: list[GetContextStamped] | None = None
    """Its memories that are tied to code, for a client that sees the repository to check."""


@dataclass(kw_only=True)
class GetDocumentReply:
    key: str
    project: str | None
    version: int
    root_id: int
    tags: list[str]
    sha256: str
    """Of the text as it was sent."""
    fragment_count: int
    updated_at: datetime
    content: str
    root: Memory
    fragments: list[Memory]
    title: str | None = None
    subjects: list[str] | None = None
    folder: str | None = None


@dataclass(kw_only=True)
class GetHistoryReply:
    versions: list[Memory]
    """Deletions and restores are in each one's retirements."""
    decisions: list[Decision]
    """Why new did or did not supersede old. Each is on the page of its new memory."""
    edits: list[Edit]
    """Patches, each with the labels from before it."""
    next_cursor: str | None = None
    """Left out unless there is another page."""


@dataclass(kw_only=True)
class Hit:
    rank: int
    score: float
    """Gives only the order."""
    cosine: float | None
    """Null where there is no vector to compare."""
    relevant: bool
    """Whether it plausibly bears on the query."""
    id: int
    content: str
    project: str | None
    tags: list[str]
    metadata: dict[str, Any]
    """The caller's own keys: at most 262,144 bytes, and 64 levels deep."""
    created_at: datetime
    state: Literal["active", "superseded", "deleted", "purged"]
    superseded_by: int | None
    conflicts: list[Rival]
    preview: str | None = None
    """With preview_chars: the part of the content that matches best."""
    heading: str | None = None
    """Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker."""
    document: str | None = None
    """The key of the document whose root or fragment it is."""
    structured: bool | None = None
    """It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type."""
    boost: float | None = None
    """How far it is lifted in lists and packs."""
    status: str | None = None
    """Of a todo or an issue: its metadata.status, or open if it has none."""
    images: list[Image] | None = None
    """Those that are attached. They are also at the end of metadata.images."""
    source: str | None = None
    author: str | None = None
    stale_warning: str | None = None
    """Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed."""
    expires_at: datetime | None = None
    owner: str | None = None
    readers: list[str] | None = None
    writers: list[str] | None = None
    subjects: list[str] | None = None
    retirements: list[Retirement] | None = None
    """Each period in which it was not active."""
    before: list[Memory] | None = None
    """Its earlier neighbours, oldest first, if they were asked for."""
    after: list[Memory] | None = None
    """The later ones."""


@dataclass(kw_only=True)
class ListConflictsConflict:
    new: Memory
    old: Memory
    reason: str
    raised_at: datetime


@dataclass(kw_only=True)
class ListConflictsReply:
    conflicts: list[ListConflictsConflict]
    total: int
    """On all pages."""
    note: str | None = None
    """Why nothing was found, if the project does not exist."""


@dataclass(kw_only=True)
class ListLinksLink:
    from_: int
    to: int
    type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"]
    created_at: datetime
    other: Memory
    cosine: float | None
    reason: str | None = None
    removed_at: datetime | None = None


@dataclass(kw_only=True)
class ListLinksReply:
    links: list[ListLinksLink]


@dataclass(kw_only=True)
class ListMemoriesReply:
    memories: list[ListedMemory]
    total: int
    """On all pages."""
    next_cursor: str | None
    note: str | None = None
    """That the project does not exist, or which of ids were not found."""


@dataclass(kw_only=True)
class ListModulesReply:
    modules: list[Module]


@dataclass(kw_only=True)
class PreviewRefileReply:
    rows: list[PreviewRefileRow]
    examined: int
    """The live memories that this page covers. A document counts as one."""
    remaining: int
    """Those that later pages cover."""
    next_cursor: str | None


@dataclass(kw_only=True)
class SearchReply:
    count: int
    results: list[Hit]
    embedding_model: str
    """It is none if the search went by keyword alone."""
    unscored: int
    """The active memories that have no vector."""
    reranked: bool
    """False if rerank was not asked for, or its model could not be had."""
    took_ms: int
    note: str | None = None
    """Why nothing was found, if the project does not exist."""
    hint: str | None = None
    """How to change the model, if it is for English and the query or the memories are not."""


@dataclass(kw_only=True)
class AbsorbReply:
    dry_run: bool
    created: int
    superseded: int
    skipped: int
    linked: int
    memory_ids: list[int]
    """The new memories; in a dry run, the ids that they would get."""
    decisions: list[FactDecision]
    """In the order of the facts."""
    took_ms: int
    """Until the commit was planned."""
    profile: list[AbsorbProfile] | None = None


@dataclass(kw_only=True)
class CreateMemoryReply:
    memory: LinkedMemory
    decision: FactDecision
    dedup_hit: bool | None = None
    """Nothing was stored, and memory is the one that was there."""
    dedup_score: float | None = None
    dedup_threshold: float | None = None
    similar_existing: SimilarExisting | None = None
    suggestions: CreateMemorySuggestions | None = None
    similar_memories: list[Hit] | None = None
    warning: str | None = None
    """Why similar_memories is empty, if the search for them failed."""
    decisions: list[CreateMemoryDecision] | None = None
    """What became of each extracted fact."""
    extraction: CreateMemoryExtraction | None = None
    warnings: list[str] | None = None
    """With infer: what failed, was dropped or was lost."""


@dataclass(kw_only=True)
class CreateSectionReply:
    memory: LinkedMemory
    decision: FactDecision
    dedup_hit: bool | None = None
    """Nothing was stored, and memory is the one that was there."""
    dedup_score: float | None = None
    dedup_threshold: float | None = None
    similar_existing: SimilarExisting | None = None
    suggestions: CreateSectionSuggestions | None = None
    similar_memories: list[Hit] | None = None
    warning: str | None = None
    """Why similar_memories is empty, if the search for them failed."""
    decisions: list[CreateSectionDecision] | None = None
    """What became of each extracted fact."""
    extraction: CreateSectionExtraction | None = None
    warnings: list[str] | None = None
    """With infer: what failed, was dropped or was lost."""
