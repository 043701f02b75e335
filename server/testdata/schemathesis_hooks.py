"""Points schemathesis at the test's store, and names the answers that are right though a check refuses them."""

import re

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData
from schemathesis.openapi.checks import RejectedPositiveData, UseAfterFree

# The messages of the 400s for rules that a request's schema does not hold.
BEYOND_THE_SCHEMA = [
    # A text with a grammar of its own, or one that only the server makes.
    r"(date_from|date_to|as_of): .* is not a time such as",
    r"(query|content): must not be blank",  # by Unicode's white space, on which patterns disagree
    r"metadata: the operator ",  # in a filter
    r"cursor: is not (one that a list returned|from a page of this history)",
    # An upload's bytes.
    r"(file|module|line \d+): ",
    # One field against another.
    r"date_from: is after date_to",
    r"follow: cannot be given with as_of",
    r"to: a memory cannot link to itself",
    r"(config|may_approve|shadow): is given more than once",  # in the query and in the form
    r"writers: writers may read, so",
    # Only a restore removes such a link, but the released document has one list of types for both operations.
    r"type: to undo a supersession, restore",
    # The clock, the token, the server's settings, or what the store holds.
    r"(readers|writers): a memory without an owner is open to all",
    r"other_id: memory \d+ is in conflict with",
    r"content: change it and readers, writers or subjects in separate updates",  # unless one of them is as it was
    r"expires_at: must lie between a minute and a year from now",
    r"rerank: is turned off",
]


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
    if isinstance(failure, RejectedPositiveData) and response.status_code == 400:
        if "/memories/None" in response.request.url:  # An inferred link has followed an id that was null.
            return False
        return not any(re.match(rule, response.json()["message"], re.DOTALL) for rule in BEYOND_THE_SCHEMA)
    if isinstance(failure, AcceptedNegativeData) and "`Idempotency-Key`" in failure.message:
        # An empty key is no key, and HTTP drops the space around a header's value.
        return not re.fullmatch(r"[ \t]*[A-Za-z0-9._:-]{0,128}[ \t]*", response.request.headers["Idempotency-Key"])
    if isinstance(failure, UseAfterFree):
        # A deleted memory and a removed module keep their history, and can be brought back.
        return not re.fullmatch(r"DELETE \S*/default/(memories|modules)/[^/]+", failure.free)
    return True
