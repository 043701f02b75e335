package api

import "github.com/memweir/memweir/internal/memory"

// RecordFiling says how a new experiment, artifact or piece of evidence is filed.
type RecordFiling struct {
	Project    string          `json:"project,omitempty" form:"name"`
	Tags       []string        `json:"tags,omitempty" count:"..100" chars:"1..100"`
	AgentID    string          `json:"agent_id,omitempty" chars:"..128" doc:"Kept as plain metadata. The author is the caller."`
	Provenance memory.Metadata `json:"provenance,omitzero" doc:"Any fields, with channel: user, agent, tool, import or shared."`
	Origin
	Sharing
}

// ExperimentFields can be given to an experiment at any time. One that is left out stays as it is, and the ids are added to those that it has.
type ExperimentFields struct {
	Status         string   `json:"status,omitempty" enum:"planned,running,completed,failed,cancelled" doc:"planned at first. A failed experiment is a dead end."`
	Result         string   `json:"result,omitempty" chars:"..10000"`
	Conclusion     string   `json:"conclusion,omitempty" chars:"..10000"`
	FollowUp       []string `json:"follow_up,omitempty" count:"..100" chars:"1..2000"`
	Environment    string   `json:"environment,omitempty" chars:"..2000"`
	Toolchain      string   `json:"toolchain,omitempty" chars:"..2000"`
	SourceRevision string   `json:"source_revision,omitempty" chars:"..200"`
	Commands       []string `json:"commands,omitempty" count:"..100" chars:"1..2000"`
	Inputs         []string `json:"inputs,omitempty" count:"..100" chars:"1..2000"`
	ArtifactIDs    []int64  `json:"artifact_ids,omitempty" count:"..100"`
	EvidenceIDs    []int64  `json:"evidence_ids,omitempty" count:"..100"`
	ObservationIDs []int64  `json:"observation_ids,omitempty" count:"..100"`
	SessionIDs     []string `json:"session_ids,omitempty" count:"..100" chars:"1..200"`
}

// An ExperimentRequest records an experiment.
type ExperimentRequest struct {
	Key        string `json:"-" in:"header"`
	Objective  string `json:"objective" required:"true" chars:"1..10000"`
	Hypothesis string `json:"hypothesis,omitempty" chars:"..10000"`
	ExperimentFields
	RecordFiling
}

// An UpdateExperimentRequest changes an experiment in place.
type UpdateExperimentRequest struct {
	Key string `json:"-" in:"header"`
	ID  int64  `json:"id"`
	ExperimentFields
}

// An ExpandedExperiment is an experiment with the live records that it is linked to, as far as the caller may read them.
type ExpandedExperiment struct {
	Experiment   LinkedMemory  `json:"experiment"`
	Artifacts    []Memory      `json:"artifacts" doc:"Its own, and those of its evidence."`
	Evidence     []Memory      `json:"evidence"`
	Observations []Observation `json:"observations" doc:"Until they are removed."`
	Sessions     []Session     `json:"sessions"`
}

// An ArtifactRequest records where a file or another output is. Its bytes are not stored.
type ArtifactRequest struct {
	Key          string `json:"-" in:"header"`
	Name         string `json:"name" required:"true" chars:"1..1000"`
	Kind         string `json:"kind,omitempty" chars:"..100"`
	Path         string `json:"path,omitempty" chars:"..4096"`
	URI          string `json:"uri,omitempty" chars:"..4096"`
	Digest       string `json:"digest,omitempty" chars:"..200" doc:"Such as sha256: and 64 hexadecimal digits."`
	ExperimentID int64  `json:"experiment_id,omitempty"`
	RecordFiling
}

// An EvidenceRequest records something that bears on a claim.
type EvidenceRequest struct {
	Key          string `json:"-" in:"header"`
	Kind         string `json:"kind" required:"true" chars:"1..100" doc:"Such as log, test or measurement."`
	Content      string `json:"content,omitempty" chars:"..50000"`
	Claim        string `json:"claim,omitempty" chars:"..2000"`
	Locator      string `json:"locator,omitempty" chars:"..4096" doc:"Where it can be found, such as a path and a line."`
	ArtifactID   int64  `json:"artifact_id,omitempty"`
	ExperimentID int64  `json:"experiment_id,omitempty"`
	RecordFiling
}

// A VerifyRequest adds to a piece of evidence's metadata.verifications that the caller has checked it.
type VerifyRequest struct {
	Key      string `json:"-" in:"header"`
	ID       int64  `json:"id"`
	Method   string `json:"verification_method" required:"true" chars:"1..500"`
	Result   string `json:"result,omitempty" chars:"..1000"`
	Verifier string `json:"verifier,omitempty" chars:"..128" doc:"Ignored, with a warning if it is not the caller's name."`
}
