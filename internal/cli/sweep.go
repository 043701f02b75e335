package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"time"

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

var leadingDays = regexp.MustCompile(`^(?:(\d[\d.]*)d)?(\d.*)?$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *age) UnmarshalText(text []byte) error {
	if parts := leadingDays.FindStringSubmatch(string(text)); parts != nil && len(text) > 0 {
		hourPerDay, daysErr := time.ParseDuration("0" + parts[1] + "h")
		rest, restErr := time.ParseDuration(cmp.Or(parts[2], "0"))
		if daysErr == nil && restErr == nil && hourPerDay <= (math.MaxInt64-rest)/24 {
			*a = age(24*hourPerDay + rest)
			return nil
		}
	}
	return fmt.Errorf("%q is not an age such as 90s, 10m, 12h or 7d", text)
}
