// Package filesync makes a store's documents match Markdown files and folders. It works through an api.Client, and
// keeps no state of its own: each document names the folder that it came from, and has the hash of its text.
package filesync

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
)

// A Sync is a set of paths, and how to store their files.
type Sync struct {
	Client api.Client
	// Paths are files and folders, as the user spelled them.
	Paths []string
	// Project, if given, confines the sync: documents of other projects are neither seen nor changed.
	Project        string
	Tags, Subjects []string
	// Origin says where the files of a directory come from, for the choice of their project.
	Origin func(dir string) api.Origin

	DryRun bool
	// Force allows retiring most of a folder's documents.
	Force bool
	// Adopt allows replacing a document that has a file's key, but came from elsewhere.
	Adopt bool

	// Progress, if not nil, is told of each document that was written or retired. Its calls do not overlap.
	Progress func(done, total int)

	// visit, if not nil, is told of each directory before it is read.
	visit func(dir string)
}

// An Action is what became of a path.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	Retired   Action = "retired"
	Skipped   Action = "skipped"
	Failed    Action = "failed"
)

// An Outcome is what became of one file, or of a folder that failed as a whole.
type Outcome struct {
	Action  Action `json:"action"`
	Path    string `json:"path"`
	Key     string `json:"key,omitempty"`
	Project string `json:"project,omitempty"`
	Reason  string `json:"reason,omitempty"`

	Fragments *Fragments `json:"fragments,omitempty"`
	Redacted  []string   `json:"redacted,omitempty"`
	Warnings  []string   `json:"warnings,omitempty"`
}

// Fragments counts what became of the passages of a file that was sent.
type Fragments struct {
	Added      int `json:"added"`
	Unchanged  int `json:"unchanged"`
	Superseded int `json:"superseded"`
	Retired    int `json:"retired"`
}

// A Report counts the outcomes of a sync, and lists by path all but the unchanged files.
type Report struct {
	Added     int       `json:"added"`
	Updated   int       `json:"updated"`
	Unchanged int       `json:"unchanged"`
	Retired   int       `json:"retired"`
	Skipped   int       `json:"skipped"`
	Failed    int       `json:"failed"`
	Files     []Outcome `json:"files"`
	DryRun    bool      `json:"dry_run,omitempty"`
}

// Changed reports whether any document was written or retired, or in a dry run would have been.
func (r Report) Changed() bool { return r.Added+r.Updated+r.Retired > 0 }

func (r *Report) add(o Outcome) {
	counts := map[Action]*int{Added: &r.Added, Updated: &r.Updated, Unchanged: &r.Unchanged, Retired: &r.Retired, Skipped: &r.Skipped, Failed: &r.Failed}
	*counts[o.Action]++
	if o.Action != Unchanged {
		r.Files = append(r.Files, o)
	}
}

// Run syncs once. What is wrong with one file or folder is in the report, and stops no other. An error is one that
// would meet them all, such as a store that is down; the report then has what was done before it.
func (s Sync) Run(ctx context.Context) (Report, error) {
	s.Client = unhurried{s.Client}
	p := &pass{Sync: s, report: Report{Files: []Outcome{}, DryRun: s.DryRun}}
	err := p.plan(ctx)
	if err == nil {
		err = p.apply(ctx)
	}
	slices.SortStableFunc(p.report.Files, func(a, b Outcome) int { return strings.Compare(a.Path, b.Path) })
	return p.report, err
}

// unhurried waits out a rate limit for as long as it takes, since a folder may have more files than a minute allows.
type unhurried struct{ api.Client }

func (c unhurried) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	for {
		err := c.Client.Do(ctx, op, request, reply)
		if api.CodeOf(err) != api.Admission {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(max(api.ErrorOf(err).RetryAfter, 1)) * time.Second):
		}
	}
}

// isAboutFile reports whether a refusal leaves hope for the other files.
func isAboutFile(err error) bool {
	return slices.Contains([]api.Code{api.BadRequest, api.PayloadTooLarge, api.Forbidden, api.StateConflict, api.ModuleFailed, api.NotFound}, api.CodeOf(err))
}
