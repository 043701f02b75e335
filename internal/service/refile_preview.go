package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// previewTime is how long one page goes on to further memories, each of which the project rules read.
const previewTime = 2 * time.Second

// previewRefile lists the live memories for which some evidence names another project. A document is its root.
func previewRefile(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.RefilePreviewRequest) (api.RefilePreview, error) {
	after, err := parseNumberCursor[int64](r.Cursor)
	if err != nil {
		return api.RefilePreview{}, err
	}
	p := proposer{call: c, policy: c.Policy(snapshot), known: knownProjects(c, snapshot), now: memory.Timestamp(time.Now())}
	page := api.RefilePreview{Rows: []api.RefileRow{}}
	for m := range snapshot.From(after + 1) {
		switch {
		case m.State() != memory.Active || m.IsFragment() || m.IsTurn() || !c.Caller.MayRead(m):
		case page.Remaining > 0 || len(page.Rows) == r.Limit || page.Examined > 0 && (time.Since(p.now) > previewTime || ctx.Err() != nil):
			page.Remaining++
		default:
			page.Examined, after = page.Examined+1, m.ID
			if row, misfiled := p.row(m); misfiled {
				page.Rows = append(page.Rows, row)
			}
		}
	}
	if page.Remaining > 0 {
		page.NextCursor = numberCursor(after)
	}
	return page, ctx.Err()
}

// knownProjects returns those that the store declares, or else those of the live memories that the caller may read.
func knownProjects(c host.Call, snapshot *corpus.Snapshot) map[string]bool {
	known := map[string]bool{}
	for _, project := range c.Projects {
		known[project] = true
	}
	if len(known) == 0 {
		for m := range snapshot.All() {
			if m.Project != "" && m.State() == memory.Active && c.Caller.MayRead(m) {
				known[m.Project] = true
			}
		}
	}
	return known
}

type proposer struct {
	call   host.Call
	policy *host.Policy
	known  map[string]bool
	now    time.Time
}

// row proposes a project if all the evidence names the same one, and otherwise says why a human must choose.
func (p proposer) row(m *memory.Memory) (_ api.RefileRow, misfiled bool) {
	evidence, failure := p.evidence(m)
	guessed := len(evidence) == 0 && m.Project == "" && len(p.call.Projects) == 0
	if guessed { // Nothing says which tags are projects, so one with parts may be.
		evidence = tagEvidence(m, func(tag, _ string) bool { return strings.Contains(tag, "/") })
	}
	named := slices.Compact(slices.Sorted(slices.Values(api.Each(evidence, func(e api.Evidence) string { return e.Project }))))
	if failure == "" && (len(named) == 0 || slices.Equal(named, []string{m.Project})) {
		return api.RefileRow{}, false
	}
	row := api.RefileRow{ID: m.ID, Preview: preview(m), Stored: fingerprint(m), Evidence: api.OrEmpty(evidence), Status: api.RefileNeedsHuman}
	switch {
	case failure != "":
		row.Reason = failure
	case len(named) > 1:
		row.Reason = "the evidence disagrees: it names " + strings.Join(named, " and ")
	case p.call.Projects.Check("project", named[0]) != nil:
		row.Reason = p.call.Projects.Check("project", named[0]).Error()
	case guessed:
		row.Reason, row.Proposal.Project = fmt.Sprintf("there is no project %s yet, so the tag may mean something else", named[0]), &named[0]
	default:
		row.Status, row.Proposal.Project = api.RefileProposed, &named[0]
	}
	return row, true
}

// evidence also says which rule failed, if one did. Only metadata.project and a rule can name a project that is not known.
func (p proposer) evidence(m *memory.Memory) (evidence []api.Evidence, failure string) {
	fields := m.Metadata.Fields()
	if project, _ := fields["project"].(string); !memory.Blank(project) {
		evidence = append(evidence, api.Evidence{Source: "metadata.project", Project: fmt.Sprintf("%.100s", strings.ToLower(strings.TrimSpace(project)))})
	}
	if section, _ := fields["section"].(string); p.known[memory.TagProject(section)] {
		evidence = append(evidence, api.Evidence{Source: "metadata.section", Project: memory.TagProject(section)})
	}
	evidence = append(evidence, tagEvidence(m, func(_, project string) bool { return p.known[project] })...)
	unfiled := *m // as a rule sees a write
	unfiled.Project = ""
	switch project, by, _ := p.policy.Rules(&unfiled, nil, p.now); {
	case by.Verdict == absorb.VerdictFailed:
		failure = fmt.Sprintf("the project rule %s failed: %s", by.Module, by.Reason)
	case project != "":
		evidence = append(evidence, api.Evidence{Source: "rule " + by.Module, Project: project})
	}
	return evidence, failure
}

func tagEvidence(m *memory.Memory, counts func(tag, project string) bool) (evidence []api.Evidence) {
	for _, tag := range m.Tags {
		if project := memory.TagProject(tag); project != "" && counts(tag, project) {
			evidence = append(evidence, api.Evidence{Source: "tag " + tag, Project: project})
		}
	}
	return evidence
}

func preview(m *memory.Memory) string {
	if m.Document != "" {
		return "document " + m.Document
	}
	return fmt.Sprintf("%.160s", strings.Join(strings.Fields(m.Passage()), " "))
}

func fingerprint(m *memory.Memory) api.Fingerprint {
	return api.Fingerprint{
		Project:        api.NullString(m.Project),
		ContentSHA256:  fmt.Sprintf("%x", sha256.Sum256([]byte(m.Content))),
		MetadataSHA256: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%+q %s", m.Tags, m.Metadata))),
	}
}
