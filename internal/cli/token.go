package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type tokenCmd struct {
	TokensFile string `placeholder:"FILE" help:"Work on this tokens file alone ($$MEMWEIR_API_TOKENS_FILE)."`

	Create tokenCreateCmd `cmd:"" help:"Make an API token and print it, once."`
	List   tokenListCmd   `cmd:"" help:"List the tokens, by hash."`
	Revoke tokenRevokeCmd `cmd:"" help:"Revoke a token."`
}

func (*tokenCmd) Help() string {
	return `With $MEMWEIR_AUTH_STORE or --server, new tokens go into the auth store, and otherwise into the tokens file.
Every running server follows a change within two seconds.

Examples:

	memweir token create --label ci --role read
	memweir token list
	memweir token revoke ci`
}

// settings leaves out the auth store if --tokens-file is given.
func (c *tokenCmd) settings(in *invocation) (config.Config, error) {
	cfg, err := in.settings(config.Flags{TokensFile: c.TokensFile})
	switch {
	case err != nil:
	case cfg.Server.URL != "" && c.TokensFile != "":
		err = usageError{errors.New("--tokens-file does not go with a server; --token-file names your own token")}
	case c.TokensFile != "":
		cfg.Team.AuthStore = ""
	case cfg.Server.URL == "" && cfg.TokensFile == "" && cfg.Team.AuthStore == "":
		err = config.ErrNoDataDir
	}
	return cfg, err
}

type tokenCreateCmd struct {
	Role    string  `enum:"read,write,admin" default:"write" help:"What the token may do: read, write or admin."`
	Label   string  `placeholder:"TEXT" help:"A name to list and revoke it by."`
	Agent   string  `placeholder:"NAME" help:"Bind it to an agent, whose memories are then private."`
	Shared  bool    `help:"With --agent: keep the agent's memories open to all."`
	Subject *string `placeholder:"NAME" help:"Bind it to one person: it writes only about them, and reads nobody else's memories."`
	Expires *age    `placeholder:"AGE" help:"How long it lasts, such as 12h, 30d or 1y. Without this, until it is revoked."`
}

func (*tokenCreateCmd) Help() string {
	return `Only the token's hash is kept. Repeat --store to grant several stores.

Examples:

	memweir token create --label laptop --expires 90d
	memweir token create --subject ana --expires 12h
	(umask 077; memweir token create --role read --store team --store docs > ci.token)`
}

func (c *tokenCreateCmd) Run(ctx context.Context, in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	if c.Shared && c.Agent == "" {
		return usageError{errors.New("--shared needs --agent")}
	}
	grant := api.Grant{Role: memory.Role(c.Role), Agent: c.Agent, Shared: c.Shared, Label: c.Label}
	if c.Subject != nil {
		if grant.Subject = *c.Subject; grant.Subject == "" { // An unset variable must not make a token for all subjects.
			return memory.Invalid("--subject", "must not be empty")
		}
	}
	if c.Expires != nil {
		grant.ExpiresAt = memory.Timestamp(time.Now().Add(time.Duration(*c.Expires)))
	}
	create := createHere
	if cfg.Server.URL != "" {
		create = createOnServer
	}
	made, err := create(ctx, in, cfg, grant)
	if err != nil {
		return err
	}
	return in.print(made, func(w io.Writer) {
		in.note("Made a token with the role %s on %s. It cannot be shown again.", made.Role, strings.Join(made.Stores, ", "))
		if !made.ExpiresAt.IsZero() {
			in.note("It expires at %s.", terminal.Time(made.ExpiresAt))
		}
		fmt.Fprintln(w, made.Secret)
	})
}

func createHere(ctx context.Context, in *invocation, cfg config.Config, grant api.Grant) (made api.NewToken, _ error) {
	stores, err := in.someStores(cfg)
	if len(in.Store) == 0 { // Among several stores, a token gets only those that are named.
		_, err = in.oneStore(cfg)
	}
	if grant.Stores = config.StoreNames(stores); err != nil {
		return made, err
	}
	if cfg.Team.AuthStore == "" {
		made.Secret, err = auth.Create(cfg.TokensFile, grant)
		made.Token = api.Token{ID: auth.Entry{Hash: auth.HashOf(made.Secret)}.ShortHash(), Grant: grant, Source: api.SourceFile}
		return made, err
	}
	err = in.builder(cfg).WithTokens(ctx, func(tokens auth.Directory) (err error) {
		made, err = tokens.Create(ctx, memory.Admin(), grant)
		return err
	})
	return made, err
}

