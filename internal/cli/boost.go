package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
)

type boostCmd struct {
	ID memoryID     `arg:"" help:"The memory's id."`
	By signedNumber `default:"0.5" aliases:"amount" placeholder:"AMOUNT" help:"How much to add; 0.5 by default. A negative amount takes a boost back."`
	keyFlag
}

func (*boostCmd) Help() string {
	return `Boosts add up, to at most 100. A boosted memory is listed first, and ranks higher in a pack that it bears on.

Examples:

	memweir boost 7
	memweir boost 7 --by 2
	memweir boost 7 --by -2.5`
}

func (c *boostCmd) Run(ctx context.Context, in *invocation) error {
	request := api.BoostRequest{Key: c.IdempotencyKey, ID: int64(c.ID), Amount: new(float64(c.By))}
	return call(ctx, in, app.Needs{}, api.Boost, request, func(change api.Change) error {
		return in.print(reportChange(change), func(w io.Writer) {
			what := "boosted"
			if !change.Changed {
				what = "unchanged"
			} else if c.By < 0 {
				what = "lowered"
			}
			showEvent(w, what, change.Memory.Memory, fmt.Sprintf("its boost is %g", change.Memory.Boost))
			showRemarks(w, change)
		})
	})
}

// A signedNumber is a flag's value that may start with a dash, which the parser would take for another flag.
type signedNumber float64

// Decode implements kong.MapperValue.
func (n *signedNumber) Decode(ctx *kong.DecodeContext) error {
	text := ctx.Scan.Pop().String()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("must be a number, such as 0.5 or -2, not %.40q", text)
	}
	*n = signedNumber(value)
	return nil
}
