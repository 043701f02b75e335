package auth

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

var erasureOfQuill = Erasure{Admin: memory.Caller{Role: memory.RoleAdmin, Stores: []string{"default", "second"}}, Store: "default", Subject: "quill"}

func TestAnErasureEndsASubjectsTokensAndSignInsOnEveryWorker(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
		create := func(subject string, stores ...string) string {
			return must(a.Create(t.Context(), memory.Admin(), Grant{Stores: stores, Subject: subject, Label: subject + "'s"})).Secret
		}
		own, bobs := create("quill", "default", "second"), create("bob", "default")
		signIn := Credential{Hash: HashOf("id"), Grant: Grant{Stores: []string{"default"}, Role: memory.RoleRead, Subject: "quill"}}
		signIn.SignIn = SignIn{Parent: HashOf(own), ClientName: "Zebulon's app", Access: [2]AccessToken{{HashOf("access"), time.Now().Add(time.Hour)}}}
		must(0, a.Shared.Put(t.Context(), signIn))
		a.Shared.Record(t.Context(), signIn, "sign_in", "Zebulon")
		b.want("access", works)

		if ids := must(a.Shared.Erase(t.Context(), erasureOfQuill)); len(ids) != 2 {
			t.Errorf("it revoked %q", ids)
		}
		a.want(own, api.BadToken)
		time.Sleep(2 * freshFor) // on the bubble's clock
		b.want("access", api.BadToken)
		b.want(own, api.BadToken)
		b.want(bobs, works)
		if rows := fmt.Sprint(must(a.conn.Exec(t.Context(), "SELECT body FROM memweir_entries"))); strings.Contains(rows, "quill") || strings.Contains(rows, "Zebulon") {
			t.Errorf("the auth store has %s", rows)
		}

		wider := create("quill", "default", "third")
		must(a.Shared.Erase(t.Context(), erasureOfQuill))
		if caller := must(a.Lookup(t.Context(), wider)).Caller; !slices.Equal(caller.Stores, []string{"third"}) || caller.Subject != "quill" {
			t.Errorf("a token with another admin's store is now %+v", caller)
		}
	})
}

func TestAnErasureEditsTheTokensFileOrSaysThatItCannot(t *testing.T) {
	path := newPath(t)
	create := func(stores ...string) string { return must(Create(path, Grant{Stores: stores, Subject: "quill"})) }
	own, wider := create("default"), create("default", "third")
	d := Directory{File: must(Open(path, nil))}
	if ids := must(d.EraseFromFile(erasureOfQuill)); len(ids) != 2 {
		t.Errorf("it revoked %q", ids)
	}
	if _, found := lookUp(t, d.File, own); found {
		t.Error("the token still works")
	}
	if caller, _ := lookUp(t, d.File, wider); !slices.Equal(caller.Stores, []string{"third"}) || caller.Subject != "quill" {
		t.Errorf("a token with another admin's store is now %+v", caller)
	}
	create("default")
	d.File.inForce()
	write(t, path, "{")
	if ids, err := d.EraseFromFile(erasureOfQuill); err == nil || len(ids) != 1 {
		t.Errorf("a broken file gave %q, %v", ids, err)
	}
}
