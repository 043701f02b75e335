# Generated from the OpenAPI document by scripts/generate. Do not edit.
"""A method for each operation of version 2."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal

from . import params, types
from ._export import AsyncExport, Export
from ._http import AsyncConnection, Connection
from ._request import AsyncUpload, Operation, Upload

_ABSORB = Operation(
    "POST",
    "/api/v2/{store}/absorb",
    (200,),
    {
        "facts": ("body", "facts"),
        "dry_run": ("body", "dry_run"),
        "profile": ("body", "profile"),
        "project": ("body", "project"),
        "source": ("body", "source"),
        "context": ("body", "context"),
        "tags": ("body", "tags"),
        "metadata": ("body", "metadata"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "ttl_seconds": ("body", "ttl_seconds"),
        "expires_at": ("body", "expires_at"),
        "dedup": ("body", "dedup"),
        "dedup_threshold": ("body", "dedup_threshold"),
        "on_similar": ("body", "on_similar"),
        "on_similar_threshold": ("body", "on_similar_threshold"),
        "code_commit": ("body", "code_commit"),
        "code_repository": ("body", "code_repository"),
        "code_files": ("body", "code_files"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_ADD_IMAGE = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/images",
    (200,),
    {
        "id": ("path", "id"),
        "image": ("form_file", "image"),
        "caption": ("form", "caption"),
        "index": ("form", "index"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_ADD_LINK = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/links",
    (200,),
    {
        "id": ("path", "id"),
        "to": ("body", "to"),
        "type": ("body", "type"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_APPEND_TURNS = Operation(
    "POST",
    "/api/v2/{store}/conversations",
    (200,),
    {
        "thread": ("body", "thread"),
        "messages": ("body", "messages"),
        "project": ("body", "project"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "extract": ("body", "extract"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_APPLY_MERGE = Operation(
    "POST",
    "/api/v2/{store}/consolidate/apply",
    (200,),
    {
        "ids": ("body", "ids"),
        "content": ("body", "content"),
        "sources_sha256": ("body", "sources_sha256"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_APPLY_REFILE = Operation(
    "POST",
    "/api/v2/{store}/refile/apply",
    (200,),
    {
        "moves": ("body", "moves"),
        "undo": ("body", "undo"),
        "dry_run": ("body", "dry_run"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_BOOST_MEMORY = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/boost",
    (200,),
    {
        "id": ("path", "id"),
        "boost_amount": ("body", "boost_amount"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CLOSE_TASK = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/close",
    (200,),
    {
        "id": ("path", "id"),
        "reason": ("body", "reason"),
        "reopen": ("body", "reopen"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CREATE_BATCH = Operation(
    "POST",
    "/api/v2/{store}/memories/batch",
    (200,),
    {
        "entries": ("body", "entries"),
        "project": ("body", "project"),
        "source": ("body", "source"),
        "context": ("body", "context"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "ttl_seconds": ("body", "ttl_seconds"),
        "expires_at": ("body", "expires_at"),
        "code_commit": ("body", "code_commit"),
        "code_repository": ("body", "code_repository"),
        "code_files": ("body", "code_files"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CREATE_EXPERIMENT = Operation(
    "POST",
    "/api/v2/{store}/experiments",
    (200,),
    {
        "objective": ("body", "objective"),
        "hypothesis": ("body", "hypothesis"),
        "status": ("body", "status"),
        "result": ("body", "result"),
        "conclusion": ("body", "conclusion"),
        "follow_up": ("body", "follow_up"),
        "environment": ("body", "environment"),
        "toolchain": ("body", "toolchain"),
        "source_revision": ("body", "source_revision"),
        "commands": ("body", "commands"),
        "inputs": ("body", "inputs"),
        "artifact_ids": ("body", "artifact_ids"),
        "evidence_ids": ("body", "evidence_ids"),
        "observation_ids": ("body", "observation_ids"),
        "session_ids": ("body", "session_ids"),
        "project": ("body", "project"),
        "tags": ("body", "tags"),
        "agent_id": ("body", "agent_id"),
        "provenance": ("body", "provenance"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CREATE_MEMORY = Operation(
    "POST",
    "/api/v2/{store}/memories",
    (200, 201),
    {
        "content": ("body", "content"),
        "project": ("body", "project"),
        "source": ("body", "source"),
        "context": ("body", "context"),
        "tags": ("body", "tags"),
        "metadata": ("body", "metadata"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "ttl_seconds": ("body", "ttl_seconds"),
        "expires_at": ("body", "expires_at"),
        "dedup": ("body", "dedup"),
        "dedup_threshold": ("body", "dedup_threshold"),
        "on_similar": ("body", "on_similar"),
        "on_similar_threshold": ("body", "on_similar_threshold"),
        "suggest_similar": ("body", "suggest_similar"),
        "similarity_threshold": ("body", "similarity_threshold"),
        "infer": ("body", "infer"),
        "code_commit": ("body", "code_commit"),
        "code_repository": ("body", "code_repository"),
        "code_files": ("body", "code_files"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CREATE_SECTION = Operation(
    "POST",
    "/api/v2/{store}/sections",
    (200, 201),
    {
        "content": ("body", "content"),
        "section": ("body", "section"),
        "subsection": ("body", "subsection"),
        "project": ("body", "project"),
        "source": ("body", "source"),
        "context": ("body", "context"),
        "tags": ("body", "tags"),
        "metadata": ("body", "metadata"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "ttl_seconds": ("body", "ttl_seconds"),
        "expires_at": ("body", "expires_at"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_CREATE_TOKEN = Operation(
    "POST",
    "/api/v2/tokens",
    (201,),
    {
        "stores": ("body", "stores"),
        "role": ("body", "role"),
        "agent": ("body", "agent"),
        "subject": ("body", "subject"),
        "shared": ("body", "shared"),
        "label": ("body", "label"),
        "expires_at": ("body", "expires_at"),
    },
)
_DELETE_DOCUMENT = Operation(
    "DELETE",
    "/api/v2/{store}/document",
    (200,),
    {
        "key": ("query", "key"),
        "project": ("query", "project"),
        "root_id": ("query", "root_id"),
        "version": ("query", "version"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_DELETE_MEMORY = Operation(
    "DELETE",
    "/api/v2/{store}/memories/{id}",
    (200,),
    {
        "id": ("path", "id"),
        "reason": ("query", "reason"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_DEPLOY_MODULE = Operation(
    "PUT",
    "/api/v2/{store}/modules/{name}",
    (200,),
    {
        "name": ("path", "name"),
        "module": ("form_file", "module"),
        "config": ("form", "config"),
        "may_approve": ("form", "may_approve"),
        "shadow": ("form", "shadow"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_DIGEST = Operation(
    "POST",
    "/api/v2/{store}/digest",
    (200,),
    {
        "topic": ("body", "topic"),
        "k": ("body", "k"),
        "include_lineage": ("body", "include_lineage"),
        "include_todos": ("body", "include_todos"),
        "include_related_hops": ("body", "include_related_hops"),
        "preview_chars": ("body", "preview_chars"),
        "seed_ids": ("body", "seed_ids"),
        "project": ("body", "project"),
        "type": ("body", "type"),
        "structured": ("body", "structured"),
        "tags_any": ("body", "tags_any"),
        "tags_all": ("body", "tags_all"),
        "tags_none": ("body", "tags_none"),
        "metadata": ("body", "metadata"),
        "date_from": ("body", "date_from"),
        "date_to": ("body", "date_to"),
        "subject": ("body", "subject"),
        "subject_only": ("body", "subject_only"),
        "author": ("body", "author"),
        "as_of": ("body", "as_of"),
    },
)
_ENRICH = Operation(
    "POST",
    "/api/v2/{store}/enrich",
    (200,),
    {
        "limit": ("body", "limit"),
        "after": ("body", "after"),
        "project": ("body", "project"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_ERASE_SUBJECT = Operation(
    "DELETE",
    "/api/v2/{store}/subjects/{name}",
    (200,),
    {
        "name": ("path", "name"),
        "dry_run": ("query", "dry_run"),
    },
)
_EXPAND_EXPERIMENT = Operation(
    "GET",
    "/api/v2/{store}/experiments/{id}",
    (200,),
    {
        "id": ("path", "id"),
    },
)
_EXPORT = Operation(
    "GET",
    "/api/v2/{store}/export",
    (200,),
    {
        "vectors": ("query", "vectors"),
    },
)
_EXPORT_SUBJECT = Operation(
    "GET",
    "/api/v2/{store}/subjects/{name}/export",
    (200,),
    {
        "name": ("path", "name"),
        "vectors": ("query", "vectors"),
    },
)
_FIND_DUPLICATES = Operation(
    "GET",
    "/api/v2/{store}/duplicates",
    (200,),
    {
        "threshold": ("query", "threshold"),
        "limit": ("query", "limit"),
        "offset": ("query", "offset"),
        "judge": ("query", "judge"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
    },
)
_GET_ALL_MODULE_LOGS = Operation(
    "GET",
    "/api/v2/{store}/module-logs",
    (200,),
    {
        "limit": ("query", "limit"),
        "verdict": ("query", "verdict"),
        "cursor": ("query", "cursor"),
    },
)
_GET_AUDIT = Operation(
    "GET",
    "/api/v2/audit",
    (200,),
    {
        "limit": ("query", "limit"),
        "cursor": ("query", "cursor"),
        "stores": ("query", "stores"),
    },
)
_GET_CONTEXT = Operation(
    "POST",
    "/api/v2/{store}/context",
    (200,),
    {
        "query": ("body", "query"),
        "limit": ("body", "limit"),
        "budget_chars": ("body", "budget_chars"),
        "budget_tokens": ("body", "budget_tokens"),
        "preview_chars": ("body", "preview_chars"),
        "only_relevant": ("body", "only_relevant"),
        "format": ("body", "format"),
        "with_unfiled": ("body", "with_unfiled"),
        "without_history": ("body", "without_history"),
        "exclude": ("body", "exclude"),
        "code_warnings": ("body", "code_warnings"),
        "project": ("body", "project"),
        "type": ("body", "type"),
        "structured": ("body", "structured"),
        "tags_any": ("body", "tags_any"),
        "tags_all": ("body", "tags_all"),
        "tags_none": ("body", "tags_none"),
        "metadata": ("body", "metadata"),
        "date_from": ("body", "date_from"),
        "date_to": ("body", "date_to"),
        "subject": ("body", "subject"),
        "subject_only": ("body", "subject_only"),
        "author": ("body", "author"),
        "as_of": ("body", "as_of"),
        "all_states": ("body", "all_states"),
    },
)
_GET_CONVERSATION = Operation(
    "GET",
    "/api/v2/{store}/conversations",
    (200,),
    {
        "thread": ("query", "thread"),
        "turn_id": ("query", "turn_id"),
        "project": ("query", "project"),
        "subject": ("query", "subject"),
        "owner": ("query", "owner"),
        "limit": ("query", "limit"),
        "cursor": ("query", "cursor"),
    },
)
_GET_DOCUMENT = Operation(
    "GET",
    "/api/v2/{store}/document",
    (200,),
    {
        "key": ("query", "key"),
        "project": ("query", "project"),
        "version": ("query", "version"),
        "root_id": ("query", "root_id"),
    },
)
_GET_FILE_HISTORY = Operation(
    "GET",
    "/api/v2/{store}/file-history",
    (200,),
    {
        "path": ("query", "path"),
        "project": ("query", "project"),
        "limit": ("query", "limit"),
        "offset": ("query", "offset"),
    },
)
_GET_GRAPH = Operation(
    "GET",
    "/api/v2/{store}/graph",
    (200,),
    {
        "entity": ("query", "entity"),
        "memory_id": ("query", "memory_id"),
        "query": ("query", "query"),
        "depth": ("query", "depth"),
        "limit": ("query", "limit"),
        "fan_out": ("query", "fan_out"),
        "preview_chars": ("query", "preview_chars"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
        "as_of": ("query", "as_of"),
        "all_states": ("query", "all_states"),
    },
)
_GET_HANDOFF = Operation(
    "GET",
    "/api/v2/{store}/handoff",
    (200,),
    {
        "session": ("query", "session"),
        "project": ("query", "project"),
        "except_": ("query", "except"),
        "budget_tokens": ("query", "budget_tokens"),
    },
)
_GET_HEALTH = Operation(
    "GET",
    "/api/v2/{store}/health",
    (200, 503),
    {
    },
)
_GET_HIERARCHY = Operation(
    "GET",
    "/api/v2/{store}/hierarchy",
    (200,),
    {
        "query": ("query", "query"),
        "path": ("query", "path"),
        "include_root": ("query", "include_root"),
        "compact": ("query", "compact"),
        "limit": ("query", "limit"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
        "as_of": ("query", "as_of"),
        "all_states": ("query", "all_states"),
    },
)
_GET_HISTORY = Operation(
    "GET",
    "/api/v2/{store}/memories/{id}/history",
    (200,),
    {
        "id": ("path", "id"),
        "limit": ("query", "limit"),
        "cursor": ("query", "cursor"),
        "versions_only": ("query", "versions_only"),
    },
)
_GET_IMAGE = Operation(
    "GET",
    "/api/v2/{store}/memories/{id}/images/{sha256}",
    (200,),
    {
        "id": ("path", "id"),
        "sha256": ("path", "sha256"),
    },
)
_GET_MEMORY = Operation(
    "GET",
    "/api/v2/{store}/memories/{id}",
    (200,),
    {
        "id": ("path", "id"),
        "follow": ("query", "follow"),
        "as_of": ("query", "as_of"),
        "structured_type": ("query", "structured_type"),
    },
)
_GET_MODULE_LOGS = Operation(
    "GET",
    "/api/v2/{store}/modules/{name}/logs",
    (200,),
    {
        "name": ("path", "name"),
        "limit": ("query", "limit"),
        "verdict": ("query", "verdict"),
        "cursor": ("query", "cursor"),
    },
)
_GET_OPEN_API = Operation(
    "GET",
    "/api/v2/openapi.json",
    (200,),
    {
    },
)
_GET_STATS = Operation(
    "GET",
    "/api/v2/{store}/stats",
    (200,),
    {
    },
)
_GET_TIMELINE = Operation(
    "GET",
    "/api/v2/{store}/timeline",
    (200,),
    {
        "session": ("query", "session"),
        "anchor": ("query", "anchor"),
        "before": ("query", "before"),
        "after": ("query", "after"),
    },
)
_IMPORT_ = Operation(
    "POST",
    "/api/v2/{store}/import",
    (200,),
    {
        "file": ("file", "file"),
        "strategy": ("query", "strategy"),
        "project": ("query", "project"),
        "subject": ("query", "subject"),
        "hints": ("json_query", "hints"),
        "default_projects": ("query", "default_projects"),
        "skip_invalid": ("query", "skip_invalid"),
        "dry_run": ("query", "dry_run"),
        "date_order": ("query", "date_order"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_LIST_CONFLICTS = Operation(
    "GET",
    "/api/v2/{store}/conflicts",
    (200,),
    {
        "limit": ("query", "limit"),
        "offset": ("query", "offset"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
        "as_of": ("query", "as_of"),
        "all_states": ("query", "all_states"),
    },
)
_LIST_DOCUMENTS = Operation(
    "GET",
    "/api/v2/{store}/documents",
    (200,),
    {
        "project": ("query", "project"),
        "folder": ("query", "folder"),
        "limit": ("query", "limit"),
        "cursor": ("query", "cursor"),
    },
)
_LIST_ENTITIES = Operation(
    "GET",
    "/api/v2/{store}/entities",
    (200,),
    {
        "query": ("query", "query"),
        "name": ("query", "name"),
        "kind": ("query", "kind"),
        "limit": ("query", "limit"),
        "memories": ("query", "memories"),
        "preview_chars": ("query", "preview_chars"),
        "cursor": ("query", "cursor"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
        "as_of": ("query", "as_of"),
        "all_states": ("query", "all_states"),
    },
)
_LIST_LINKS = Operation(
    "GET",
    "/api/v2/{store}/memories/{id}/links",
    (200,),
    {
        "id": ("path", "id"),
    },
)
_LIST_MEMORIES = Operation(
    "GET",
    "/api/v2/{store}/memories",
    (200,),
    {
        "limit": ("query", "limit"),
        "offset": ("query", "offset"),
        "cursor": ("query", "cursor"),
        "contains": ("query", "contains"),
        "ids": ("query", "ids"),
        "state": ("query", "state"),
        "counted": ("query", "counted"),
        "task": ("query", "task"),
        "with_images": ("query", "with_images"),
        "per_thread": ("query", "per_thread"),
        "project": ("query", "project"),
        "type": ("query", "type"),
        "structured": ("query", "structured"),
        "tags_any": ("query", "tags_any"),
        "tags_all": ("query", "tags_all"),
        "tags_none": ("query", "tags_none"),
        "metadata": ("json_query", "metadata"),
        "date_from": ("query", "date_from"),
        "date_to": ("query", "date_to"),
        "subject": ("query", "subject"),
        "subject_only": ("query", "subject_only"),
        "author": ("query", "author"),
        "as_of": ("query", "as_of"),
        "all_states": ("query", "all_states"),
    },
)
_LIST_MODULES = Operation(
    "GET",
    "/api/v2/{store}/modules",
    (200,),
    {
    },
)
_LIST_SESSIONS = Operation(
    "GET",
    "/api/v2/{store}/sessions",
    (200,),
    {
        "project": ("query", "project"),
        "limit": ("query", "limit"),
        "offset": ("query", "offset"),
    },
)
_LIST_STORES = Operation(
    "GET",
    "/api/v2/stores",
    (200,),
    {
    },
)
_LIST_SUBJECTS = Operation(
    "GET",
    "/api/v2/{store}/subjects",
    (200,),
    {
        "kind": ("query", "kind"),
        "query": ("query", "query"),
        "metadata_ids": ("query", "metadata_ids"),
        "limit": ("query", "limit"),
        "cursor": ("query", "cursor"),
    },
)
_LIST_TOKENS = Operation(
    "GET",
    "/api/v2/tokens",
    (200,),
    {
    },
)
_MERGE_MEMORIES = Operation(
    "POST",
    "/api/v2/{store}/merge",
    (200,),
    {
        "ids": ("body", "ids"),
        "content": ("body", "content"),
        "strategy": ("body", "strategy"),
        "force": ("body", "force"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_OBSERVE = Operation(
    "POST",
    "/api/v2/{store}/observations",
    (200,),
    {
        "session": ("body", "session"),
        "agent": ("body", "agent"),
        "project": ("body", "project"),
        "observations": ("body", "observations"),
        "ended_at": ("body", "ended_at"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
    },
)
_PREVIEW_REFILE = Operation(
    "POST",
    "/api/v2/{store}/refile/preview",
    (200,),
    {
        "limit": ("body", "limit"),
        "cursor": ("body", "cursor"),
    },
)
_PROPOSE_MERGES = Operation(
    "POST",
    "/api/v2/{store}/consolidate",
    (200,),
    {
        "threshold": ("body", "threshold"),
        "limit": ("body", "limit"),
        "offset": ("body", "offset"),
        "project": ("body", "project"),
        "type": ("body", "type"),
        "structured": ("body", "structured"),
        "tags_any": ("body", "tags_any"),
        "tags_all": ("body", "tags_all"),
        "tags_none": ("body", "tags_none"),
        "metadata": ("body", "metadata"),
        "date_from": ("body", "date_from"),
        "date_to": ("body", "date_to"),
        "subject": ("body", "subject"),
        "subject_only": ("body", "subject_only"),
        "author": ("body", "author"),
    },
)
_PURGE_MEMORY = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/purge",
    (200,),
    {
        "id": ("path", "id"),
    },
)
_REMOVE_IMAGE = Operation(
    "DELETE",
    "/api/v2/{store}/memories/{id}/images/{sha256}",
    (200,),
    {
        "id": ("path", "id"),
        "sha256": ("path", "sha256"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_REMOVE_LINK = Operation(
    "DELETE",
    "/api/v2/{store}/memories/{id}/links/{to}",
    (200,),
    {
        "id": ("path", "id"),
        "to": ("path", "to"),
        "type": ("query", "type"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_REMOVE_MODULE = Operation(
    "DELETE",
    "/api/v2/{store}/modules/{name}",
    (200,),
    {
        "name": ("path", "name"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_RENAME_PROJECT = Operation(
    "POST",
    "/api/v2/{store}/projects/rename",
    (200,),
    {
        "from_": ("body", "from"),
        "to": ("body", "to"),
        "undo": ("body", "undo"),
        "cursor": ("body", "cursor"),
        "dry_run": ("body", "dry_run"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_REOPEN_CONFLICT = Operation(
    "POST",
    "/api/v2/{store}/conflicts/reopen",
    (200,),
    {
        "id": ("body", "id"),
        "other_id": ("body", "other_id"),
        "settled_at": ("body", "settled_at"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_REPLAY_MODULE = Operation(
    "POST",
    "/api/v2/{store}/modules/{name}/replay",
    (200,),
    {
        "name": ("path", "name"),
        "module": ("form_file", "module"),
        "config": ("form", "config"),
        "may_approve": ("form", "may_approve"),
        "shadow": ("form", "shadow"),
    },
)
_RESOLVE_CONFLICT = Operation(
    "POST",
    "/api/v2/{store}/conflicts/resolve",
    (200,),
    {
        "id": ("body", "id"),
        "keep": ("body", "keep"),
        "other_id": ("body", "other_id"),
        "force": ("body", "force"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_RESTORE_MEMORY = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/restore",
    (200,),
    {
        "id": ("path", "id"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_REVOKE_TOKEN = Operation(
    "DELETE",
    "/api/v2/tokens/{id}",
    (200,),
    {
        "id": ("path", "id"),
    },
)
_ROLLBACK_MODULE = Operation(
    "POST",
    "/api/v2/{store}/modules/{name}/rollback",
    (200,),
    {
        "name": ("path", "name"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_SAVE_ARTIFACT = Operation(
    "POST",
    "/api/v2/{store}/artifacts",
    (200,),
    {
        "name": ("body", "name"),
        "kind": ("body", "kind"),
        "path": ("body", "path"),
        "uri": ("body", "uri"),
        "digest": ("body", "digest"),
        "experiment_id": ("body", "experiment_id"),
        "project": ("body", "project"),
        "tags": ("body", "tags"),
        "agent_id": ("body", "agent_id"),
        "provenance": ("body", "provenance"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_SAVE_EVIDENCE = Operation(
    "POST",
    "/api/v2/{store}/evidence",
    (200,),
    {
        "kind": ("body", "kind"),
        "content": ("body", "content"),
        "claim": ("body", "claim"),
        "locator": ("body", "locator"),
        "artifact_id": ("body", "artifact_id"),
        "experiment_id": ("body", "experiment_id"),
        "project": ("body", "project"),
        "tags": ("body", "tags"),
        "agent_id": ("body", "agent_id"),
        "provenance": ("body", "provenance"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_SCAN = Operation(
    "POST",
    "/api/v2/{store}/scan",
    (200,),
    {
        "auto": ("body", "auto"),
        "restart": ("body", "restart"),
    },
)
_SEARCH = Operation(
    "POST",
    "/api/v2/{store}/search",
    (200,),
    {
        "query": ("body", "query"),
        "limit": ("body", "limit"),
        "semantic_weight": ("body", "semantic_weight"),
        "min_score": ("body", "min_score"),
        "min_cosine": ("body", "min_cosine"),
        "only_relevant": ("body", "only_relevant"),
        "rerank": ("body", "rerank"),
        "neighbours": ("body", "neighbours"),
        "preview_chars": ("body", "preview_chars"),
        "state": ("body", "state"),
        "project": ("body", "project"),
        "type": ("body", "type"),
        "structured": ("body", "structured"),
        "tags_any": ("body", "tags_any"),
        "tags_all": ("body", "tags_all"),
        "tags_none": ("body", "tags_none"),
        "metadata": ("body", "metadata"),
        "date_from": ("body", "date_from"),
        "date_to": ("body", "date_to"),
        "subject": ("body", "subject"),
        "subject_only": ("body", "subject_only"),
        "author": ("body", "author"),
        "as_of": ("body", "as_of"),
        "all_states": ("body", "all_states"),
    },
)
_STORE_DOCUMENT = Operation(
    "POST",
    "/api/v2/{store}/documents",
    (200,),
    {
        "key": ("body", "key"),
        "content": ("body", "content"),
        "project": ("body", "project"),
        "tags": ("body", "tags"),
        "metadata": ("body", "metadata"),
        "folder": ("body", "folder"),
        "version": ("body", "version"),
        "dry_run": ("body", "dry_run"),
        "hints": ("body", "hints"),
        "default_projects": ("body", "default_projects"),
        "owner": ("body", "owner"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_SWEEP = Operation(
    "POST",
    "/api/v2/{store}/sweep",
    (200,),
    {
        "import_age_seconds": ("body", "import_age_seconds"),
        "undo_window_seconds": ("body", "undo_window_seconds"),
    },
)
_UNDO_IMPORT = Operation(
    "POST",
    "/api/v2/{store}/import/undo",
    (200,),
    {
        "force": ("body", "force"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_UNDO_MERGE = Operation(
    "POST",
    "/api/v2/{store}/memories/{id}/unmerge",
    (200,),
    {
        "id": ("path", "id"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_UPDATE_EXPERIMENT = Operation(
    "PATCH",
    "/api/v2/{store}/experiments/{id}",
    (200,),
    {
        "id": ("path", "id"),
        "status": ("body", "status"),
        "result": ("body", "result"),
        "conclusion": ("body", "conclusion"),
        "follow_up": ("body", "follow_up"),
        "environment": ("body", "environment"),
        "toolchain": ("body", "toolchain"),
        "source_revision": ("body", "source_revision"),
        "commands": ("body", "commands"),
        "inputs": ("body", "inputs"),
        "artifact_ids": ("body", "artifact_ids"),
        "evidence_ids": ("body", "evidence_ids"),
        "observation_ids": ("body", "observation_ids"),
        "session_ids": ("body", "session_ids"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_UPDATE_MEMORY = Operation(
    "PATCH",
    "/api/v2/{store}/memories/{id}",
    (200,),
    {
        "id": ("path", "id"),
        "content": ("body", "content"),
        "tags": ("body", "tags"),
        "metadata": ("body", "metadata"),
        "replace_metadata": ("body", "replace_metadata"),
        "readers": ("body", "readers"),
        "writers": ("body", "writers"),
        "subjects": ("body", "subjects"),
        "force": ("body", "force"),
        "project": ("body", "project"),
        "code_commit": ("body", "code_commit"),
        "code_repository": ("body", "code_repository"),
        "code_files": ("body", "code_files"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)
_VERIFY_EVIDENCE = Operation(
    "POST",
    "/api/v2/{store}/evidence/{id}/verify",
    (200,),
    {
        "id": ("path", "id"),
        "verification_method": ("body", "verification_method"),
        "result": ("body", "result"),
        "verifier": ("body", "verifier"),
        "idempotency_key": ("header", "Idempotency-Key"),
    },
)


class Operations(Connection):
    def absorb(
        self,
        facts: Sequence[str],
        *,
        dry_run: bool | None = None,
        profile: bool | None = None,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        dedup: bool | None = None,
        dedup_threshold: float | None = None,
        on_similar: Literal["warn", "skip", "merge_metadata"] | None = None,
        on_similar_threshold: float | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.AbsorbCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.AbsorbReply:
        """Store facts, skipping duplicates and retiring what they replace. Needs the role write.

        Args:
            dry_run: Say what would happen, and write nothing.
            profile: Say what each phase cost.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            dedup: Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own.
            dedup_threshold: A cosine; 0.92 by default.
            on_similar_threshold: A cosine; 0.8 by default.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_ABSORB, locals(), types.AbsorbReply)

    def add_image(
        self,
        id: int,
        image: Upload,
        *,
        caption: str | None = None,
        index: int | None = None,
        idempotency_key: str | None = None,
    ) -> types.AddImageReply:
        """Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory. Needs the role write.

        Args:
            image: Bytes, a path, a binary file or an export.
            caption: Searches find the memory by these words.
            index: Its place among the memory's images, from 0. The last, if left out.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_ADD_IMAGE, locals(), types.AddImageReply)

    def add_link(
        self,
        id: int,
        to: int,
        *,
        type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Link a memory to another. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_ADD_LINK, locals(), types.Change)

    def append_turns(
        self,
        thread: str,
        messages: Sequence[Mapping[str, Any]],
        *,
        project: str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        extract: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.AppendTurnsReply:
        """Add messages to a thread, skipping those whose id it has. Needs the role write.

        Args:
            thread: Each project, owner and set of subjects has its own thread of a name.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            extract: Also have the LLM extract facts from those of the messages that it has not read, and absorb them. With no messages, it reads what is left of the thread.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_APPEND_TURNS, locals(), types.AppendTurnsReply)

    def apply_merge(
        self,
        ids: Sequence[int],
        content: str,
        *,
        sources_sha256: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Make a proposed note, unless it drops or invents a number, a name or a negation. Needs the role write.

        Args:
            sources_sha256: The proposal's. It is refused if the ids now have other texts.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_APPLY_MERGE, locals(), types.Change)

    def apply_refile(
        self,
        moves: Sequence[params.ApplyRefileMove],
        *,
        undo: bool | None = None,
        dry_run: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.ApplyRefileReply:
        """Move the memories of approved proposals, except those that have changed since. Needs the role write.

        Args:
            moves: Each memory once.
            undo: Take back these moves, where they are a memory's last.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_APPLY_REFILE, locals(), types.ApplyRefileReply)

    def boost_memory(
        self,
        id: int,
        *,
        boost_amount: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Lift a memory in lists and packs. Needs the role write.

        Args:
            boost_amount: A negative one takes a boost back.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_BOOST_MEMORY, locals(), types.Change)

    def close_task(
        self,
        id: int,
        *,
        reason: str | None = None,
        reopen: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Close a todo or an issue, or open it again. Needs the role write.

        Args:
            reason: Kept as metadata.closed_reason.
            reopen: Open it again instead.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_CLOSE_TASK, locals(), types.Change)

    def create_batch(
        self,
        entries: Sequence[params.CreateBatchEntry],
        *,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.CreateBatchCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateBatchReply:
        """Store several memories as they are, all or none. Needs the role write.

        Args:
            entries: Of at most 1 MiB together.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_CREATE_BATCH, locals(), types.CreateBatchReply)

    def create_experiment(
        self,
        objective: str,
        *,
        hypothesis: str | None = None,
        status: Literal["planned", "running", "completed", "failed", "cancelled"] | None = None,
        result: str | None = None,
        conclusion: str | None = None,
        follow_up: Sequence[str] | None = None,
        environment: str | None = None,
        toolchain: str | None = None,
        source_revision: str | None = None,
        commands: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        artifact_ids: Sequence[int] | None = None,
        evidence_ids: Sequence[int] | None = None,
        observation_ids: Sequence[int] | None = None,
        session_ids: Sequence[str] | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record an experiment. Needs the role write.

        Args:
            status: planned at first. A failed experiment is a dead end.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_CREATE_EXPERIMENT, locals(), types.Change)

    def create_memory(
        self,
        content: str,
        *,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        dedup: bool | None = None,
        dedup_threshold: float | None = None,
        on_similar: Literal["warn", "skip", "merge_metadata"] | None = None,
        on_similar_threshold: float | None = None,
        suggest_similar: bool | None = None,
        similarity_threshold: float | None = None,
        infer: bool | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.CreateMemoryCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateMemoryReply:
        """Store one memory as it is. Needs the role write.

        Args:
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            dedup: Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own.
            dedup_threshold: A cosine; 0.92 by default.
            on_similar_threshold: A cosine; 0.8 by default.
            suggest_similar: Also return up to five similar memories.
            similarity_threshold: Their least cosine; 0.7 by default.
            infer: Store the text as a turn, and have the LLM extract facts from it, which are absorbed.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_CREATE_MEMORY, locals(), types.CreateMemoryReply)

    def create_section(
        self,
        content: str,
        *,
        section: str | None = None,
        subsection: str | None = None,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateSectionReply:
        """Store a heading of the hierarchy, unless it is there. Needs the role write.

        Args:
            content: Its title, which is also its place if nothing else gives one.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_CREATE_SECTION, locals(), types.CreateSectionReply)

    def create_token(
        self,
        stores: Sequence[str],
        *,
        role: Literal["read", "write", "admin"] | None = None,
        agent: str | None = None,
        subject: str | None = None,
        shared: bool | None = None,
        label: str | None = None,
        expires_at: datetime | str | None = None,
    ) -> types.CreateTokenReply:
        """Make a token in the auth store, for none but the caller's own stores. Needs the role admin.

        Args:
            role: It is write if left out.
            agent: The agent that it is bound to, whose memories are then private.
            subject: The one person whose memories it reads and writes. Not with the role admin.
            shared: The agent's memories are open to all.
        """
        return self._json(_CREATE_TOKEN, locals(), types.CreateTokenReply)

    def delete_document(
        self,
        key: str,
        *,
        project: str | None = None,
        root_id: int | None = None,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> types.DeleteDocumentReply:
        """Retire a document and its fragments. Needs the role write.

        Args:
            project: Needed only if several projects have the key.
            root_id: Picks one of several documents with the key.
            version: Retire it only if this is still its latest version.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_DELETE_DOCUMENT, locals(), types.DeleteDocumentReply)

    def delete_memory(
        self,
        id: int,
        *,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Retire a memory until it is restored. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_DELETE_MEMORY, locals(), types.Change)

    def deploy_module(
        self,
        name: str,
        module: Upload,
        *,
        config: Any | None = None,
        may_approve: bool | None = None,
        shadow: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Try a module of up to 16 MiB, and activate it. Needs the role admin.

        Args:
            module: Bytes, a path, a binary file or an export.
            config: Any JSON value. If left out, the deployed module's is kept.
            may_approve: Its approval counts as evidence.
            shadow: It runs and is recorded, but decides nothing.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_DEPLOY_MODULE, locals(), types.Module)

    def digest(
        self,
        topic: str,
        *,
        k: int | None = None,
        include_lineage: bool | None = None,
        include_todos: bool | None = None,
        include_related_hops: int | None = None,
        preview_chars: int | None = None,
        seed_ids: Sequence[int] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
    ) -> types.DigestReply:
        """Gather what is known of a topic: memories, their lineage and links, todos and issues.

        Args:
            k: The most hits, and the most further todos and issues.
            include_todos: Todos and issues.
            include_related_hops: How many links to follow from the memories.
            seed_ids: Memories to include whatever the search finds, each in its latest version.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
        """
        return self._json(_DIGEST, locals(), types.DigestReply)

    def enrich(
        self,
        *,
        limit: int | None = None,
        after: int | None = None,
        project: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.EnrichReply:
        """Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain. Needs the role write.

        Args:
            limit: The most memories, each of which is one call to the LLM.
            after: Only memories with a higher id: the last_id of the request before.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_ENRICH, locals(), types.EnrichReply)

    def erase_subject(
        self,
        name: str,
        *,
        dry_run: bool | None = None,
    ) -> types.EraseSubjectReply:
        """Destroy all about one subject for good, and revoke its tokens; safe to repeat. Needs the role admin.

        Args:
            dry_run: Report what would go, and change nothing.
        """
        return self._json(_ERASE_SUBJECT, locals(), types.EraseSubjectReply)

    def expand_experiment(
        self,
        id: int,
    ) -> types.ExpandExperimentReply:
        """Get an experiment with its artifacts, evidence, observations and sessions."""
        return self._json(_EXPAND_EXPERIMENT, locals(), types.ExpandExperimentReply)

    def export(
        self,
        *,
        vectors: bool | None = None,
    ) -> Export:
        """Export the store as of one commit. Needs the role admin."""
        return self._export(_EXPORT, locals())

    def export_subject(
        self,
        name: str,
        *,
        vectors: bool | None = None,
    ) -> Export:
        """Export all about one subject that the token may read."""
        return self._export(_EXPORT_SUBJECT, locals())

    def find_duplicates(
        self,
        *,
        threshold: float | None = None,
        limit: int | None = None,
        offset: int | None = None,
        judge: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> types.FindDuplicatesReply:
        """List clusters of live memories that say the same, the closest first.

        Args:
            threshold: The least cosine.
            judge: The judge takes out the pairs that only look alike.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return self._json(_FIND_DUPLICATES, locals(), types.FindDuplicatesReply)

    def iter_find_duplicates(
        self,
        *,
        threshold: float | None = None,
        page_size: int | None = None,
        judge: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> Iterator[types.FindDuplicatesCluster]:
        """Yield the clusters of every page of find_duplicates.

        Args:
            threshold: The least cosine.
            judge: The judge takes out the pairs that only look alike.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return self._items(_FIND_DUPLICATES, locals(), types.FindDuplicatesReply, "clusters")

    def get_all_module_logs(
        self,
        *,
        limit: int | None = None,
        verdict: str | None = None,
        cursor: str | None = None,
    ) -> types.ModuleCalls:
        """The last calls of all modules, oldest first. Needs the role admin.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
            cursor: The next_cursor of the page before.
        """
        return self._json(_GET_ALL_MODULE_LOGS, locals(), types.ModuleCalls)

    def iter_all_module_logs(
        self,
        *,
        page_size: int | None = None,
        verdict: str | None = None,
    ) -> Iterator[types.ModuleCallsCall]:
        """Yield the calls of every page of get_all_module_logs.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
        """
        return self._items(_GET_ALL_MODULE_LOGS, locals(), types.ModuleCalls, "calls")

    def get_audit(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        stores: Sequence[str] | None = None,
    ) -> types.GetAuditReply:
        """List sign-ins, token changes, module deployments, imports and purges in the caller's stores. Needs the role admin.

        Args:
            cursor: The next_cursor of the page before.
            stores: Only the events that concern these.
        """
        return self._json(_GET_AUDIT, locals(), types.GetAuditReply)

    def iter_audit(
        self,
        *,
        page_size: int | None = None,
        stores: Sequence[str] | None = None,
    ) -> Iterator[types.GetAuditEvent]:
        """Yield the events of every page of get_audit.

        Args:
            stores: Only the events that concern these.
        """
        return self._items(_GET_AUDIT, locals(), types.GetAuditReply, "events")

    def get_context(
        self,
        query: str | None = None,
        *,
        limit: int | None = None,
        budget_chars: int | None = None,
        budget_tokens: int | None = None,
        preview_chars: int | None = None,
        only_relevant: bool | None = None,
        format: Literal["json", "text"] | None = None,
        with_unfiled: bool | None = None,
        without_history: bool | None = None,
        exclude: Sequence[int] | None = None,
        code_warnings: Sequence[params.GetContextCodeWarning] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetContextReply:
        """Fill a budget with what a task needs to know.

        Args:
            query: Without one, the hits are the newest memories.
            limit: The most direct hits.
            budget_chars: With budget_tokens, it has no default.
            budget_tokens: By an estimate that errs on the high side.
            only_relevant: Do not fill the pack up to five hits with the next best.
            format: text gives text and ids in place of the tiers, with the whole of text inside the budget.
            with_unfiled: With project: also take the memories that are in no project.
            without_history: Leave out what the hits replaced.
            exclude: Memories to leave out, such as those that the reader has been given.
            code_warnings: Warnings to show with memories, from a client that has checked a pack's stamped.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_GET_CONTEXT, locals(), types.GetContextReply)

    def get_conversation(
        self,
        thread: str,
        *,
        turn_id: int | None = None,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        owner: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.GetConversationReply:
        """Read a thread's messages, oldest first.

        Args:
            turn_id: Picks the thread that this memory is in, in place of project, subject and owner.
            project: Needed only if several projects have the thread.
            subject: Whom it is about. Needed only if several subjects have the thread.
            owner: Needed only for another agent's thread.
            cursor: The next_cursor of the page before.
        """
        return self._json(_GET_CONVERSATION, locals(), types.GetConversationReply)

    def iter_conversation(
        self,
        thread: str,
        *,
        turn_id: int | None = None,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        owner: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.GetConversationMessage]:
        """Yield the messages of every page of get_conversation.

        Args:
            turn_id: Picks the thread that this memory is in, in place of project, subject and owner.
            project: Needed only if several projects have the thread.
            subject: Whom it is about. Needed only if several subjects have the thread.
            owner: Needed only for another agent's thread.
        """
        return self._items(_GET_CONVERSATION, locals(), types.GetConversationReply, "messages")

    def get_document(
        self,
        key: str,
        *,
        project: str | None = None,
        version: int | None = None,
        root_id: int | None = None,
    ) -> types.GetDocumentReply:
        """Get a document's text and fragments.

        Args:
            project: Needed only if several projects have the key.
            version: The latest, if left out.
            root_id: Picks one of several documents with the key.
        """
        return self._json(_GET_DOCUMENT, locals(), types.GetDocumentReply)

    def get_file_history(
        self,
        path: Sequence[str],
        *,
        project: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> types.GetFileHistoryReply:
        """List what sessions did with a file, newest first.

        Args:
            path: A file or a folder, from the repository's root. An absolute path also finds the longest recorded path that it ends with.
        """
        return self._json(_GET_FILE_HISTORY, locals(), types.GetFileHistoryReply)

    def iter_file_history(
        self,
        path: Sequence[str],
        *,
        project: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.GetFileHistoryObservation]:
        """Yield the observations of every page of get_file_history.

        Args:
            path: A file or a folder, from the repository's root. An absolute path also finds the longest recorded path that it ends with.
        """
        return self._items(_GET_FILE_HISTORY, locals(), types.GetFileHistoryReply, "observations")

    def get_graph(
        self,
        query: str | None = None,
        *,
        entity: str | None = None,
        memory_id: int | None = None,
        depth: int | None = None,
        limit: int | None = None,
        fan_out: int | None = None,
        preview_chars: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetGraphReply:
        """Walk the graph of entities, memories and links.

        Args:
            query: Start from the entities that a list with this query has.
            entity: Start from the entity of this name.
            memory_id: Start from this memory.
            depth: How many edges to follow from a start.
            limit: The most nodes. There are at most five times as many edges.
            fan_out: The most neighbours that one node adds, to leave room for those further away.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_GET_GRAPH, locals(), types.GetGraphReply)

    def get_handoff(
        self,
        *,
        session: str | None = None,
        project: str | None = None,
        except_: str | None = None,
        budget_tokens: int | None = None,
    ) -> types.GetHandoffReply:
        """Sum up a session for the next: its goal, files changed, failures and open todos.

        Args:
            session: Its id, or the start of that. Without it, the session that was last active.
            project: Without session: the last one of this project.
            except_: Without session: the id of one to pass over, such as the caller's own.
            budget_tokens: For text.
        """
        return self._json(_GET_HANDOFF, locals(), types.GetHandoffReply)

    def get_health(
        self,
    ) -> types.Health:
        """Say whether the store can serve."""
        return self._json(_GET_HEALTH, locals(), types.Health)

    def get_hierarchy(
        self,
        query: str | None = None,
        *,
        path: Sequence[str] | None = None,
        include_root: bool | None = None,
        compact: bool | None = None,
        limit: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetHierarchyReply:
        """Arrange memories in a tree of sections.

        Args:
            query: Text that the memory has, in any letter case.
            path: Only the branch that these names lead to.
            include_root: Give one node, root, which has the others and the memories without a place.
            compact: False adds each memory's content and metadata.
            limit: The most memories shown, which the nodes share evenly.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_GET_HIERARCHY, locals(), types.GetHierarchyReply)

    def get_history(
        self,
        id: int,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        versions_only: bool | None = None,
    ) -> types.GetHistoryReply:
        """A memory's versions, decisions and edits.

        Args:
            limit: Versions on a page. Without it all, or 100 after a cursor.
            cursor: The next_cursor of the page before.
            versions_only: Leave decisions and edits empty, which spares the database a request.
        """
        return self._json(_GET_HISTORY, locals(), types.GetHistoryReply)

    def get_image(
        self,
        id: int,
        sha256: str,
    ) -> bytes:
        """Get an image's bytes."""
        return self._bytes(_GET_IMAGE, locals())

    def get_memory(
        self,
        id: int,
        *,
        follow: Literal["latest", "active"] | None = None,
        as_of: datetime | date | str | None = None,
        structured_type: Literal["experiment", "artifact", "evidence"] | None = None,
    ) -> types.LinkedMemory:
        """Get a memory, in any state.

        Args:
            follow: latest gets its last version instead. active finds it only if it is live.
            as_of: Instead of follow: get the version that was live then. An ISO date or time (UTC without a zone), or an age such as 7d.
            structured_type: Find it only if it is a structured memory of this type.
        """
        return self._json(_GET_MEMORY, locals(), types.LinkedMemory)

    def get_module_logs(
        self,
        name: str,
        *,
        limit: int | None = None,
        verdict: str | None = None,
        cursor: str | None = None,
    ) -> types.ModuleCalls:
        """A module's last calls, oldest first. Needs the role admin.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
            cursor: The next_cursor of the page before.
        """
        return self._json(_GET_MODULE_LOGS, locals(), types.ModuleCalls)

    def iter_module_logs(
        self,
        name: str,
        *,
        page_size: int | None = None,
        verdict: str | None = None,
    ) -> Iterator[types.ModuleCallsCall]:
        """Yield the calls of every page of get_module_logs.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
        """
        return self._items(_GET_MODULE_LOGS, locals(), types.ModuleCalls, "calls")

    def get_open_api(
        self,
    ) -> dict[str, Any]:
        """This document."""
        return self._json(_GET_OPEN_API, locals(), dict[str, Any])

    def get_stats(
        self,
    ) -> types.GetStatsReply:
        """Count the memories that the token may read."""
        return self._json(_GET_STATS, locals(), types.GetStatsReply)

    def get_timeline(
        self,
        *,
        session: str | None = None,
        anchor: int | None = None,
        before: int | None = None,
        after: int | None = None,
    ) -> types.GetTimelineReply:
        """Read a session's observations, oldest first.

        Args:
            session: Its id, or the start of that. Needed unless there is an anchor.
            anchor: Only the observations around this one. A session's memory_id gives all of that session.
            before: How many before the anchor; 5 by default.
            after: How many after it; 5 by default.
        """
        return self._json(_GET_TIMELINE, locals(), types.GetTimelineReply)

    def import_(
        self,
        file: Upload,
        strategy: Literal["append", "merge", "replace"],
        *,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        skip_invalid: bool | None = None,
        dry_run: bool | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.ImportReply:
        """Import a file of up to 4 GiB, all or nothing. Needs the role admin.

        Args:
            file: Bytes, a path, a binary file or an export.
            project: The project of the memories that name none.
            subject: Whom the memories are about that name nobody.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            date_order: Whether a CSV date such as 01/02/2024 has its day or its month first.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_IMPORT_, locals(), types.ImportReply)

    def list_conflicts(
        self,
        *,
        limit: int | None = None,
        offset: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListConflictsReply:
        """List open conflicts, the last raised first.

        Args:
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_LIST_CONFLICTS, locals(), types.ListConflictsReply)

    def iter_conflicts(
        self,
        *,
        page_size: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> Iterator[types.ListConflictsConflict]:
        """Yield the conflicts of every page of list_conflicts.

        Args:
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_CONFLICTS, locals(), types.ListConflictsReply, "conflicts")

    def list_documents(
        self,
        *,
        project: str | None = None,
        folder: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.ListDocumentsReply:
        """List documents, by key.

        Args:
            folder: Only those that sync took from this folder.
            cursor: The next_cursor of the page before.
        """
        return self._json(_LIST_DOCUMENTS, locals(), types.ListDocumentsReply)

    def iter_documents(
        self,
        *,
        project: str | None = None,
        folder: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.ListDocumentsDocument]:
        """Yield the documents of every page of list_documents.

        Args:
            folder: Only those that sync took from this folder.
        """
        return self._items(_LIST_DOCUMENTS, locals(), types.ListDocumentsReply, "documents")

    def list_entities(
        self,
        query: str | None = None,
        *,
        name: str | None = None,
        kind: Literal["path", "identifier", "url", "ticket", "name"] | None = None,
        limit: int | None = None,
        memories: int | None = None,
        preview_chars: int | None = None,
        cursor: str | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListEntitiesReply:
        """List the paths, identifiers, URLs, tickets and names that memories mention, with those memories.

        Args:
            query: Text that the name has, in any letter case, or a text that mentions the entity.
            name: Instead of query: only the entity of this name. The pages are then of its memories.
            kind: Only entities of this kind.
            limit: Entities on a page, or with name, memories.
            memories: The most memories to show with each entity of a list. A page has at most 5,000, shared evenly.
            cursor: The next_cursor of the page before.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_LIST_ENTITIES, locals(), types.ListEntitiesReply)

    def iter_entities(
        self,
        query: str | None = None,
        *,
        name: str | None = None,
        kind: Literal["path", "identifier", "url", "ticket", "name"] | None = None,
        page_size: int | None = None,
        memories: int | None = None,
        preview_chars: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> Iterator[types.ListEntitiesEntity]:
        """Yield the entities of every page of list_entities.

        Args:
            query: Text that the name has, in any letter case, or a text that mentions the entity.
            name: Instead of query: only the entity of this name. The pages are then of its memories.
            kind: Only entities of this kind.
            memories: The most memories to show with each entity of a list. A page has at most 5,000, shared evenly.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_ENTITIES, locals(), types.ListEntitiesReply, "entities")

    def list_links(
        self,
        id: int,
    ) -> types.ListLinksReply:
        """A memory's links, each with its other end."""
        return self._json(_LIST_LINKS, locals(), types.ListLinksReply)

    def list_memories(
        self,
        *,
        limit: int | None = None,
        offset: int | None = None,
        cursor: str | None = None,
        contains: str | None = None,
        ids: Sequence[int] | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        counted: str | None = None,
        task: Literal["todo", "issue", "any"] | None = None,
        with_images: bool | None = None,
        per_thread: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListMemoriesReply:
        """List memories: the boosted ones, and then newest first.

        Args:
            cursor: The next_cursor of the page before. Unlike an offset, it holds while others write.
            contains: Text that the memory has, in any letter case.
            ids: Only these memories, in any state.
            state: Only the memories that are now in this state.
            counted: Only those behind one count of the stats: stale, unscored, or a map and its key, as in tags:ops or months:2026-12.
            task: Only todos, issues or both, by their type or their typed tag.
            with_images: Only those that have an image attached.
            per_thread: Of each thread only the newest that passes, and none that is in no thread. contains then also finds a thread's name.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_LIST_MEMORIES, locals(), types.ListMemoriesReply)

    def iter_memories(
        self,
        *,
        page_size: int | None = None,
        contains: str | None = None,
        ids: Sequence[int] | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        counted: str | None = None,
        task: Literal["todo", "issue", "any"] | None = None,
        with_images: bool | None = None,
        per_thread: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> Iterator[types.ListedMemory]:
        """Yield the memories of every page of list_memories.

        Args:
            contains: Text that the memory has, in any letter case.
            ids: Only these memories, in any state.
            state: Only the memories that are now in this state.
            counted: Only those behind one count of the stats: stale, unscored, or a map and its key, as in tags:ops or months:2026-12.
            task: Only todos, issues or both, by their type or their typed tag.
            with_images: Only those that have an image attached.
            per_thread: Of each thread only the newest that passes, and none that is in no thread. contains then also finds a thread's name.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_MEMORIES, locals(), types.ListMemoriesReply, "memories")

    def list_modules(
        self,
    ) -> types.ListModulesReply:
        """List modules in the order in which they run. Needs the role admin."""
        return self._json(_LIST_MODULES, locals(), types.ListModulesReply)

    def list_sessions(
        self,
        *,
        project: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> types.ListSessionsReply:
        """List coding sessions, the last active first."""
        return self._json(_LIST_SESSIONS, locals(), types.ListSessionsReply)

    def iter_sessions(
        self,
        *,
        project: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.ListSessionsSession]:
        """Yield the sessions of every page of list_sessions."""
        return self._items(_LIST_SESSIONS, locals(), types.ListSessionsReply, "sessions")

    def list_stores(
        self,
    ) -> types.ListStoresReply:
        """The token's stores, role and agent."""
        return self._json(_LIST_STORES, locals(), types.ListStoresReply)

    def list_subjects(
        self,
        query: str | None = None,
        *,
        kind: Literal["subject", "agent", "thread"] | None = None,
        metadata_ids: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.ListSubjectsReply:
        """List the subjects, agents and threads of the memories that the token may read.

        Args:
            query: Text that the name has, in any letter case.
            kind: Only names of this kind.
            metadata_ids: Also count metadata.user_id as a subject, agent_id as an agent, and run_id as a thread.
            limit: Names on a page: subjects come first, then agents, then threads.
            cursor: The next_cursor of the page before.
        """
        return self._json(_LIST_SUBJECTS, locals(), types.ListSubjectsReply)

    def list_tokens(
        self,
    ) -> types.ListTokensReply:
        """List the tokens and sign-ins that open none but the caller's own stores. Needs the role admin."""
        return self._json(_LIST_TOKENS, locals(), types.ListTokensReply)

    def merge_memories(
        self,
        ids: Sequence[int],
        *,
        content: str | None = None,
        strategy: Literal["append", "prepend", "replace"] | None = None,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Make one memory that supersedes several. Needs the role write.

        Args:
            ids: Each once. Where their metadata differs, the first one's wins.
            strategy: How their texts make the new one, without content.
            force: Lets an admin overrule a module.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_MERGE_MEMORIES, locals(), types.Change)

    def observe(
        self,
        session: str,
        *,
        agent: str | None = None,
        project: str | None = None,
        observations: Sequence[params.ObserveObservation] | None = None,
        ended_at: datetime | str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
    ) -> types.ObserveReply:
        """Add to the record of a coding session; safe to repeat if each observation has an id. Needs the role write.

        Args:
            session: The agent's id of the conversation. Each owner and set of subjects has its own session of an id.
            agent: The program, such as codex.
            project: A session stays in the project of its first request.
            ended_at: When the session ended. A later observation opens it again.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
        """
        return self._json(_OBSERVE, locals(), types.ObserveReply)

    def preview_refile(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.PreviewRefileReply:
        """Propose a project for the memories that seem misfiled; it changes nothing.

        Args:
            cursor: The next_cursor of the page before.
        """
        return self._json(_PREVIEW_REFILE, locals(), types.PreviewRefileReply)

    def propose_merges(
        self,
        *,
        threshold: float | None = None,
        limit: int | None = None,
        offset: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> types.ProposeMergesReply:
        """Have the LLM propose merged notes for memories that overlap; it changes nothing. Needs the role write.

        Args:
            threshold: The least cosine of any two memories in a group.
            limit: The most groups, each of which is one call to the LLM.
            offset: How many groups to pass over first.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return self._json(_PROPOSE_MERGES, locals(), types.ProposeMergesReply)

    def purge_memory(
        self,
        id: int,
    ) -> types.PurgeMemoryReply:
        """Destroy a memory's text for good; safe to repeat. Needs the role admin."""
        return self._json(_PURGE_MEMORY, locals(), types.PurgeMemoryReply)

    def remove_image(
        self,
        id: int,
        sha256: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Take an image off a memory and its earlier versions, for good. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_REMOVE_IMAGE, locals(), types.Change)

    def remove_link(
        self,
        id: int,
        to: int,
        *,
        type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Remove links, of every type but supersedes unless one is named. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_REMOVE_LINK, locals(), types.Change)

    def remove_module(
        self,
        name: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Stop a module from running. Needs the role admin.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_REMOVE_MODULE, locals(), types.Module)

    def rename_project(
        self,
        from_: str,
        to: str,
        *,
        undo: bool | None = None,
        cursor: str | None = None,
        dry_run: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.RenameProjectReply:
        """Move a project's memories to another name. Needs the role write.

        Args:
            undo: Move back what a rename with this from and to has moved, and nothing else.
            cursor: The next_cursor of the request before.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_RENAME_PROJECT, locals(), types.RenameProjectReply)

    def reopen_conflict(
        self,
        id: int,
        other_id: int,
        settled_at: datetime | str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Undo the settling of a conflict, unless either side has changed since. Needs the role write.

        Args:
            settled_at: The settlement.at of the answer that settled it.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_REOPEN_CONFLICT, locals(), types.Change)

    def replay_module(
        self,
        name: str,
        module: Upload,
        *,
        config: Any | None = None,
        may_approve: bool | None = None,
        shadow: bool | None = None,
    ) -> types.ReplayModuleReply:
        """Say which recorded decisions a candidate would change. Needs the role admin.

        Args:
            module: Bytes, a path, a binary file or an export.
            config: Any JSON value. If left out, the deployed module's is kept.
            may_approve: Its approval counts as evidence.
            shadow: It runs and is recorded, but decides nothing.
        """
        return self._json(_REPLAY_MODULE, locals(), types.ReplayModuleReply)

    def resolve_conflict(
        self,
        id: int,
        keep: Literal["new", "old", "both"],
        *,
        other_id: int | None = None,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Settle a conflict; the answer has the side that gave way, or with both the older. Needs the role write.

        Args:
            other_id: Needed unless id has just one open conflict. It may be a memory that absorb showed as near.
            force: Lets an admin overrule a module.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_RESOLVE_CONFLICT, locals(), types.Change)

    def restore_memory(
        self,
        id: int,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Undo a deletion, an expiry or a supersession. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_RESTORE_MEMORY, locals(), types.Change)

    def revoke_token(
        self,
        id: str,
    ) -> types.RevokeTokenReply:
        """Revoke a token or a sign-in in the auth store. Needs the role admin.

        Args:
            id: Its id, four or more digits of that, or its label.
        """
        return self._json(_REVOKE_TOKEN, locals(), types.RevokeTokenReply)

    def rollback_module(
        self,
        name: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Undo a module's removal, or else its last deployment. Needs the role admin.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_ROLLBACK_MODULE, locals(), types.Module)

    def save_artifact(
        self,
        name: str,
        *,
        kind: str | None = None,
        path: str | None = None,
        uri: str | None = None,
        digest: str | None = None,
        experiment_id: int | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record where an output is, with its digest. Needs the role write.

        Args:
            digest: Such as sha256: and 64 hexadecimal digits.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_SAVE_ARTIFACT, locals(), types.Change)

    def save_evidence(
        self,
        kind: str,
        *,
        content: str | None = None,
        claim: str | None = None,
        locator: str | None = None,
        artifact_id: int | None = None,
        experiment_id: int | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record something that bears on a claim. Needs the role write.

        Args:
            kind: Such as log, test or measurement.
            locator: Where it can be found, such as a path and a line.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_SAVE_EVIDENCE, locals(), types.Change)

    def scan(
        self,
        *,
        auto: bool | None = None,
        restart: bool | None = None,
    ) -> types.ScanReply:
        """Look for conflicts and near-duplicates for a few seconds; repeat it until none remain. Needs the role admin.

        Args:
            auto: Supersede where absorb would have. Otherwise pairs are only flagged.
            restart: Start from the beginning.
        """
        return self._json(_SCAN, locals(), types.ScanReply)

    def search(
        self,
        query: str,
        *,
        limit: int | None = None,
        semantic_weight: float | None = None,
        min_score: float | None = None,
        min_cosine: float | None = None,
        only_relevant: bool | None = None,
        rerank: bool | None = None,
        neighbours: int | None = None,
        preview_chars: int | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.SearchReply:
        """Find memories by meaning and by keyword.

        Args:
            semantic_weight: The share of meaning against keywords.
            only_relevant: Leave out the hits that are not relevant.
            rerank: Have a cross-encoder read the best 30 hits: more exact, and slower.
            neighbours: Give each hit this many turns on each side in its thread.
            preview_chars: Give each hit a preview of about this length.
            state: Only the memories that are now in this state.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._json(_SEARCH, locals(), types.SearchReply)

    def store_document(
        self,
        key: str,
        content: str,
        *,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        folder: str | None = None,
        version: int | None = None,
        dry_run: bool | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.StoreDocumentReply:
        """Store Markdown under a key, in place of what the key held. Needs the role write.

        Args:
            content: Markdown, of at most 512 KiB. It may be empty.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            folder: Names the folder that sync took it from.
            version: The number of the new version, if that is higher than the next.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_STORE_DOCUMENT, locals(), types.StoreDocumentReply)

    def sweep(
        self,
        *,
        import_age_seconds: int | None = None,
        undo_window_seconds: int | None = None,
    ) -> types.SweepReply:
        """Remove dead imports and replaced generations; safe to repeat. Needs the role admin.

        Args:
            import_age_seconds: For imports that are unpublished and have no live lease.
            undo_window_seconds: For the generations that replaces displaced.
        """
        return self._json(_SWEEP, locals(), types.SweepReply)

    def undo_import(
        self,
        *,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.UndoImportReply:
        """Bring back what the last replace displaced. Needs the role admin.

        Args:
            force: Go on despite later writes, or undo an undo. What that displaces is kept like any replaced generation.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_UNDO_IMPORT, locals(), types.UndoImportReply)

    def undo_merge(
        self,
        id: int,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Bring back the sources of a merged note, and retire it. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_UNDO_MERGE, locals(), types.Change)

    def update_experiment(
        self,
        id: int,
        *,
        status: Literal["planned", "running", "completed", "failed", "cancelled"] | None = None,
        result: str | None = None,
        conclusion: str | None = None,
        follow_up: Sequence[str] | None = None,
        environment: str | None = None,
        toolchain: str | None = None,
        source_revision: str | None = None,
        commands: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        artifact_ids: Sequence[int] | None = None,
        evidence_ids: Sequence[int] | None = None,
        observation_ids: Sequence[int] | None = None,
        session_ids: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Change an experiment's status or results in place, and link more to it. Needs the role write.

        Args:
            status: planned at first. A failed experiment is a dead end.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_UPDATE_EXPERIMENT, locals(), types.Change)

    def update_memory(
        self,
        id: int,
        *,
        content: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        replace_metadata: bool | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        force: bool | None = None,
        project: str | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.UpdateMemoryCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Patch labels in place, or supersede the text with a new memory. Needs the role write.

        Args:
            metadata: A patch, in which null removes a key.
            replace_metadata: Take metadata as the whole of it.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            force: Lets an admin overrule a module.
            project: Moves it there, with its earlier versions and typed tags. The empty text is no project.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_UPDATE_MEMORY, locals(), types.Change)

    def verify_evidence(
        self,
        id: int,
        verification_method: str,
        *,
        result: str | None = None,
        verifier: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record that the caller has checked a piece of evidence. Needs the role write.

        Args:
            verifier: Ignored, with a warning if it is not the caller's name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return self._json(_VERIFY_EVIDENCE, locals(), types.Change)


class AsyncOperations(AsyncConnection):
    async def absorb(
        self,
        facts: Sequence[str],
        *,
        dry_run: bool | None = None,
        profile: bool | None = None,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        dedup: bool | None = None,
        dedup_threshold: float | None = None,
        on_similar: Literal["warn", "skip", "merge_metadata"] | None = None,
        on_similar_threshold: float | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.AbsorbCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.AbsorbReply:
        """Store facts, skipping duplicates and retiring what they replace. Needs the role write.

        Args:
            dry_run: Say what would happen, and write nothing.
            profile: Say what each phase cost.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            dedup: Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own.
            dedup_threshold: A cosine; 0.92 by default.
            on_similar_threshold: A cosine; 0.8 by default.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_ABSORB, locals(), types.AbsorbReply)

    async def add_image(
        self,
        id: int,
        image: AsyncUpload,
        *,
        caption: str | None = None,
        index: int | None = None,
        idempotency_key: str | None = None,
    ) -> types.AddImageReply:
        """Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory. Needs the role write.

        Args:
            image: Bytes, a path, a binary file or an export.
            caption: Searches find the memory by these words.
            index: Its place among the memory's images, from 0. The last, if left out.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_ADD_IMAGE, locals(), types.AddImageReply)

    async def add_link(
        self,
        id: int,
        to: int,
        *,
        type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Link a memory to another. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_ADD_LINK, locals(), types.Change)

    async def append_turns(
        self,
        thread: str,
        messages: Sequence[Mapping[str, Any]],
        *,
        project: str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        extract: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.AppendTurnsReply:
        """Add messages to a thread, skipping those whose id it has. Needs the role write.

        Args:
            thread: Each project, owner and set of subjects has its own thread of a name.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            extract: Also have the LLM extract facts from those of the messages that it has not read, and absorb them. With no messages, it reads what is left of the thread.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_APPEND_TURNS, locals(), types.AppendTurnsReply)

    async def apply_merge(
        self,
        ids: Sequence[int],
        content: str,
        *,
        sources_sha256: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Make a proposed note, unless it drops or invents a number, a name or a negation. Needs the role write.

        Args:
            sources_sha256: The proposal's. It is refused if the ids now have other texts.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_APPLY_MERGE, locals(), types.Change)

    async def apply_refile(
        self,
        moves: Sequence[params.ApplyRefileMove],
        *,
        undo: bool | None = None,
        dry_run: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.ApplyRefileReply:
        """Move the memories of approved proposals, except those that have changed since. Needs the role write.

        Args:
            moves: Each memory once.
            undo: Take back these moves, where they are a memory's last.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_APPLY_REFILE, locals(), types.ApplyRefileReply)

    async def boost_memory(
        self,
        id: int,
        *,
        boost_amount: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Lift a memory in lists and packs. Needs the role write.

        Args:
            boost_amount: A negative one takes a boost back.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_BOOST_MEMORY, locals(), types.Change)

    async def close_task(
        self,
        id: int,
        *,
        reason: str | None = None,
        reopen: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Close a todo or an issue, or open it again. Needs the role write.

        Args:
            reason: Kept as metadata.closed_reason.
            reopen: Open it again instead.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_CLOSE_TASK, locals(), types.Change)

    async def create_batch(
        self,
        entries: Sequence[params.CreateBatchEntry],
        *,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.CreateBatchCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateBatchReply:
        """Store several memories as they are, all or none. Needs the role write.

        Args:
            entries: Of at most 1 MiB together.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_CREATE_BATCH, locals(), types.CreateBatchReply)

    async def create_experiment(
        self,
        objective: str,
        *,
        hypothesis: str | None = None,
        status: Literal["planned", "running", "completed", "failed", "cancelled"] | None = None,
        result: str | None = None,
        conclusion: str | None = None,
        follow_up: Sequence[str] | None = None,
        environment: str | None = None,
        toolchain: str | None = None,
        source_revision: str | None = None,
        commands: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        artifact_ids: Sequence[int] | None = None,
        evidence_ids: Sequence[int] | None = None,
        observation_ids: Sequence[int] | None = None,
        session_ids: Sequence[str] | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record an experiment. Needs the role write.

        Args:
            status: planned at first. A failed experiment is a dead end.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_CREATE_EXPERIMENT, locals(), types.Change)

    async def create_memory(
        self,
        content: str,
        *,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        dedup: bool | None = None,
        dedup_threshold: float | None = None,
        on_similar: Literal["warn", "skip", "merge_metadata"] | None = None,
        on_similar_threshold: float | None = None,
        suggest_similar: bool | None = None,
        similarity_threshold: float | None = None,
        infer: bool | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.CreateMemoryCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateMemoryReply:
        """Store one memory as it is. Needs the role write.

        Args:
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            dedup: Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own.
            dedup_threshold: A cosine; 0.92 by default.
            on_similar_threshold: A cosine; 0.8 by default.
            suggest_similar: Also return up to five similar memories.
            similarity_threshold: Their least cosine; 0.7 by default.
            infer: Store the text as a turn, and have the LLM extract facts from it, which are absorbed.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_CREATE_MEMORY, locals(), types.CreateMemoryReply)

    async def create_section(
        self,
        content: str,
        *,
        section: str | None = None,
        subsection: str | None = None,
        project: str | None = None,
        source: str | None = None,
        context: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        idempotency_key: str | None = None,
    ) -> types.CreateSectionReply:
        """Store a heading of the hierarchy, unless it is there. Needs the role write.

        Args:
            content: Its title, which is also its place if nothing else gives one.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            ttl_seconds: Needs MEMWEIR_ALLOW_TTL=1.
            expires_at: Instead of ttl_seconds.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_CREATE_SECTION, locals(), types.CreateSectionReply)

    async def create_token(
        self,
        stores: Sequence[str],
        *,
        role: Literal["read", "write", "admin"] | None = None,
        agent: str | None = None,
        subject: str | None = None,
        shared: bool | None = None,
        label: str | None = None,
        expires_at: datetime | str | None = None,
    ) -> types.CreateTokenReply:
        """Make a token in the auth store, for none but the caller's own stores. Needs the role admin.

        Args:
            role: It is write if left out.
            agent: The agent that it is bound to, whose memories are then private.
            subject: The one person whose memories it reads and writes. Not with the role admin.
            shared: The agent's memories are open to all.
        """
        return await self._json(_CREATE_TOKEN, locals(), types.CreateTokenReply)

    async def delete_document(
        self,
        key: str,
        *,
        project: str | None = None,
        root_id: int | None = None,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> types.DeleteDocumentReply:
        """Retire a document and its fragments. Needs the role write.

        Args:
            project: Needed only if several projects have the key.
            root_id: Picks one of several documents with the key.
            version: Retire it only if this is still its latest version.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_DELETE_DOCUMENT, locals(), types.DeleteDocumentReply)

    async def delete_memory(
        self,
        id: int,
        *,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Retire a memory until it is restored. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_DELETE_MEMORY, locals(), types.Change)

    async def deploy_module(
        self,
        name: str,
        module: AsyncUpload,
        *,
        config: Any | None = None,
        may_approve: bool | None = None,
        shadow: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Try a module of up to 16 MiB, and activate it. Needs the role admin.

        Args:
            module: Bytes, a path, a binary file or an export.
            config: Any JSON value. If left out, the deployed module's is kept.
            may_approve: Its approval counts as evidence.
            shadow: It runs and is recorded, but decides nothing.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_DEPLOY_MODULE, locals(), types.Module)

    async def digest(
        self,
        topic: str,
        *,
        k: int | None = None,
        include_lineage: bool | None = None,
        include_todos: bool | None = None,
        include_related_hops: int | None = None,
        preview_chars: int | None = None,
        seed_ids: Sequence[int] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
    ) -> types.DigestReply:
        """Gather what is known of a topic: memories, their lineage and links, todos and issues.

        Args:
            k: The most hits, and the most further todos and issues.
            include_todos: Todos and issues.
            include_related_hops: How many links to follow from the memories.
            seed_ids: Memories to include whatever the search finds, each in its latest version.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
        """
        return await self._json(_DIGEST, locals(), types.DigestReply)

    async def enrich(
        self,
        *,
        limit: int | None = None,
        after: int | None = None,
        project: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.EnrichReply:
        """Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain. Needs the role write.

        Args:
            limit: The most memories, each of which is one call to the LLM.
            after: Only memories with a higher id: the last_id of the request before.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_ENRICH, locals(), types.EnrichReply)

    async def erase_subject(
        self,
        name: str,
        *,
        dry_run: bool | None = None,
    ) -> types.EraseSubjectReply:
        """Destroy all about one subject for good, and revoke its tokens; safe to repeat. Needs the role admin.

        Args:
            dry_run: Report what would go, and change nothing.
        """
        return await self._json(_ERASE_SUBJECT, locals(), types.EraseSubjectReply)

    async def expand_experiment(
        self,
        id: int,
    ) -> types.ExpandExperimentReply:
        """Get an experiment with its artifacts, evidence, observations and sessions."""
        return await self._json(_EXPAND_EXPERIMENT, locals(), types.ExpandExperimentReply)

    async def export(
        self,
        *,
        vectors: bool | None = None,
    ) -> AsyncExport:
        """Export the store as of one commit. Needs the role admin."""
        return await self._export(_EXPORT, locals())

    async def export_subject(
        self,
        name: str,
        *,
        vectors: bool | None = None,
    ) -> AsyncExport:
        """Export all about one subject that the token may read."""
        return await self._export(_EXPORT_SUBJECT, locals())

    async def find_duplicates(
        self,
        *,
        threshold: float | None = None,
        limit: int | None = None,
        offset: int | None = None,
        judge: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> types.FindDuplicatesReply:
        """List clusters of live memories that say the same, the closest first.

        Args:
            threshold: The least cosine.
            judge: The judge takes out the pairs that only look alike.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return await self._json(_FIND_DUPLICATES, locals(), types.FindDuplicatesReply)

    def iter_find_duplicates(
        self,
        *,
        threshold: float | None = None,
        page_size: int | None = None,
        judge: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> AsyncIterator[types.FindDuplicatesCluster]:
        """Yield the clusters of every page of find_duplicates.

        Args:
            threshold: The least cosine.
            judge: The judge takes out the pairs that only look alike.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return self._items(_FIND_DUPLICATES, locals(), types.FindDuplicatesReply, "clusters")

    async def get_all_module_logs(
        self,
        *,
        limit: int | None = None,
        verdict: str | None = None,
        cursor: str | None = None,
    ) -> types.ModuleCalls:
        """The last calls of all modules, oldest first. Needs the role admin.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
            cursor: The next_cursor of the page before.
        """
        return await self._json(_GET_ALL_MODULE_LOGS, locals(), types.ModuleCalls)

    def iter_all_module_logs(
        self,
        *,
        page_size: int | None = None,
        verdict: str | None = None,
    ) -> AsyncIterator[types.ModuleCallsCall]:
        """Yield the calls of every page of get_all_module_logs.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
        """
        return self._items(_GET_ALL_MODULE_LOGS, locals(), types.ModuleCalls, "calls")

    async def get_audit(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        stores: Sequence[str] | None = None,
    ) -> types.GetAuditReply:
        """List sign-ins, token changes, module deployments, imports and purges in the caller's stores. Needs the role admin.

        Args:
            cursor: The next_cursor of the page before.
            stores: Only the events that concern these.
        """
        return await self._json(_GET_AUDIT, locals(), types.GetAuditReply)

    def iter_audit(
        self,
        *,
        page_size: int | None = None,
        stores: Sequence[str] | None = None,
    ) -> AsyncIterator[types.GetAuditEvent]:
        """Yield the events of every page of get_audit.

        Args:
            stores: Only the events that concern these.
        """
        return self._items(_GET_AUDIT, locals(), types.GetAuditReply, "events")

    async def get_context(
        self,
        query: str | None = None,
        *,
        limit: int | None = None,
        budget_chars: int | None = None,
        budget_tokens: int | None = None,
        preview_chars: int | None = None,
        only_relevant: bool | None = None,
        format: Literal["json", "text"] | None = None,
        with_unfiled: bool | None = None,
        without_history: bool | None = None,
        exclude: Sequence[int] | None = None,
        code_warnings: Sequence[params.GetContextCodeWarning] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetContextReply:
        """Fill a budget with what a task needs to know.

        Args:
            query: Without one, the hits are the newest memories.
            limit: The most direct hits.
            budget_chars: With budget_tokens, it has no default.
            budget_tokens: By an estimate that errs on the high side.
            only_relevant: Do not fill the pack up to five hits with the next best.
            format: text gives text and ids in place of the tiers, with the whole of text inside the budget.
            with_unfiled: With project: also take the memories that are in no project.
            without_history: Leave out what the hits replaced.
            exclude: Memories to leave out, such as those that the reader has been given.
            code_warnings: Warnings to show with memories, from a client that has checked a pack's stamped.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_GET_CONTEXT, locals(), types.GetContextReply)

    async def get_conversation(
        self,
        thread: str,
        *,
        turn_id: int | None = None,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        owner: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.GetConversationReply:
        """Read a thread's messages, oldest first.

        Args:
            turn_id: Picks the thread that this memory is in, in place of project, subject and owner.
            project: Needed only if several projects have the thread.
            subject: Whom it is about. Needed only if several subjects have the thread.
            owner: Needed only for another agent's thread.
            cursor: The next_cursor of the page before.
        """
        return await self._json(_GET_CONVERSATION, locals(), types.GetConversationReply)

    def iter_conversation(
        self,
        thread: str,
        *,
        turn_id: int | None = None,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        owner: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[types.GetConversationMessage]:
        """Yield the messages of every page of get_conversation.

        Args:
            turn_id: Picks the thread that this memory is in, in place of project, subject and owner.
            project: Needed only if several projects have the thread.
            subject: Whom it is about. Needed only if several subjects have the thread.
            owner: Needed only for another agent's thread.
        """
        return self._items(_GET_CONVERSATION, locals(), types.GetConversationReply, "messages")

    async def get_document(
        self,
        key: str,
        *,
        project: str | None = None,
        version: int | None = None,
        root_id: int | None = None,
    ) -> types.GetDocumentReply:
        """Get a document's text and fragments.

        Args:
            project: Needed only if several projects have the key.
            version: The latest, if left out.
            root_id: Picks one of several documents with the key.
        """
        return await self._json(_GET_DOCUMENT, locals(), types.GetDocumentReply)

    async def get_file_history(
        self,
        path: Sequence[str],
        *,
        project: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> types.GetFileHistoryReply:
        """List what sessions did with a file, newest first.

        Args:
            path: A file or a folder, from the repository's root. An absolute path also finds the longest recorded path that it ends with.
        """
        return await self._json(_GET_FILE_HISTORY, locals(), types.GetFileHistoryReply)

    def iter_file_history(
        self,
        path: Sequence[str],
        *,
        project: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[types.GetFileHistoryObservation]:
        """Yield the observations of every page of get_file_history.

        Args:
            path: A file or a folder, from the repository's root. An absolute path also finds the longest recorded path that it ends with.
        """
        return self._items(_GET_FILE_HISTORY, locals(), types.GetFileHistoryReply, "observations")

    async def get_graph(
        self,
        query: str | None = None,
        *,
        entity: str | None = None,
        memory_id: int | None = None,
        depth: int | None = None,
        limit: int | None = None,
        fan_out: int | None = None,
        preview_chars: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetGraphReply:
        """Walk the graph of entities, memories and links.

        Args:
            query: Start from the entities that a list with this query has.
            entity: Start from the entity of this name.
            memory_id: Start from this memory.
            depth: How many edges to follow from a start.
            limit: The most nodes. There are at most five times as many edges.
            fan_out: The most neighbours that one node adds, to leave room for those further away.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_GET_GRAPH, locals(), types.GetGraphReply)

    async def get_handoff(
        self,
        *,
        session: str | None = None,
        project: str | None = None,
        except_: str | None = None,
        budget_tokens: int | None = None,
    ) -> types.GetHandoffReply:
        """Sum up a session for the next: its goal, files changed, failures and open todos.

        Args:
            session: Its id, or the start of that. Without it, the session that was last active.
            project: Without session: the last one of this project.
            except_: Without session: the id of one to pass over, such as the caller's own.
            budget_tokens: For text.
        """
        return await self._json(_GET_HANDOFF, locals(), types.GetHandoffReply)

    async def get_health(
        self,
    ) -> types.Health:
        """Say whether the store can serve."""
        return await self._json(_GET_HEALTH, locals(), types.Health)

    async def get_hierarchy(
        self,
        query: str | None = None,
        *,
        path: Sequence[str] | None = None,
        include_root: bool | None = None,
        compact: bool | None = None,
        limit: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.GetHierarchyReply:
        """Arrange memories in a tree of sections.

        Args:
            query: Text that the memory has, in any letter case.
            path: Only the branch that these names lead to.
            include_root: Give one node, root, which has the others and the memories without a place.
            compact: False adds each memory's content and metadata.
            limit: The most memories shown, which the nodes share evenly.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_GET_HIERARCHY, locals(), types.GetHierarchyReply)

    async def get_history(
        self,
        id: int,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        versions_only: bool | None = None,
    ) -> types.GetHistoryReply:
        """A memory's versions, decisions and edits.

        Args:
            limit: Versions on a page. Without it all, or 100 after a cursor.
            cursor: The next_cursor of the page before.
            versions_only: Leave decisions and edits empty, which spares the database a request.
        """
        return await self._json(_GET_HISTORY, locals(), types.GetHistoryReply)

    async def get_image(
        self,
        id: int,
        sha256: str,
    ) -> bytes:
        """Get an image's bytes."""
        return await self._bytes(_GET_IMAGE, locals())

    async def get_memory(
        self,
        id: int,
        *,
        follow: Literal["latest", "active"] | None = None,
        as_of: datetime | date | str | None = None,
        structured_type: Literal["experiment", "artifact", "evidence"] | None = None,
    ) -> types.LinkedMemory:
        """Get a memory, in any state.

        Args:
            follow: latest gets its last version instead. active finds it only if it is live.
            as_of: Instead of follow: get the version that was live then. An ISO date or time (UTC without a zone), or an age such as 7d.
            structured_type: Find it only if it is a structured memory of this type.
        """
        return await self._json(_GET_MEMORY, locals(), types.LinkedMemory)

    async def get_module_logs(
        self,
        name: str,
        *,
        limit: int | None = None,
        verdict: str | None = None,
        cursor: str | None = None,
    ) -> types.ModuleCalls:
        """A module's last calls, oldest first. Needs the role admin.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
            cursor: The next_cursor of the page before.
        """
        return await self._json(_GET_MODULE_LOGS, locals(), types.ModuleCalls)

    def iter_module_logs(
        self,
        name: str,
        *,
        page_size: int | None = None,
        verdict: str | None = None,
    ) -> AsyncIterator[types.ModuleCallsCall]:
        """Yield the calls of every page of get_module_logs.

        Args:
            verdict: Only the calls that gave it, such as veto or failed.
        """
        return self._items(_GET_MODULE_LOGS, locals(), types.ModuleCalls, "calls")

    async def get_open_api(
        self,
    ) -> dict[str, Any]:
        """This document."""
        return await self._json(_GET_OPEN_API, locals(), dict[str, Any])

    async def get_stats(
        self,
    ) -> types.GetStatsReply:
        """Count the memories that the token may read."""
        return await self._json(_GET_STATS, locals(), types.GetStatsReply)

    async def get_timeline(
        self,
        *,
        session: str | None = None,
        anchor: int | None = None,
        before: int | None = None,
        after: int | None = None,
    ) -> types.GetTimelineReply:
        """Read a session's observations, oldest first.

        Args:
            session: Its id, or the start of that. Needed unless there is an anchor.
            anchor: Only the observations around this one. A session's memory_id gives all of that session.
            before: How many before the anchor; 5 by default.
            after: How many after it; 5 by default.
        """
        return await self._json(_GET_TIMELINE, locals(), types.GetTimelineReply)

    async def import_(
        self,
        file: AsyncUpload,
        strategy: Literal["append", "merge", "replace"],
        *,
        project: str | None = None,
        subject: Sequence[str] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        skip_invalid: bool | None = None,
        dry_run: bool | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.ImportReply:
        """Import a file of up to 4 GiB, all or nothing. Needs the role admin.

        Args:
            file: Bytes, a path, a binary file or an export.
            project: The project of the memories that name none.
            subject: Whom the memories are about that name nobody.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            date_order: Whether a CSV date such as 01/02/2024 has its day or its month first.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_IMPORT_, locals(), types.ImportReply)

    async def list_conflicts(
        self,
        *,
        limit: int | None = None,
        offset: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListConflictsReply:
        """List open conflicts, the last raised first.

        Args:
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_LIST_CONFLICTS, locals(), types.ListConflictsReply)

    def iter_conflicts(
        self,
        *,
        page_size: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> AsyncIterator[types.ListConflictsConflict]:
        """Yield the conflicts of every page of list_conflicts.

        Args:
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_CONFLICTS, locals(), types.ListConflictsReply, "conflicts")

    async def list_documents(
        self,
        *,
        project: str | None = None,
        folder: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.ListDocumentsReply:
        """List documents, by key.

        Args:
            folder: Only those that sync took from this folder.
            cursor: The next_cursor of the page before.
        """
        return await self._json(_LIST_DOCUMENTS, locals(), types.ListDocumentsReply)

    def iter_documents(
        self,
        *,
        project: str | None = None,
        folder: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[types.ListDocumentsDocument]:
        """Yield the documents of every page of list_documents.

        Args:
            folder: Only those that sync took from this folder.
        """
        return self._items(_LIST_DOCUMENTS, locals(), types.ListDocumentsReply, "documents")

    async def list_entities(
        self,
        query: str | None = None,
        *,
        name: str | None = None,
        kind: Literal["path", "identifier", "url", "ticket", "name"] | None = None,
        limit: int | None = None,
        memories: int | None = None,
        preview_chars: int | None = None,
        cursor: str | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListEntitiesReply:
        """List the paths, identifiers, URLs, tickets and names that memories mention, with those memories.

        Args:
            query: Text that the name has, in any letter case, or a text that mentions the entity.
            name: Instead of query: only the entity of this name. The pages are then of its memories.
            kind: Only entities of this kind.
            limit: Entities on a page, or with name, memories.
            memories: The most memories to show with each entity of a list. A page has at most 5,000, shared evenly.
            cursor: The next_cursor of the page before.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_LIST_ENTITIES, locals(), types.ListEntitiesReply)

    def iter_entities(
        self,
        query: str | None = None,
        *,
        name: str | None = None,
        kind: Literal["path", "identifier", "url", "ticket", "name"] | None = None,
        page_size: int | None = None,
        memories: int | None = None,
        preview_chars: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> AsyncIterator[types.ListEntitiesEntity]:
        """Yield the entities of every page of list_entities.

        Args:
            query: Text that the name has, in any letter case, or a text that mentions the entity.
            name: Instead of query: only the entity of this name. The pages are then of its memories.
            kind: Only entities of this kind.
            memories: The most memories to show with each entity of a list. A page has at most 5,000, shared evenly.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_ENTITIES, locals(), types.ListEntitiesReply, "entities")

    async def list_links(
        self,
        id: int,
    ) -> types.ListLinksReply:
        """A memory's links, each with its other end."""
        return await self._json(_LIST_LINKS, locals(), types.ListLinksReply)

    async def list_memories(
        self,
        *,
        limit: int | None = None,
        offset: int | None = None,
        cursor: str | None = None,
        contains: str | None = None,
        ids: Sequence[int] | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        counted: str | None = None,
        task: Literal["todo", "issue", "any"] | None = None,
        with_images: bool | None = None,
        per_thread: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.ListMemoriesReply:
        """List memories: the boosted ones, and then newest first.

        Args:
            cursor: The next_cursor of the page before. Unlike an offset, it holds while others write.
            contains: Text that the memory has, in any letter case.
            ids: Only these memories, in any state.
            state: Only the memories that are now in this state.
            counted: Only those behind one count of the stats: stale, unscored, or a map and its key, as in tags:ops or months:2026-12.
            task: Only todos, issues or both, by their type or their typed tag.
            with_images: Only those that have an image attached.
            per_thread: Of each thread only the newest that passes, and none that is in no thread. contains then also finds a thread's name.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_LIST_MEMORIES, locals(), types.ListMemoriesReply)

    def iter_memories(
        self,
        *,
        page_size: int | None = None,
        contains: str | None = None,
        ids: Sequence[int] | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        counted: str | None = None,
        task: Literal["todo", "issue", "any"] | None = None,
        with_images: bool | None = None,
        per_thread: bool | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> AsyncIterator[types.ListedMemory]:
        """Yield the memories of every page of list_memories.

        Args:
            contains: Text that the memory has, in any letter case.
            ids: Only these memories, in any state.
            state: Only the memories that are now in this state.
            counted: Only those behind one count of the stats: stale, unscored, or a map and its key, as in tags:ops or months:2026-12.
            task: Only todos, issues or both, by their type or their typed tag.
            with_images: Only those that have an image attached.
            per_thread: Of each thread only the newest that passes, and none that is in no thread. contains then also finds a thread's name.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return self._items(_LIST_MEMORIES, locals(), types.ListMemoriesReply, "memories")

    async def list_modules(
        self,
    ) -> types.ListModulesReply:
        """List modules in the order in which they run. Needs the role admin."""
        return await self._json(_LIST_MODULES, locals(), types.ListModulesReply)

    async def list_sessions(
        self,
        *,
        project: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> types.ListSessionsReply:
        """List coding sessions, the last active first."""
        return await self._json(_LIST_SESSIONS, locals(), types.ListSessionsReply)

    def iter_sessions(
        self,
        *,
        project: str | None = None,
        page_size: int | None = None,
    ) -> AsyncIterator[types.ListSessionsSession]:
        """Yield the sessions of every page of list_sessions."""
        return self._items(_LIST_SESSIONS, locals(), types.ListSessionsReply, "sessions")

    async def list_stores(
        self,
    ) -> types.ListStoresReply:
        """The token's stores, role and agent."""
        return await self._json(_LIST_STORES, locals(), types.ListStoresReply)

    async def list_subjects(
        self,
        query: str | None = None,
        *,
        kind: Literal["subject", "agent", "thread"] | None = None,
        metadata_ids: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.ListSubjectsReply:
        """List the subjects, agents and threads of the memories that the token may read.

        Args:
            query: Text that the name has, in any letter case.
            kind: Only names of this kind.
            metadata_ids: Also count metadata.user_id as a subject, agent_id as an agent, and run_id as a thread.
            limit: Names on a page: subjects come first, then agents, then threads.
            cursor: The next_cursor of the page before.
        """
        return await self._json(_LIST_SUBJECTS, locals(), types.ListSubjectsReply)

    async def list_tokens(
        self,
    ) -> types.ListTokensReply:
        """List the tokens and sign-ins that open none but the caller's own stores. Needs the role admin."""
        return await self._json(_LIST_TOKENS, locals(), types.ListTokensReply)

    async def merge_memories(
        self,
        ids: Sequence[int],
        *,
        content: str | None = None,
        strategy: Literal["append", "prepend", "replace"] | None = None,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Make one memory that supersedes several. Needs the role write.

        Args:
            ids: Each once. Where their metadata differs, the first one's wins.
            strategy: How their texts make the new one, without content.
            force: Lets an admin overrule a module.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_MERGE_MEMORIES, locals(), types.Change)

    async def observe(
        self,
        session: str,
        *,
        agent: str | None = None,
        project: str | None = None,
        observations: Sequence[params.ObserveObservation] | None = None,
        ended_at: datetime | str | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
    ) -> types.ObserveReply:
        """Add to the record of a coding session; safe to repeat if each observation has an id. Needs the role write.

        Args:
            session: The agent's id of the conversation. Each owner and set of subjects has its own session of an id.
            agent: The program, such as codex.
            project: A session stays in the project of its first request.
            ended_at: When the session ended. A later observation opens it again.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
        """
        return await self._json(_OBSERVE, locals(), types.ObserveReply)

    async def preview_refile(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.PreviewRefileReply:
        """Propose a project for the memories that seem misfiled; it changes nothing.

        Args:
            cursor: The next_cursor of the page before.
        """
        return await self._json(_PREVIEW_REFILE, locals(), types.PreviewRefileReply)

    async def propose_merges(
        self,
        *,
        threshold: float | None = None,
        limit: int | None = None,
        offset: int | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
    ) -> types.ProposeMergesReply:
        """Have the LLM propose merged notes for memories that overlap; it changes nothing. Needs the role write.

        Args:
            threshold: The least cosine of any two memories in a group.
            limit: The most groups, each of which is one call to the LLM.
            offset: How many groups to pass over first.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
        """
        return await self._json(_PROPOSE_MERGES, locals(), types.ProposeMergesReply)

    async def purge_memory(
        self,
        id: int,
    ) -> types.PurgeMemoryReply:
        """Destroy a memory's text for good; safe to repeat. Needs the role admin."""
        return await self._json(_PURGE_MEMORY, locals(), types.PurgeMemoryReply)

    async def remove_image(
        self,
        id: int,
        sha256: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Take an image off a memory and its earlier versions, for good. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_REMOVE_IMAGE, locals(), types.Change)

    async def remove_link(
        self,
        id: int,
        to: int,
        *,
        type: Literal["supersedes", "contradicts", "related_to", "references", "implements", "extends", "supports"] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Remove links, of every type but supersedes unless one is named. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_REMOVE_LINK, locals(), types.Change)

    async def remove_module(
        self,
        name: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Stop a module from running. Needs the role admin.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_REMOVE_MODULE, locals(), types.Module)

    async def rename_project(
        self,
        from_: str,
        to: str,
        *,
        undo: bool | None = None,
        cursor: str | None = None,
        dry_run: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.RenameProjectReply:
        """Move a project's memories to another name. Needs the role write.

        Args:
            undo: Move back what a rename with this from and to has moved, and nothing else.
            cursor: The next_cursor of the request before.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_RENAME_PROJECT, locals(), types.RenameProjectReply)

    async def reopen_conflict(
        self,
        id: int,
        other_id: int,
        settled_at: datetime | str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Undo the settling of a conflict, unless either side has changed since. Needs the role write.

        Args:
            settled_at: The settlement.at of the answer that settled it.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_REOPEN_CONFLICT, locals(), types.Change)

    async def replay_module(
        self,
        name: str,
        module: AsyncUpload,
        *,
        config: Any | None = None,
        may_approve: bool | None = None,
        shadow: bool | None = None,
    ) -> types.ReplayModuleReply:
        """Say which recorded decisions a candidate would change. Needs the role admin.

        Args:
            module: Bytes, a path, a binary file or an export.
            config: Any JSON value. If left out, the deployed module's is kept.
            may_approve: Its approval counts as evidence.
            shadow: It runs and is recorded, but decides nothing.
        """
        return await self._json(_REPLAY_MODULE, locals(), types.ReplayModuleReply)

    async def resolve_conflict(
        self,
        id: int,
        keep: Literal["new", "old", "both"],
        *,
        other_id: int | None = None,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Settle a conflict; the answer has the side that gave way, or with both the older. Needs the role write.

        Args:
            other_id: Needed unless id has just one open conflict. It may be a memory that absorb showed as near.
            force: Lets an admin overrule a module.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_RESOLVE_CONFLICT, locals(), types.Change)

    async def restore_memory(
        self,
        id: int,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Undo a deletion, an expiry or a supersession. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_RESTORE_MEMORY, locals(), types.Change)

    async def revoke_token(
        self,
        id: str,
    ) -> types.RevokeTokenReply:
        """Revoke a token or a sign-in in the auth store. Needs the role admin.

        Args:
            id: Its id, four or more digits of that, or its label.
        """
        return await self._json(_REVOKE_TOKEN, locals(), types.RevokeTokenReply)

    async def rollback_module(
        self,
        name: str,
        *,
        idempotency_key: str | None = None,
    ) -> types.Module:
        """Undo a module's removal, or else its last deployment. Needs the role admin.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_ROLLBACK_MODULE, locals(), types.Module)

    async def save_artifact(
        self,
        name: str,
        *,
        kind: str | None = None,
        path: str | None = None,
        uri: str | None = None,
        digest: str | None = None,
        experiment_id: int | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record where an output is, with its digest. Needs the role write.

        Args:
            digest: Such as sha256: and 64 hexadecimal digits.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_SAVE_ARTIFACT, locals(), types.Change)

    async def save_evidence(
        self,
        kind: str,
        *,
        content: str | None = None,
        claim: str | None = None,
        locator: str | None = None,
        artifact_id: int | None = None,
        experiment_id: int | None = None,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        agent_id: str | None = None,
        provenance: Mapping[str, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record something that bears on a claim. Needs the role write.

        Args:
            kind: Such as log, test or measurement.
            locator: Where it can be found, such as a path and a line.
            agent_id: Kept as plain metadata. The author is the caller.
            provenance: Any fields, with channel: user, agent, tool, import or shared.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_SAVE_EVIDENCE, locals(), types.Change)

    async def scan(
        self,
        *,
        auto: bool | None = None,
        restart: bool | None = None,
    ) -> types.ScanReply:
        """Look for conflicts and near-duplicates for a few seconds; repeat it until none remain. Needs the role admin.

        Args:
            auto: Supersede where absorb would have. Otherwise pairs are only flagged.
            restart: Start from the beginning.
        """
        return await self._json(_SCAN, locals(), types.ScanReply)

    async def search(
        self,
        query: str,
        *,
        limit: int | None = None,
        semantic_weight: float | None = None,
        min_score: float | None = None,
        min_cosine: float | None = None,
        only_relevant: bool | None = None,
        rerank: bool | None = None,
        neighbours: int | None = None,
        preview_chars: int | None = None,
        state: Literal["active", "superseded", "deleted"] | None = None,
        project: str | None = None,
        type: str | None = None,
        structured: bool | None = None,
        tags_any: Sequence[str] | None = None,
        tags_all: Sequence[str] | None = None,
        tags_none: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        date_from: datetime | date | str | None = None,
        date_to: datetime | date | str | None = None,
        subject: str | None = None,
        subject_only: bool | None = None,
        author: str | None = None,
        as_of: datetime | date | str | None = None,
        all_states: bool | None = None,
    ) -> types.SearchReply:
        """Find memories by meaning and by keyword.

        Args:
            semantic_weight: The share of meaning against keywords.
            only_relevant: Leave out the hits that are not relevant.
            rerank: Have a cross-encoder read the best 30 hits: more exact, and slower.
            neighbours: Give each hit this many turns on each side in its thread.
            preview_chars: Give each hit a preview of about this length.
            state: Only the memories that are now in this state.
            project: In this project, or tagged with it.
            type: metadata.type, or none for plain facts. Only session and observation find those.
            structured: Leaves out the plain memories, such as those that only have the type of an experiment.
            tags_any: Tags match in any letter case.
            metadata: Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent.
            date_from: It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
            date_to: It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
            subject: About this subject, or about none.
            subject_only: With subject, or a token that is bound to one: leaves out what is about nobody.
            author: Written by this agent, or with a token of this label.
            as_of: What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
            all_states: Adds superseded and deleted memories.
        """
        return await self._json(_SEARCH, locals(), types.SearchReply)

    async def store_document(
        self,
        key: str,
        content: str,
        *,
        project: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        folder: str | None = None,
        version: int | None = None,
        dry_run: bool | None = None,
        hints: Mapping[str, Any] | None = None,
        default_projects: Sequence[str] | None = None,
        owner: str | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.StoreDocumentReply:
        """Store Markdown under a key, in place of what the key held. Needs the role write.

        Args:
            content: Markdown, of at most 512 KiB. It may be empty.
            metadata: The caller's own keys: at most 262,144 bytes, and 64 levels deep.
            folder: Names the folder that sync took it from.
            version: The number of the new version, if that is higher than the next.
            hints: Tell project rules where a write comes from, such as cwd and git_remote.
            default_projects: If no rule or tag gives a project, the first of these that the store allows, before the server's own default.
            owner: The token's own agent, unless it is an admin's.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_STORE_DOCUMENT, locals(), types.StoreDocumentReply)

    async def sweep(
        self,
        *,
        import_age_seconds: int | None = None,
        undo_window_seconds: int | None = None,
    ) -> types.SweepReply:
        """Remove dead imports and replaced generations; safe to repeat. Needs the role admin.

        Args:
            import_age_seconds: For imports that are unpublished and have no live lease.
            undo_window_seconds: For the generations that replaces displaced.
        """
        return await self._json(_SWEEP, locals(), types.SweepReply)

    async def undo_import(
        self,
        *,
        force: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.UndoImportReply:
        """Bring back what the last replace displaced. Needs the role admin.

        Args:
            force: Go on despite later writes, or undo an undo. What that displaces is kept like any replaced generation.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_UNDO_IMPORT, locals(), types.UndoImportReply)

    async def undo_merge(
        self,
        id: int,
        *,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Bring back the sources of a merged note, and retire it. Needs the role write.

        Args:
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_UNDO_MERGE, locals(), types.Change)

    async def update_experiment(
        self,
        id: int,
        *,
        status: Literal["planned", "running", "completed", "failed", "cancelled"] | None = None,
        result: str | None = None,
        conclusion: str | None = None,
        follow_up: Sequence[str] | None = None,
        environment: str | None = None,
        toolchain: str | None = None,
        source_revision: str | None = None,
        commands: Sequence[str] | None = None,
        inputs: Sequence[str] | None = None,
        artifact_ids: Sequence[int] | None = None,
        evidence_ids: Sequence[int] | None = None,
        observation_ids: Sequence[int] | None = None,
        session_ids: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Change an experiment's status or results in place, and link more to it. Needs the role write.

        Args:
            status: planned at first. A failed experiment is a dead end.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_UPDATE_EXPERIMENT, locals(), types.Change)

    async def update_memory(
        self,
        id: int,
        *,
        content: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        replace_metadata: bool | None = None,
        readers: Sequence[str] | None = None,
        writers: Sequence[str] | None = None,
        subjects: Sequence[str] | None = None,
        force: bool | None = None,
        project: str | None = None,
        code_commit: str | None = None,
        code_repository: str | None = None,
        code_files: Sequence[params.UpdateMemoryCodeFile] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Patch labels in place, or supersede the text with a new memory. Needs the role write.

        Args:
            metadata: A patch, in which null removes a key.
            replace_metadata: Take metadata as the whole of it.
            readers: Agents that may read it, or *.
            writers: Agents that may change it, or *.
            subjects: Whom it is about.
            force: Lets an admin overrule a module.
            project: Moves it there, with its earlier versions and typed tags. The empty text is no project.
            code_commit: The commit that is checked out.
            code_repository: What tells the repository from others.
            code_files: The repository's files that the texts name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_UPDATE_MEMORY, locals(), types.Change)

    async def verify_evidence(
        self,
        id: int,
        verification_method: str,
        *,
        result: str | None = None,
        verifier: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.Change:
        """Record that the caller has checked a piece of evidence. Needs the role write.

        Args:
            verifier: Ignored, with a warning if it is not the caller's name.
            idempotency_key: A repeat of the same request with the same key writes nothing more.
        """
        return await self._json(_VERIFY_EVIDENCE, locals(), types.Change)
