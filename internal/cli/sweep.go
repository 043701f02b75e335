package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/service"
)

type sweepCmd struct {
	OlderThan  *age `placeholder:"AGE" help:"How old a dead import must be (10m)."`
	UndoWindow *age `placeholder:"AGE" help:"How long what a replace displaced is kept for --undo (7d)."`
}

func (*sweepCmd) Help() string {
	return `It removes what dead imports left behind, and replaced contents that are past their undo window.
It never touches a running import, or anything that the store shows.

Examples:

	memweir sweep
	memweir sweep --older-than 0 --undo-window 1d`
}

func (c *sweepCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{}, func(w workspace) error {
		swept, err := w.Sweep(ctx, w.caller, w.store, service.SweepRequest{
			ImportAge: (*time.Duration)(c.OlderThan), UndoWindow: (*time.Duration)(c.UndoWindow),
		})
		if err != nil {
			return err
		}
		return in.print(swept, func(w io.Writer) {
			fmt.Fprintf(w, "Swept %s and %s: %s.\n",
				counted(swept.Imports, "dead import"), counted(swept.Generations, "replaced generation"), counted(swept.Rows, "row"))
		})
	})
}

// An age is a duration that is not negative, and may begin with days.
type age time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *age) UnmarshalText(text []byte) error {
	d, err := dates.Duration(string(text))
	*a = age(d)
	return err
}
