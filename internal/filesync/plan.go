package filesync

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/markdown"
	"github.com/memweir/memweir/internal/memory"
)

const pageSize = 10_000

// A pass is one run of a sync. It plans everything before it changes anything.
type pass struct {
	Sync
	report Report

	// The live documents, as listed at the start.
	byFolder, byKey map[string][]api.Document

	puts     []*put
	claimed  map[string][]*put // by key
	removals []removal
}

// A put sends one file.
type put struct {
	source  *source
	path    string
	request api.StoreDocumentRequest
	sha256  string
	// own are the documents that the file had. Those under another key are retired once it is stored.
	own []api.Document

	stored *api.StoredDocument // nil until then
}

// A removal retires one document.
type removal struct {
	source   *source
	path     string
	document api.Document
	// heir, if not nil, has the file's text under its present key. The document stays unless that is stored.
	heir   *put
	reason string
}

func (p *pass) plan(ctx context.Context) error {
	var sources []source
	for _, given := range p.Paths {
		if s, err := resolve(given); err != nil {
			p.report.add(Outcome{Action: Failed, Path: given, Reason: cause(err)})
		} else {
			sources = append(sources, s)
		}
	}
	if err := p.list(ctx); err != nil {
		return err
	}
	synced := map[string]bool{}
	for folder := range p.byFolder {
		synced[folder] = folder != ""
	}
	var all []*put
	held := map[int64]*source{} // by root
	for _, s := range distinct(sources) {
		s.locate(synced)
		own := s.documents(p.byFolder)
		for _, documents := range own {
			for _, d := range documents {
				held[d.RootID] = &s
			}
		}
		all = append(all, p.compare(ctx, &s, own)...)
	}
	p.claimed = map[string][]*put{}
	for _, u := range all {
		if err := p.admit(ctx, u, held); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (p *pass) list(ctx context.Context) error {
	p.byFolder, p.byKey = map[string][]api.Document{}, map[string][]api.Document{}
	for request := (api.DocumentsRequest{Project: p.Project, Limit: pageSize}); ; {
		page, err := api.ListDocuments.Call(ctx, p.Client, request)
		if err != nil {
			return err
		}
		for _, d := range page.Documents {
			p.byFolder[d.Folder], p.byKey[d.Key] = append(p.byFolder[d.Folder], d), append(p.byKey[d.Key], d)
		}
		if request.Cursor = string(page.NextCursor); request.Cursor == "" {
			return nil
		}
	}
}

// compare sets a source's files beside its documents. It plans the removals, and returns what is to be sent.
func (p *pass) compare(ctx context.Context, s *source, own map[string][]api.Document) (puts []*put) {
	found := s.walk(p.visit)
	for path, err := range found.unread {
		p.fail(s, path, cause(err))
	}
	for _, path := range found.links {
		p.report.add(Outcome{Action: Skipped, Path: s.spell(path), Reason: "it is a symbolic link, which is followed only if it is named as a path"})
	}
	template, gone, unchanged := p.template(s), maps.Clone(own), 0
	var removals []removal
	for _, path := range found.files {
		if ctx.Err() != nil {
			return nil
		}
		delete(gone, path)
		text, err := readText(path)
		if err != nil {
			p.fail(s, path, cause(err))
			continue
		}
		for _, u := range p.putsOf(s, path, text, template, own[path]) {
			if len(u.own) == 1 && u.matches(u.own[0]) { // Of several, only the store knows which is the caller's, and which a copy.
				u.stored = &api.StoredDocument{Document: u.own[0]}
				unchanged++
			} else {
				puts = append(puts, u)
			}
			for _, d := range u.own {
				removals = append(removals, removal{s, path, d, u, "it has another key or project now"})
			}
		}
	}
	lost := removalsOf(s, gone, found, puts)
	if losses, total := countLosses(lost), countDocuments(own); 2*losses > total && !p.Force {
		p.fail(s, s.path, fmt.Sprintf("%d of its %d documents would be retired, so it was not synced; if their files are meant to be gone, give --force", losses, total))
		return nil
	}
	p.report.Unchanged += unchanged
	p.removals = slices.Concat(p.removals, removals, lost)
	return puts
}

// template is what the requests for a source's files have in common. New files join the project that most of the folder is in.
func (p *pass) template(s *source) api.StoreDocumentRequest {
	request := api.StoreDocumentRequest{
		Project: p.Project, Tags: p.Tags, Folder: s.folder, DryRun: p.DryRun, Origin: p.Origin(s.root), Sharing: api.Sharing{Subjects: p.Subjects},
	}
	for project, siblings := range byProject(p.byFolder[s.folder]) {
		if 2*len(siblings) > len(p.byFolder[s.folder]) {
			request.DefaultProjects = nil
			if project != "" {
				request.DefaultProjects = []string{project}
			}
		}
	}
	return request
}

// putsOf returns one put for each project that has the file, and one in all for a new file.
func (p *pass) putsOf(s *source, path, text string, request api.StoreDocumentRequest, own []api.Document) (puts []*put) {
	request.DocumentKey, request.Content = s.keyOf(path), text
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	if len(own) == 0 {
		return []*put{{source: s, path: path, request: request, sha256: hash}}
	}
	projects := byProject(own)
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		request.Project, request.DefaultProjects = project, nil
		puts = append(puts, &put{source: s, path: path, request: request, sha256: hash, own: projects[project]})
	}
	return puts
}

// matches reports whether a document is already as the put would leave it.
func (u *put) matches(d api.Document) bool {
	r := u.request
	if d.Key != r.DocumentKey || d.Folder != r.Folder || d.SHA256 != u.sha256 || !hasAll(d.Tags, r.Tags) {
		return false
	}
	if r.Subjects != nil && (!hasAll(d.Subjects, r.Subjects) || !hasAll(r.Subjects, d.Subjects)) {
		return false
	}
	tags := memory.OwnTags(d.Tags, memory.TypeDocumentRoot, string(d.Project))
	return hasAll(r.Tags, tags) || hasAll(slices.Concat(r.Tags, markdown.Read(r.Content).Tags), tags)
}

func hasAll(have, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(have, name) })
}

// removalsOf plans for the documents whose files were not found. A new file with the same text is the same file, renamed.
func removalsOf(s *source, gone map[string][]api.Document, found tree, puts []*put) (removals []removal) {
	arrived := map[string]*put{}
	for _, u := range puts {
		if len(u.own) == 0 {
			arrived[u.sha256] = u
		}
	}
	for _, path := range slices.Sorted(maps.Keys(gone)) {
		if found.mayHold(path) {
			continue
		}
		for _, d := range gone[path] {
			r := removal{source: s, path: path, document: d, heir: arrived[d.SHA256]}
			if r.heir != nil {
				r.reason = "it is now " + s.spell(r.heir.path)
			}
			removals = append(removals, r)
		}
	}
	return removals
}

func countLosses(removals []removal) (n int) {
	for _, r := range removals {
		if r.heir == nil {
			n++
		}
	}
	return n
}

func countDocuments(byPath map[string][]api.Document) (n int) {
	for _, documents := range byPath {
		n += len(documents)
	}
	return n
}

func byProject(documents []api.Document) map[string][]api.Document {
	groups := map[string][]api.Document{}
	for _, d := range documents {
		groups[string(d.Project)] = append(groups[string(d.Project)], d)
	}
	return groups
}

func (p *pass) fail(s *source, path, reason string) {
	p.report.add(Outcome{Action: Failed, Path: s.spell(path), Reason: reason})
}
