package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/contract"
)

type contractCmd struct {
	Validate contractValidateCmd `cmd:"" help:"Check the frozen contract files, offline."`
	Live     contractLiveCmd     `cmd:"" help:"Check a running server against the v1 contract."`
}

func (*contractCmd) Help() string {
	return `Examples:

	memweir contract validate
	memweir contract live --base http://127.0.0.1:8920 --token-file ci.token`
}

type contractValidateCmd struct {
	Dir string `arg:"" optional:"" help:"A checkout, its contracts directory, or a copy of one contract."`
}

func (*contractValidateCmd) Help() string {
	return `Without a directory it checks ./contracts in a checkout, and elsewhere the copy in this binary.

Examples:

	memweir contract validate
	memweir contract validate vendor/memora-api/v1`
}

func (c *contractValidateCmd) Run(in *invocation) error {
	result, err := contract.Validate(c.Dir)
	if err != nil {
		return usageError{err}
	}
	return printVerdict(in, result, result.String(), result.OK, "the contract files are not as they were frozen")
}

type contractLiveCmd struct {
	Base    string        `placeholder:"URL" help:"The server's URL, before /api/v1. --server is the same."`
	Write   bool          `help:"Check absorb too, which leaves two small memories in the store."`
	Project string        `placeholder:"NAME" help:"The project to use (the first declared one, or contract-check)."`
	Timeout time.Duration `default:"10s" help:"How long to wait for each answer."`
}

func (*contractLiveCmd) Help() string {
	return `It works on any server that claims memora-api/v1, and exits 1 if a check fails. The store is default, unless --store names another.

Examples:

	memweir contract live --base http://127.0.0.1:8920 --token-file ci.token
	memweir contract live --base http://127.0.0.1:8920 --store scratch --token-file ci.token --write`
}

func (c *contractLiveCmd) Run(ctx context.Context, in *invocation) error {
	if c.Base = cmp.Or(c.Base, in.Server); c.Base == "" || in.TokenFile == "" {
		return usageError{errors.New("give --base and --token-file (see `memweir contract live --help`)")}
	}
	store, err := in.storeName()
	if err != nil {
		return err
	}
	target := contract.Target{Base: c.Base, Store: cmp.Or(store, config.DefaultStore), TokenFile: in.TokenFile, Project: c.Project, Write: c.Write, Timeout: c.Timeout}
	report, err := contract.Live(ctx, target, func(check contract.Check) {
		if !in.JSON {
			fmt.Fprintln(in.stdout, check)
		}
	})
	if err != nil {
		return usageError{err}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return printVerdict(in, report, report.Summary(), report.OK, "the server did not pass the contract's checks")
}
