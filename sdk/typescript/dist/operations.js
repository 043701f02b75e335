/** Every operation of version 2 of the API, under its name in the OpenAPI document. */
export class Operations {
    #transport;
    constructor(transport) {
        this.#transport = transport;
    }
    /** List sign-ins, token changes, module deployments, imports and purges in the caller's stores. `for await` gives the `events` of all pages. Needs the role `admin`. */
    getAudit(options) {
        return this.#transport.pages({ "name": "getAudit", "method": "GET", "path": "/api/v2/audit", "role": "admin", "replyTypes": ["application/json"], "replyField": "events" }, { ...options }, { "by": "cursor", "items": "events" });
    }
    /** This document. */
    getOpenApi(options) {
        return this.#transport.json({ "name": "getOpenApi", "method": "GET", "path": "/api/v2/openapi.json", "replyTypes": ["application/json"] }, { ...options });
    }
    /** The token's stores, role and agent. Needs the role `read`. */
    listStores(options) {
        return this.#transport.json({ "name": "listStores", "method": "GET", "path": "/api/v2/stores", "role": "read", "replyTypes": ["application/json"], "replyField": "stores" }, { ...options });
    }
    /** List the tokens and sign-ins that open none but the caller's own stores. Needs the role `admin`. */
    listTokens(options) {
        return this.#transport.json({ "name": "listTokens", "method": "GET", "path": "/api/v2/tokens", "role": "admin", "replyTypes": ["application/json"], "replyField": "tokens" }, { ...options });
    }
    /** Make a token in the auth store, for none but the caller's own stores. Needs the role `admin`. */
    createToken(stores, options) {
        return this.#transport.json({ "name": "createToken", "method": "POST", "path": "/api/v2/tokens", "role": "admin", "body": "json", "replyTypes": ["application/json"], "replyField": "token" }, { ...options, stores });
    }
    /** Revoke a token or a sign-in in the auth store. Needs the role `admin`. */
    revokeToken(id, options) {
        return this.#transport.json({ "name": "revokeToken", "method": "DELETE", "path": "/api/v2/tokens/{id}", "role": "admin", "replyTypes": ["application/json"], "replyField": "revoked" }, { ...options, id });
    }
    /** Store facts, skipping duplicates and retiring what they replace. Needs the role `write`. */
    absorb(facts, options) {
        return this.#transport.json({ "name": "absorb", "method": "POST", "path": "/api/v2/{store}/absorb", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "dry_run" }, { ...options, facts });
    }
    /** Record where an output is, with its digest. Needs the role `write`. */
    saveArtifact(name, options) {
        return this.#transport.json({ "name": "saveArtifact", "method": "POST", "path": "/api/v2/{store}/artifacts", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, name });
    }
    /** List open conflicts, the last raised first. `for await` gives the `conflicts` of all pages. Needs the role `read`. */
    listConflicts(options) {
        return this.#transport.pages({ "name": "listConflicts", "method": "GET", "path": "/api/v2/{store}/conflicts", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "conflicts" }, { ...options }, { "by": "offset", "items": "conflicts" });
    }
    /** Undo the settling of a conflict, unless either side has changed since. Needs the role `write`. */
    reopenConflict(id, other_id, settled_at, options) {
        return this.#transport.json({ "name": "reopenConflict", "method": "POST", "path": "/api/v2/{store}/conflicts/reopen", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, other_id, settled_at });
    }
    /** Settle a conflict; the answer has the side that gave way, or with both the older. Needs the role `write`. */
    resolveConflict(id, keep, options) {
        return this.#transport.json({ "name": "resolveConflict", "method": "POST", "path": "/api/v2/{store}/conflicts/resolve", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, keep });
    }
    /** Have the LLM propose merged notes for memories that overlap; it changes nothing. Needs the role `write`. */
    proposeMerges(options) {
        return this.#transport.json({ "name": "proposeMerges", "method": "POST", "path": "/api/v2/{store}/consolidate", "role": "write", "body": "json", "replyTypes": ["application/json"], "replyField": "proposals" }, { ...options });
    }
    /** Make a proposed note, unless it drops or invents a number, a name or a negation. Needs the role `write`. */
    applyMerge(ids, content, options) {
        return this.#transport.json({ "name": "applyMerge", "method": "POST", "path": "/api/v2/{store}/consolidate/apply", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, ids, content });
    }
    /** Fill a budget with what a task needs to know. Needs the role `read`. */
    getContext(options) {
        return this.#transport.json({ "name": "getContext", "method": "POST", "path": "/api/v2/{store}/context", "role": "read", "body": "json", "replyTypes": ["application/json"], "replyField": "hits" }, { ...options });
    }
    /** Read a thread's messages, oldest first. `for await` gives the `messages` of all pages. Needs the role `read`. */
    getConversation(thread, options) {
        return this.#transport.pages({ "name": "getConversation", "method": "GET", "path": "/api/v2/{store}/conversations", "role": "read", "replyTypes": ["application/json"], "replyField": "thread" }, { ...options, thread }, { "by": "cursor", "items": "messages" });
    }
    /** Add messages to a thread, skipping those whose id it has. Needs the role `write`. */
    appendTurns(thread, messages, options) {
        return this.#transport.json({ "name": "appendTurns", "method": "POST", "path": "/api/v2/{store}/conversations", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "turn_ids" }, { ...options, thread, messages });
    }
    /** Gather what is known of a topic: memories, their lineage and links, todos and issues. Needs the role `read`. */
    digest(topic, options) {
        return this.#transport.json({ "name": "digest", "method": "POST", "path": "/api/v2/{store}/digest", "role": "read", "body": "json", "replyTypes": ["application/json"], "replyField": "topic" }, { ...options, topic });
    }
    /** Retire a document and its fragments. Needs the role `write`. */
    deleteDocument(key, options) {
        return this.#transport.json({ "name": "deleteDocument", "method": "DELETE", "path": "/api/v2/{store}/document", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "key" }, { ...options, key });
    }
    /** Get a document's text and fragments. Needs the role `read`. */
    getDocument(key, options) {
        return this.#transport.json({ "name": "getDocument", "method": "GET", "path": "/api/v2/{store}/document", "role": "read", "replyTypes": ["application/json"], "replyField": "key" }, { ...options, key });
    }
    /** List documents, by key. `for await` gives the `documents` of all pages. Needs the role `read`. */
    listDocuments(options) {
        return this.#transport.pages({ "name": "listDocuments", "method": "GET", "path": "/api/v2/{store}/documents", "role": "read", "replyTypes": ["application/json"], "replyField": "documents" }, { ...options }, { "by": "cursor", "items": "documents" });
    }
    /** Store Markdown under a key, in place of what the key held. Needs the role `write`. */
    storeDocument(key, content, options) {
        return this.#transport.json({ "name": "storeDocument", "method": "POST", "path": "/api/v2/{store}/documents", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "key" }, { ...options, key, content });
    }
    /** List clusters of live memories that say the same, the closest first. `for await` gives the `clusters` of all pages. Needs the role `read`. */
    findDuplicates(options) {
        return this.#transport.pages({ "name": "findDuplicates", "method": "GET", "path": "/api/v2/{store}/duplicates", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "clusters" }, { ...options }, { "by": "offset", "items": "clusters" });
    }
    /** Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain. Needs the role `write`. */
    enrich(options) {
        return this.#transport.json({ "name": "enrich", "method": "POST", "path": "/api/v2/{store}/enrich", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "enriched" }, { ...options });
    }
    /** List the paths, identifiers, URLs, tickets and names that memories mention, with those memories. `for await` gives the `entities` of all pages. Needs the role `read`. */
    listEntities(options) {
        return this.#transport.pages({ "name": "listEntities", "method": "GET", "path": "/api/v2/{store}/entities", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "entities" }, { ...options }, { "by": "cursor", "items": "entities" });
    }
    /** Record something that bears on a claim. Needs the role `write`. */
    saveEvidence(kind, options) {
        return this.#transport.json({ "name": "saveEvidence", "method": "POST", "path": "/api/v2/{store}/evidence", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, kind });
    }
    /** Record that the caller has checked a piece of evidence. Needs the role `write`. */
    verifyEvidence(id, verification_method, options) {
        return this.#transport.json({ "name": "verifyEvidence", "method": "POST", "path": "/api/v2/{store}/evidence/{id}/verify", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, verification_method });
    }
    /** Record an experiment. Needs the role `write`. */
    createExperiment(objective, options) {
        return this.#transport.json({ "name": "createExperiment", "method": "POST", "path": "/api/v2/{store}/experiments", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, objective });
    }
    /** Get an experiment with its artifacts, evidence, observations and sessions. Needs the role `read`. */
    expandExperiment(id, options) {
        return this.#transport.json({ "name": "expandExperiment", "method": "GET", "path": "/api/v2/{store}/experiments/{id}", "role": "read", "replyTypes": ["application/json"], "replyField": "experiment" }, { ...options, id });
    }
    /** Change an experiment's status or results in place, and link more to it. Needs the role `write`. */
    updateExperiment(id, options) {
        return this.#transport.json({ "name": "updateExperiment", "method": "PATCH", "path": "/api/v2/{store}/experiments/{id}", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Export the store as of one commit. Needs the role `admin`. */
    export(options) {
        return this.#transport.download({ "name": "export", "method": "GET", "path": "/api/v2/{store}/export", "role": "admin", "replyTypes": ["application/x-ndjson"] }, { ...options });
    }
    /** List what sessions did with a file, newest first. `for await` gives the `observations` of all pages. Needs the role `read`. */
    getFileHistory(path, options) {
        return this.#transport.pages({ "name": "getFileHistory", "method": "GET", "path": "/api/v2/{store}/file-history", "role": "read", "replyTypes": ["application/json"], "replyField": "observations" }, { ...options, path }, { "by": "offset", "items": "observations" });
    }
    /** Walk the graph of entities, memories and links. Needs the role `read`. */
    getGraph(options) {
        return this.#transport.json({ "name": "getGraph", "method": "GET", "path": "/api/v2/{store}/graph", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "nodes" }, { ...options });
    }
    /** Sum up a session for the next: its goal, files changed, failures and open todos. Needs the role `read`. */
    getHandoff(options) {
        return this.#transport.json({ "name": "getHandoff", "method": "GET", "path": "/api/v2/{store}/handoff", "role": "read", "replyTypes": ["application/json"], "replyField": "goal" }, { ...options });
    }
    /** Say whether the store can serve. Needs the role `read`. */
    getHealth(options) {
        return this.#transport.json({ "name": "getHealth", "method": "GET", "path": "/api/v2/{store}/health", "role": "read", "replyTypes": ["application/json"], "replyField": "status" }, { ...options });
    }
    /** Arrange memories in a tree of sections. Needs the role `read`. */
    getHierarchy(options) {
        return this.#transport.json({ "name": "getHierarchy", "method": "GET", "path": "/api/v2/{store}/hierarchy", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "count" }, { ...options });
    }
    /** Import a file of up to 4 GiB, all or nothing. Needs the role `admin`. */
    import(upload, strategy, options) {
        return this.#transport.json({ "name": "import", "method": "POST", "path": "/api/v2/{store}/import", "role": "admin", "keyed": true, "body": "file", "query": ["strategy", "project", "subject", "hints", "default_projects", "skip_invalid", "dry_run", "date_order"], "jsonFields": ["hints"], "replyTypes": ["application/json"], "replyField": "strategy" }, { ...options, upload, strategy });
    }
    /** Bring back what the last replace displaced. Needs the role `admin`. */
    undoImport(options) {
        return this.#transport.json({ "name": "undoImport", "method": "POST", "path": "/api/v2/{store}/import/undo", "role": "admin", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "replaced_at" }, { ...options });
    }
    /** List memories: the boosted ones, and then newest first. `for await` gives the `memories` of all pages. Needs the role `read`. */
    listMemories(options) {
        return this.#transport.pages({ "name": "listMemories", "method": "GET", "path": "/api/v2/{store}/memories", "role": "read", "jsonFields": ["metadata"], "replyTypes": ["application/json"], "replyField": "memories" }, { ...options }, { "by": "cursor", "items": "memories" });
    }
    /** Store one memory as it is. Needs the role `write`. */
    createMemory(content, options) {
        return this.#transport.json({ "name": "createMemory", "method": "POST", "path": "/api/v2/{store}/memories", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, content });
    }
    /** Store several memories as they are, all or none. Needs the role `write`. */
    createBatch(entries, options) {
        return this.#transport.json({ "name": "createBatch", "method": "POST", "path": "/api/v2/{store}/memories/batch", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "count" }, { ...options, entries });
    }
    /** Retire a memory until it is restored. Needs the role `write`. */
    deleteMemory(id, options) {
        return this.#transport.json({ "name": "deleteMemory", "method": "DELETE", "path": "/api/v2/{store}/memories/{id}", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Get a memory, in any state. Needs the role `read`. */
    getMemory(id, options) {
        return this.#transport.json({ "name": "getMemory", "method": "GET", "path": "/api/v2/{store}/memories/{id}", "role": "read", "replyTypes": ["application/json"], "replyField": "id" }, { ...options, id });
    }
    /** Patch labels in place, or supersede the text with a new memory. Needs the role `write`. */
    updateMemory(id, options) {
        return this.#transport.json({ "name": "updateMemory", "method": "PATCH", "path": "/api/v2/{store}/memories/{id}", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Lift a memory in lists and packs. Needs the role `write`. */
    boostMemory(id, options) {
        return this.#transport.json({ "name": "boostMemory", "method": "POST", "path": "/api/v2/{store}/memories/{id}/boost", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Close a todo or an issue, or open it again. Needs the role `write`. */
    closeTask(id, options) {
        return this.#transport.json({ "name": "closeTask", "method": "POST", "path": "/api/v2/{store}/memories/{id}/close", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** A memory's versions, decisions and edits. `for await` gives the `versions` of all pages. Needs the role `read`. */
    getHistory(id, options) {
        return this.#transport.pages({ "name": "getHistory", "method": "GET", "path": "/api/v2/{store}/memories/{id}/history", "role": "read", "replyTypes": ["application/json"], "replyField": "versions" }, { ...options, id }, { "by": "cursor", "items": "versions" });
    }
    /** Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory. Needs the role `write`. */
    addImage(id, upload, options) {
        return this.#transport.json({ "name": "addImage", "method": "POST", "path": "/api/v2/{store}/memories/{id}/images", "role": "write", "keyed": true, "body": "form", "filePart": "image", "replyTypes": ["application/json"], "replyField": "image" }, { ...options, id, upload });
    }
    /** Take an image off a memory and its earlier versions, for good. Needs the role `write`. */
    removeImage(id, sha256, options) {
        return this.#transport.json({ "name": "removeImage", "method": "DELETE", "path": "/api/v2/{store}/memories/{id}/images/{sha256}", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, sha256 });
    }
    /** Get an image's bytes. Needs the role `read`. */
    getImage(id, sha256, options) {
        return this.#transport.blob({ "name": "getImage", "method": "GET", "path": "/api/v2/{store}/memories/{id}/images/{sha256}", "role": "read", "replyTypes": ["image/gif", "image/jpeg", "image/png", "image/webp"] }, { ...options, id, sha256 });
    }
    /** A memory's links, each with its other end. Needs the role `read`. */
    listLinks(id, options) {
        return this.#transport.json({ "name": "listLinks", "method": "GET", "path": "/api/v2/{store}/memories/{id}/links", "role": "read", "replyTypes": ["application/json"], "replyField": "links" }, { ...options, id });
    }
    /** Link a memory to another. Needs the role `write`. */
    addLink(id, to, options) {
        return this.#transport.json({ "name": "addLink", "method": "POST", "path": "/api/v2/{store}/memories/{id}/links", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, to });
    }
    /** Remove links, of every type but supersedes unless one is named. Needs the role `write`. */
    removeLink(id, to, options) {
        return this.#transport.json({ "name": "removeLink", "method": "DELETE", "path": "/api/v2/{store}/memories/{id}/links/{to}", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id, to });
    }
    /** Destroy a memory's text for good; safe to repeat. Needs the role `admin`. */
    purgeMemory(id, options) {
        return this.#transport.json({ "name": "purgeMemory", "method": "POST", "path": "/api/v2/{store}/memories/{id}/purge", "role": "admin", "replyTypes": ["application/json"], "replyField": "id" }, { ...options, id });
    }
    /** Undo a deletion, an expiry or a supersession. Needs the role `write`. */
    restoreMemory(id, options) {
        return this.#transport.json({ "name": "restoreMemory", "method": "POST", "path": "/api/v2/{store}/memories/{id}/restore", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Bring back the sources of a merged note, and retire it. Needs the role `write`. */
    undoMerge(id, options) {
        return this.#transport.json({ "name": "undoMerge", "method": "POST", "path": "/api/v2/{store}/memories/{id}/unmerge", "role": "write", "keyed": true, "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, id });
    }
    /** Make one memory that supersedes several. Needs the role `write`. */
    mergeMemories(ids, options) {
        return this.#transport.json({ "name": "mergeMemories", "method": "POST", "path": "/api/v2/{store}/merge", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, ids });
    }
    /** The last calls of all modules, oldest first. `for await` gives the `calls` of all pages. Needs the role `admin`. */
    getAllModuleLogs(options) {
        return this.#transport.pages({ "name": "getAllModuleLogs", "method": "GET", "path": "/api/v2/{store}/module-logs", "role": "admin", "replyTypes": ["application/json"], "replyField": "calls" }, { ...options }, { "by": "cursor", "items": "calls" });
    }
    /** List modules in the order in which they run. Needs the role `admin`. */
    listModules(options) {
        return this.#transport.json({ "name": "listModules", "method": "GET", "path": "/api/v2/{store}/modules", "role": "admin", "replyTypes": ["application/json"], "replyField": "modules" }, { ...options });
    }
    /** Stop a module from running. Needs the role `admin`. */
    removeModule(name, options) {
        return this.#transport.json({ "name": "removeModule", "method": "DELETE", "path": "/api/v2/{store}/modules/{name}", "role": "admin", "keyed": true, "replyTypes": ["application/json"], "replyField": "name" }, { ...options, name });
    }
    /** Try a module of up to 16 MiB, and activate it. Needs the role `admin`. */
    deployModule(name, upload, options) {
        return this.#transport.json({ "name": "deployModule", "method": "PUT", "path": "/api/v2/{store}/modules/{name}", "role": "admin", "keyed": true, "body": "form", "filePart": "module", "jsonFields": ["config"], "replyTypes": ["application/json"], "replyField": "name" }, { ...options, name, upload });
    }
    /** A module's last calls, oldest first. `for await` gives the `calls` of all pages. Needs the role `admin`. */
    getModuleLogs(name, options) {
        return this.#transport.pages({ "name": "getModuleLogs", "method": "GET", "path": "/api/v2/{store}/modules/{name}/logs", "role": "admin", "replyTypes": ["application/json"], "replyField": "calls" }, { ...options, name }, { "by": "cursor", "items": "calls" });
    }
    /** Say which recorded decisions a candidate would change. Needs the role `admin`. */
    replayModule(name, upload, options) {
        return this.#transport.json({ "name": "replayModule", "method": "POST", "path": "/api/v2/{store}/modules/{name}/replay", "role": "admin", "body": "form", "filePart": "module", "jsonFields": ["config"], "replyTypes": ["application/json"], "replyField": "replayed" }, { ...options, name, upload });
    }
    /** Undo a module's removal, or else its last deployment. Needs the role `admin`. */
    rollbackModule(name, options) {
        return this.#transport.json({ "name": "rollbackModule", "method": "POST", "path": "/api/v2/{store}/modules/{name}/rollback", "role": "admin", "keyed": true, "replyTypes": ["application/json"], "replyField": "name" }, { ...options, name });
    }
    /** Add to the record of a coding session; safe to repeat if each observation has an id. Needs the role `write`. */
    observe(session, options) {
        return this.#transport.json({ "name": "observe", "method": "POST", "path": "/api/v2/{store}/observations", "role": "write", "body": "json", "replyTypes": ["application/json"], "replyField": "stored" }, { ...options, session });
    }
    /** Move a project's memories to another name. Needs the role `write`. */
    renameProject(from, to, options) {
        return this.#transport.json({ "name": "renameProject", "method": "POST", "path": "/api/v2/{store}/projects/rename", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "moved" }, { ...options, from, to });
    }
    /** Move the memories of approved proposals, except those that have changed since. Needs the role `write`. */
    applyRefile(moves, options) {
        return this.#transport.json({ "name": "applyRefile", "method": "POST", "path": "/api/v2/{store}/refile/apply", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "results" }, { ...options, moves });
    }
    /** Propose a project for the memories that seem misfiled; it changes nothing. `for await` gives the `rows` of all pages. Needs the role `read`. */
    previewRefile(options) {
        return this.#transport.pages({ "name": "previewRefile", "method": "POST", "path": "/api/v2/{store}/refile/preview", "role": "read", "body": "json", "replyTypes": ["application/json"], "replyField": "rows" }, { ...options }, { "by": "cursor", "items": "rows" });
    }
    /** Look for conflicts and near-duplicates for a few seconds; repeat it until none remain. Needs the role `admin`. */
    scan(options) {
        return this.#transport.json({ "name": "scan", "method": "POST", "path": "/api/v2/{store}/scan", "role": "admin", "body": "json", "replyTypes": ["application/json"], "replyField": "scanned" }, { ...options });
    }
    /** Find memories by meaning and by keyword. Needs the role `read`. */
    search(query, options) {
        return this.#transport.json({ "name": "search", "method": "POST", "path": "/api/v2/{store}/search", "role": "read", "body": "json", "replyTypes": ["application/json"], "replyField": "count" }, { ...options, query });
    }
    /** Store a heading of the hierarchy, unless it is there. Needs the role `write`. */
    createSection(content, options) {
        return this.#transport.json({ "name": "createSection", "method": "POST", "path": "/api/v2/{store}/sections", "role": "write", "keyed": true, "body": "json", "replyTypes": ["application/json"], "replyField": "memory" }, { ...options, content });
    }
    /** List coding sessions, the last active first. `for await` gives the `sessions` of all pages. Needs the role `read`. */
    listSessions(options) {
        return this.#transport.pages({ "name": "listSessions", "method": "GET", "path": "/api/v2/{store}/sessions", "role": "read", "replyTypes": ["application/json"], "replyField": "sessions" }, { ...options }, { "by": "offset", "items": "sessions" });
    }
    /** Count the memories that the token may read. Needs the role `read`. */
    getStats(options) {
        return this.#transport.json({ "name": "getStats", "method": "GET", "path": "/api/v2/{store}/stats", "role": "read", "replyTypes": ["application/json"], "replyField": "store" }, { ...options });
    }
    /** List the subjects, agents and threads of the memories that the token may read. `for await` gives the `subjects` of all pages. Needs the role `read`. */
    listSubjects(options) {
        return this.#transport.pages({ "name": "listSubjects", "method": "GET", "path": "/api/v2/{store}/subjects", "role": "read", "replyTypes": ["application/json"], "replyField": "subjects" }, { ...options }, { "by": "cursor", "items": "subjects" });
    }
    /** Destroy all about one subject for good, and revoke its tokens; safe to repeat. Needs the role `admin`. */
    eraseSubject(name, options) {
        return this.#transport.json({ "name": "eraseSubject", "method": "DELETE", "path": "/api/v2/{store}/subjects/{name}", "role": "admin", "replyTypes": ["application/json"], "replyField": "dry_run" }, { ...options, name });
    }
    /** Export all about one subject that the token may read. Needs the role `read`. */
    exportSubject(name, options) {
        return this.#transport.download({ "name": "exportSubject", "method": "GET", "path": "/api/v2/{store}/subjects/{name}/export", "role": "read", "replyTypes": ["application/x-ndjson"] }, { ...options, name });
    }
    /** Remove dead imports and replaced generations; safe to repeat. Needs the role `admin`. */
    sweep(options) {
        return this.#transport.json({ "name": "sweep", "method": "POST", "path": "/api/v2/{store}/sweep", "role": "admin", "body": "json", "replyTypes": ["application/json"], "replyField": "imports" }, { ...options });
    }
    /** Read a session's observations, oldest first. Needs the role `read`. */
    getTimeline(options) {
        return this.#transport.json({ "name": "getTimeline", "method": "GET", "path": "/api/v2/{store}/timeline", "role": "read", "replyTypes": ["application/json"], "replyField": "session" }, { ...options });
    }
}
