// Generated from the OpenAPI document by scripts/generate. DO NOT EDIT.
export interface paths {
    "/api/v2/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sign-ins, token changes, module deployments, imports and purges in the caller's stores */
        get: operations["getAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This document */
        get: operations["getOpenApi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/stores": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The token's stores, role and agent */
        get: operations["listStores"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the tokens and sign-ins that open none but the caller's own stores */
        get: operations["listTokens"];
        put?: never;
        /** Make a token in the auth store, for none but the caller's own stores */
        post: operations["createToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke a token or a sign-in in the auth store */
        delete: operations["revokeToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/absorb": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store facts, skipping duplicates and retiring what they replace */
        post: operations["absorb"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/artifacts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Record where an output is, with its digest */
        post: operations["saveArtifact"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/conflicts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List open conflicts, the last raised first */
        get: operations["listConflicts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/conflicts/reopen": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Undo the settling of a conflict, unless either side has changed since */
        post: operations["reopenConflict"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/conflicts/resolve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Settle a conflict; the answer has the side that gave way, or with both the older */
        post: operations["resolveConflict"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/consolidate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Have the LLM propose merged notes for memories that overlap; it changes nothing */
        post: operations["proposeMerges"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/consolidate/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a proposed note, unless it drops or invents a number, a name or a negation */
        post: operations["applyMerge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Fill a budget with what a task needs to know */
        post: operations["getContext"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/conversations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a thread's messages, oldest first */
        get: operations["getConversation"];
        put?: never;
        /** Add messages to a thread, skipping those whose id it has */
        post: operations["appendTurns"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/digest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Gather what is known of a topic: memories, their lineage and links, todos and issues */
        post: operations["digest"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/document": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a document's text and fragments */
        get: operations["getDocument"];
        put?: never;
        post?: never;
        /** Retire a document and its fragments */
        delete: operations["deleteDocument"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/documents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List documents, by key */
        get: operations["listDocuments"];
        put?: never;
        /** Store Markdown under a key, in place of what the key held */
        post: operations["storeDocument"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/duplicates": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List clusters of live memories that say the same, the closest first */
        get: operations["findDuplicates"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/enrich": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain */
        post: operations["enrich"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/entities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the paths, identifiers, URLs, tickets and names that memories mention, with those memories */
        get: operations["listEntities"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/evidence": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Record something that bears on a claim */
        post: operations["saveEvidence"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/evidence/{id}/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Record that the caller has checked a piece of evidence */
        post: operations["verifyEvidence"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/experiments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Record an experiment */
        post: operations["createExperiment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/experiments/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an experiment with its artifacts, evidence, observations and sessions */
        get: operations["expandExperiment"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Change an experiment's status or results in place, and link more to it */
        patch: operations["updateExperiment"];
        trace?: never;
    };
    "/api/v2/{store}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Export the store as of one commit */
        get: operations["export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/file-history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what sessions did with a file, newest first */
        get: operations["getFileHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/graph": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Walk the graph of entities, memories and links */
        get: operations["getGraph"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/handoff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Sum up a session for the next: its goal, files changed, failures and open todos */
        get: operations["getHandoff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say whether the store can serve */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/hierarchy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Arrange memories in a tree of sections */
        get: operations["getHierarchy"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Import a file of up to 4 GiB, all or nothing */
        post: operations["import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/import/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Bring back what the last replace displaced */
        post: operations["undoImport"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List memories: the boosted ones, and then newest first */
        get: operations["listMemories"];
        put?: never;
        /** Store one memory as it is */
        post: operations["createMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store several memories as they are, all or none */
        post: operations["createBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a memory, in any state */
        get: operations["getMemory"];
        put?: never;
        post?: never;
        /** Retire a memory until it is restored */
        delete: operations["deleteMemory"];
        options?: never;
        head?: never;
        /** Patch labels in place, or supersede the text with a new memory */
        patch: operations["updateMemory"];
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/boost": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Lift a memory in lists and packs */
        post: operations["boostMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/close": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Close a todo or an issue, or open it again */
        post: operations["closeTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A memory's versions, decisions and edits */
        get: operations["getHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/images": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory */
        post: operations["addImage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/images/{sha256}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an image's bytes */
        get: operations["getImage"];
        put?: never;
        post?: never;
        /** Take an image off a memory and its earlier versions, for good */
        delete: operations["removeImage"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A memory's links, each with its other end */
        get: operations["listLinks"];
        put?: never;
        /** Link a memory to another */
        post: operations["addLink"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/links/{to}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Remove links, of every type but supersedes unless one is named */
        delete: operations["removeLink"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/purge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Destroy a memory's text for good; safe to repeat */
        post: operations["purgeMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Undo a deletion, an expiry or a supersession */
        post: operations["restoreMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/memories/{id}/unmerge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Bring back the sources of a merged note, and retire it */
        post: operations["undoMerge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/merge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make one memory that supersedes several */
        post: operations["mergeMemories"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/module-logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The last calls of all modules, oldest first */
        get: operations["getAllModuleLogs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/modules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List modules in the order in which they run */
        get: operations["listModules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/modules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Try a module of up to 16 MiB, and activate it */
        put: operations["deployModule"];
        post?: never;
        /** Stop a module from running */
        delete: operations["removeModule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/modules/{name}/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A module's last calls, oldest first */
        get: operations["getModuleLogs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/modules/{name}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Say which recorded decisions a candidate would change */
        post: operations["replayModule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/modules/{name}/rollback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Undo a module's removal, or else its last deployment */
        post: operations["rollbackModule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/observations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add to the record of a coding session; safe to repeat if each observation has an id */
        post: operations["observe"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/projects/rename": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move a project's memories to another name */
        post: operations["renameProject"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/refile/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move the memories of approved proposals, except those that have changed since */
        post: operations["applyRefile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/refile/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Propose a project for the memories that seem misfiled; it changes nothing */
        post: operations["previewRefile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/scan": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Look for conflicts and near-duplicates for a few seconds; repeat it until none remain */
        post: operations["scan"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Find memories by meaning and by keyword */
        post: operations["search"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/sections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store a heading of the hierarchy, unless it is there */
        post: operations["createSection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List coding sessions, the last active first */
        get: operations["listSessions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count the memories that the token may read */
        get: operations["getStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/subjects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the subjects, agents and threads of the memories that the token may read */
        get: operations["listSubjects"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/subjects/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Destroy all about one subject for good, and revoke its tokens; safe to repeat */
        delete: operations["eraseSubject"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/subjects/{name}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Export all about one subject that the token may read */
        get: operations["exportSubject"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/sweep": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove dead imports and replaced generations; safe to repeat */
        post: operations["sweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v2/{store}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a session's observations, oldest first */
        get: operations["getTimeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Change: {
            memory: components["schemas"]["LinkedMemory"];
            /** @description False if it was already as asked. */
            changed: boolean;
            /** @description The kinds of secret that were taken out. */
            redacted: string[];
            warnings?: components["schemas"]["Warnings"];
            /** @description The types of the links that were removed. */
            unlinked?: components["schemas"]["LinkType"][];
            /** @description Present if it went to another project. */
            moved?: {
                from: string | null;
                /** @description With its earlier versions, and a document's fragments. */
                memories: number;
            };
            /** @description Present if it settled an open conflict. */
            settlement?: {
                /**
                 * Format: date-time
                 * @description Names it, for an undo.
                 */
                at: string;
                /** @description The others that the retired side was in conflict with. Those conflicts end with it. */
                also_closed: components["schemas"]["Id"][];
            };
        };
        Decision: {
            new: components["schemas"]["Id"];
            old: components["schemas"]["Id"];
            new_revision?: number;
            old_revision?: number;
            /** Format: date-time */
            at: string;
            caller?: string;
            context?: string;
            cosine: number | null;
            gates: {
                gate: string;
                verdict: string;
                reason?: string;
                /** @description The local judge's probability that its verdict is right. */
                confidence?: number;
                module?: string;
                sha256?: string;
                shadow?: boolean;
                may_approve?: boolean;
                log?: string;
                microseconds?: number;
            }[] | null;
            /** @enum {string} */
            outcome: "superseded" | "flagged" | "kept";
            reason: string;
            /** @enum {string} */
            proposed?: "superseded" | "flagged" | "kept";
            forced?: boolean;
        };
        Deduplicated: {
            memory: components["schemas"]["LinkedMemory"];
            decision: components["schemas"]["FactDecision"];
            /**
             * @description Nothing was stored, and memory is the one that was there.
             * @constant
             */
            dedup_hit: true;
            dedup_score: number;
            dedup_threshold: number;
            similar_existing: components["schemas"]["SimilarExisting"];
            suggestions?: {
                /** @description For metadata.type. */
                type: string;
                /** @description The typed tag, which a memory of that type may have. */
                tags: string[];
            };
            similar_memories?: components["schemas"]["Hit"][];
            /** @description Why similar_memories is empty, if the search for them failed. */
            warning?: string;
            /** @description What became of each extracted fact. */
            decisions?: {
                /** @description As it was given, less its secrets. */
                fact: string;
                /** @enum {string} */
                action: "created" | "superseded" | "linked" | "skipped";
                reason: string;
                /** @description The new memory, or the one that the fact duplicates. */
                memory_id: number | null;
                /** @description The memory is new. */
                stored: boolean;
                project: string | null;
                supersedes: components["schemas"]["Id"][];
                related_to?: components["schemas"]["Id"];
                /** @description The kinds of secret that were taken out. */
                redacted: string[];
                conflicts: {
                    new: components["schemas"]["Side"];
                    old: components["schemas"]["Side"];
                }[];
                /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
                near?: components["schemas"]["Side"][];
                /** @description The later fact behind which this one went into history. */
                superseded_by?: components["schemas"]["Id"];
                /** @description Where a skipped restatement is in history. */
                wording_id?: components["schemas"]["Id"];
                /** @description What the request's own rule for near-duplicates found. */
                similar?: {
                    id: components["schemas"]["Id"];
                    /** @description The cosine, or 1 for the same words. */
                    score: number;
                    threshold: number;
                    /** @enum {string} */
                    action: "warn" | "skip" | "merge_metadata";
                };
                /** @description The judge's model has yet to read the fact. */
                provisional?: boolean;
                /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
                lifetime?: {
                    /** Format: date-time */
                    from: string;
                    /** Format: date-time */
                    to?: string;
                };
                warnings?: components["schemas"]["Warnings"];
                /** @description The turns that hold its evidence. */
                turn_ids: components["schemas"]["Id"][];
            }[];
            extraction?: {
                /**
                 * @description Unless it is done, a warning says how to go on with the pending turns.
                 * @enum {string}
                 */
                status: "done" | "incomplete" | "failed";
                /** @description Why it failed. */
                error?: string;
                /** @description People's turns that were read. */
                turns: number;
                /** @description The request's turns that are still to be read. */
                pending: number;
                /** @description The model's facts that were not kept, such as those without evidence. */
                dropped: number;
            };
            /** @description With infer: what failed, was dropped or was lost. */
            warnings?: string[];
        };
        DigestItem: {
            id: components["schemas"]["Id"];
            content_preview: string;
            heading?: string;
            document?: string;
            project: string | null;
            tags: string[];
            metadata: components["schemas"]["Metadata"];
            /** @description Of a todo or an issue. */
            status?: string;
            state: components["schemas"]["State"];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description metadata.occurred_at, if it has one.
             */
            occurred_at?: string;
            /** @description Of a hit. */
            score?: number;
            stale_warning?: string;
            /** @description The other sides of its open conflicts. */
            conflict_ids?: components["schemas"]["Id"][];
        };
        Edit: {
            id: components["schemas"]["Id"];
            revision: number;
            /** Format: date-time */
            at: string;
            by?: string;
            tags?: string[];
            metadata: components["schemas"]["Metadata"];
            access?: {
                owner?: string;
                readers?: string[];
                writers?: string[];
                subjects?: string[];
            };
            boost?: {
                from: number;
                to: number;
            };
            /** Format: date-time */
            expires_at?: string;
            /** Format: date-time */
            new_expires_at?: string;
            /**
             * @description What moved it to another project, if this edit did.
             * @enum {string}
             */
            move?: "update" | "refile" | "rename" | "undo";
            /** @description The project that a move took it from, unless that was none. */
            project?: string;
            /** @description The project that a move took it to, unless that was none. */
            new_project?: string;
        };
        Error: {
            /** @enum {string} */
            error: "admission" | "bad_request" | "bad_token" | "conflict" | "forbidden" | "import_in_progress" | "in_progress" | "internal" | "invalid_batch" | "key_conflict" | "method_not_allowed" | "module_failed" | "not_found" | "origin_forbidden" | "payload_too_large" | "protected_fragment" | "store_degraded" | "store_forbidden" | "store_unavailable" | "unknown_store" | "writes_unsupported";
            message: string;
            status?: string;
            reason?: string;
            detail?: string;
            writes?: string;
            /**
             * @description The outcome of the write is unknown. Send it again under the same key.
             * @enum {string}
             */
            retry?: "same_key";
            /** @description With retry, that key: the request's, or the one that it was given for want of one. */
            idempotency_key?: string;
        };
        FactDecision: {
            /** @description As it was given, less its secrets. */
            fact: string;
            /** @enum {string} */
            action: "created" | "superseded" | "linked" | "skipped";
            reason: string;
            /** @description The new memory, or the one that the fact duplicates. */
            memory_id: number | null;
            /** @description The memory is new. */
            stored: boolean;
            project: string | null;
            supersedes: components["schemas"]["Id"][];
            related_to?: components["schemas"]["Id"];
            /** @description The kinds of secret that were taken out. */
            redacted: string[];
            conflicts: {
                new: components["schemas"]["Side"];
                old: components["schemas"]["Side"];
            }[];
            /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
            near?: components["schemas"]["Side"][];
            /** @description The later fact behind which this one went into history. */
            superseded_by?: components["schemas"]["Id"];
            /** @description Where a skipped restatement is in history. */
            wording_id?: components["schemas"]["Id"];
            /** @description What the request's own rule for near-duplicates found. */
            similar?: {
                id: components["schemas"]["Id"];
                /** @description The cosine, or 1 for the same words. */
                score: number;
                threshold: number;
                /** @enum {string} */
                action: "warn" | "skip" | "merge_metadata";
            };
            /** @description The judge's model has yet to read the fact. */
            provisional?: boolean;
            /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
            lifetime?: {
                /** Format: date-time */
                from: string;
                /** Format: date-time */
                to?: string;
            };
            warnings?: components["schemas"]["Warnings"];
        };
        Health: {
            /** @enum {string} */
            status: "ok" | "degraded" | "down";
            store: string;
            version: string;
            read_only: boolean;
            /** @description Those that the store declares. With none, any is allowed. */
            projects: string[];
            reason?: string;
            detail?: string;
        };
        Hit: {
            rank: number;
            /** @description Gives only the order. */
            score: number;
            /** @description Null where there is no vector to compare. */
            cosine: number | null;
            /** @description Whether it plausibly bears on the query. */
            relevant: boolean;
            /** @description With preview_chars: the part of the content that matches best. */
            preview?: string;
            id: components["schemas"]["Id"];
            content: string;
            /** @description Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker. */
            heading?: string;
            /** @description The key of the document whose root or fragment it is. */
            document?: string;
            /** @description It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type. */
            structured?: boolean;
            /** @description How far it is lifted in lists and packs. */
            boost?: number;
            /** @description Of a todo or an issue: its metadata.status, or open if it has none. */
            status?: string;
            project: string | null;
            tags: string[];
            metadata: components["schemas"]["Metadata"];
            /** @description Those that are attached. They are also at the end of metadata.images. */
            images?: components["schemas"]["Image"][];
            source?: string;
            author?: string;
            /** Format: date-time */
            created_at: string;
            state: components["schemas"]["State"];
            superseded_by: number | null;
            /** @description Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed. */
            stale_warning?: string;
            /** Format: date-time */
            expires_at?: string;
            owner?: string;
            readers?: string[];
            writers?: string[];
            subjects?: string[];
            /** @description Each period in which it was not active. */
            retirements?: components["schemas"]["Retirement"][];
            conflicts: components["schemas"]["Rival"][];
            /** @description Its earlier neighbours, oldest first, if they were asked for. */
            before?: components["schemas"]["Memory"][];
            /** @description The later ones. */
            after?: components["schemas"]["Memory"][];
        };
        Id: number;
        Image: {
            /** @description The path that serves it, to a token that may read the memory. */
            src: string;
            caption: string;
            sha256: string;
            /** @enum {string} */
            content_type: "image/jpeg" | "image/png" | "image/gif" | "image/webp";
            size_bytes: number;
        };
        Link: {
            from: components["schemas"]["Id"];
            to: components["schemas"]["Id"];
            type: components["schemas"]["LinkType"];
            /** Format: date-time */
            created_at: string;
            reason?: string;
            /** Format: date-time */
            removed_at?: string;
        };
        /** @enum {string} */
        LinkType: "supersedes" | "contradicts" | "related_to" | "references" | "implements" | "extends" | "supports";
        LinkedMemory: {
            id: components["schemas"]["Id"];
            content: string;
            /** @description Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker. */
            heading?: string;
            /** @description The key of the document whose root or fragment it is. */
            document?: string;
            /** @description It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type. */
            structured?: boolean;
            /** @description How far it is lifted in lists and packs. */
            boost?: number;
            /** @description Of a todo or an issue: its metadata.status, or open if it has none. */
            status?: string;
            project: string | null;
            tags: string[];
            metadata: components["schemas"]["Metadata"];
            /** @description Those that are attached. They are also at the end of metadata.images. */
            images?: components["schemas"]["Image"][];
            source?: string;
            author?: string;
            /** Format: date-time */
            created_at: string;
            state: components["schemas"]["State"];
            superseded_by: number | null;
            /** @description Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed. */
            stale_warning?: string;
            /** Format: date-time */
            expires_at?: string;
            owner?: string;
            readers?: string[];
            writers?: string[];
            subjects?: string[];
            /** @description Each period in which it was not active. */
            retirements?: components["schemas"]["Retirement"][];
            links: components["schemas"]["Link"][];
            conflicts: components["schemas"]["Rival"][];
        };
        ListedMemory: {
            id: components["schemas"]["Id"];
            content: string;
            /** @description Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker. */
            heading?: string;
            /** @description The key of the document whose root or fragment it is. */
            document?: string;
            /** @description It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type. */
            structured?: boolean;
            /** @description How far it is lifted in lists and packs. */
            boost?: number;
            /** @description Of a todo or an issue: its metadata.status, or open if it has none. */
            status?: string;
            project: string | null;
            tags: string[];
            metadata: components["schemas"]["Metadata"];
            /** @description Those that are attached. They are also at the end of metadata.images. */
            images?: components["schemas"]["Image"][];
            source?: string;
            author?: string;
            /** Format: date-time */
            created_at: string;
            state: components["schemas"]["State"];
            superseded_by: number | null;
            /** @description Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed. */
            stale_warning?: string;
            /** Format: date-time */
            expires_at?: string;
            owner?: string;
            readers?: string[];
            writers?: string[];
            subjects?: string[];
            /** @description Each period in which it was not active. */
            retirements?: components["schemas"]["Retirement"][];
            conflicts: components["schemas"]["Rival"][];
        };
        Memory: {
            id: components["schemas"]["Id"];
            content: string;
            /** @description Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker. */
            heading?: string;
            /** @description The key of the document whose root or fragment it is. */
            document?: string;
            /** @description It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type. */
            structured?: boolean;
            /** @description How far it is lifted in lists and packs. */
            boost?: number;
            /** @description Of a todo or an issue: its metadata.status, or open if it has none. */
            status?: string;
            project: string | null;
            tags: string[];
            metadata: components["schemas"]["Metadata"];
            /** @description Those that are attached. They are also at the end of metadata.images. */
            images?: components["schemas"]["Image"][];
            source?: string;
            author?: string;
            /** Format: date-time */
            created_at: string;
            state: components["schemas"]["State"];
            superseded_by: number | null;
            /** @description Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed. */
            stale_warning?: string;
            /** Format: date-time */
            expires_at?: string;
            owner?: string;
            readers?: string[];
            writers?: string[];
            subjects?: string[];
            /** @description Each period in which it was not active. */
            retirements?: components["schemas"]["Retirement"][];
        };
        /** @description The caller's own keys: at most 262,144 bytes, and 64 levels deep. */
        Metadata: Record<string, unknown>;
        Module: {
            name: string;
            /** @description Its deployments, the present one last. */
            versions: {
                sha256: string;
                size: number;
                hooks: ("gate" | "project")[];
                config: unknown;
                may_approve: boolean;
                shadow: boolean;
                /** Format: date-time */
                deployed_at: string;
                deployed_by?: string;
            }[];
            removed?: boolean;
        };
        ModuleCalls: {
            calls: {
                /** Format: date-time */
                at: string;
                /** @enum {string} */
                hook: "gate" | "project";
                /** @description The memory that it was about. */
                new: components["schemas"]["Id"];
                /** @description The one that a gate weighed it against. */
                old?: components["schemas"]["Id"];
                gate: string;
                verdict: string;
                reason?: string;
                /** @description The local judge's probability that its verdict is right. */
                confidence?: number;
                module?: string;
                sha256?: string;
                shadow?: boolean;
                may_approve?: boolean;
                log?: string;
                microseconds?: number;
            }[];
            /** @description Left out unless there are earlier calls. */
            next_cursor?: string;
        };
        PackItem: {
            id: components["schemas"]["Id"];
            score?: number;
            /** @description Of a hit: whether it plausibly bears on the query. */
            relevant?: boolean;
            preview: string;
            tags: string[];
            type?: string;
            /** @description Of a todo or an issue. */
            status?: string;
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description metadata.occurred_at, if it has one.
             */
            occurred_at?: string;
            /** @description Why it is here, unless it is a plain hit. */
            note?: string;
        };
        Retirement: {
            state: components["schemas"]["State"];
            /** Format: date-time */
            at: string;
            by?: string;
            reason?: string;
            successor?: components["schemas"]["Id"];
            expired?: boolean;
            /** Format: date-time */
            undone_at?: string;
            undone_by?: string;
        };
        Rival: {
            id: components["schemas"]["Id"];
            content: string;
            /** @description Than the memory that it is shown with. */
            newer: boolean;
            reason: string;
        };
        Side: {
            id: components["schemas"]["Id"];
            /** @description Empty if the caller can no longer read it. */
            content: string;
        };
        SimilarExisting: {
            id: components["schemas"]["Id"];
            /** @description Empty if the caller can no longer read it. */
            content: string;
            score: number;
        };
        /** @enum {string} */
        State: "active" | "superseded" | "deleted" | "purged";
        Warnings: string[];
    };
    responses: {
        /** @description A refusal, which changed nothing, or a fault */
        Error: {
            headers: {
                /** @description With 429, the seconds to wait. */
                "Retry-After"?: number;
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Error"];
            };
        };
        /** @description The URL and the headers are too long to be read */
        HeadersTooLarge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "text/plain": unknown;
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    getAudit: {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                stores?: string[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        events: {
                            /** Format: date-time */
                            at: string;
                            /** @description Such as token_created, sign_in, module_deployed, import or purge. */
                            action: string;
                            /** @description The agent or the label of the caller. */
                            by: string;
                            stores: string[];
                            detail: string;
                        }[];
                        next_cursor: string | null;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getOpenApi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, unknown>;
                };
            };
            default: components["responses"]["Error"];
        };
    };
    listStores: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        stores: string[];
                        /** @enum {string} */
                        role: "read" | "write" | "admin";
                        agent?: string;
                        subject?: string;
                        shared: boolean;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listTokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        tokens: {
                            /** @description The start of its hash. */
                            id: string;
                            stores: string[];
                            /**
                             * @description It is write if left out.
                             * @enum {string}
                             */
                            role: "read" | "write" | "admin";
                            /** @description The agent that it is bound to, whose memories are then private. */
                            agent?: string;
                            /** @description The one person whose memories it reads and writes. Not with the role admin. */
                            subject?: string;
                            /** @description The agent's memories are open to all. */
                            shared?: boolean;
                            label?: string;
                            /** Format: date-time */
                            expires_at?: string;
                            /**
                             * @description The worker's tokens file, the auth store, or a sign-in.
                             * @enum {string}
                             */
                            source: "file" | "store" | "oauth";
                            /** Format: date-time */
                            created_at?: string;
                            created_by?: string;
                            /**
                             * Format: date-time
                             * @description To within an hour; of a sign-in, its last refresh.
                             */
                            last_used_at?: string;
                            /** @description Of a sign-in, the name that its client gave itself. */
                            client?: string;
                            /** @description Of a sign-in, the host that its code was sent to. */
                            client_host?: string;
                            /** @description Of a sign-in, the id of the token that allowed it. */
                            parent?: string;
                        }[];
                        /** @description The server has an auth store, where it keeps the tokens that it makes. */
                        can_create: boolean;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    createToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    stores: string[];
                    /**
                     * @description It is write if left out.
                     * @enum {string}
                     */
                    role?: "read" | "write" | "admin";
                    /** @description The agent that it is bound to, whose memories are then private. */
                    agent?: string;
                    /** @description The one person whose memories it reads and writes. Not with the role admin. */
                    subject?: string;
                    /** @description The agent's memories are open to all. */
                    shared?: boolean;
                    label?: string;
                    /** Format: date-time */
                    expires_at?: string;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        token: string;
                        /** @description The start of its hash. */
                        id: string;
                        stores: string[];
                        /**
                         * @description It is write if left out.
                         * @enum {string}
                         */
                        role: "read" | "write" | "admin";
                        /** @description The agent that it is bound to, whose memories are then private. */
                        agent?: string;
                        /** @description The one person whose memories it reads and writes. Not with the role admin. */
                        subject?: string;
                        /** @description The agent's memories are open to all. */
                        shared?: boolean;
                        label?: string;
                        /** Format: date-time */
                        expires_at?: string;
                        /**
                         * @description The worker's tokens file, the auth store, or a sign-in.
                         * @enum {string}
                         */
                        source: "file" | "store" | "oauth";
                        /** Format: date-time */
                        created_at?: string;
                        created_by?: string;
                        /**
                         * Format: date-time
                         * @description To within an hour; of a sign-in, its last refresh.
                         */
                        last_used_at?: string;
                        /** @description Of a sign-in, the name that its client gave itself. */
                        client?: string;
                        /** @description Of a sign-in, the host that its code was sent to. */
                        client_host?: string;
                        /** @description Of a sign-in, the id of the token that allowed it. */
                        parent?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    revokeToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        revoked: {
                            /** @description The start of its hash. */
                            id: string;
                            stores: string[];
                            /**
                             * @description It is write if left out.
                             * @enum {string}
                             */
                            role: "read" | "write" | "admin";
                            /** @description The agent that it is bound to, whose memories are then private. */
                            agent?: string;
                            /** @description The one person whose memories it reads and writes. Not with the role admin. */
                            subject?: string;
                            /** @description The agent's memories are open to all. */
                            shared?: boolean;
                            label?: string;
                            /** Format: date-time */
                            expires_at?: string;
                            /**
                             * @description The worker's tokens file, the auth store, or a sign-in.
                             * @enum {string}
                             */
                            source: "file" | "store" | "oauth";
                            /** Format: date-time */
                            created_at?: string;
                            created_by?: string;
                            /**
                             * Format: date-time
                             * @description To within an hour; of a sign-in, its last refresh.
                             */
                            last_used_at?: string;
                            /** @description Of a sign-in, the name that its client gave itself. */
                            client?: string;
                            /** @description Of a sign-in, the host that its code was sent to. */
                            client_host?: string;
                            /** @description Of a sign-in, the id of the token that allowed it. */
                            parent?: string;
                        };
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    absorb: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    facts: string[];
                    /** @description Say what would happen, and write nothing. */
                    dry_run?: boolean;
                    /** @description Say what each phase cost. */
                    profile?: boolean;
                    project?: string;
                    source?: string;
                    context?: string;
                    tags?: string[];
                    metadata?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Needs MEMWEIR_ALLOW_TTL=1. */
                    ttl_seconds?: number;
                    /**
                     * Format: date-time
                     * @description Instead of ttl_seconds.
                     */
                    expires_at?: string;
                    /** @description Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own. */
                    dedup?: boolean;
                    /** @description A cosine; 0.92 by default. */
                    dedup_threshold?: number;
                    /** @enum {string} */
                    on_similar?: "warn" | "skip" | "merge_metadata";
                    /** @description A cosine; 0.8 by default. */
                    on_similar_threshold?: number;
                    /** @description The commit that is checked out. */
                    code_commit?: string;
                    /** @description What tells the repository from others. */
                    code_repository?: string;
                    /** @description The repository's files that the texts name. */
                    code_files?: {
                        /** @description From the repository's root. */
                        path: string;
                        /** @description How the text spells it, if not as path. */
                        named?: string;
                        /** @description Of its content. */
                        digest: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        dry_run: boolean;
                        created: number;
                        superseded: number;
                        skipped: number;
                        linked: number;
                        /** @description The new memories; in a dry run, the ids that they would get. */
                        memory_ids: components["schemas"]["Id"][];
                        /** @description In the order of the facts. */
                        decisions: components["schemas"]["FactDecision"][];
                        /** @description Until the commit was planned. */
                        took_ms: number;
                        profile?: {
                            phase: string;
                            ms: number;
                            /** @description All that the process sent to the store meanwhile, since operations share them. */
                            database_requests: number;
                            model_calls: number;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    saveArtifact: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    kind?: string;
                    path?: string;
                    uri?: string;
                    /** @description Such as sha256: and 64 hexadecimal digits. */
                    digest?: string;
                    experiment_id?: components["schemas"]["Id"];
                    project?: string;
                    tags?: string[];
                    /** @description Kept as plain metadata. The author is the caller. */
                    agent_id?: string;
                    /** @description Any fields, with channel: user, agent, tool, import or shared. */
                    provenance?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listConflicts: {
        parameters: {
            query?: {
                limit?: number;
                offset?: number;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
                as_of?: string;
                all_states?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        conflicts: {
                            new: components["schemas"]["Memory"];
                            old: components["schemas"]["Memory"];
                            reason: string;
                            /** Format: date-time */
                            raised_at: string;
                        }[];
                        /** @description On all pages. */
                        total: number;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    reopenConflict: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    id: components["schemas"]["Id"];
                    other_id: components["schemas"]["Id"];
                    /**
                     * Format: date-time
                     * @description The settlement.at of the answer that settled it.
                     */
                    settled_at: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    resolveConflict: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    id: components["schemas"]["Id"];
                    /** @description Needed unless id has just one open conflict. It may be a memory that absorb showed as near. */
                    other_id?: components["schemas"]["Id"];
                    /** @enum {string} */
                    keep: "new" | "old" | "both";
                    /** @description Lets an admin overrule a module. */
                    force?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    proposeMerges: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description The least cosine of any two memories in a group.
                     * @default 0.75
                     */
                    threshold?: number;
                    /**
                     * @description The most groups, each of which is one call to the LLM.
                     * @default 15
                     */
                    limit?: number;
                    /**
                     * @description How many groups to pass over first.
                     * @default 0
                     */
                    offset?: number;
                    /** @description In this project, or tagged with it. */
                    project?: string;
                    /** @description metadata.type, or none for plain facts. Only session and observation find those. */
                    type?: string;
                    /** @description Leaves out the plain memories, such as those that only have the type of an experiment. */
                    structured?: boolean;
                    /** @description Tags match in any letter case. */
                    tags_any?: string[];
                    tags_all?: string[];
                    tags_none?: string[];
                    /** @description Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent. */
                    metadata?: Record<string, unknown>;
                    /**
                     * @description It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_from?: string;
                    /**
                     * @description It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_to?: string;
                    /** @description About this subject, or about none. */
                    subject?: string;
                    /** @description With subject, or a token that is bound to one: leaves out what is about nobody. */
                    subject_only?: boolean;
                    /** @description Written by this agent, or with a token of this label. */
                    author?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        proposals: {
                            /** @description The newest first. */
                            ids: components["schemas"]["Id"][];
                            content: string;
                            sources_sha256: string;
                            sources: components["schemas"]["Side"][];
                        }[];
                        /** @description The model keeps them apart, or a check, a gate or a module refuses its note. */
                        refused: {
                            ids: components["schemas"]["Id"][];
                            reason: string;
                            /** @description The note that was refused, if there was one. */
                            content?: string;
                        }[];
                        /** @description The model gave no usable answer. */
                        failed: {
                            ids: components["schemas"]["Id"][];
                            reason: string;
                            /** @description The note that was refused, if there was one. */
                            content?: string;
                        }[];
                        /** @description The groups after those that were examined. */
                        remaining: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    applyMerge: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    ids: components["schemas"]["Id"][];
                    content: string;
                    /** @description The proposal's. It is refused if the ids now have other texts. */
                    sources_sha256?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getContext: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Without one, the hits are the newest memories. */
                    query?: string;
                    /**
                     * @description The most direct hits.
                     * @default 25
                     */
                    limit?: number;
                    /**
                     * @description With budget_tokens, it has no default.
                     * @default 12000
                     */
                    budget_chars?: number;
                    /** @description By an estimate that errs on the high side. */
                    budget_tokens?: number;
                    /** @default 600 */
                    preview_chars?: number;
                    /**
                     * @description Do not fill the pack up to five hits with the next best.
                     * @default false
                     */
                    only_relevant?: boolean;
                    /**
                     * @description text gives text and ids in place of the tiers, with the whole of text inside the budget.
                     * @enum {string}
                     */
                    format?: "json" | "text";
                    /** @description With project: also take the memories that are in no project. */
                    with_unfiled?: boolean;
                    /** @description Leave out what the hits replaced. */
                    without_history?: boolean;
                    /** @description Memories to leave out, such as those that the reader has been given. */
                    exclude?: components["schemas"]["Id"][];
                    /** @description Warnings to show with memories, from a client that has checked a pack's stamped. */
                    code_warnings?: {
                        id: components["schemas"]["Id"];
                        warning: string;
                    }[];
                    /** @description In this project, or tagged with it. */
                    project?: string;
                    /** @description metadata.type, or none for plain facts. Only session and observation find those. */
                    type?: string;
                    /** @description Leaves out the plain memories, such as those that only have the type of an experiment. */
                    structured?: boolean;
                    /** @description Tags match in any letter case. */
                    tags_any?: string[];
                    tags_all?: string[];
                    tags_none?: string[];
                    /** @description Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent. */
                    metadata?: Record<string, unknown>;
                    /**
                     * @description It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_from?: string;
                    /**
                     * @description It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_to?: string;
                    /** @description About this subject, or about none. */
                    subject?: string;
                    /** @description With subject, or a token that is bound to one: leaves out what is about nobody. */
                    subject_only?: boolean;
                    /** @description Written by this agent, or with a token of this label. */
                    author?: string;
                    /**
                     * @description What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    as_of?: string;
                    /** @description Adds superseded and deleted memories. */
                    all_states?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        hits: components["schemas"]["PackItem"][];
                        /** @description A typed link away from a hit. */
                        supporting: components["schemas"]["PackItem"][];
                        /** @description What the hits replaced. */
                        history: components["schemas"]["PackItem"][];
                        /** @description Open conflicts, stale facts and dead ends. */
                        warnings: components["schemas"]["PackItem"][];
                        /** @description The characters of previews and notes in each tier. */
                        used: {
                            [key: string]: number;
                        };
                        budget_used: number;
                        /** @description The memories that did not fit. */
                        omitted: components["schemas"]["Id"][];
                        truncated: boolean;
                        /** @description The time that the query mentions. */
                        dates?: {
                            /** Format: date-time */
                            from: string;
                            /** Format: date-time */
                            to: string;
                            phrase: string;
                        };
                        /** @description That nothing is relevant, that the project does not exist, or that the budget is too small for a text. */
                        note?: string;
                        /** @description How to change the model, if it is for English and the query or the memories are not. */
                        hint?: string;
                        /** @description In the text format: one line a memory, ready for a prompt. */
                        text?: string;
                        /** @description The memories in text, in its order. */
                        ids?: components["schemas"]["Id"][];
                        /** @description Those of which text has only a part. */
                        cut?: components["schemas"]["Id"][];
                        /** @description Its memories that are tied to code, for a client that sees the repository to check. */
                        stamped?: {
                            id: components["schemas"]["Id"];
                            stamp: {
                                commit: string;
                                repository: string;
                                /** @description The digest of each path from the repository's root. */
                                files: {
                                    [key: string]: string;
                                };
                            };
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getConversation: {
        parameters: {
            query: {
                thread: string;
                turn_id?: components["schemas"]["Id"];
                project?: string;
                subject?: string[];
                owner?: string;
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        thread: string;
                        project: string | null;
                        owner?: string;
                        subjects?: string[];
                        messages: {
                            /** @description The memory that holds it. */
                            turn_id: components["schemas"]["Id"];
                            /** @description The client's own. */
                            id?: string;
                            /** @description Empty for a memory of type turn that was stored without one. */
                            role: string;
                            name?: string;
                            content: string;
                            /** Format: date-time */
                            at: string;
                        }[];
                        /** @description On all pages. */
                        total: number;
                        next_cursor: string | null;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    appendTurns: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Each project, owner and set of subjects has its own thread of a name. */
                    thread: string;
                    messages: {
                        /** @description Such as user or assistant, in at most 64 characters. Only an item with a type and no text, such as a tool call, may lack it. */
                        role?: string | null;
                        /** @description Text, or a list of parts, with at most 50,000 characters of text. A message without text is passed over. */
                        content?: unknown;
                        /** @description Who spoke, in at most 128 characters. */
                        name?: string | null;
                        /** @description An ISO date or time, UTC without a zone. Now, if left out. */
                        at?: string | null;
                        /** @description A string of at most 256 characters, or a number. A message whose id the thread has is skipped. */
                        id?: unknown;
                    }[];
                    project?: string;
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Also have the LLM extract facts from those of the messages that it has not read, and absorb them. With no messages, it reads what is left of the thread. */
                    extract?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The new memories, in the order of their messages. */
                        turn_ids: components["schemas"]["Id"][];
                        /** @description Messages whose id the thread had. */
                        skipped: number;
                        /** @description Messages that had no text to store, such as tool calls. */
                        without_text: number;
                        project: string | null;
                        /** @description The kinds of secret that were taken out. */
                        redacted: string[];
                        warnings?: components["schemas"]["Warnings"];
                        /** @description What became of each extracted fact. */
                        decisions?: {
                            /** @description As it was given, less its secrets. */
                            fact: string;
                            /** @enum {string} */
                            action: "created" | "superseded" | "linked" | "skipped";
                            reason: string;
                            /** @description The new memory, or the one that the fact duplicates. */
                            memory_id: number | null;
                            /** @description The memory is new. */
                            stored: boolean;
                            project: string | null;
                            supersedes: components["schemas"]["Id"][];
                            related_to?: components["schemas"]["Id"];
                            /** @description The kinds of secret that were taken out. */
                            redacted: string[];
                            conflicts: {
                                new: components["schemas"]["Side"];
                                old: components["schemas"]["Side"];
                            }[];
                            /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
                            near?: components["schemas"]["Side"][];
                            /** @description The later fact behind which this one went into history. */
                            superseded_by?: components["schemas"]["Id"];
                            /** @description Where a skipped restatement is in history. */
                            wording_id?: components["schemas"]["Id"];
                            /** @description What the request's own rule for near-duplicates found. */
                            similar?: {
                                id: components["schemas"]["Id"];
                                /** @description The cosine, or 1 for the same words. */
                                score: number;
                                threshold: number;
                                /** @enum {string} */
                                action: "warn" | "skip" | "merge_metadata";
                            };
                            /** @description The judge's model has yet to read the fact. */
                            provisional?: boolean;
                            /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
                            lifetime?: {
                                /** Format: date-time */
                                from: string;
                                /** Format: date-time */
                                to?: string;
                            };
                            warnings?: components["schemas"]["Warnings"];
                            /** @description The turns that hold its evidence. */
                            turn_ids: components["schemas"]["Id"][];
                        }[];
                        extraction?: {
                            /**
                             * @description Unless it is done, a warning says how to go on with the pending turns.
                             * @enum {string}
                             */
                            status: "done" | "incomplete" | "failed";
                            /** @description Why it failed. */
                            error?: string;
                            /** @description People's turns that were read. */
                            turns: number;
                            /** @description The request's turns that are still to be read. */
                            pending: number;
                            /** @description The model's facts that were not kept, such as those without evidence. */
                            dropped: number;
                        };
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    digest: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    topic: string;
                    /**
                     * @description The most hits, and the most further todos and issues.
                     * @default 20
                     */
                    k?: number;
                    /** @default true */
                    include_lineage?: boolean;
                    /**
                     * @description Todos and issues.
                     * @default true
                     */
                    include_todos?: boolean;
                    /**
                     * @description How many links to follow from the memories.
                     * @default 1
                     */
                    include_related_hops?: number;
                    /** @default 240 */
                    preview_chars?: number;
                    /** @description Memories to include whatever the search finds, each in its latest version. */
                    seed_ids?: components["schemas"]["Id"][];
                    /** @description In this project, or tagged with it. */
                    project?: string;
                    /** @description metadata.type, or none for plain facts. Only session and observation find those. */
                    type?: string;
                    /** @description Leaves out the plain memories, such as those that only have the type of an experiment. */
                    structured?: boolean;
                    /** @description Tags match in any letter case. */
                    tags_any?: string[];
                    tags_all?: string[];
                    tags_none?: string[];
                    /** @description Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent. */
                    metadata?: Record<string, unknown>;
                    /**
                     * @description It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_from?: string;
                    /**
                     * @description It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_to?: string;
                    /** @description About this subject, or about none. */
                    subject?: string;
                    /** @description With subject, or a token that is bound to one: leaves out what is about nobody. */
                    subject_only?: boolean;
                    /** @description Written by this agent, or with a token of this label. */
                    author?: string;
                    /**
                     * @description What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    as_of?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        topic: string;
                        memory_ids: components["schemas"]["Id"][];
                        /** @description The hits, best first, and then the seeds. */
                        memories: components["schemas"]["DigestItem"][];
                        /** @description Of the memories that have other versions. */
                        lineage_chains: {
                            ids: components["schemas"]["Id"][];
                            active_ids: components["schemas"]["Id"][];
                            memories: components["schemas"]["DigestItem"][];
                        }[];
                        /** @description The memories that the links lead to, the nearest first. */
                        related_ids: components["schemas"]["Id"][];
                        /** @description Those of them that are not in memories. */
                        related: components["schemas"]["DigestItem"][];
                        related_edges: {
                            from: components["schemas"]["Id"];
                            to: components["schemas"]["Id"];
                            hop: number;
                            edge_type: components["schemas"]["LinkType"];
                            /** @description The link itself points the other way. */
                            inbound?: boolean;
                            /** @description The cosine of the two, or null without vectors. */
                            score: number | null;
                        }[];
                        /** @description Those in memories, and then more that contain the topic, the open ones first. */
                        todos: components["schemas"]["DigestItem"][];
                        /** @description As todos. */
                        issues: components["schemas"]["DigestItem"][];
                        /** @description Every memory of the digest, once. */
                        source_ids: components["schemas"]["Id"][];
                        /** @description The seeds that lead to no live memory. */
                        missing_seed_ids?: components["schemas"]["Id"][];
                        /** @description A lineage or the links were cut at their limit. */
                        truncated: boolean;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getDocument: {
        parameters: {
            query: {
                key: string;
                project?: string;
                version?: number;
                root_id?: components["schemas"]["Id"];
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        key: string;
                        project: string | null;
                        version: number;
                        root_id: components["schemas"]["Id"];
                        title?: string;
                        tags: string[];
                        subjects?: string[];
                        folder?: string;
                        /** @description Of the text as it was sent. */
                        sha256: string;
                        fragment_count: number;
                        /** Format: date-time */
                        updated_at: string;
                        content: string;
                        root: components["schemas"]["Memory"];
                        fragments: components["schemas"]["Memory"][];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    deleteDocument: {
        parameters: {
            query: {
                key: string;
                project?: string;
                root_id?: components["schemas"]["Id"];
                version?: number;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        key: string;
                        /** @description The root, and then its fragments. */
                        deleted_ids: components["schemas"]["Id"][];
                        /** @description More than one if an import had copied the document. */
                        deleted_roots: number;
                        warnings?: components["schemas"]["Warnings"];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listDocuments: {
        parameters: {
            query?: {
                project?: string;
                folder?: string;
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        documents: {
                            key: string;
                            project: string | null;
                            version: number;
                            root_id: components["schemas"]["Id"];
                            title?: string;
                            tags: string[];
                            subjects?: string[];
                            folder?: string;
                            /** @description Of the text as it was sent. */
                            sha256: string;
                            fragment_count: number;
                            /** Format: date-time */
                            updated_at: string;
                        }[];
                        /** @description On all pages. */
                        total: number;
                        next_cursor: string | null;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    storeDocument: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    key: string;
                    /** @description Markdown, of at most 512 KiB. It may be empty. */
                    content: string;
                    project?: string;
                    tags?: string[];
                    metadata?: components["schemas"]["Metadata"];
                    /** @description Names the folder that sync took it from. */
                    folder?: string;
                    /** @description The number of the new version, if that is higher than the next. */
                    version?: number;
                    dry_run?: boolean;
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        key: string;
                        project: string | null;
                        version: number;
                        root_id: components["schemas"]["Id"];
                        title?: string;
                        tags: string[];
                        subjects?: string[];
                        folder?: string;
                        /** @description Of the text as it was sent. */
                        sha256: string;
                        fragment_count: number;
                        /** Format: date-time */
                        updated_at: string;
                        /** @description False if it was already as asked. */
                        changed: boolean;
                        /** @description New fragments that supersede none. */
                        added: number;
                        unchanged: number;
                        superseded: number;
                        retired: number;
                        /** @description The fragments' ids, by node_kind. A dry run has none. */
                        node_map?: {
                            [key: string]: components["schemas"]["Id"][];
                        };
                        /** @description The kinds of secret that were taken out. */
                        redacted: string[];
                        warnings?: components["schemas"]["Warnings"];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    findDuplicates: {
        parameters: {
            query?: {
                threshold?: number;
                limit?: number;
                offset?: number;
                judge?: boolean;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        clusters: {
                            ids: components["schemas"]["Id"][];
                            /** @description Of its closest pair. */
                            similarity: number;
                            memories: components["schemas"]["Memory"][];
                            /** @description What joins them, the closest first. */
                            pairs: {
                                old: components["schemas"]["Id"];
                                new: components["schemas"]["Id"];
                                similarity: number;
                                /**
                                 * @description The judge's, if it read the pair. Similar ones each have a detail of their own.
                                 * @enum {string}
                                 */
                                verdict?: "duplicate" | "similar";
                                confidence?: number;
                                reason?: string;
                            }[];
                        }[];
                        /** @description The clusters, with those beyond the limit. */
                        total: number;
                        /** @description The pairs that reached the threshold. */
                        candidates: number;
                        /** @description Those of them that the judge read. */
                        judged: number;
                        /** @description The judge is an LLM. */
                        by_llm: boolean;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    enrich: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description The most memories, each of which is one call to the LLM.
                     * @default 20
                     */
                    limit?: number;
                    /** @description Only memories with a higher id: the last_id of the request before. */
                    after?: number;
                    project?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        enriched: components["schemas"]["Id"][];
                        failed: {
                            id: components["schemas"]["Id"];
                            reason: string;
                        }[];
                        /** @description The memories after last_id that lack an enrichment. */
                        remaining: number;
                        /** @description The last memory that was tried, or else after. */
                        last_id: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listEntities: {
        parameters: {
            query?: {
                query?: string;
                name?: string;
                kind?: "path" | "identifier" | "url" | "ticket" | "name";
                limit?: number;
                memories?: number;
                preview_chars?: number;
                cursor?: string;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
                as_of?: string;
                all_states?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        entities: {
                            /** @description As it was first written. */
                            name: string;
                            /** @enum {string} */
                            kind: "path" | "identifier" | "url" | "ticket" | "name";
                            /** @description All memories that mention it. */
                            count: number;
                            /** @description The boosted ones, and then newest first. */
                            memories: {
                                id: components["schemas"]["Id"];
                                preview: string;
                                project?: string;
                                type?: string;
                                /** @description Left out if it is active. */
                                state?: string;
                                /** Format: date-time */
                                created_at: string;
                                stale_warning?: string;
                                /** @description The memories with which it is in open conflict. */
                                conflict_ids?: components["schemas"]["Id"][];
                            }[];
                        }[];
                        /** @description The entities on all pages. */
                        total: number;
                        next_cursor: string | null;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    saveEvidence: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Such as log, test or measurement. */
                    kind: string;
                    content?: string;
                    claim?: string;
                    /** @description Where it can be found, such as a path and a line. */
                    locator?: string;
                    artifact_id?: components["schemas"]["Id"];
                    experiment_id?: components["schemas"]["Id"];
                    project?: string;
                    tags?: string[];
                    /** @description Kept as plain metadata. The author is the caller. */
                    agent_id?: string;
                    /** @description Any fields, with channel: user, agent, tool, import or shared. */
                    provenance?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    verifyEvidence: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    verification_method: string;
                    result?: string;
                    /** @description Ignored, with a warning if it is not the caller's name. */
                    verifier?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    createExperiment: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    objective: string;
                    hypothesis?: string;
                    /**
                     * @description planned at first. A failed experiment is a dead end.
                     * @enum {string}
                     */
                    status?: "planned" | "running" | "completed" | "failed" | "cancelled";
                    result?: string;
                    conclusion?: string;
                    follow_up?: string[];
                    environment?: string;
                    toolchain?: string;
                    source_revision?: string;
                    commands?: string[];
                    inputs?: string[];
                    artifact_ids?: components["schemas"]["Id"][];
                    evidence_ids?: components["schemas"]["Id"][];
                    observation_ids?: components["schemas"]["Id"][];
                    session_ids?: string[];
                    project?: string;
                    tags?: string[];
                    /** @description Kept as plain metadata. The author is the caller. */
                    agent_id?: string;
                    /** @description Any fields, with channel: user, agent, tool, import or shared. */
                    provenance?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    expandExperiment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        experiment: components["schemas"]["LinkedMemory"];
                        /** @description Its own, and those of its evidence. */
                        artifacts: components["schemas"]["Memory"][];
                        evidence: components["schemas"]["Memory"][];
                        /** @description Until they are removed. */
                        observations: {
                            /** @description The memory that holds it. One that came after the session was full has none. */
                            id?: components["schemas"]["Id"];
                            session: string;
                            /** @description It stays the same through an export and an import. */
                            key: string;
                            kind: string;
                            text: string;
                            /** @description What a failure printed. */
                            error?: string;
                            files?: string[];
                            /** Format: date-time */
                            at: string;
                        }[];
                        sessions: {
                            id: string;
                            memory_id: components["schemas"]["Id"];
                            agent?: string;
                            owner?: string;
                            project: string | null;
                            /** @enum {string} */
                            status: "active" | "ended";
                            /** Format: date-time */
                            started_at: string;
                            /** Format: date-time */
                            last_at: string;
                            /** Format: date-time */
                            ended_at?: string;
                            observation_count: number;
                            /** @description It was full, and holds of what came later only what the hand-off needs. */
                            capped: boolean;
                            first_prompt?: string;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    updateExperiment: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description planned at first. A failed experiment is a dead end.
                     * @enum {string}
                     */
                    status?: "planned" | "running" | "completed" | "failed" | "cancelled";
                    result?: string;
                    conclusion?: string;
                    follow_up?: string[];
                    environment?: string;
                    toolchain?: string;
                    source_revision?: string;
                    commands?: string[];
                    inputs?: string[];
                    artifact_ids?: components["schemas"]["Id"][];
                    evidence_ids?: components["schemas"]["Id"][];
                    observation_ids?: components["schemas"]["Id"][];
                    session_ids?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    export: {
        parameters: {
            query?: {
                vectors?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description A JSON object that counts what the file holds. */
                    "X-Memweir-Reply"?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": unknown;
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getFileHistory: {
        parameters: {
            query: {
                path: string[];
                project?: string;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        observations: {
                            /** @description The memory that holds it. One that came after the session was full has none. */
                            id?: components["schemas"]["Id"];
                            session: string;
                            /** @description It stays the same through an export and an import. */
                            key: string;
                            kind: string;
                            text: string;
                            /** @description What a failure printed. */
                            error?: string;
                            files?: string[];
                            /** Format: date-time */
                            at: string;
                        }[];
                        total: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getGraph: {
        parameters: {
            query?: {
                entity?: string;
                memory_id?: components["schemas"]["Id"];
                query?: string;
                depth?: number;
                limit?: number;
                fan_out?: number;
                preview_chars?: number;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
                as_of?: string;
                all_states?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The starts come first, and then the others by their distance. */
                        nodes: {
                            /** @description entity: and the name in lower case, or memory: and the id. */
                            id: string;
                            /** @enum {string} */
                            type: "entity" | "memory";
                            /** @description An entity's name, or a memory's preview. */
                            label: string;
                            /** @description Of an entity. */
                            kind?: string;
                            /** @description Its edges in the whole graph, shown or not. */
                            degree: number;
                            memory?: {
                                id: components["schemas"]["Id"];
                                preview: string;
                                project?: string;
                                type?: string;
                                /** @description Left out if it is active. */
                                state?: string;
                                /** Format: date-time */
                                created_at: string;
                                stale_warning?: string;
                                /** @description The memories with which it is in open conflict. */
                                conflict_ids?: components["schemas"]["Id"][];
                            };
                        }[];
                        edges: {
                            from: string;
                            to: string;
                            /** @description mentions, or the link's type. */
                            type: string;
                        }[];
                        /** @description Whether limit left out a node or an edge. */
                        truncated: boolean;
                        /** @description Of the whole graph under the filter. */
                        totals: {
                            entities: number;
                            memories: number;
                        };
                        /** @description Why a start is missing. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getHandoff: {
        parameters: {
            query?: {
                session?: string;
                project?: string;
                except?: string;
                budget_tokens?: number;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        session?: {
                            id: string;
                            memory_id: components["schemas"]["Id"];
                            agent?: string;
                            owner?: string;
                            project: string | null;
                            /** @enum {string} */
                            status: "active" | "ended";
                            /** Format: date-time */
                            started_at: string;
                            /** Format: date-time */
                            last_at: string;
                            /** Format: date-time */
                            ended_at?: string;
                            observation_count: number;
                            /** @description It was full, and holds of what came later only what the hand-off needs. */
                            capped: boolean;
                            first_prompt?: string;
                        };
                        /** @description The first prompt. */
                        goal: string;
                        last_prompt?: string;
                        /** @description The last changed first. */
                        files_changed: string[];
                        /** @description What failed and was not later seen to pass, the last first. */
                        failures: {
                            text: string;
                            error?: string;
                        }[];
                        /** @description The agent's own list, and then the open todos that were stored in the project since the session began. */
                        open_todos: string[];
                        /** @description All that within the budget, marked as data and ready for a prompt. */
                        text: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            /** @description It cannot */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    getHierarchy: {
        parameters: {
            query?: {
                query?: string;
                path?: string[];
                include_root?: boolean;
                compact?: boolean;
                limit?: number;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
                as_of?: string;
                all_states?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description With those that have no place. A document counts once. */
                        count: number;
                        /** @description The memories that have no place. */
                        unplaced: number;
                        hierarchy: {
                            name: string;
                            path: string[];
                            /** @description Its own, in the order of a list. */
                            memories: {
                                id: components["schemas"]["Id"];
                                preview: string;
                                tags: string[];
                                type?: string;
                                /** @description Of a todo or an issue. */
                                status?: string;
                                /** @description The key of the document that it stands for. */
                                document?: string;
                                /** @description Unless it is active. */
                                state?: components["schemas"]["State"];
                                /** @description Unless compact. */
                                content?: string;
                                metadata?: components["schemas"]["Metadata"];
                                /**
                                 * Format: date-time
                                 * @description Unless compact.
                                 */
                                created_at?: string;
                            }[];
                            children: Record<string, unknown>[];
                            /** @description With its descendants' memories. */
                            count: number;
                        }[];
                        /** @description Memories or nodes were left out; path asks for one branch. */
                        truncated: boolean;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    import: {
        parameters: {
            query: {
                strategy: "append" | "merge" | "replace";
                project?: string;
                subject?: string[];
                hints?: {
                    [key: string]: string;
                };
                default_projects?: string[];
                skip_invalid?: boolean;
                dry_run?: boolean;
                date_order?: "dmy" | "mdy";
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": unknown;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        strategy: "append" | "merge" | "replace";
                        format: string;
                        dry_run: boolean;
                        written: number;
                        /** @description The memories that a merge found in the store or earlier in the file, and stubs of purged ones. */
                        skipped: number;
                        /** @description Invalid lines. */
                        refused: number;
                        links: number;
                        decisions: number;
                        /** @description Supersessions of the store's own memories, which a merge flags instead. */
                        conflicts: number;
                        /** @description The memories that a replace displaced. */
                        replaced: number;
                        /** @description The memories written without a vector, which a worker with the store's model fills in. A dry run leaves it 0. */
                        unscored: number;
                        modules_removed?: string[];
                        modules_restored?: string[];
                        problems?: {
                            line: number;
                            message: string;
                        }[];
                        notes?: string[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    undoImport: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Go on despite later writes, or undo an undo. What that displaces is kept like any replaced generation. */
                    force?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /**
                         * Format: date-time
                         * @description When the restored contents had been displaced.
                         */
                        replaced_at: string;
                        /** @description The memories that the store showed until now. */
                        displaced: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listMemories: {
        parameters: {
            query?: {
                limit?: number;
                offset?: number;
                cursor?: string;
                contains?: string;
                ids?: components["schemas"]["Id"][];
                state?: "active" | "superseded" | "deleted";
                counted?: string;
                task?: "todo" | "issue" | "any";
                with_images?: boolean;
                per_thread?: boolean;
                project?: string;
                type?: string;
                structured?: boolean;
                tags_any?: string[];
                tags_all?: string[];
                tags_none?: string[];
                metadata?: Record<string, unknown>;
                date_from?: string;
                date_to?: string;
                subject?: string;
                subject_only?: boolean;
                author?: string;
                as_of?: string;
                all_states?: boolean;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        memories: components["schemas"]["ListedMemory"][];
                        /** @description On all pages. */
                        total: number;
                        next_cursor: string | null;
                        /** @description That the project does not exist, or which of ids were not found. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    createMemory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    content: string;
                    project?: string;
                    source?: string;
                    context?: string;
                    tags?: string[];
                    metadata?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Needs MEMWEIR_ALLOW_TTL=1. */
                    ttl_seconds?: number;
                    /**
                     * Format: date-time
                     * @description Instead of ttl_seconds.
                     */
                    expires_at?: string;
                    /** @description Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own. */
                    dedup?: boolean;
                    /** @description A cosine; 0.92 by default. */
                    dedup_threshold?: number;
                    /** @enum {string} */
                    on_similar?: "warn" | "skip" | "merge_metadata";
                    /** @description A cosine; 0.8 by default. */
                    on_similar_threshold?: number;
                    /** @description Also return up to five similar memories. */
                    suggest_similar?: boolean;
                    /** @description Their least cosine; 0.7 by default. */
                    similarity_threshold?: number;
                    /** @description Store the text as a turn, and have the LLM extract facts from it, which are absorbed. */
                    infer?: boolean;
                    /** @description The commit that is checked out. */
                    code_commit?: string;
                    /** @description What tells the repository from others. */
                    code_repository?: string;
                    /** @description The repository's files that the texts name. */
                    code_files?: {
                        /** @description From the repository's root. */
                        path: string;
                        /** @description How the text spells it, if not as path. */
                        named?: string;
                        /** @description Of its content. */
                        digest: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description Skipped for a similar memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deduplicated"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    /** @description The memory's path. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        memory: components["schemas"]["LinkedMemory"];
                        decision: components["schemas"]["FactDecision"];
                        /**
                         * @description Nothing was stored, and memory is the one that was there.
                         * @constant
                         */
                        dedup_hit?: false;
                        dedup_score?: number;
                        dedup_threshold?: number;
                        similar_existing?: components["schemas"]["SimilarExisting"];
                        suggestions?: {
                            /** @description For metadata.type. */
                            type: string;
                            /** @description The typed tag, which a memory of that type may have. */
                            tags: string[];
                        };
                        similar_memories?: components["schemas"]["Hit"][];
                        /** @description Why similar_memories is empty, if the search for them failed. */
                        warning?: string;
                        /** @description What became of each extracted fact. */
                        decisions?: {
                            /** @description As it was given, less its secrets. */
                            fact: string;
                            /** @enum {string} */
                            action: "created" | "superseded" | "linked" | "skipped";
                            reason: string;
                            /** @description The new memory, or the one that the fact duplicates. */
                            memory_id: number | null;
                            /** @description The memory is new. */
                            stored: boolean;
                            project: string | null;
                            supersedes: components["schemas"]["Id"][];
                            related_to?: components["schemas"]["Id"];
                            /** @description The kinds of secret that were taken out. */
                            redacted: string[];
                            conflicts: {
                                new: components["schemas"]["Side"];
                                old: components["schemas"]["Side"];
                            }[];
                            /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
                            near?: components["schemas"]["Side"][];
                            /** @description The later fact behind which this one went into history. */
                            superseded_by?: components["schemas"]["Id"];
                            /** @description Where a skipped restatement is in history. */
                            wording_id?: components["schemas"]["Id"];
                            /** @description What the request's own rule for near-duplicates found. */
                            similar?: {
                                id: components["schemas"]["Id"];
                                /** @description The cosine, or 1 for the same words. */
                                score: number;
                                threshold: number;
                                /** @enum {string} */
                                action: "warn" | "skip" | "merge_metadata";
                            };
                            /** @description The judge's model has yet to read the fact. */
                            provisional?: boolean;
                            /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
                            lifetime?: {
                                /** Format: date-time */
                                from: string;
                                /** Format: date-time */
                                to?: string;
                            };
                            warnings?: components["schemas"]["Warnings"];
                            /** @description The turns that hold its evidence. */
                            turn_ids: components["schemas"]["Id"][];
                        }[];
                        extraction?: {
                            /**
                             * @description Unless it is done, a warning says how to go on with the pending turns.
                             * @enum {string}
                             */
                            status: "done" | "incomplete" | "failed";
                            /** @description Why it failed. */
                            error?: string;
                            /** @description People's turns that were read. */
                            turns: number;
                            /** @description The request's turns that are still to be read. */
                            pending: number;
                            /** @description The model's facts that were not kept, such as those without evidence. */
                            dropped: number;
                        };
                        /** @description With infer: what failed, was dropped or was lost. */
                        warnings?: string[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    createBatch: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Of at most 1 MiB together. */
                    entries: {
                        content: string;
                        tags?: string[];
                        metadata?: components["schemas"]["Metadata"];
                        /** @description In place of the batch's. */
                        project?: string;
                    }[];
                    project?: string;
                    source?: string;
                    context?: string;
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Needs MEMWEIR_ALLOW_TTL=1. */
                    ttl_seconds?: number;
                    /**
                     * Format: date-time
                     * @description Instead of ttl_seconds.
                     */
                    expires_at?: string;
                    /** @description The commit that is checked out. */
                    code_commit?: string;
                    /** @description What tells the repository from others. */
                    code_repository?: string;
                    /** @description The repository's files that the texts name. */
                    code_files?: {
                        /** @description From the repository's root. */
                        path: string;
                        /** @description How the text spells it, if not as path. */
                        named?: string;
                        /** @description Of its content. */
                        digest: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        count: number;
                        memories: components["schemas"]["Memory"][];
                        /** @description The kinds of secret that were taken out. */
                        redacted: string[];
                        warnings?: components["schemas"]["Warnings"];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getMemory: {
        parameters: {
            query?: {
                follow?: "latest" | "active";
                as_of?: string;
                structured_type?: "experiment" | "artifact" | "evidence";
            };
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkedMemory"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    deleteMemory: {
        parameters: {
            query?: {
                reason?: string;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    updateMemory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    content?: string;
                    tags?: string[];
                    /** @description A patch, in which null removes a key. */
                    metadata?: components["schemas"]["Metadata"];
                    /** @description Take metadata as the whole of it. */
                    replace_metadata?: boolean;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Lets an admin overrule a module. */
                    force?: boolean;
                    /** @description Moves it there, with its earlier versions and typed tags. The empty text is no project. */
                    project?: string;
                    /** @description The commit that is checked out. */
                    code_commit?: string;
                    /** @description What tells the repository from others. */
                    code_repository?: string;
                    /** @description The repository's files that the texts name. */
                    code_files?: {
                        /** @description From the repository's root. */
                        path: string;
                        /** @description How the text spells it, if not as path. */
                        named?: string;
                        /** @description Of its content. */
                        digest: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    boostMemory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description A negative one takes a boost back.
                     * @default 0.5
                     */
                    boost_amount?: number;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    closeTask: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Kept as metadata.closed_reason. */
                    reason?: string;
                    /** @description Open it again instead. */
                    reopen?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getHistory: {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                versions_only?: boolean;
            };
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description Deletions and restores are in each one's retirements. */
                        versions: components["schemas"]["Memory"][];
                        /** @description Why new did or did not supersede old. Each is on the page of its new memory. */
                        decisions: components["schemas"]["Decision"][];
                        /** @description Patches, each with the labels from before it. */
                        edits: components["schemas"]["Edit"][];
                        /** @description Left out unless there is another page. */
                        next_cursor?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    addImage: {
        parameters: {
            query?: {
                caption?: string;
                index?: number;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "image/gif": unknown;
                "image/jpeg": unknown;
                "image/png": unknown;
                "image/webp": unknown;
                "multipart/form-data": {
                    /** @description Searches find the memory by these words. */
                    caption?: string;
                    /** @description Its place among the memory's images, from 0. The last, if left out. */
                    index?: number;
                    image: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        image: components["schemas"]["Image"];
                        memory: components["schemas"]["LinkedMemory"];
                        /** @description False if it was already as asked. */
                        changed: boolean;
                        /** @description The kinds of secret that were taken out. */
                        redacted: string[];
                        warnings?: components["schemas"]["Warnings"];
                        /** @description The types of the links that were removed. */
                        unlinked?: components["schemas"]["LinkType"][];
                        /** @description Present if it went to another project. */
                        moved?: {
                            from: string | null;
                            /** @description With its earlier versions, and a document's fragments. */
                            memories: number;
                        };
                        /** @description Present if it settled an open conflict. */
                        settlement?: {
                            /**
                             * Format: date-time
                             * @description Names it, for an undo.
                             */
                            at: string;
                            /** @description The others that the retired side was in conflict with. Those conflicts end with it. */
                            also_closed: components["schemas"]["Id"][];
                        };
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getImage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description Its SHA-256, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "image/gif": unknown;
                    "image/jpeg": unknown;
                    "image/png": unknown;
                    "image/webp": unknown;
                };
            };
            /** @description If-None-Match has its ETag */
            304: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    removeImage: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listLinks: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        links: {
                            from: components["schemas"]["Id"];
                            to: components["schemas"]["Id"];
                            type: components["schemas"]["LinkType"];
                            /** Format: date-time */
                            created_at: string;
                            reason?: string;
                            /** Format: date-time */
                            removed_at?: string;
                            other: components["schemas"]["Memory"];
                            cosine: number | null;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    addLink: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    to: components["schemas"]["Id"];
                    /** @default references */
                    type?: components["schemas"]["LinkType"];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    removeLink: {
        parameters: {
            query?: {
                type?: components["schemas"]["LinkType"];
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
                to: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    purgeMemory: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        id: components["schemas"]["Id"];
                        /** @description Others with the same text, which were not touched. */
                        copies: components["schemas"]["Id"][];
                        /** @description Those that went with a document's root. */
                        fragments?: components["schemas"]["Id"][];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    restoreMemory: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    undoMerge: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    mergeMemories: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Each once. Where their metadata differs, the first one's wins. */
                    ids: components["schemas"]["Id"][];
                    content?: string;
                    /**
                     * @description How their texts make the new one, without content.
                     * @enum {string}
                     */
                    strategy?: "append" | "prepend" | "replace";
                    /** @description Lets an admin overrule a module. */
                    force?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Change"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getAllModuleLogs: {
        parameters: {
            query?: {
                limit?: number;
                verdict?: string;
                cursor?: string;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModuleCalls"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listModules: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        modules: components["schemas"]["Module"][];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    deployModule: {
        parameters: {
            query?: {
                config?: unknown;
                may_approve?: boolean;
                shadow?: boolean;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/wasm": unknown;
                "multipart/form-data": {
                    /** @description Any JSON value. If left out, the deployed module's is kept. */
                    config?: unknown;
                    /** @description Its approval counts as evidence. */
                    may_approve?: boolean;
                    /** @description It runs and is recorded, but decides nothing. */
                    shadow?: boolean;
                    module: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Module"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    removeModule: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Module"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getModuleLogs: {
        parameters: {
            query?: {
                limit?: number;
                verdict?: string;
                cursor?: string;
            };
            header?: never;
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModuleCalls"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    replayModule: {
        parameters: {
            query?: {
                config?: unknown;
                may_approve?: boolean;
                shadow?: boolean;
            };
            header?: never;
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/wasm": unknown;
                "multipart/form-data": {
                    /** @description Any JSON value. If left out, the deployed module's is kept. */
                    config?: unknown;
                    /** @description Its approval counts as evidence. */
                    may_approve?: boolean;
                    /** @description It runs and is recorded, but decides nothing. */
                    shadow?: boolean;
                    module: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The decisions that reached the modules. */
                        replayed: number;
                        /** @description The candidate's failures on them. */
                        failed: number;
                        changes: {
                            /** Format: date-time */
                            at: string;
                            new: components["schemas"]["Id"];
                            old: components["schemas"]["Id"];
                            new_content: string;
                            old_content: string;
                            /** @enum {string} */
                            was: "superseded" | "flagged" | "kept";
                            /** @enum {string} */
                            would_be: "superseded" | "flagged" | "kept";
                            reason: string;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    rollbackModule: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Module"];
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    observe: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description The agent's id of the conversation. Each owner and set of subjects has its own session of an id. */
                    session: string;
                    /** @description The program, such as codex. */
                    agent?: string;
                    /** @description A session stays in the project of its first request. */
                    project?: string;
                    observations?: {
                        /** @description An observation whose id the session has is skipped. */
                        id?: string;
                        /**
                         * @description A command is one that passed.
                         * @enum {string}
                         */
                        kind: "prompt" | "edit" | "read" | "command" | "failure" | "todos" | "tool";
                        /** @description The prompt, the command line, or what a tool did; of todos, each open one on a line. It is cut to 400 characters, or 2,000 for todos. */
                        text?: string;
                        /** @description What a failure printed. It is cut to 400 characters. */
                        error?: string;
                        /** @description Paths from the repository's root, or absolute ones outside it. The first 40 are kept. */
                        files?: string[];
                        /** @description An ISO time. Now, if left out. */
                        at?: string;
                    }[];
                    /**
                     * Format: date-time
                     * @description When the session ended. A later observation opens it again.
                     */
                    ended_at?: string;
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        stored: number;
                        /** @description Repeats, and those that are empty or too old to keep. */
                        skipped: number;
                        /** @description Those that came after the session was full. The hand-off still goes by them. */
                        over_cap: number;
                        project: string | null;
                        /** @description The kinds of secret that were taken out. */
                        redacted: string[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    renameProject: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    from: string;
                    to: string;
                    /** @description Move back what a rename with this from and to has moved, and nothing else. */
                    undo?: boolean;
                    /** @description The next_cursor of the request before. */
                    cursor?: string;
                    dry_run?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description Memories, in every state. */
                        moved: number;
                        documents: number;
                        /** @description Opened with a memory that has the same claim key. */
                        conflicts: number;
                        /** @description Live memories whose wording was there already. */
                        duplicates: number;
                        /** @description Live memories that keep a tag under the former name, by which its filter still finds them. */
                        tagged: number;
                        not_moved: {
                            id: components["schemas"]["Id"];
                            reason: string;
                        }[];
                        /** @description A memory with its versions counts as one, and so does a document. */
                        examined: number;
                        /** @description Those that are still to be examined. */
                        remaining: number;
                        /** @description Until it is null, send the request again with it, under a new key. */
                        next_cursor: string | null;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    applyRefile: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Each memory once. */
                    moves: {
                        id: components["schemas"]["Id"];
                        /** @description The row's stored.project, unless that is null. */
                        from?: string;
                        /** @description The project to move it to, or left out for none. */
                        to?: string;
                        content_sha256: string;
                        metadata_sha256: string;
                    }[];
                    /** @description Take back these moves, where they are a memory's last. */
                    undo?: boolean;
                    dry_run?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        results: {
                            id: components["schemas"]["Id"];
                            /** @enum {string} */
                            outcome: "applied" | "already-applied" | "skipped-stale" | "skipped-missing" | "skipped-retired" | "refused";
                            reason?: string;
                            warnings?: components["schemas"]["Warnings"];
                        }[];
                        /** @description The last moves, which did not fit the commit. Send them again, under a new key. */
                        remaining: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    previewRefile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @default 1000 */
                    limit?: number;
                    /** @description The next_cursor of the page before. */
                    cursor?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        rows: {
                            id: components["schemas"]["Id"];
                            /** @description The start of its text, or a document's key. */
                            preview: string;
                            stored: {
                                project: string | null;
                                content_sha256: string;
                                /** @description Of its tags and metadata. */
                                metadata_sha256: string;
                            };
                            evidence: {
                                /** @description metadata.project, metadata.section, or "tag" or "rule" and its name. */
                                source: string;
                                project: string;
                            }[];
                            /** @enum {string} */
                            status: "proposed" | "needs-human";
                            /** @description Why it needs a human. */
                            reason?: string;
                            proposal: {
                                /** @description Null if the evidence does not settle it. */
                                project: string | null;
                            };
                            /** @description Always false. It is for the reviewer to set. */
                            approved: boolean;
                        }[];
                        /** @description The live memories that this page covers. A document counts as one. */
                        examined: number;
                        /** @description Those that later pages cover. */
                        remaining: number;
                        next_cursor: string | null;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    scan: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Supersede where absorb would have. Otherwise pairs are only flagged. */
                    auto?: boolean;
                    /** @description Start from the beginning. */
                    restart?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        scanned: number;
                        /** @description The memories that earlier requests had looked at. */
                        resumed: number;
                        remaining: number;
                        flagged: number;
                        superseded: number;
                        vetoed: number;
                        /** @description The pairs that the judge gave no answer about. */
                        failed: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    search: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    query: string;
                    /** @default 10 */
                    limit?: number;
                    /** @description The share of meaning against keywords. */
                    semantic_weight?: number;
                    min_score?: number;
                    min_cosine?: number;
                    /**
                     * @description Leave out the hits that are not relevant.
                     * @default false
                     */
                    only_relevant?: boolean;
                    /**
                     * @description Have a cross-encoder read the best 30 hits: more exact, and slower.
                     * @default false
                     */
                    rerank?: boolean;
                    /**
                     * @description Give each hit this many turns on each side in its thread.
                     * @default 0
                     */
                    neighbours?: number;
                    /** @description Give each hit a preview of about this length. */
                    preview_chars?: number;
                    /**
                     * @description Only the memories that are now in this state.
                     * @enum {string}
                     */
                    state?: "active" | "superseded" | "deleted";
                    /** @description In this project, or tagged with it. */
                    project?: string;
                    /** @description metadata.type, or none for plain facts. Only session and observation find those. */
                    type?: string;
                    /** @description Leaves out the plain memories, such as those that only have the type of an experiment. */
                    structured?: boolean;
                    /** @description Tags match in any letter case. */
                    tags_any?: string[];
                    tags_all?: string[];
                    tags_none?: string[];
                    /** @description Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent. */
                    metadata?: Record<string, unknown>;
                    /**
                     * @description It occurred, or else was created, then or later. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_from?: string;
                    /**
                     * @description It occurred, or else was created, then or earlier. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    date_to?: string;
                    /** @description About this subject, or about none. */
                    subject?: string;
                    /** @description With subject, or a token that is bound to one: leaves out what is about nobody. */
                    subject_only?: boolean;
                    /** @description Written by this agent, or with a token of this label. */
                    author?: string;
                    /**
                     * @description What was live then, with its present labels. An ISO date or time (UTC without a zone), or an age such as 7d.
                     * @example 2026-03-01
                     * @example 7d
                     */
                    as_of?: string;
                    /** @description Adds superseded and deleted memories. */
                    all_states?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        count: number;
                        results: components["schemas"]["Hit"][];
                        /** @description It is none if the search went by keyword alone. */
                        embedding_model: string;
                        /** @description The active memories that have no vector. */
                        unscored: number;
                        /** @description False if rerank was not asked for, or its model could not be had. */
                        reranked: boolean;
                        took_ms: number;
                        /** @description Why nothing was found, if the project does not exist. */
                        note?: string;
                        /** @description How to change the model, if it is for English and the query or the memories are not. */
                        hint?: string;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    createSection: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Its title, which is also its place if nothing else gives one. */
                    content: string;
                    section?: string;
                    subsection?: string;
                    project?: string;
                    source?: string;
                    context?: string;
                    tags?: string[];
                    metadata?: components["schemas"]["Metadata"];
                    /** @description Tell project rules where a write comes from, such as cwd and git_remote. */
                    hints?: {
                        [key: string]: string;
                    };
                    /** @description If no rule or tag gives a project, the first of these that the store allows, before the server's own default. */
                    default_projects?: string[];
                    /** @description The token's own agent, unless it is an admin's. */
                    owner?: string;
                    /** @description Agents that may read it, or *. */
                    readers?: string[];
                    /** @description Agents that may change it, or *. */
                    writers?: string[];
                    /** @description Whom it is about. */
                    subjects?: string[];
                    /** @description Needs MEMWEIR_ALLOW_TTL=1. */
                    ttl_seconds?: number;
                    /**
                     * Format: date-time
                     * @description Instead of ttl_seconds.
                     */
                    expires_at?: string;
                };
            };
        };
        responses: {
            /** @description It was there already */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        memory: components["schemas"]["LinkedMemory"];
                        decision: components["schemas"]["FactDecision"];
                        /** @description Nothing was stored, and memory is the one that was there. */
                        dedup_hit?: boolean;
                        dedup_score?: number;
                        dedup_threshold?: number;
                        similar_existing?: components["schemas"]["SimilarExisting"];
                        suggestions?: {
                            /** @description For metadata.type. */
                            type: string;
                            /** @description The typed tag, which a memory of that type may have. */
                            tags: string[];
                        };
                        similar_memories?: components["schemas"]["Hit"][];
                        /** @description Why similar_memories is empty, if the search for them failed. */
                        warning?: string;
                        /** @description What became of each extracted fact. */
                        decisions?: {
                            /** @description As it was given, less its secrets. */
                            fact: string;
                            /** @enum {string} */
                            action: "created" | "superseded" | "linked" | "skipped";
                            reason: string;
                            /** @description The new memory, or the one that the fact duplicates. */
                            memory_id: number | null;
                            /** @description The memory is new. */
                            stored: boolean;
                            project: string | null;
                            supersedes: components["schemas"]["Id"][];
                            related_to?: components["schemas"]["Id"];
                            /** @description The kinds of secret that were taken out. */
                            redacted: string[];
                            conflicts: {
                                new: components["schemas"]["Side"];
                                old: components["schemas"]["Side"];
                            }[];
                            /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
                            near?: components["schemas"]["Side"][];
                            /** @description The later fact behind which this one went into history. */
                            superseded_by?: components["schemas"]["Id"];
                            /** @description Where a skipped restatement is in history. */
                            wording_id?: components["schemas"]["Id"];
                            /** @description What the request's own rule for near-duplicates found. */
                            similar?: {
                                id: components["schemas"]["Id"];
                                /** @description The cosine, or 1 for the same words. */
                                score: number;
                                threshold: number;
                                /** @enum {string} */
                                action: "warn" | "skip" | "merge_metadata";
                            };
                            /** @description The judge's model has yet to read the fact. */
                            provisional?: boolean;
                            /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
                            lifetime?: {
                                /** Format: date-time */
                                from: string;
                                /** Format: date-time */
                                to?: string;
                            };
                            warnings?: components["schemas"]["Warnings"];
                            /** @description The turns that hold its evidence. */
                            turn_ids: components["schemas"]["Id"][];
                        }[];
                        extraction?: {
                            /**
                             * @description Unless it is done, a warning says how to go on with the pending turns.
                             * @enum {string}
                             */
                            status: "done" | "incomplete" | "failed";
                            /** @description Why it failed. */
                            error?: string;
                            /** @description People's turns that were read. */
                            turns: number;
                            /** @description The request's turns that are still to be read. */
                            pending: number;
                            /** @description The model's facts that were not kept, such as those without evidence. */
                            dropped: number;
                        };
                        /** @description With infer: what failed, was dropped or was lost. */
                        warnings?: string[];
                    };
                };
            };
            /** @description Created */
            201: {
                headers: {
                    /** @description The memory's path. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        memory: components["schemas"]["LinkedMemory"];
                        decision: components["schemas"]["FactDecision"];
                        /** @description Nothing was stored, and memory is the one that was there. */
                        dedup_hit?: boolean;
                        dedup_score?: number;
                        dedup_threshold?: number;
                        similar_existing?: components["schemas"]["SimilarExisting"];
                        suggestions?: {
                            /** @description For metadata.type. */
                            type: string;
                            /** @description The typed tag, which a memory of that type may have. */
                            tags: string[];
                        };
                        similar_memories?: components["schemas"]["Hit"][];
                        /** @description Why similar_memories is empty, if the search for them failed. */
                        warning?: string;
                        /** @description What became of each extracted fact. */
                        decisions?: {
                            /** @description As it was given, less its secrets. */
                            fact: string;
                            /** @enum {string} */
                            action: "created" | "superseded" | "linked" | "skipped";
                            reason: string;
                            /** @description The new memory, or the one that the fact duplicates. */
                            memory_id: number | null;
                            /** @description The memory is new. */
                            stored: boolean;
                            project: string | null;
                            supersedes: components["schemas"]["Id"][];
                            related_to?: components["schemas"]["Id"];
                            /** @description The kinds of secret that were taken out. */
                            redacted: string[];
                            conflicts: {
                                new: components["schemas"]["Side"];
                                old: components["schemas"]["Side"];
                            }[];
                            /** @description Memories that the judge could not rule out. Each can be settled as a conflict is. */
                            near?: components["schemas"]["Side"][];
                            /** @description The later fact behind which this one went into history. */
                            superseded_by?: components["schemas"]["Id"];
                            /** @description Where a skipped restatement is in history. */
                            wording_id?: components["schemas"]["Id"];
                            /** @description What the request's own rule for near-duplicates found. */
                            similar?: {
                                id: components["schemas"]["Id"];
                                /** @description The cosine, or 1 for the same words. */
                                score: number;
                                threshold: number;
                                /** @enum {string} */
                                action: "warn" | "skip" | "merge_metadata";
                            };
                            /** @description The judge's model has yet to read the fact. */
                            provisional?: boolean;
                            /** @description The duplicate's expiry before and after, if the fact changed it. Without to, it never expires. */
                            lifetime?: {
                                /** Format: date-time */
                                from: string;
                                /** Format: date-time */
                                to?: string;
                            };
                            warnings?: components["schemas"]["Warnings"];
                            /** @description The turns that hold its evidence. */
                            turn_ids: components["schemas"]["Id"][];
                        }[];
                        extraction?: {
                            /**
                             * @description Unless it is done, a warning says how to go on with the pending turns.
                             * @enum {string}
                             */
                            status: "done" | "incomplete" | "failed";
                            /** @description Why it failed. */
                            error?: string;
                            /** @description People's turns that were read. */
                            turns: number;
                            /** @description The request's turns that are still to be read. */
                            pending: number;
                            /** @description The model's facts that were not kept, such as those without evidence. */
                            dropped: number;
                        };
                        /** @description With infer: what failed, was dropped or was lost. */
                        warnings?: string[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listSessions: {
        parameters: {
            query?: {
                project?: string;
                limit?: number;
                offset?: number;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        sessions: {
                            id: string;
                            memory_id: components["schemas"]["Id"];
                            agent?: string;
                            owner?: string;
                            project: string | null;
                            /** @enum {string} */
                            status: "active" | "ended";
                            /** Format: date-time */
                            started_at: string;
                            /** Format: date-time */
                            last_at: string;
                            /** Format: date-time */
                            ended_at?: string;
                            observation_count: number;
                            /** @description It was full, and holds of what came later only what the hand-off needs. */
                            capped: boolean;
                            first_prompt?: string;
                        }[];
                        total: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getStats: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        store: string;
                        active: number;
                        superseded: number;
                        deleted: number;
                        /** @description Among the deleted. */
                        expired: number;
                        purged: number;
                        stale: number;
                        unscored: number;
                        conflicts: number;
                        /** @description The live ones. The other counts have their fragments, and not their roots. */
                        documents?: number;
                        /** @description The empty name stands for none. */
                        projects: {
                            [key: string]: number;
                        };
                        types: {
                            [key: string]: number;
                        };
                        tags: {
                            [key: string]: number;
                        };
                        /** @description The empty name stands for none. */
                        authors: {
                            [key: string]: number;
                        };
                        /** @description Of creation, as 2026-12, in UTC. */
                        months: {
                            [key: string]: number;
                        };
                        /** @description Under a day, week, month or year, or older. */
                        ages: {
                            [key: string]: number;
                        };
                        embedding_model: string;
                        /** @description The last ones, only for an admin. */
                        imports?: {
                            fence: number;
                            strategy: string;
                            /** Format: date-time */
                            started_at: string;
                            /** @description running, stalled (its lease has expired), published, killed or swept. */
                            state: string;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    listSubjects: {
        parameters: {
            query?: {
                kind?: "subject" | "agent" | "thread";
                query?: string;
                metadata_ids?: boolean;
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        subjects: {
                            name: string;
                            /** @description Its active memories. A document counts by its fragments. */
                            count: number;
                            /** @description Its superseded and deleted memories. */
                            retired: number;
                            /**
                             * Format: date-time
                             * @description When the newest of all those was created.
                             */
                            last_seen_at: string;
                        }[];
                        /** @description The owners of memories. */
                        agents: {
                            name: string;
                            /** @description Its active memories. A document counts by its fragments. */
                            count: number;
                            /** @description Its superseded and deleted memories. */
                            retired: number;
                            /**
                             * Format: date-time
                             * @description When the newest of all those was created.
                             */
                            last_seen_at: string;
                        }[];
                        /** @description The values of metadata.thread. */
                        threads: {
                            name: string;
                            /** @description Its active memories. A document counts by its fragments. */
                            count: number;
                            /** @description Its superseded and deleted memories. */
                            retired: number;
                            /**
                             * Format: date-time
                             * @description When the newest of all those was created.
                             */
                            last_seen_at: string;
                        }[];
                        /** @description The names on all pages, whatever the kind asked for. */
                        totals: {
                            subjects: number;
                            agents: number;
                            threads: number;
                        };
                        next_cursor: string | null;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    eraseSubject: {
        parameters: {
            query?: {
                dry_run?: boolean;
            };
            header?: never;
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        dry_run: boolean;
                        /** @description In every state, with turns and the parts of documents. */
                        memories: number;
                        turns: number;
                        documents: number;
                        images: number;
                        /** @description The memories in what a replace has displaced, which the other counts leave out. */
                        replaced: number;
                        /** @description Those of the memories that were also about other subjects. */
                        shared: components["schemas"]["Id"][];
                        /** @description Memories that stay, though they or their earlier versions were once about the subject. */
                        reassigned: components["schemas"]["Id"][];
                        /** @description Other memories that stay, though they have the name. */
                        mentions: components["schemas"]["Id"][];
                        /** @description The ids of the subject's tokens and sign-ins that no longer open the store. */
                        tokens_revoked: string[];
                        /** @description Those that still do, as the tokens file could not be changed. */
                        tokens_left: string[];
                        /** @description Where copies may be that no erasure reaches. */
                        not_reached: string[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    exportSubject: {
        parameters: {
            query?: {
                vectors?: boolean;
            };
            header?: never;
            path: {
                store: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description A JSON object that counts what the file holds. */
                    "X-Memweir-Reply"?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": unknown;
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    sweep: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description For imports that are unpublished and have no live lease. */
                    import_age_seconds?: number;
                    /** @description For the generations that replaces displaced. */
                    undo_window_seconds?: number;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        imports: number;
                        generations: number;
                        rows: number;
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
    getTimeline: {
        parameters: {
            query?: {
                session?: string;
                anchor?: components["schemas"]["Id"];
                before?: number;
                after?: number;
            };
            header?: never;
            path: {
                store: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        session: {
                            id: string;
                            memory_id: components["schemas"]["Id"];
                            agent?: string;
                            owner?: string;
                            project: string | null;
                            /** @enum {string} */
                            status: "active" | "ended";
                            /** Format: date-time */
                            started_at: string;
                            /** Format: date-time */
                            last_at: string;
                            /** Format: date-time */
                            ended_at?: string;
                            observation_count: number;
                            /** @description It was full, and holds of what came later only what the hand-off needs. */
                            capped: boolean;
                            first_prompt?: string;
                        };
                        observations: {
                            /** @description The memory that holds it. One that came after the session was full has none. */
                            id?: components["schemas"]["Id"];
                            session: string;
                            /** @description It stays the same through an export and an import. */
                            key: string;
                            kind: string;
                            text: string;
                            /** @description What a failure printed. */
                            error?: string;
                            files?: string[];
                            /** Format: date-time */
                            at: string;
                        }[];
                    };
                };
            };
            431: components["responses"]["HeadersTooLarge"];
            default: components["responses"]["Error"];
        };
    };
}
