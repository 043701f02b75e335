package filesync

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
)

const ownProjectAdvice = "give each a project of its own with --project"

// admit adds a put to the plan, unless it would overwrite what came from elsewhere.
// held names the source of each document that belongs to one of this pass, by its root.
func (p *pass) admit(ctx context.Context, u *put, held map[int64]*source) error {
	key := u.request.DocumentKey
	holders := slices.DeleteFunc(slices.Clone(p.byKey[key]), func(d api.Document) bool { return held[d.RootID] == u.source })
	rivals := slices.DeleteFunc(slices.Clone(p.claimed[key]), func(other *put) bool { return other.source == u.source })
	verdict, err := Outcome{}, error(nil)
	if len(holders)+len(rivals) > 0 {
		verdict, err = p.contest(ctx, u, holders, rivals, held)
	}
	switch {
	case isAboutFile(err):
		p.fail(u.source, u.path, err.Error())
	case err != nil:
		return err
	case verdict.Action == Unchanged:
		u.stored = &api.StoredDocument{Document: api.Document{Key: key, Project: api.NullString(verdict.Project)}}
		p.report.add(verdict)
	case verdict.Action == Failed:
		p.fail(u.source, u.path, verdict.Reason)
	default:
		p.puts, p.claimed[key] = append(p.puts, u), append(p.claimed[key], u)
	}
	return nil
}

// contest sets a put against the documents and the earlier puts that have its key. The outcome is empty if it may go ahead.
func (p *pass) contest(ctx context.Context, u *put, holders []api.Document, rivals []*put, held map[int64]*source) (Outcome, error) {
	project, err := p.projectOf(ctx, u)
	if err != nil {
		return Outcome{}, err
	}
	refuse := func(format string, args ...any) (Outcome, error) {
		return Outcome{Action: Failed, Reason: fmt.Sprintf(format, args...)}, nil
	}
	for _, rival := range rivals {
		switch theirs, err := p.projectOf(ctx, rival); {
		case err != nil && !isAboutFile(err):
			return Outcome{}, err
		case err != nil || theirs != project:
		case rival.sha256 == u.sha256:
			return Outcome{Action: Unchanged, Project: project}, nil
		default:
			return refuse("%s has the same key; sync the folder that holds both, or %s", rival.source.spell(rival.path), ownProjectAdvice)
		}
	}
	if slices.ContainsFunc(u.own, func(d api.Document) bool { return d.Key == u.request.DocumentKey && string(d.Project) == project }) {
		return Outcome{}, nil
	}
	for _, d := range byProject(holders)[project] {
		switch other, same := held[d.RootID], d.SHA256 == u.sha256; {
		case other != nil && p.retires(d):
		case other != nil && same: // Two folders of one command would take it from each other at each run.
			return Outcome{Action: Unchanged, Project: project}, nil
		case other != nil:
			return refuse("%s has a file with the same key; sync the folder that holds both, or %s", other.given, ownProjectAdvice)
		case p.Adopt:
		case d.Folder == "" && same: // It stays the API's, so that no sync ever retires it.
			return Outcome{Action: Unchanged, Project: project}, nil
		case d.Folder == "":
			return refuse("its key holds another text, which no sync stored; replace that with --adopt, or %s", ownProjectAdvice)
		case !same && !u.source.isGone(d.Folder):
			return refuse("its key holds another text, from %s; replace that with --adopt, or %s", d.Folder, ownProjectAdvice)
		}
	}
	return Outcome{}, nil
}

// retires reports whether a document's file is gone, and the plan is to retire it.
func (p *pass) retires(d api.Document) bool {
	return slices.ContainsFunc(p.removals, func(r removal) bool { return r.document.RootID == d.RootID && r.heir == nil })
}

// projectOf asks the store where a put would land, since its rules and defaults have a say.
func (p *pass) projectOf(ctx context.Context, u *put) (string, error) {
	if u.request.Project != "" {
		return u.request.Project, nil
	}
	trial := u.request
	trial.DryRun = true
	stored, err := api.StoreDocument.Call(ctx, p.Client, trial)
	return string(stored.Project), err
}
