package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/config"
)

type initCmd struct{}

func (initCmd) Help() string {
	return `Stores that exist are left as they are. Only the built-in default store is ever created without this command.

Examples:

	memweir init
	MEMWEIR_DATABASES='{"team": "/srv/team.db"}' memweir init`
}

type initResult struct {
	Store   string `json:"store"`
	Created bool   `json:"created"`
}

// Run goes on after a failure, so that one bad store does not hold up the others.
func (initCmd) Run(ctx context.Context, in *invocation) error {
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	stores, err := in.someStores(cfg)
	if err != nil {
		return err
	}
	var results []initResult
	var failures error
	for _, settings := range stores {
		created, err := initStore(ctx, settings)
		if failures = errors.Join(failures, err); err == nil {
			results = append(results, initResult{settings.Name, created})
		}
	}
	if failures != nil && in.JSON {
		return failures
	}
	return errors.Join(failures, in.print(map[string]any{"stores": results}, func(w io.Writer) {
		for _, result := range results {
			if result.Created {
				fmt.Fprintf(w, "Created the store %s\n", result.Store)
			} else {
				fmt.Fprintf(w, "The store %s is up to date\n", result.Store)
			}
		}
	}))
}

func initStore(ctx context.Context, settings config.Store) (created bool, err error) {
	st, err := openStore(settings)
	if err != nil {
		return false, err
	}
	created, err = st.Init(ctx)
	if err = errors.Join(err, st.Close()); err != nil {
		return false, fmt.Errorf("set up the store %s: %w", settings.Name, err)
	}
	return created, nil
}
