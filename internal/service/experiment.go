package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

var experimentHandlers = []host.Handler{
	host.Handle(api.CreateExperiment, createExperiment),
	host.Handle(api.UpdateExperiment, updateExperiment),
	host.HandleRead(api.ExpandExperiment, expandExperiment),
	host.Handle(api.SaveArtifact, saveArtifact),
	host.Handle(api.SaveEvidence, saveEvidence),
	host.Handle(api.VerifyEvidence, verifyEvidence),
}

// maxVerifications bounds a piece of evidence's metadata.
const maxVerifications = 100

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, memory.Blank), "\n")
}

func createExperiment(ctx context.Context, c host.Call, r api.ExperimentRequest) (api.Change, error) {
	w := experimentWrite(c, r.ExperimentFields)
	w.fields["objective"], w.fields["hypothesis"], w.fields["status"] = r.Objective, r.Hypothesis, cmp.Or(r.Status, memory.ExperimentPlanned)
	content := r.Objective
	if !memory.Blank(r.Hypothesis) {
		content += "\nHypothesis: " + r.Hypothesis
	}
	return w.create(ctx, r.Key, api.Hashed(r), content, r.RecordFiling)
}

func updateExperiment(ctx context.Context, c host.Call, r api.UpdateExperimentRequest) (api.Change, error) {
	return experimentWrite(c, r.ExperimentFields).update(ctx, r.Key, r, r.ID)
}

// experimentWrite names observations by their keys and sessions by their ids. A link would outlast them.
func experimentWrite(c host.Call, f api.ExperimentFields) *structuredWrite {
	w := &structuredWrite{
		Call: c, typ: memory.TypeExperiment,
		references: map[string][]int64{memory.TypeArtifact: f.ArtifactIDs, memory.TypeEvidence: f.EvidenceIDs},
		fields: map[string]any{
			"status": f.Status, "result": f.Result, "conclusion": f.Conclusion, "follow_up": f.FollowUp, "environment": f.Environment,
			"toolchain": f.Toolchain, "source_revision": f.SourceRevision, "commands": f.Commands, "inputs": f.Inputs,
		},
	}
	w.more = func(snapshot *corpus.Snapshot, old memory.Metadata, _ time.Time) (map[string]any, error) {
		keys, sessions := old.Texts("observation_keys"), old.Texts("session_ids")
		for _, id := range f.ObservationIDs {
			m, err := findObservation(c, snapshot, id)
			if err != nil {
				return nil, err
			}
			keys, sessions = append(keys, m.Observation().Key), append(sessions, m.Metadata.SessionID())
		}
		for _, id := range f.SessionIDs {
			session, err := findSession(c, snapshot, id)
			if err != nil {
				return nil, err
			}
			sessions = append(sessions, session.id())
		}
		distinct := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
		return map[string]any{"observation_keys": distinct(keys), "session_ids": distinct(sessions)}, nil
	}
	return w
}

func saveArtifact(ctx context.Context, c host.Call, r api.ArtifactRequest) (_ api.Change, err error) {
	w := &structuredWrite{
		Call: c, typ: memory.TypeArtifact, references: map[string][]int64{memory.TypeExperiment: {r.ExperimentID}},
		fields: map[string]any{"name": r.Name, "kind": r.Kind, "path": r.Path, "uri": r.URI},
	}
	if r.Digest != "" {
		if w.fields["digest"], err = memory.ParseDigest(r.Digest); err != nil {
			return api.Change{}, err
		}
	}
	return w.create(ctx, r.Key, api.Hashed(r), paragraphs(r.Name, r.Path, r.URI), r.RecordFiling)
}

func saveEvidence(ctx context.Context, c host.Call, r api.EvidenceRequest) (api.Change, error) {
	w := &structuredWrite{
		Call: c, typ: memory.TypeEvidence, references: map[string][]int64{memory.TypeArtifact: {r.ArtifactID}, memory.TypeExperiment: {r.ExperimentID}},
		fields: map[string]any{"kind": r.Kind, "claim": r.Claim, "locator": r.Locator},
	}
	return w.create(ctx, r.Key, api.Hashed(r), cmp.Or(paragraphs(r.Claim, r.Content), paragraphs(r.Kind, r.Locator)), r.RecordFiling)
}

// verifyEvidence checks nothing itself. It records who says that they have, after the earlier verifications.
func verifyEvidence(ctx context.Context, c host.Call, r api.VerifyRequest) (api.Change, error) {
	if memory.Blank(r.Method) {
		return api.Change{}, memory.Invalid("verification_method", "must not be blank")
	}
	verifier := cmp.Or(c.Caller.Name(), "(unnamed)")
	w := &structuredWrite{Call: c, typ: memory.TypeEvidence}
	if r.Verifier != "" && r.Verifier != verifier {
		w.warnings = []string{"verifier is ignored; the verifier is always the caller"}
	}
	w.more = func(_ *corpus.Snapshot, old memory.Metadata, now time.Time) (map[string]any, error) {
		earlier, _ := old.Fields()["verifications"].([]any)
		if len(earlier) >= maxVerifications {
			return nil, fmt.Errorf("%w: evidence %d has %d verifications, which is the limit; save it anew", api.ErrConflict, r.ID, len(earlier))
		}
		return map[string]any{"verifications": append(earlier, map[string]any{
			"verifier": verifier, "verification_method": r.Method, "result": r.Result, "verified_at": now.Format(time.RFC3339Nano),
		})}, nil
	}
	return w.update(ctx, r.Key, r, r.ID)
}

func expandExperiment(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.MemoryRequest) (api.ExpandedExperiment, error) {
	m, err := findStructured(c, snapshot, memory.TypeExperiment, r.ID)
	if err != nil {
		return api.ExpandedExperiment{}, err
	}
	evidence := linkedOfType(c, snapshot, memory.TypeEvidence, m)
	expanded := api.ExpandedExperiment{
		Experiment: showLinked(c, snapshot, m), Evidence: showEach(c, evidence), Observations: []api.Observation{}, Sessions: []api.Session{},
		Artifacts: showEach(c, linkedOfType(c, snapshot, memory.TypeArtifact, append(evidence, m)...)),
	}
	keys := m.Metadata.Texts("observation_keys")
	for _, id := range m.Metadata.Texts("session_ids") {
		for _, session := range sessionsAmong(c, snapshot.ActivityOf(id), "") {
			expanded.Sessions = append(expanded.Sessions, session.show())
			expanded.Observations = append(expanded.Observations,
				slices.DeleteFunc(session.entries(), func(o api.Observation) bool { return !slices.Contains(keys, o.Key) })...)
		}
	}
	return expanded, nil
}

// linkedOfType returns the live structured memories of that type that are linked to any of those, in either direction, by id.
func linkedOfType(c host.Call, snapshot *corpus.Snapshot, typ string, from ...*memory.Memory) []*memory.Memory {
	found := map[int64]*memory.Memory{}
	for _, m := range from {
		for _, link := range readableLinks(c, snapshot, m.ID) {
			if other := snapshot.Get(link.Other(m.ID)); other.Is(typ) && other.State() == memory.Active {
				found[other.ID] = other
			}
		}
	}
	return api.Each(slices.Sorted(maps.Keys(found)), snapshot.Get)
}
