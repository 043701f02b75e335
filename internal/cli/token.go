package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type tokenCmd struct {
	TokensFile string `placeholder:"FILE" help:"The tokens file ($$MEMWEIR_API_TOKENS_FILE)."`

	Create tokenCreateCmd `cmd:"" help:"Make an API token and print it, once."`
	List   tokenListCmd   `cmd:"" help:"List the tokens, by hash."`
	Revoke tokenRevokeCmd `cmd:"" help:"Revoke a token."`
}

func (*tokenCmd) Help() string {
	return `A running server follows changes to the tokens file within a second.

Examples:

	memweir token create --label ci --role read
	memweir token list
	memweir token revoke ci`
}

func (c *tokenCmd) settings(in *invocation) (config.Config, error) {
	b, err := in.localSettings(config.Flags{TokensFile: c.TokensFile})
	if err == nil && b.TokensFile == "" {
		err = config.ErrNoDataDir
	}
	return b.Config, err
}

type tokenCreateCmd struct {
	Role   string `enum:"read,write,admin" default:"write" help:"What the token may do: read, write or admin."`
	Label  string `placeholder:"TEXT" help:"A name to list and revoke it by."`
	Agent  string `placeholder:"NAME" help:"Bind it to an agent, whose memories are then private."`
	Shared bool   `help:"With --agent: keep the agent's memories open to all."`
}

func (*tokenCreateCmd) Help() string {
	return `Only the token's hash is kept. Repeat --store to grant several stores.

Examples:

	memweir token create --label laptop
	(umask 077; memweir token create --role read --store team --store docs > ci.token)`
}

func (c *tokenCreateCmd) Run(in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	grant, err := c.grant(in, cfg)
	if err != nil {
		return err
	}
	token, err := auth.Create(cfg.TokensFile, grant)
	if err != nil {
		return err
	}
	result := struct {
		Token string `json:"token"`
		auth.Grant
	}{token, grant}
	return in.print(result, func(w io.Writer) {
		in.note("Made a token with the role %s on %s. It cannot be shown again.", grant.Role, strings.Join(grant.Stores, ", "))
		fmt.Fprintln(w, token)
	})
}

func (c *tokenCreateCmd) grant(in *invocation, cfg config.Config) (auth.Grant, error) {
	if c.Shared && c.Agent == "" {
		return auth.Grant{}, usageError{errors.New("--shared needs --agent")}
	}
	stores, err := in.someStores(cfg)
	if len(in.Store) == 0 { // Among several stores, a token gets only those that are named.
		_, err = in.oneStore(cfg)
	}
	return auth.Grant{
		Stores: config.StoreNames(stores), Role: memory.Role(c.Role), Agent: c.Agent, Shared: c.Shared, Label: c.Label,
	}, err
}

type tokenListCmd struct{}

func (tokenListCmd) Help() string {
	return `Examples:

	memweir token list
	memweir token list --store team --json`
}

func (tokenListCmd) Run(in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	entries, err := auth.List(cfg.TokensFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e auth.Entry) bool {
		return slices.ContainsFunc(in.Store, func(store string) bool { return !slices.Contains(e.Stores, store) })
	})
	return in.print(map[string]any{"tokens": api.OrEmpty(entries)}, func(w io.Writer) {
		if len(entries) == 0 {
			in.note("No tokens. `memweir token create` makes one.")
			return
		}
		tokenTable(w, entries)
	})
}

func tokenTable(w io.Writer, entries []auth.Entry) {
	var rows [][]string
	for _, e := range entries {
		if e.Shared {
			e.Agent += " (shared)"
		}
		rows = append(rows, []string{e.ShortHash(), string(e.Role), strings.Join(e.Stores, ","), e.Agent, e.Label})
	}
	terminal.Table(w, []string{"HASH", "ROLE", "STORES", "AGENT", "LABEL"}, rows)
}

type tokenRevokeCmd struct {
	Name string `arg:"" name:"label-or-hash" help:"The token's label, or the start of its hash."`
}

func (*tokenRevokeCmd) Help() string {
	return `The token loses all of its stores.

Examples:

	memweir token revoke laptop
	memweir token revoke 3fa94c`
}

func (c *tokenRevokeCmd) Run(in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	revoked, err := auth.Revoke(cfg.TokensFile, c.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return memory.Invalid("token", "there are none yet in %s", cfg.TokensFile)
	}
	if err != nil {
		return err
	}
	return in.print(map[string]any{"revoked": revoked}, func(w io.Writer) {
		fmt.Fprintln(w, terminal.Line("Revoked "+revoked.ShortHash()+" "+revoked.Label))
	})
}
