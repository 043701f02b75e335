import type { components } from "../generated/openapi.js";
import type { Download } from "./download.js";
import type { Pages } from "./pages.js";
import type { Transport } from "./transport.js";
import type { CallOptions, Options, ReplyOf, RequestOf, Upload } from "./types.js";
export type Change = components["schemas"]["Change"];
export type Decision = components["schemas"]["Decision"];
export type Deduplicated = components["schemas"]["Deduplicated"];
export type DigestItem = components["schemas"]["DigestItem"];
export type Edit = components["schemas"]["Edit"];
export type ErrorBody = components["schemas"]["Error"];
export type FactDecision = components["schemas"]["FactDecision"];
export type Health = components["schemas"]["Health"];
export type Hit = components["schemas"]["Hit"];
export type Id = components["schemas"]["Id"];
export type Image = components["schemas"]["Image"];
export type Link = components["schemas"]["Link"];
export type LinkType = components["schemas"]["LinkType"];
export type LinkedMemory = components["schemas"]["LinkedMemory"];
export type ListedMemory = components["schemas"]["ListedMemory"];
export type Memory = components["schemas"]["Memory"];
export type Metadata = components["schemas"]["Metadata"];
export type Module = components["schemas"]["Module"];
export type ModuleCalls = components["schemas"]["ModuleCalls"];
export type PackItem = components["schemas"]["PackItem"];
export type Retirement = components["schemas"]["Retirement"];
export type Rival = components["schemas"]["Rival"];
export type Side = components["schemas"]["Side"];
export type SimilarExisting = components["schemas"]["SimilarExisting"];
export type State = components["schemas"]["State"];
export type Warnings = components["schemas"]["Warnings"];
export type GetAuditRequest = RequestOf<"getAudit">;
export type GetAuditReply = ReplyOf<"getAudit">;
export type GetOpenApiReply = ReplyOf<"getOpenApi">;
export type ListStoresReply = ReplyOf<"listStores">;
export type ListTokensReply = ReplyOf<"listTokens">;
export type CreateTokenRequest = RequestOf<"createToken">;
export type CreateTokenReply = ReplyOf<"createToken">;
export type RevokeTokenRequest = RequestOf<"revokeToken">;
export type RevokeTokenReply = ReplyOf<"revokeToken">;
export type AbsorbRequest = RequestOf<"absorb">;
export type AbsorbReply = ReplyOf<"absorb">;
export type SaveArtifactRequest = RequestOf<"saveArtifact">;
export type SaveArtifactReply = ReplyOf<"saveArtifact">;
export type ListConflictsRequest = RequestOf<"listConflicts">;
export type ListConflictsReply = ReplyOf<"listConflicts">;
export type ReopenConflictRequest = RequestOf<"reopenConflict">;
export type ReopenConflictReply = ReplyOf<"reopenConflict">;
export type ResolveConflictRequest = RequestOf<"resolveConflict">;
export type ResolveConflictReply = ReplyOf<"resolveConflict">;
export type ProposeMergesRequest = RequestOf<"proposeMerges">;
export type ProposeMergesReply = ReplyOf<"proposeMerges">;
export type ApplyMergeRequest = RequestOf<"applyMerge">;
export type ApplyMergeReply = ReplyOf<"applyMerge">;
export type GetContextRequest = RequestOf<"getContext">;
export type GetContextReply = ReplyOf<"getContext">;
export type GetConversationRequest = RequestOf<"getConversation">;
export type GetConversationReply = ReplyOf<"getConversation">;
export type AppendTurnsRequest = RequestOf<"appendTurns">;
export type AppendTurnsReply = ReplyOf<"appendTurns">;
export type DigestRequest = RequestOf<"digest">;
export type DigestReply = ReplyOf<"digest">;
export type DeleteDocumentRequest = RequestOf<"deleteDocument">;
export type DeleteDocumentReply = ReplyOf<"deleteDocument">;
export type GetDocumentRequest = RequestOf<"getDocument">;
export type GetDocumentReply = ReplyOf<"getDocument">;
export type ListDocumentsRequest = RequestOf<"listDocuments">;
export type ListDocumentsReply = ReplyOf<"listDocuments">;
export type StoreDocumentRequest = RequestOf<"storeDocument">;
export type StoreDocumentReply = ReplyOf<"storeDocument">;
export type FindDuplicatesRequest = RequestOf<"findDuplicates">;
export type FindDuplicatesReply = ReplyOf<"findDuplicates">;
export type EnrichRequest = RequestOf<"enrich">;
export type EnrichReply = ReplyOf<"enrich">;
export type ListEntitiesRequest = RequestOf<"listEntities">;
export type ListEntitiesReply = ReplyOf<"listEntities">;
export type SaveEvidenceRequest = RequestOf<"saveEvidence">;
export type SaveEvidenceReply = ReplyOf<"saveEvidence">;
export type VerifyEvidenceRequest = RequestOf<"verifyEvidence">;
export type VerifyEvidenceReply = ReplyOf<"verifyEvidence">;
export type CreateExperimentRequest = RequestOf<"createExperiment">;
export type CreateExperimentReply = ReplyOf<"createExperiment">;
export type ExpandExperimentRequest = RequestOf<"expandExperiment">;
export type ExpandExperimentReply = ReplyOf<"expandExperiment">;
export type UpdateExperimentRequest = RequestOf<"updateExperiment">;
export type UpdateExperimentReply = ReplyOf<"updateExperiment">;
export type ExportRequest = RequestOf<"export">;
export type GetFileHistoryRequest = RequestOf<"getFileHistory">;
export type GetFileHistoryReply = ReplyOf<"getFileHistory">;
export type GetGraphRequest = RequestOf<"getGraph">;
export type GetGraphReply = ReplyOf<"getGraph">;
export type GetHandoffRequest = RequestOf<"getHandoff">;
export type GetHandoffReply = ReplyOf<"getHandoff">;
export type GetHealthReply = ReplyOf<"getHealth">;
export type GetHierarchyRequest = RequestOf<"getHierarchy">;
export type GetHierarchyReply = ReplyOf<"getHierarchy">;
export type ImportRequest = RequestOf<"import">;
export type ImportReply = ReplyOf<"import">;
export type UndoImportRequest = RequestOf<"undoImport">;
export type UndoImportReply = ReplyOf<"undoImport">;
export type ListMemoriesRequest = RequestOf<"listMemories">;
export type ListMemoriesReply = ReplyOf<"listMemories">;
export type CreateMemoryRequest = RequestOf<"createMemory">;
export type CreateMemoryReply = ReplyOf<"createMemory">;
export type CreateBatchRequest = RequestOf<"createBatch">;
export type CreateBatchReply = ReplyOf<"createBatch">;
export type DeleteMemoryRequest = RequestOf<"deleteMemory">;
export type DeleteMemoryReply = ReplyOf<"deleteMemory">;
export type GetMemoryRequest = RequestOf<"getMemory">;
export type GetMemoryReply = ReplyOf<"getMemory">;
export type UpdateMemoryRequest = RequestOf<"updateMemory">;
export type UpdateMemoryReply = ReplyOf<"updateMemory">;
export type BoostMemoryRequest = RequestOf<"boostMemory">;
export type BoostMemoryReply = ReplyOf<"boostMemory">;
export type CloseTaskRequest = RequestOf<"closeTask">;
export type CloseTaskReply = ReplyOf<"closeTask">;
export type GetHistoryRequest = RequestOf<"getHistory">;
export type GetHistoryReply = ReplyOf<"getHistory">;
export type AddImageRequest = RequestOf<"addImage">;
export type AddImageReply = ReplyOf<"addImage">;
export type RemoveImageRequest = RequestOf<"removeImage">;
export type RemoveImageReply = ReplyOf<"removeImage">;
export type GetImageRequest = RequestOf<"getImage">;
export type ListLinksRequest = RequestOf<"listLinks">;
export type ListLinksReply = ReplyOf<"listLinks">;
export type AddLinkRequest = RequestOf<"addLink">;
export type AddLinkReply = ReplyOf<"addLink">;
export type RemoveLinkRequest = RequestOf<"removeLink">;
export type RemoveLinkReply = ReplyOf<"removeLink">;
export type PurgeMemoryRequest = RequestOf<"purgeMemory">;
export type PurgeMemoryReply = ReplyOf<"purgeMemory">;
export type RestoreMemoryRequest = RequestOf<"restoreMemory">;
export type RestoreMemoryReply = ReplyOf<"restoreMemory">;
export type UndoMergeRequest = RequestOf<"undoMerge">;
export type UndoMergeReply = ReplyOf<"undoMerge">;
export type MergeMemoriesRequest = RequestOf<"mergeMemories">;
export type MergeMemoriesReply = ReplyOf<"mergeMemories">;
export type GetAllModuleLogsRequest = RequestOf<"getAllModuleLogs">;
export type GetAllModuleLogsReply = ReplyOf<"getAllModuleLogs">;
export type ListModulesReply = ReplyOf<"listModules">;
export type RemoveModuleRequest = RequestOf<"removeModule">;
export type RemoveModuleReply = ReplyOf<"removeModule">;
export type DeployModuleRequest = RequestOf<"deployModule">;
export type DeployModuleReply = ReplyOf<"deployModule">;
export type GetModuleLogsRequest = RequestOf<"getModuleLogs">;
export type GetModuleLogsReply = ReplyOf<"getModuleLogs">;
export type ReplayModuleRequest = RequestOf<"replayModule">;
export type ReplayModuleReply = ReplyOf<"replayModule">;
export type RollbackModuleRequest = RequestOf<"rollbackModule">;
export type RollbackModuleReply = ReplyOf<"rollbackModule">;
export type ObserveRequest = RequestOf<"observe">;
export type ObserveReply = ReplyOf<"observe">;
export type RenameProjectRequest = RequestOf<"renameProject">;
export type RenameProjectReply = ReplyOf<"renameProject">;
export type ApplyRefileRequest = RequestOf<"applyRefile">;
export type ApplyRefileReply = ReplyOf<"applyRefile">;
export type PreviewRefileRequest = RequestOf<"previewRefile">;
export type PreviewRefileReply = ReplyOf<"previewRefile">;
export type ScanRequest = RequestOf<"scan">;
export type ScanReply = ReplyOf<"scan">;
export type SearchRequest = RequestOf<"search">;
export type SearchReply = ReplyOf<"search">;
export type CreateSectionRequest = RequestOf<"createSection">;
export type CreateSectionReply = ReplyOf<"createSection">;
export type ListSessionsRequest = RequestOf<"listSessions">;
export type ListSessionsReply = ReplyOf<"listSessions">;
export type GetStatsReply = ReplyOf<"getStats">;
export type ListSubjectsRequest = RequestOf<"listSubjects">;
export type ListSubjectsReply = ReplyOf<"listSubjects">;
export type EraseSubjectRequest = RequestOf<"eraseSubject">;
export type EraseSubjectReply = ReplyOf<"eraseSubject">;
export type ExportSubjectRequest = RequestOf<"exportSubject">;
export type SweepRequest = RequestOf<"sweep">;
export type SweepReply = ReplyOf<"sweep">;
export type GetTimelineRequest = RequestOf<"getTimeline">;
export type GetTimelineReply = ReplyOf<"getTimeline">;
/** Every operation of version 2 of the API, under its name in the OpenAPI document. */
export declare class Operations {
    #private;
    constructor(transport: Transport);
    /** List sign-ins, token changes, module deployments, imports and purges in the caller's stores. `for await` gives the `events` of all pages. Needs the role `admin`. */
    getAudit(options?: Options<GetAuditRequest, never>): Pages<GetAuditReply, "events">;
    /** This document. */
    getOpenApi(options?: CallOptions): Promise<GetOpenApiReply>;
    /** The token's stores, role and agent. Needs the role `read`. */
    listStores(options?: CallOptions): Promise<ListStoresReply>;
    /** List the tokens and sign-ins that open none but the caller's own stores. Needs the role `admin`. */
    listTokens(options?: CallOptions): Promise<ListTokensReply>;
    /** Make a token in the auth store, for none but the caller's own stores. Needs the role `admin`. */
    createToken(stores: CreateTokenRequest["stores"], options?: Options<CreateTokenRequest, "stores">): Promise<CreateTokenReply>;
    /** Revoke a token or a sign-in in the auth store. Needs the role `admin`. */
    revokeToken(id: RevokeTokenRequest["id"], options?: Options<RevokeTokenRequest, "id">): Promise<RevokeTokenReply>;
    /** Store facts, skipping duplicates and retiring what they replace. Needs the role `write`. */
    absorb(facts: AbsorbRequest["facts"], options?: Options<AbsorbRequest, "facts">): Promise<AbsorbReply>;
    /** Record where an output is, with its digest. Needs the role `write`. */
    saveArtifact(name: SaveArtifactRequest["name"], options?: Options<SaveArtifactRequest, "name">): Promise<SaveArtifactReply>;
    /** List open conflicts, the last raised first. `for await` gives the `conflicts` of all pages. Needs the role `read`. */
    listConflicts(options?: Options<ListConflictsRequest, never>): Pages<ListConflictsReply, "conflicts">;
    /** Undo the settling of a conflict, unless either side has changed since. Needs the role `write`. */
    reopenConflict(id: ReopenConflictRequest["id"], other_id: ReopenConflictRequest["other_id"], settled_at: ReopenConflictRequest["settled_at"], options?: Options<ReopenConflictRequest, "id" | "other_id" | "settled_at">): Promise<ReopenConflictReply>;
    /** Settle a conflict; the answer has the side that gave way, or with both the older. Needs the role `write`. */
    resolveConflict(id: ResolveConflictRequest["id"], keep: ResolveConflictRequest["keep"], options?: Options<ResolveConflictRequest, "id" | "keep">): Promise<ResolveConflictReply>;
    /** Have the LLM propose merged notes for memories that overlap; it changes nothing. Needs the role `write`. */
    proposeMerges(options?: Options<ProposeMergesRequest, never>): Promise<ProposeMergesReply>;
    /** Make a proposed note, unless it drops or invents a number, a name or a negation. Needs the role `write`. */
    applyMerge(ids: ApplyMergeRequest["ids"], content: ApplyMergeRequest["content"], options?: Options<ApplyMergeRequest, "ids" | "content">): Promise<ApplyMergeReply>;
    /** Fill a budget with what a task needs to know. Needs the role `read`. */
    getContext(options?: Options<GetContextRequest, never>): Promise<GetContextReply>;
    /** Read a thread's messages, oldest first. `for await` gives the `messages` of all pages. Needs the role `read`. */
    getConversation(thread: GetConversationRequest["thread"], options?: Options<GetConversationRequest, "thread">): Pages<GetConversationReply, "messages">;
    /** Add messages to a thread, skipping those whose id it has. Needs the role `write`. */
    appendTurns(thread: AppendTurnsRequest["thread"], messages: AppendTurnsRequest["messages"], options?: Options<AppendTurnsRequest, "thread" | "messages">): Promise<AppendTurnsReply>;
    /** Gather what is known of a topic: memories, their lineage and links, todos and issues. Needs the role `read`. */
    digest(topic: DigestRequest["topic"], options?: Options<DigestRequest, "topic">): Promise<DigestReply>;
    /** Retire a document and its fragments. Needs the role `write`. */
    deleteDocument(key: DeleteDocumentRequest["key"], options?: Options<DeleteDocumentRequest, "key">): Promise<DeleteDocumentReply>;
    /** Get a document's text and fragments. Needs the role `read`. */
    getDocument(key: GetDocumentRequest["key"], options?: Options<GetDocumentRequest, "key">): Promise<GetDocumentReply>;
    /** List documents, by key. `for await` gives the `documents` of all pages. Needs the role `read`. */
    listDocuments(options?: Options<ListDocumentsRequest, never>): Pages<ListDocumentsReply, "documents">;
    /** Store Markdown under a key, in place of what the key held. Needs the role `write`. */
    storeDocument(key: StoreDocumentRequest["key"], content: StoreDocumentRequest["content"], options?: Options<StoreDocumentRequest, "key" | "content">): Promise<StoreDocumentReply>;
    /** List clusters of live memories that say the same, the closest first. `for await` gives the `clusters` of all pages. Needs the role `read`. */
    findDuplicates(options?: Options<FindDuplicatesRequest, never>): Pages<FindDuplicatesReply, "clusters">;
    /** Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain. Needs the role `write`. */
    enrich(options?: Options<EnrichRequest, never>): Promise<EnrichReply>;
    /** List the paths, identifiers, URLs, tickets and names that memories mention, with those memories. `for await` gives the `entities` of all pages. Needs the role `read`. */
    listEntities(options?: Options<ListEntitiesRequest, never>): Pages<ListEntitiesReply, "entities">;
    /** Record something that bears on a claim. Needs the role `write`. */
    saveEvidence(kind: SaveEvidenceRequest["kind"], options?: Options<SaveEvidenceRequest, "kind">): Promise<SaveEvidenceReply>;
    /** Record that the caller has checked a piece of evidence. Needs the role `write`. */
    verifyEvidence(id: VerifyEvidenceRequest["id"], verification_method: VerifyEvidenceRequest["verification_method"], options?: Options<VerifyEvidenceRequest, "id" | "verification_method">): Promise<VerifyEvidenceReply>;
    /** Record an experiment. Needs the role `write`. */
    createExperiment(objective: CreateExperimentRequest["objective"], options?: Options<CreateExperimentRequest, "objective">): Promise<CreateExperimentReply>;
    /** Get an experiment with its artifacts, evidence, observations and sessions. Needs the role `read`. */
    expandExperiment(id: ExpandExperimentRequest["id"], options?: Options<ExpandExperimentRequest, "id">): Promise<ExpandExperimentReply>;
    /** Change an experiment's status or results in place, and link more to it. Needs the role `write`. */
    updateExperiment(id: UpdateExperimentRequest["id"], options?: Options<UpdateExperimentRequest, "id">): Promise<UpdateExperimentReply>;
    /** Export the store as of one commit. Needs the role `admin`. */
    export(options?: Options<ExportRequest, never>): Promise<Download>;
    /** List what sessions did with a file, newest first. `for await` gives the `observations` of all pages. Needs the role `read`. */
    getFileHistory(path: GetFileHistoryRequest["path"], options?: Options<GetFileHistoryRequest, "path">): Pages<GetFileHistoryReply, "observations">;
    /** Walk the graph of entities, memories and links. Needs the role `read`. */
    getGraph(options?: Options<GetGraphRequest, never>): Promise<GetGraphReply>;
    /** Sum up a session for the next: its goal, files changed, failures and open todos. Needs the role `read`. */
    getHandoff(options?: Options<GetHandoffRequest, never>): Promise<GetHandoffReply>;
    /** Say whether the store can serve. Needs the role `read`. */
    getHealth(options?: CallOptions): Promise<GetHealthReply>;
    /** Arrange memories in a tree of sections. Needs the role `read`. */
    getHierarchy(options?: Options<GetHierarchyRequest, never>): Promise<GetHierarchyReply>;
    /** Import a file of up to 4 GiB, all or nothing. Needs the role `admin`. */
    import(upload: Upload, strategy: ImportRequest["strategy"], options?: Options<ImportRequest, "strategy">): Promise<ImportReply>;
    /** Bring back what the last replace displaced. Needs the role `admin`. */
    undoImport(options?: Options<UndoImportRequest, never>): Promise<UndoImportReply>;
    /** List memories: the boosted ones, and then newest first. `for await` gives the `memories` of all pages. Needs the role `read`. */
    listMemories(options?: Options<ListMemoriesRequest, never>): Pages<ListMemoriesReply, "memories">;
    /** Store one memory as it is. Needs the role `write`. */
    createMemory(content: CreateMemoryRequest["content"], options?: Options<CreateMemoryRequest, "content">): Promise<CreateMemoryReply>;
    /** Store several memories as they are, all or none. Needs the role `write`. */
    createBatch(entries: CreateBatchRequest["entries"], options?: Options<CreateBatchRequest, "entries">): Promise<CreateBatchReply>;
    /** Retire a memory until it is restored. Needs the role `write`. */
    deleteMemory(id: DeleteMemoryRequest["id"], options?: Options<DeleteMemoryRequest, "id">): Promise<DeleteMemoryReply>;
    /** Get a memory, in any state. Needs the role `read`. */
    getMemory(id: GetMemoryRequest["id"], options?: Options<GetMemoryRequest, "id">): Promise<GetMemoryReply>;
    /** Patch labels in place, or supersede the text with a new memory. Needs the role `write`. */
    updateMemory(id: UpdateMemoryRequest["id"], options?: Options<UpdateMemoryRequest, "id">): Promise<UpdateMemoryReply>;
    /** Lift a memory in lists and packs. Needs the role `write`. */
    boostMemory(id: BoostMemoryRequest["id"], options?: Options<BoostMemoryRequest, "id">): Promise<BoostMemoryReply>;
    /** Close a todo or an issue, or open it again. Needs the role `write`. */
    closeTask(id: CloseTaskRequest["id"], options?: Options<CloseTaskRequest, "id">): Promise<CloseTaskReply>;
    /** A memory's versions, decisions and edits. `for await` gives the `versions` of all pages. Needs the role `read`. */
    getHistory(id: GetHistoryRequest["id"], options?: Options<GetHistoryRequest, "id">): Pages<GetHistoryReply, "versions">;
    /** Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory. Needs the role `write`. */
    addImage(id: AddImageRequest["id"], upload: Upload, options?: Options<AddImageRequest, "id">): Promise<AddImageReply>;
    /** Take an image off a memory and its earlier versions, for good. Needs the role `write`. */
    removeImage(id: RemoveImageRequest["id"], sha256: RemoveImageRequest["sha256"], options?: Options<RemoveImageRequest, "id" | "sha256">): Promise<RemoveImageReply>;
    /** Get an image's bytes. Needs the role `read`. */
    getImage(id: GetImageRequest["id"], sha256: GetImageRequest["sha256"], options?: Options<GetImageRequest, "id" | "sha256">): Promise<Blob>;
    /** A memory's links, each with its other end. Needs the role `read`. */
    listLinks(id: ListLinksRequest["id"], options?: Options<ListLinksRequest, "id">): Promise<ListLinksReply>;
    /** Link a memory to another. Needs the role `write`. */
    addLink(id: AddLinkRequest["id"], to: AddLinkRequest["to"], options?: Options<AddLinkRequest, "id" | "to">): Promise<AddLinkReply>;
    /** Remove links, of every type but supersedes unless one is named. Needs the role `write`. */
    removeLink(id: RemoveLinkRequest["id"], to: RemoveLinkRequest["to"], options?: Options<RemoveLinkRequest, "id" | "to">): Promise<RemoveLinkReply>;
    /** Destroy a memory's text for good; safe to repeat. Needs the role `admin`. */
    purgeMemory(id: PurgeMemoryRequest["id"], options?: Options<PurgeMemoryRequest, "id">): Promise<PurgeMemoryReply>;
    /** Undo a deletion, an expiry or a supersession. Needs the role `write`. */
    restoreMemory(id: RestoreMemoryRequest["id"], options?: Options<RestoreMemoryRequest, "id">): Promise<RestoreMemoryReply>;
    /** Bring back the sources of a merged note, and retire it. Needs the role `write`. */
    undoMerge(id: UndoMergeRequest["id"], options?: Options<UndoMergeRequest, "id">): Promise<UndoMergeReply>;
    /** Make one memory that supersedes several. Needs the role `write`. */
    mergeMemories(ids: MergeMemoriesRequest["ids"], options?: Options<MergeMemoriesRequest, "ids">): Promise<MergeMemoriesReply>;
    /** The last calls of all modules, oldest first. `for await` gives the `calls` of all pages. Needs the role `admin`. */
    getAllModuleLogs(options?: Options<GetAllModuleLogsRequest, never>): Pages<GetAllModuleLogsReply, "calls">;
    /** List modules in the order in which they run. Needs the role `admin`. */
    listModules(options?: CallOptions): Promise<ListModulesReply>;
    /** Stop a module from running. Needs the role `admin`. */
    removeModule(name: RemoveModuleRequest["name"], options?: Options<RemoveModuleRequest, "name">): Promise<RemoveModuleReply>;
    /** Try a module of up to 16 MiB, and activate it. Needs the role `admin`. */
    deployModule(name: DeployModuleRequest["name"], upload: Upload, options?: Options<DeployModuleRequest, "name">): Promise<DeployModuleReply>;
    /** A module's last calls, oldest first. `for await` gives the `calls` of all pages. Needs the role `admin`. */
    getModuleLogs(name: GetModuleLogsRequest["name"], options?: Options<GetModuleLogsRequest, "name">): Pages<GetModuleLogsReply, "calls">;
    /** Say which recorded decisions a candidate would change. Needs the role `admin`. */
    replayModule(name: ReplayModuleRequest["name"], upload: Upload, options?: Options<ReplayModuleRequest, "name">): Promise<ReplayModuleReply>;
    /** Undo a module's removal, or else its last deployment. Needs the role `admin`. */
    rollbackModule(name: RollbackModuleRequest["name"], options?: Options<RollbackModuleRequest, "name">): Promise<RollbackModuleReply>;
    /** Add to the record of a coding session; safe to repeat if each observation has an id. Needs the role `write`. */
    observe(session: ObserveRequest["session"], options?: Options<ObserveRequest, "session">): Promise<ObserveReply>;
    /** Move a project's memories to another name. Needs the role `write`. */
    renameProject(from: RenameProjectRequest["from"], to: RenameProjectRequest["to"], options?: Options<RenameProjectRequest, "from" | "to">): Promise<RenameProjectReply>;
    /** Move the memories of approved proposals, except those that have changed since. Needs the role `write`. */
    applyRefile(moves: ApplyRefileRequest["moves"], options?: Options<ApplyRefileRequest, "moves">): Promise<ApplyRefileReply>;
    /** Propose a project for the memories that seem misfiled; it changes nothing. `for await` gives the `rows` of all pages. Needs the role `read`. */
    previewRefile(options?: Options<PreviewRefileRequest, never>): Pages<PreviewRefileReply, "rows">;
    /** Look for conflicts and near-duplicates for a few seconds; repeat it until none remain. Needs the role `admin`. */
    scan(options?: Options<ScanRequest, never>): Promise<ScanReply>;
    /** Find memories by meaning and by keyword. Needs the role `read`. */
    search(query: SearchRequest["query"], options?: Options<SearchRequest, "query">): Promise<SearchReply>;
    /** Store a heading of the hierarchy, unless it is there. Needs the role `write`. */
    createSection(content: CreateSectionRequest["content"], options?: Options<CreateSectionRequest, "content">): Promise<CreateSectionReply>;
    /** List coding sessions, the last active first. `for await` gives the `sessions` of all pages. Needs the role `read`. */
    listSessions(options?: Options<ListSessionsRequest, never>): Pages<ListSessionsReply, "sessions">;
    /** Count the memories that the token may read. Needs the role `read`. */
    getStats(options?: CallOptions): Promise<GetStatsReply>;
    /** List the subjects, agents and threads of the memories that the token may read. `for await` gives the `subjects` of all pages. Needs the role `read`. */
    listSubjects(options?: Options<ListSubjectsRequest, never>): Pages<ListSubjectsReply, "subjects">;
    /** Destroy all about one subject for good, and revoke its tokens; safe to repeat. Needs the role `admin`. */
    eraseSubject(name: EraseSubjectRequest["name"], options?: Options<EraseSubjectRequest, "name">): Promise<EraseSubjectReply>;
    /** Export all about one subject that the token may read. Needs the role `read`. */
    exportSubject(name: ExportSubjectRequest["name"], options?: Options<ExportSubjectRequest, "name">): Promise<Download>;
    /** Remove dead imports and replaced generations; safe to repeat. Needs the role `admin`. */
    sweep(options?: Options<SweepRequest, never>): Promise<SweepReply>;
    /** Read a session's observations, oldest first. Needs the role `read`. */
    getTimeline(options?: Options<GetTimelineRequest, never>): Promise<GetTimelineReply>;
}