func createOnServer(ctx context.Context, in *invocation, cfg config.Config, grant api.Grant) (api.NewToken, error) {
	server := in.dialAnyStore(cfg.Server)
	if grant.Stores = slices.Compact(slices.Sorted(slices.Values(in.Store))); len(grant.Stores) == 0 {
		own, err := api.ListStores.Call(ctx, server, api.None{})
		if err != nil {
			return api.NewToken{}, err
		}
		if grant.Stores = own.Stores; len(own.Stores) != 1 {
			return api.NewToken{}, memory.Invalid("--store", "is needed to choose among the stores %s", strings.Join(own.Stores, ", "))
		}
	}
	return api.CreateToken.Call(ctx, server, grant)
}

type tokenListCmd struct{}

func (tokenListCmd) Help() string {
	return `Examples:

	memweir token list
	memweir token list --store team --json`
}

// A tokenReport has the whole hash only where the tokens are read here.
type tokenReport struct {
	api.Token
	Hash string `json:"hash,omitempty"`
}

func (tokenListCmd) Run(ctx context.Context, in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	all, err := listTokens(ctx, in, cfg)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(t tokenReport) bool {
		return slices.ContainsFunc(in.Store, func(store string) bool { return !slices.Contains(t.Stores, store) })
	})
	return in.print(map[string]any{"tokens": all}, func(w io.Writer) {
		terminal.Table(w, []string{"HASH", "ROLE", "STORES", "AGENT", "SUBJECT", "LABEL", "KEPT IN", "EXPIRES", "LAST USED"}, api.Each(all, tokenRow))
		if len(all) == 0 {
			in.note("No tokens. `memweir token create` makes one.")
		}
	})
}

func listTokens(ctx context.Context, in *invocation, cfg config.Config) (all []tokenReport, err error) {
	if cfg.Server.URL != "" {
		listed, err := api.ListTokens.Call(ctx, in.dialAnyStore(cfg.Server), api.None{})
		return api.Each(listed.Tokens, func(t api.Token) tokenReport { return tokenReport{Token: t} }), err
	}
	err = in.builder(cfg).WithTokens(ctx, func(tokens auth.Directory) error {
		listed, err := tokens.List(ctx, memory.Admin())
		all = api.Each(listed, func(t auth.Listed) tokenReport { return tokenReport{t.Token, t.Hash} })
		return err
	})
	return all, err
}

func tokenRow(t tokenReport) []string {
	if t.Shared {
		t.Agent += " (shared)"
	}
	kept := map[string]string{api.SourceStore: "auth store", api.SourceOAuth: "sign-in of " + terminal.Clip(cmp.Or(t.Client, "a client"), 30) + " at " + t.ClientHost}
	when := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return terminal.Time(at)
	}
	return []string{t.ID, string(t.Role), strings.Join(t.Stores, ","), t.Agent, t.Subject, t.Label, kept[t.Source], when(t.ExpiresAt), when(t.LastUsedAt)}
}

type tokenRevokeCmd struct {
	Name string `arg:"" name:"label-or-hash" help:"The token's label, the start of its hash, or the token itself."`
}

func (*tokenRevokeCmd) Help() string {
	return `The token loses all of its stores, and the sign-ins that it allowed end with it.

Examples:

	memweir token revoke laptop
	memweir token revoke 3fa94c`
}

func (c *tokenRevokeCmd) Run(ctx context.Context, in *invocation, parent *tokenCmd) error {
	cfg, err := parent.settings(in)
	if err != nil {
		return err
	}
	if auth.IsSecret(c.Name) { // which stays out of URLs
		c.Name = auth.HashOf(c.Name)
	}
	revoked, err := c.revoke(ctx, in, cfg)
	if err != nil {
		return err
	}
	return in.print(map[string]any{"revoked": revoked}, func(w io.Writer) {
		fmt.Fprintln(w, terminal.Line("Revoked "+revoked.ID+" "+revoked.Label))
	})
}

func (c *tokenRevokeCmd) revoke(ctx context.Context, in *invocation, cfg config.Config) (revoked tokenReport, err error) {
	if cfg.Server.URL != "" {
		reply, err := api.RevokeToken.Call(ctx, in.dialAnyStore(cfg.Server), api.RevokeRequest{ID: c.Name})
		return tokenReport{Token: reply.Revoked}, err
	}
	err = in.builder(cfg).WithTokens(ctx, func(tokens auth.Directory) error {
		if tokens == (auth.Directory{}) {
			return memory.Invalid("token", "there are none yet in %s", cfg.TokensFile)
		}
		listed, err := tokens.Revoke(ctx, memory.Admin(), c.Name)
		revoked = tokenReport{listed.Token, listed.Hash}
		return err
	})
	return revoked, err
}
