//go:build unix

package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

type echo struct{}

func (echo) Do(_ context.Context, _ *api.Operation, request, reply any) error {
	if asked, isPack := request.(*api.ContextRequest); isPack {
		reply.(*api.Pack).Note = asked.Query
		return nil
	}
	return api.ErrNotFound
}

func TestAHookFindsTheProcessThatAnswers(t *testing.T) {
	for _, dir := range []string{"run", strings.Repeat("long", 30)} {
		a := Address{filepath.Join(t.TempDir(), dir), rand.Text()[:8]}
		hung, err := Listen(a)
		if err != nil {
			t.Fatal(err)
		}
		defer hung.Close()
		if Find(t.Context(), a) != nil {
			t.Error("found one that does not greet")
		}
		listener, err := Listen(a)
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		go Serve(t.Context(), listener, echo{})
		var client api.Client
		for client == nil { // A starved machine may miss the greeting.
			client = Find(t.Context(), a)
		}
		pack, err := api.GetContext.Call(t.Context(), client, api.ContextRequest{Query: "tulips"})
		_, missing := api.GetHandoff.Call(t.Context(), client, api.HandoffRequest{})
		_, refused := api.Absorb.Call(t.Context(), client, api.AbsorbRequest{})
		if err != nil || pack.Note != "tulips" || !errors.Is(missing, api.ErrNotFound) || !errors.Is(refused, api.ErrForbidden) {
			t.Errorf("got %+v, %v, %v, %v", pack, err, missing, refused)
		}
		if Find(t.Context(), Address{a.Dir, "other"}) != nil {
			t.Error("found another identity's")
		}
	}
}

func TestAFolderThatOthersCanEnterIsNotUsed(t *testing.T) {
	dir := t.TempDir()
	if os.Chmod(dir, 0o755) != nil || isPrivate(dir) {
		t.Error("it passes for private")
	}
}
