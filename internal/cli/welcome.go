package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/terminal"
)

// A welcome is what serve prints once it is ready.
type welcome struct {
	URL       string   `json:"url"`
	Stores    []string `json:"stores"`
	Model     string   `json:"embedding_model,omitempty"` // "" while search is by keyword alone
	TokenFile string   `json:"token_file,omitempty"`      // "" if the first token is gone or of no use here
	SignIn    string   `json:"oauth_resource,omitempty"`  // "" if OAuth is off
	Curl      string   `json:"curl,omitempty"`
}

func (h welcome) text(w io.Writer) {
	search := "by keyword only, without an embedding model"
	if h.Model != "" {
		search = "by meaning and keyword, with " + h.Model
	}
	token := "make one with `memweir token create`"
	if h.TokenFile != "" {
		token = terminal.Text(h.TokenFile + "\n\nTry it:\n  " + h.Curl)
	}
	if h.SignIn != "" {
		search += "\n  oauth   connectors sign in at " + h.SignIn
	}
	// One write, so that a script that waits for the first line finds the rest.
	fmt.Fprintf(w, "memweir %s is serving on %s\n  console %[2]s/\n  stores  %s\n  search  %s\n  token   %s\n\n",
		version, h.URL, strings.Join(h.Stores, ", "), search, token)
}

// offerToken adds the first token's path and a request, provided that the request would be let in.
func (h *welcome) offerToken(ctx context.Context, path string, tokens auth.Directory) {
	token, _ := os.ReadFile(path) // without the file there is nothing to offer
	identity, _ := tokens.Lookup(ctx, strings.TrimSpace(string(token)))
	if i := slices.IndexFunc(h.Stores, identity.Caller.Granted); i >= 0 {
		if j := slices.Index(h.Stores, "default"); j >= 0 && identity.Caller.Granted("default") {
			i = j
		}
		h.TokenFile = path
		h.Curl = curlLine(runtime.GOOS, path, h.URL+"/api/v1/"+h.Stores[i]+"/health")
	}
}

// localURL is where a client on this machine reaches a server that listens on the address.
func localURL(team config.Team, address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme := "http"
	if team.CertFile != "" {
		scheme = "https"
	}
	return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port)}).String()
}

func curlLine(goos, tokenFile, address string) string {
	curl := "curl"
	if goos == "windows" {
		curl = "curl.exe"
	}
	return fmt.Sprintf(`%s -H "Authorization: Bearer $(cat %s)" %s`, curl, terminal.ShellQuote(goos, tokenFile), terminal.ShellQuote(goos, address))
}
