package cli

import (
	"slices"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/api"
)

// keyFlag lets a write be retried.
type keyFlag struct {
	IdempotencyKey string `placeholder:"KEY" help:"Makes a repeat of this command change nothing more."`
}

// withUsableKey keeps an error from advising a flag that the command does not have.
func withUsableKey(parsed *kong.Context, err error) error {
	if slices.ContainsFunc(parsed.Flags(), func(flag *kong.Flag) bool { return flag.Name == "idempotency-key" }) {
		return err
	}
	return api.WithKey(err, "")
}
