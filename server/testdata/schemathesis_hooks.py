"""Points schemathesis at the test's store, and names the answers that are right though a check refuses them."""

import re

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData
from schemathesis.openapi.checks import RejectedPositiveData, UseAfterFree

MAX_HEADER_BYTES = 64 << 10

FILTERS = (
    "search getContext digest proposeMerges "
    "listMemories listConflicts findDuplicates listEntities getGraph getHierarchy"
)
FILED = "absorb createMemory createSection createBatch"
RECORDS = "createExperiment saveArtifact saveEvidence"

# The 400s for rules that no schema can hold: the start of each message, with the operations that may give it.
BEYOND_THE_SCHEMA = {
    # A cursor is one that the server made.
    r"cursor: (is not|must be) ": "listMemories getHistory getConversation listDocuments listEntities listSubjects "
    "getAudit previewRefile renameProject getModuleLogs getAllModuleLogs",
    # What the store holds.
    r"other_id: memory \d+ is in conflict with": "resolveConflict",
    r"content: change it and readers, writers or subjects in separate updates": "updateMemory",  # unless one is as it was
    r"id: memory \d+ is no todo or issue": "closeTask",
    r"turn_id: memory \d+ is not in that thread": "getConversation",
    r"session: several start so": "getTimeline getHandoff createExperiment updateExperiment",
    r"\w+: is needed, since several": "getDocument deleteDocument getConversation appendTurns",
    r"content: is needed, since the texts together": "mergeMemories",
    # The server's settings.
    r"rerank: is turned off": "search",
    r"(infer|extract|enrich|consolidate): needs an LLM": "createMemory appendTurns enrich proposeMerges",
    # The token, which may be bound to an agent or a subject.
    r"(readers|writers): a memory without an owner is open to all": f"{FILED} {RECORDS} "
    "updateMemory storeDocument appendTurns observe",
    r"subject_only: needs subject": FILTERS,
    # The clock.
    r"expires_at: must lie between a minute and a year from now": FILED,
    r"expires_at: must be in the future": "createToken",
    # A schema cannot compare two values.
    r"date_from: is after date_to": FILTERS,
    r"to: a memory cannot link to itself": "addLink removeLink",
    r"to: must be another project than from": "renameProject",
    r"moves\[\d+\]: memory \d+ is given twice": "applyRefile",
    # OpenAPI describes each parameter by itself.
    r"follow: cannot be given with as_of": "getMemory",
    r"name: cannot be given with query": "listEntities",
    r"turn_id: cannot be given with": "getConversation",
    r"session: give it alone, or an anchor": "getTimeline",
    r"(config|may_approve|shadow): is given more than once": "deployModule replayModule",  # in the query and the form
    r"(caption|index): is given more than once": "addImage",
    # An upload's bytes.
    r"(file|line \d+): ": "import",
    r"module: ": "deployModule replayModule",
    r"image: ": "addImage",
    # Times in more spellings than a format has, which must be in the calendar, and a filter's nested operators.
    r"(date_from|date_to|as_of): .* is not a time such as": f"{FILTERS} getMemory",
    r"(messages|observations)\[\d+\]\.at: must (be a date or time|have 0 to)": "appendTurns observe",
    r"metadata: the operator ": FILTERS,
    # Unicode's spaces and format characters, for which the engines of patterns have no class in common.
    r"content: must not be blank": "createMemory createSection createBatch updateMemory mergeMemories applyMerge",
    r"(query|topic|key|thread|session|subject): must not be blank": "search digest storeDocument appendTurns observe "
    "createToken",
    r"(objective|name|kind|verification_method): must not be blank": f"{RECORDS} verifyEvidence",
    r"messages\[\d+\]\.role: is required": "appendTurns",
    # Schemathesis writes a string without its quotes into a form's part that the document gives as JSON.
    r"config: is not valid JSON": "deployModule replayModule",
    # Only a restore removes such a link, but the released document has one list of types for both operations.
    r"type: to undo a supersession, restore": "removeLink",
}


@schemathesis.hook
def before_load_schema(context, raw_schema):
    """Fixes the store in each path, since any other gets a 403 before the operation sees the request."""
    raw_schema["paths"] = {path.replace("{store}", "default"): item for path, item in raw_schema["paths"].items()}
    for item in raw_schema["paths"].values():
        for operation in item.values():
            operation["parameters"] = [p for p in operation.get("parameters", []) if p["name"] != "store"]


@schemathesis.hook
def filter_failure(context, failure, case, response):
    """Returns whether the failure counts."""
    if isinstance(failure, (RejectedPositiveData, AcceptedNegativeData)) and response.status_code == 431:
        return len(response.request.url) <= MAX_HEADER_BYTES  # No schema bounds the parameters together.
    if isinstance(failure, RejectedPositiveData) and response.status_code == 400:
        if "/memories/None" in response.request.url:  # An inferred link has followed an id that was null.
            return False
        operation = case.operation.definition.raw["operationId"]
        message = re.sub(r"^nothing was stored: entries\[\d+\]: ", "", response.json()["message"])  # of a batch
        rules = [rule for rule, operations in BEYOND_THE_SCHEMA.items() if operation in operations.split()]
        return not any(re.match(rule, message, re.DOTALL) for rule in rules)
    if isinstance(failure, AcceptedNegativeData) and "`Idempotency-Key`" in failure.message:
        # An empty key is no key, and HTTP drops the space around a header's value.
        return not re.fullmatch(r"[ \t]*[A-Za-z0-9._:-]{0,128}[ \t]*", response.request.headers["Idempotency-Key"])
    if isinstance(failure, UseAfterFree):
        # A deleted memory and a removed module keep their history, and can be brought back.
        return not re.fullmatch(r"DELETE \S*/default/(memories|modules)/[^/]+", failure.free)
    return True
