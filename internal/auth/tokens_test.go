package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/memory"
)

var anyGrant = Grant{Stores: []string{"default"}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "tokens.json") }

func fileFor(token, grant string) string { return fmt.Sprintf(`{%q: %s}`, HashOf(token), grant) }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func lookUp(t *testing.T, table *Table, token string) (_ memory.Caller, found bool) {
	identity, err := Directory{File: table}.Lookup(t.Context(), token)
	return identity.Caller, err == nil
}

func TestLookup(t *testing.T) {
	longest, tooLong := strings.Repeat("é", 512), strings.Repeat("x", 513)
	table := must(Open(write(t, newPath(t), fmt.Sprintf("\ufeff"+`{
		%q: ["default", "team"],
		%q: {"stores": ["team"], "role": "read", "agent": "scout", "shared": true, "label": "ci"},
		%q: {"stores": []}, %q: ["default"], %q: ["default"]}`,
		HashOf("list"), HashOf("object"), HashOf(longest), HashOf(tooLong), HashOf(""))), nil))
	for token, want := range map[string]memory.Caller{
		"list":   {Stores: []string{"default", "team"}, Role: memory.RoleWrite},
		"object": {Stores: []string{"team"}, Role: memory.RoleRead, Agent: "scout", Shared: true, Label: "ci"},
		longest:  {Stores: []string{}, Role: memory.RoleWrite},

		tooLong: {}, "": {}, "LIST": {}, HashOf("list"): {},
	} {
		if got, found := lookUp(t, table, token); found != (want.Role != "") || !cmp.Equal(got, want) {
			t.Errorf("%.10q: got %+v, %v; want %+v", token, got, found, want)
		}
	}
}

var badFiles = map[string]string{
	``:                            "invalid JSON on line 1",
	"{\n\n,}":                     "invalid JSON on line 3",
	`{} {}`:                       "invalid JSON",
	`null`:                        "must be a JSON object",
	`{"mw_secret": ["default"]}`:  "entry 1: the key must be a token's SHA-256",
	fileFor("a", `"default"`):     "must be a list of stores",
	fileFor("a", `null`):          "must be a list of stores",
	fileFor("a", `{"label":"x"}`): "must be a list of stores",
	fileFor("a", `["Team"]`):      "stores[0]: a store name is",
	fileFor("a", `[7]`):           "stores: must be a list of store names",

	fileFor("a", `{"stores":[],"Role":"read"}`):                "field 2: is not one of",
	fileFor("a", `{"stores":[],"role":null}`):                  "role: must be a string",
	fileFor("a", `{"stores":[],"role":""}`):                    "role: must be read, write or admin",
	fileFor("a", `{"stores":[],"role":"read","role":"admin"}`): "field 3: has the same key as number 2",
	fileFor("a", `{"stores":[],"subject":""}`):                 "subject: must be a name",
	fileFor("a", `{"stores":[],"subject":"a","role":"admin"}`): "subject: does not go with the role admin",
	fileFor("a", `{"stores":[],"agent":"*"}`):                  "stands for all agents",
	fileFor("a", `{"stores":[],"label":"\u001b[2J"}`):          "label: must not hold control characters",
	fileFor("a", fmt.Sprintf(`[], %q: []`, HashOf("a"))):       "entry 2: has the same key as number 1",
}

func TestBadFilesAreRefusedAndLeftAlone(t *testing.T) {
	for content, want := range badFiles {
		path := write(t, newPath(t), content)
		_, err := Open(path, nil)
		wantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "mw_secret") {
			t.Errorf("the error quotes a token: %v", err)
		}
		_, err = Create(path, anyGrant)
		wantError(t, err, want)
		if got := string(must(os.ReadFile(path))); got != content {
			t.Errorf("%q became %q", content, got)
		}
	}
}

func TestMissingAndOversizedFiles(t *testing.T) {
	path := newPath(t)
	if _, err := Open(path, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
	must(Open(write(t, path, "{}"+strings.Repeat(" ", maxFileBytes-2)), nil))
	_, err := Open(write(t, path, "{}"+strings.Repeat(" ", maxFileBytes-1)), nil)
	wantError(t, err, "1 MiB")
}

func TestReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		path := write(t, newPath(t), fileFor("a", `["default"]`))
		table := must(Open(path, slog.New(slog.NewTextHandler(&log, nil))))
		after := func(wait time.Duration, want string, warnings int) {
			t.Helper()
			time.Sleep(wait)
			for _, token := range []string{"a", "b"} {
				if _, found := lookUp(t, table, token); found != (token == want) {
					t.Fatalf("token %s works: %v", token, found)
				}
			}
			if strings.Count(log.String(), "level=WARN") != warnings {
				t.Fatalf("want %d warnings in:\n%s", warnings, &log)
			}
		}
		write(t, path, fileFor("b", `["default"]`))
		after(missInterval-1, "a", 0)
		time.Sleep(time.Nanosecond)
		if _, found := lookUp(t, table, "b"); !found {
			t.Fatal("a new token does not work at once")
		}
		write(t, path, fileFor("a", `["default"]`))
		time.Sleep(reloadInterval - 1)
		if _, found := lookUp(t, table, "b"); !found {
			t.Fatal("a known token made the table read the file")
		}
		time.Sleep(time.Nanosecond)
		if _, found := lookUp(t, table, "b"); found {
			t.Fatal("a revoked token works after a second")
		}
		write(t, path, fileFor("b", `["default"]`))
		after(time.Second, "b", 0)
		write(t, path, "")
		after(time.Second, "b", 1)
		after(time.Second, "b", 1)
		must(0, os.Remove(path))
		after(time.Second, "b", 2)
		write(t, path, "{}")
		after(time.Second, "", 2)
		must(0, os.Remove(path))
		after(time.Second, "", 3)
	})
}

