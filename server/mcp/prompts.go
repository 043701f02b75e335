package mcp

import (
	"cmp"
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	recallTokens, handoffTokens = 2000, 1500
	// queryChars is the most that a pack takes of a task.
	queryChars = 2000
)

// A promptTemplate is one message from the user, which has stored text only between the markers that call it data.
type promptTemplate struct {
	sdk.Prompt
	write func(s Session, ctx context.Context, arguments map[string]string) (string, error)
}

var prompts = []promptTemplate{
	{sdk.Prompt{Name: "recall_context", Description: "Bring in what is known about a task", Arguments: []*sdk.PromptArgument{
		{Name: "task_description", Description: "The task, in plain words", Required: true}, {Name: "project"},
	}}, Session.recallPrompt},
	{sdk.Prompt{Name: "session_handoff", Description: "Pick up where a recorded session left off", Arguments: []*sdk.PromptArgument{
		{Name: "session_id", Description: "Its id, or the start of it. Without it, the last session"}, {Name: "project"},
	}}, Session.handoffPrompt},
}

func (b toolbox) addPrompts(server *sdk.Server) {
	for _, p := range prompts {
		server.AddPrompt(&p.Prompt, func(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			message, err := inSession(ctx, func(s Session) (string, error) { return p.write(s, ctx, request.Params.Arguments) })
			if err != nil {
				return nil, b.protocolError(ctx, p.Name, err)
			}
			return &sdk.GetPromptResult{Description: p.Description, Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: message}}}}, nil
		})
	}
}

func (s Session) recallPrompt(ctx context.Context, arguments map[string]string) (string, error) {
	task := arguments["task_description"]
	if memory.Blank(task) {
		return "", memory.Invalid("task_description", "is required")
	}
	pack, err := api.GetContext.Call(ctx, s.Client, api.ContextRequest{
		Query: fmt.Sprintf("%.*s", queryChars, task), Format: api.FormatText, BudgetTokens: recallTokens, Filter: api.Filter{Project: arguments["project"]},
	})
	return fmt.Sprintf("The task: %s\n\nThis is what memory holds about it. Mind its warnings and dead ends.\n\n%s", task, *cmp.Or(pack.Text, new(""))), err
}

func (s Session) handoffPrompt(ctx context.Context, arguments map[string]string) (string, error) {
	handoff, err := s.findHandoff(ctx, api.HandoffRequest{Session: arguments["session_id"], Project: arguments["project"], BudgetTokens: handoffTokens})
	if handoff.Text == "" {
		return noSession, err
	}
	return "This is the record of an earlier session. Check it against the files, and tell me where the work stands.\n\n" + handoff.Text, err
}
