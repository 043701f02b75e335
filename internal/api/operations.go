package api

import "github.com/memweir/memweir/internal/memory"

// Operations lists every row below.
var Operations []*Operation

const read, write, admin = memory.RoleRead, memory.RoleWrite, memory.RoleAdmin

// The table of operations: request and reply, name, route, least role, and what it does.
var (
	ListStores = define[None, Stores]("listStores", "GET /stores", read,
		"The token's stores, role and agent")
	GetHealth = define[None, Health]("getHealth", "GET /{store}/health", read,
		"Say whether the store can serve")
	GetStats = define[None, Stats]("getStats", "GET /{store}/stats", read,
		"Count the memories that the token may read")

	Search = define[SearchRequest, Found]("search", "POST /{store}/search", read,
		"Find memories by meaning and by keyword")
	GetContext = define[ContextRequest, Pack]("getContext", "POST /{store}/context", read,
		"Fill a budget with what a task needs to know")
	List = define[ListRequest, Page]("listMemories", "GET /{store}/memories", read,
		"List memories: the boosted ones, and then newest first")
	Get = define[GetRequest, LinkedMemory]("getMemory", "GET /{store}/memories/{id}", read,
		"Get a memory, in any state")
	GetHistory = define[HistoryRequest, History]("getHistory", "GET /{store}/memories/{id}/history", read,
		"A memory's versions, decisions and edits")
	ListLinks = define[MemoryRequest, Relations]("listLinks", "GET /{store}/memories/{id}/links", read,
		"A memory's links, each with its other end")
	ListConflicts = define[ConflictsRequest, Conflicts]("listConflicts", "GET /{store}/conflicts", read,
		"List open conflicts, the last raised first")
	FindDuplicates = define[DuplicatesRequest, Duplicates]("findDuplicates", "GET /{store}/duplicates", read,
		"List clusters of live memories that say the same, the closest first")

	Absorb = define[AbsorbRequest, Absorbed]("absorb", "POST /{store}/absorb", write,
		"Store facts, skipping duplicates and retiring what they replace")
	Create = define[CreateRequest, Created]("createMemory", "POST /{store}/memories", write,
		"Store one memory as it is")
	Update = define[UpdateRequest, Change]("updateMemory", "PATCH /{store}/memories/{id}", write,
		"Patch labels in place, or supersede the text with a new memory")
	Delete = define[DeleteRequest, Change]("deleteMemory", "DELETE /{store}/memories/{id}", write,
		"Retire a memory until it is restored")
	Restore = define[RestoreRequest, Change]("restoreMemory", "POST /{store}/memories/{id}/restore", write,
		"Undo a deletion, an expiry or a supersession")
	Link = define[LinkRequest, Change]("addLink", "POST /{store}/memories/{id}/links", write,
		"Link a memory to another")
	Unlink = define[UnlinkRequest, Change]("removeLink", "DELETE /{store}/memories/{id}/links/{to}", write,
		"Remove links, of every type but supersedes unless one is named")
	Resolve = define[ResolveRequest, Change]("resolveConflict", "POST /{store}/conflicts/resolve", write,
		"Settle a conflict; the answer has the side that gave way, or with both the older")
	Reopen = define[ReopenRequest, Change]("reopenConflict", "POST /{store}/conflicts/reopen", write,
		"Undo the settling of a conflict, unless either side has changed since")
	Merge = define[MergeRequest, Change]("mergeMemories", "POST /{store}/merge", write,
		"Make one memory that supersedes several")

	Consolidate = define[ConsolidateRequest, Consolidation]("proposeMerges", "POST /{store}/consolidate", write,
		"Have the LLM propose merged notes for memories that overlap; it changes nothing")
	ApplyMerge = define[ApplyMergeRequest, Change]("applyMerge", "POST /{store}/consolidate/apply", write,
		"Make a proposed note, unless it drops or invents a number, a name or a negation")
	UndoMerge = define[UndoMergeRequest, Change]("undoMerge", "POST /{store}/memories/{id}/unmerge", write,
		"Bring back the sources of a merged note, and retire it")
	Enrich = define[EnrichRequest, Enriched]("enrich", "POST /{store}/enrich", write,
		"Have the LLM give stored memories keywords, context and allowed tags; repeat it until none remain")

	AppendTurns = define[AppendTurnsRequest, AppendedTurns]("appendTurns", "POST /{store}/conversations", write,
		"Add messages to a thread, skipping those whose id it has")
	GetConversation = define[ConversationRequest, Conversation]("getConversation", "GET /{store}/conversations", read,
		"Read a thread's messages, oldest first")

	Observe = define[ObserveRequest, Observed]("observe", "POST /{store}/observations", write,
		"Add to the record of a coding session; safe to repeat if each observation has an id")
	ListSessions = define[SessionsRequest, Sessions]("listSessions", "GET /{store}/sessions", read,
		"List coding sessions, the last active first")
	GetTimeline = define[TimelineRequest, Timeline]("getTimeline", "GET /{store}/timeline", read,
		"Read a session's observations, oldest first")
	GetFileHistory = define[FileHistoryRequest, FileHistory]("getFileHistory", "GET /{store}/file-history", read,
		"List what sessions did with a file, newest first")
	GetHandoff = define[HandoffRequest, Handoff]("getHandoff", "GET /{store}/handoff", read,
		"Sum up a session for the next: its goal, files changed, failures and open todos")

	CreateExperiment = define[ExperimentRequest, Change]("createExperiment", "POST /{store}/experiments", write,
		"Record an experiment")
	UpdateExperiment = define[UpdateExperimentRequest, Change]("updateExperiment", "PATCH /{store}/experiments/{id}", write,
		"Change an experiment's status or results in place, and link more to it")
	ExpandExperiment = define[MemoryRequest, ExpandedExperiment]("expandExperiment", "GET /{store}/experiments/{id}", read,
		"Get an experiment with its artifacts, evidence, observations and sessions")
	SaveArtifact = define[ArtifactRequest, Change]("saveArtifact", "POST /{store}/artifacts", write,
		"Record where an output is, with its digest")
	SaveEvidence = define[EvidenceRequest, Change]("saveEvidence", "POST /{store}/evidence", write,
		"Record something that bears on a claim")
	VerifyEvidence = define[VerifyRequest, Change]("verifyEvidence", "POST /{store}/evidence/{id}/verify", write,
		"Record that the caller has checked a piece of evidence")

	Digest = define[DigestRequest, TopicDigest]("digest", "POST /{store}/digest", read,
		"Gather what is known of a topic: memories, their lineage and links, todos and issues")
	GetHierarchy = define[HierarchyRequest, Hierarchy]("getHierarchy", "GET /{store}/hierarchy", read,
		"Arrange memories in a tree of sections")
	CreateSection = define[SectionRequest, Created]("createSection", "POST /{store}/sections", write,
		"Store a heading of the hierarchy, unless it is there")
	CreateBatch = define[BatchRequest, CreatedBatch]("createBatch", "POST /{store}/memories/batch", write,
		"Store several memories as they are, all or none")
	Boost = define[BoostRequest, Change]("boostMemory", "POST /{store}/memories/{id}/boost", write,
		"Lift a memory in lists and packs")
	Close = define[CloseRequest, Change]("closeTask", "POST /{store}/memories/{id}/close", write,
		"Close a todo or an issue, or open it again")

	ListEntities = define[EntitiesRequest, Entities]("listEntities", "GET /{store}/entities", read,
		"List the paths, identifiers, URLs, tickets and names that memories mention, with those memories")
	GetGraph = define[GraphRequest, Graph]("getGraph", "GET /{store}/graph", read,
		"Walk the graph of entities, memories and links")

	StoreDocument = define[StoreDocumentRequest, StoredDocument]("storeDocument", "POST /{store}/documents", write,
		"Store Markdown under a key, in place of what the key held")
	ListDocuments = define[DocumentsRequest, Documents]("listDocuments", "GET /{store}/documents", read,
		"List documents, by key")
	GetDocument = define[DocumentRequest, WholeDocument]("getDocument", "GET /{store}/document", read,
		"Get a document's text and fragments")
	DeleteDocument = define[DeleteDocumentRequest, DeletedDocument]("deleteDocument", "DELETE /{store}/document", write,
		"Retire a document and its fragments")

	AddImage = define[AddImageRequest, AddedImage]("addImage", "POST /{store}/memories/{id}/images", write,
		"Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory")
	GetImage = define[ImageRequest, ImageFile]("getImage", "GET /{store}/memories/{id}/images/{sha256}", read,
		"Get an image's bytes")
	RemoveImage = define[RemoveImageRequest, Change]("removeImage", "DELETE /{store}/memories/{id}/images/{sha256}", write,
		"Take an image off a memory and its earlier versions, for good")

	PreviewRefile = define[RefilePreviewRequest, RefilePreview]("previewRefile", "POST /{store}/refile/preview", read,
		"Propose a project for the memories that seem misfiled; it changes nothing")
	ApplyRefile = define[RefileRequest, Refiled]("applyRefile", "POST /{store}/refile/apply", write,
		"Move the memories of approved proposals, except those that have changed since")
	RenameProject = define[RenameRequest, Renamed]("renameProject", "POST /{store}/projects/rename", write,
		"Move a project's memories to another name")

	ListSubjects = define[SubjectsRequest, Inventory]("listSubjects", "GET /{store}/subjects", read,
		"List the subjects, agents and threads of the memories that the token may read")
	ExportSubject = define[SubjectExportRequest, Exported]("exportSubject", "GET /{store}/subjects/{name}/export", read,
		"Export all about one subject that the token may read")
	EraseSubject = define[EraseRequest, Erased]("eraseSubject", "DELETE /{store}/subjects/{name}", admin,
		"Destroy all about one subject for good, and revoke its tokens; safe to repeat")

	Purge = define[MemoryRequest, Purged]("purgeMemory", "POST /{store}/memories/{id}/purge", admin,
		"Destroy a memory's text for good; safe to repeat")
	Scan = define[ScanRequest, Scanned]("scan", "POST /{store}/scan", admin,
		"Look for conflicts and near-duplicates for a few seconds; repeat it until none remain")
	Import = define[ImportRequest, ImportReport]("import", "POST /{store}/import", admin,
		"Import a file of up to 4 GiB, all or nothing")
	UndoImport = define[UndoRequest, Undone]("undoImport", "POST /{store}/import/undo", admin,
		"Bring back what the last replace displaced")
	Export = define[ExportRequest, Exported]("export", "GET /{store}/export", admin,
		"Export the store as of one commit")
	Sweep = define[SweepRequest, Swept]("sweep", "POST /{store}/sweep", admin,
		"Remove dead imports and replaced generations; safe to repeat")

	CreateToken = define[Grant, NewToken]("createToken", "POST /tokens", admin,
		"Make a token in the auth store, for none but the caller's own stores")
	ListTokens = define[None, Tokens]("listTokens", "GET /tokens", admin,
		"List the tokens and sign-ins that open none but the caller's own stores")
	RevokeToken = define[RevokeRequest, Revoked]("revokeToken", "DELETE /tokens/{id}", admin,
		"Revoke a token or a sign-in in the auth store")
	GetAudit = define[AuditRequest, Audit]("getAudit", "GET /audit", admin,
		"List sign-ins, token changes, module deployments, imports and purges in the caller's stores")

	ListModules = define[None, Modules]("listModules", "GET /{store}/modules", admin,
		"List modules in the order in which they run")
	DeployModule = define[DeployRequest, memory.Module]("deployModule", "PUT /{store}/modules/{name}", admin,
		"Try a module of up to 16 MiB, and activate it")
	RemoveModule = define[ModuleRequest, memory.Module]("removeModule", "DELETE /{store}/modules/{name}", admin,
		"Stop a module from running")
	RollbackModule = define[ModuleRequest, memory.Module]("rollbackModule", "POST /{store}/modules/{name}/rollback", admin,
		"Undo a module's removal, or else its last deployment")
	ReplayModule = define[Candidate, Replay]("replayModule", "POST /{store}/modules/{name}/replay", admin,
		"Say which recorded decisions a candidate would change")
	GetModuleLogs = define[ModuleLogsRequest, ModuleCalls]("getModuleLogs", "GET /{store}/modules/{name}/logs", admin,
		"A module's last calls, oldest first")
	GetAllModuleLogs = define[LogsRequest, ModuleCalls]("getAllModuleLogs", "GET /{store}/module-logs", admin,
		"The last calls of all modules, oldest first")
)
