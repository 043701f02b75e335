package contract

import (
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/contracts"
)

func TestTheServerAnswersEveryFixture(t *testing.T) {
	a, err := loadAPI(subtree(contracts.Files, apiV1))
	must(t, err)
	for _, f := range a.fixtures {
		t.Run(strings.TrimPrefix(f.path, "fixtures/"), func(t *testing.T) {
			t.Parallel()
			got := replay(t, f)
			if err := a.checkReply(f.Route, f.Request, got); err != nil {
				t.Error(err)
			}
			compare(t, f, got)
		})
	}
}

func replay(t *testing.T, f fixture) reply {
	server := httptest.NewServer(newStage(t, f.State, f.Request))
	defer server.Close()
	c := client{server.URL, testTokens, time.Minute}
	for _, r := range f.Given {
		if got, err := c.send(t.Context(), r); err != nil || !success.matches(got) {
			t.Fatalf("a given request got %s, %v", got, err)
		}
	}
	got, err := c.send(t.Context(), f.Request)
	must(t, err)
	return got
}

func compare(t *testing.T, f fixture, got reply) {
	want := f.reply()
	if got.status != want.status {
		t.Fatalf("got %s, want %s", got, want)
	}
	for name, value := range f.Response.Headers {
		if sent, _, _ := strings.Cut(got.header.Get(name), ";"); sent != value && !slices.Contains(f.Response.Varies, name) {
			t.Errorf("%s is %q, want %q", name, sent, value)
		}
	}
	if diff := cmp.Diff(masked(t, want.body, f.Response.Varies), masked(t, got.body, f.Response.Varies)); diff != "" {
		t.Errorf("body (-want +got):\n%s", diff)
	}
	message := got.text("message")
	if !strings.Contains(message, f.Request.Fault) {
		t.Errorf("the message %q does not name %s", message, f.Request.Fault)
	}
	if strings.HasPrefix(message, "unknown_project:") != strings.HasPrefix(want.text("message"), "unknown_project:") {
		t.Errorf("the message is %q, want one like %q", message, want.text("message"))
	}
}

func masked(t *testing.T, body []byte, varies []string) any {
	var value any
	must(t, json.Unmarshal(body, &value))
	mask(value, varies)
	return value
}

// mask hides the values of the fields that vary. A null stays, as no example stands for it.
func mask(value any, varies []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			mask(item, varies)
		}
	case map[string]any:
		for name, field := range value {
			mask(field, varies)
			if field != nil && slices.Contains(varies, name) {
				value[name] = "varies"
			}
		}
	}
}