func TestEditsKeepOtherEntries(t *testing.T) {
	original := fmt.Sprintf("{\n  %q: [ \"b\",\n\t\"a\" ],\n  %q: {\"label\": \"old\", \"stores\": []}\n}\n", HashOf("z"), HashOf("y"))
	path := write(t, newPath(t), original)
	grant := Grant{Stores: []string{"team"}, Role: memory.RoleAdmin, Agent: "scout", Shared: true, Label: "new"}
	token := must(Create(path, grant))
	if got, _ := lookUp(t, must(Open(path, nil)), token); !cmp.Equal(got, callerOf(grant)) {
		t.Errorf("the new token acts as %+v", got)
	}
	if strings.Contains(string(must(os.ReadFile(path))), token) {
		t.Error("the file holds the token")
	}
	if got := must(Revoke(path, "new")); !cmp.Equal(got, Entry{HashOf(token), grant}) {
		t.Errorf("revoked %+v", got)
	}
	if got := string(must(os.ReadFile(path))); got != original {
		t.Errorf("the file became:\n%s", got)
	}
}

func TestRefusedEdits(t *testing.T) {
	path := newPath(t)
	twin := Grant{Stores: []string{"default"}, Label: "twin"}
	first, second, unlabelled := must(Create(path, twin)), must(Create(path, twin)), must(Create(path, anyGrant))
	for name, want := range map[string]string{"twin": "2 match", "": "none", "other": "none", HashOf(first)[:3]: "none"} {
		_, err := Revoke(path, name)
		wantError(t, err, want)
	}
	for want, grant := range map[string]Grant{"stores:": {}, "role:": {Stores: twin.Stores, Role: "root"}} {
		_, err := Create(path, grant)
		wantError(t, err, want)
	}
	must(Revoke(path, HashOf(first)[:shortHashLen]))
	if got := must(List(path)); len(got) != 2 || got[0].Hash != HashOf(second) || got[1].Hash != HashOf(unlabelled) {
		t.Errorf("left %+v", got)
	}
}

func TestBootstrapAfterAKillAndAfterARevocation(t *testing.T) {
	path := newPath(t)
	tokenPath := write(t, filepath.Join(filepath.Dir(path), "token"), "mw_never_listed\n")
	write(t, path+".memweir-tmp", `{"half`)
	if !must(Bootstrap(path, tokenPath, anyGrant)) {
		t.Fatal("not created")
	}
	token := strings.TrimSpace(string(must(os.ReadFile(tokenPath))))
	must(Revoke(path, HashOf(token)))
	if must(Bootstrap(path, tokenPath, anyGrant)) || len(must(List(path))) != 0 {
		t.Error("a second start made a token")
	}
}

func TestProcessesStartAndEditAtOnce(t *testing.T) {
	const processes, each, variable = 4, 5, "MEMWEIR_TEST_TOKENS_DIR"
	if dir := os.Getenv(variable); dir != "" {
		path := filepath.Join(dir, "tokens.json")
		must(Bootstrap(path, filepath.Join(dir, "token"), anyGrant))
		for range each {
			must(Create(path, anyGrant))
		}
		return
	}
	dir := filepath.Join(t.TempDir(), "new", "data")
	var children []*exec.Cmd
	for range processes {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env, child.Stderr = append(os.Environ(), variable+"="+dir), os.Stderr
		must(0, child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		must(0, child.Wait())
	}
	entries := must(List(filepath.Join(dir, "tokens.json")))
	first := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(dir, "token")))))
	if len(entries) != 1+processes*each || entries[0].Hash != HashOf(first) {
		t.Errorf("got %d entries, starting with %s; the first token is %s", len(entries), entries[0].Hash, HashOf(first))
	}
}

func FuzzParse(f *testing.F) {
	for content := range badFiles {
		f.Add([]byte(content))
	}
	f.Add([]byte(fileFor("a", `{"stores": ["a"], "shared": true}`)))
	f.Fuzz(func(t *testing.T, content []byte) {
		records, err := parse(content)
		if err != nil {
			return
		}
		if again, err := parse(format(records)); err != nil || !cmp.Equal(records, again, cmp.AllowUnexported(record{})) {
			t.Fatalf("rewritten as %+v, %v", again, err)
		}
	})
}
