package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/terminal"
)

const noSessions = "No sessions. `memweir connect AGENT --with-hooks --observe` records them."

type sessionsCmd struct {
	Project string `short:"p" placeholder:"NAME" help:"Only this project's."`
	Limit   limit  `short:"n" default:"20" help:"How many to show."`
}

func (*sessionsCmd) Help() string {
	return `Examples:

	memweir sessions
	memweir sessions --project shop --json`
}

func (c *sessionsCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.ListSessions, api.SessionsRequest{Project: c.Project, Limit: int(c.Limit)}, func(w io.Writer, found api.Sessions) {
		if found.Total == 0 {
			in.note("%s", noSessions)
			return
		}
		terminal.Table(w, []string{"SESSION", "AGENT", "PROJECT", "LAST ACTIVE", "STATUS", "OBSERVATIONS", "FIRST PROMPT"}, api.Each(found.Sessions, func(s api.Session) []string {
			return []string{s.ID, s.Agent, string(s.Project), terminal.Time(s.LastAt), s.Status, fmt.Sprint(s.Observations), terminal.Excerpt(s.FirstPrompt)}
		}))
		in.noteShown(len(found.Sessions), found.Total)
	})
}

func (in *invocation) noteShown(shown, total int) {
	if shown < total {
		in.note("%d of %d; raise --limit for more.", shown, total)
	}
}

type timelineCmd struct {
	Session string `arg:"" help:"The session's id, or the start of it."`
}

func (*timelineCmd) Help() string {
	return `Examples:

	memweir timeline 3f2a
	memweir timeline 3f2a --json`
}

func (c *timelineCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.GetTimeline, api.TimelineRequest{Session: c.Session}, func(w io.Writer, timeline api.Timeline) {
		for _, o := range timeline.Observations {
			showObservation(w, "", o)
		}
		if timeline.Session.Capped {
			in.note("The session was full. Of what came later, only what a hand-off needs is kept.")
		}
	})
}

func showObservation(w io.Writer, session string, o api.Observation) {
	fmt.Fprintf(w, "%s  %s%-7s  %s\n", terminal.Time(o.At), session, o.Kind, terminal.Line(o.TextWithFiles()))
	if o.Error != "" {
		fmt.Fprintf(w, "    %s\n", terminal.Line(o.Error))
	}
}

type fileHistoryCmd struct {
	Path    string `arg:"" help:"A file or a folder: from here, from the repository's root, or absolute. It need not exist any more."`
	Project string `short:"p" placeholder:"NAME" help:"Only this project's sessions. By default this repository's, if it has any."`
	Limit   limit  `short:"n" default:"50" help:"How many observations to show."`
}

func (*fileHistoryCmd) Help() string {
	return `Examples:

	memweir file-history src/cart.go
	memweir file-history . --limit 200`
}

func (c *fileHistoryCmd) Run(ctx context.Context, in *invocation) error {
	paths, dir, err := recordedPaths(c.Path)
	if err != nil {
		return err
	}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		request := api.FileHistoryRequest{Paths: paths, Project: in.sessionProject(ctx, store, c.Project, dir), Limit: int(c.Limit)}
		history, err := api.GetFileHistory.Call(ctx, store, request)
		if err != nil {
			return err
		}
		return in.print(history, func(w io.Writer) {
			for _, o := range history.Observations {
				showObservation(w, terminal.Line(fmt.Sprintf("%.13s", o.Session))+"  ", o)
			}
			if in.noteShown(len(history.Observations), history.Total); history.Total == 0 {
				in.note("No recorded session names %s.", terminal.Line(paths[0]))
			}
		})
	})
}

// recordedPaths returns how sessions may have recorded a path, and the nearest folder of it that exists.
func recordedPaths(typed string) (paths []string, dir string, err error) {
	absolute, err := filepath.Abs(typed)
	if err != nil {
		return nil, "", err
	}
	dir, below := absolute, ""
	for info, err := os.Stat(dir); (err != nil || !info.IsDir()) && dir != filepath.Dir(dir); info, err = os.Stat(dir) {
		dir, below = filepath.Dir(dir), filepath.Join(filepath.Base(dir), below)
	}
	paths = []string{absolute}
	top, _, inRepository := hints.Repository(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && inRepository {
		if relative, err := filepath.Rel(top, filepath.Join(resolved, below)); err == nil {
			paths[0] = relative
		}
	}
	if _, err := os.Lstat(absolute); (err != nil || !inRepository) && filepath.IsLocal(typed) { // It may be spelled from the root.
		paths = append(paths, typed)
	}
	return api.Each(paths, filepath.ToSlash), dir, nil
}

// sessionProject returns the given project, or else that of an agent which works in dir, if it has sessions. "" is every project.
func (in *invocation) sessionProject(ctx context.Context, store api.Client, given, dir string) string {
	if given != "" {
		return given
	}
	for _, project := range []string{strings.TrimSpace(in.getenv("MEMWEIR_PROJECT")), hints.Here(dir).Project} {
		if project == "" {
			continue
		}
		if found, err := api.ListSessions.Call(ctx, store, api.SessionsRequest{Project: project, Limit: 1}); err == nil && found.Total > 0 {
			return project
		}
	}
	return ""
}

type handoffCmd struct {
	Session      string `arg:"" optional:"" help:"The session's id, or the start of it. Without it, the last one."`
	Project      string `short:"p" placeholder:"NAME" help:"The last session of this project. By default this repository's, if it has any."`
	BudgetTokens int    `default:"1500" placeholder:"N" help:"The most tokens of text."`
}

func (*handoffCmd) Help() string {
	return `It gives the goal, the files changed, what failed and was not seen to pass, and the open todos. It needs no LLM.

Examples:

	memweir handoff
	memweir handoff 3f2a --json`
}

func (c *handoffCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		request := api.HandoffRequest{Session: c.Session, Project: in.sessionProject(ctx, store, c.Project, "."), BudgetTokens: c.BudgetTokens}
		handoff, err := api.GetHandoff.Call(ctx, store, request)
		if err != nil {
			return err
		}
		return in.print(handoff, func(w io.Writer) {
			if handoff.Text == "" {
				in.note("No recorded session has anything to hand off.")
			} else {
				fmt.Fprintln(w, handoff.Text)
			}
		})
	})
}
