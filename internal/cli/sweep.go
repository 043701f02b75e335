package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
)

type sweepCmd struct {
	OlderThan  *age `placeholder:"AGE" help:"How old a dead import must be (10m)."`
	UndoWindow *age `placeholder:"AGE" help:"How long what a replace displaced is kept for --undo (7d)."`
}

func (*sweepCmd) Help() string {
	return `It removes what dead imports left behind, replaced contents that are past their undo window, and old observations.
It never touches a running import, or anything that the store shows.

Examples:

	memweir sweep
	memweir sweep --older-than 0 --undo-window 1d`
}

func (c *sweepCmd) Run(ctx context.Context, in *invocation) error {
	request := api.SweepRequest{ImportAgeSeconds: c.OlderThan.seconds(), UndoWindowSeconds: c.UndoWindow.seconds()}
	return ask(ctx, in, app.Needs{}, api.Sweep, request, func(w io.Writer, swept api.Swept) {
		fmt.Fprintf(w, "Swept %s and %s: %s.\n",
			counted(swept.Imports, "dead import"), counted(swept.Generations, "replaced generation"), counted(swept.Rows, "row"))
	})
}
