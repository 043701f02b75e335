package importer_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/internal/transfer"
)

func merge(t *testing.T, into *service.Service, text string) (written int, notes string) {
	t.Helper()
	file, err := transfer.Open(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	defer file.Close()
	report, err := api.Import.Call(t.Context(), into.As(memory.Admin(), "default"), api.ImportRequest{File: file, Strategy: "merge"})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return report.Written, strings.Join(report.Notes, "\n")
}

func TestAMergeKeepsWhatWasFiledApart(t *testing.T) {
	for _, c := range []struct {
		text    string
		written int
		note    string
	}{
		{"## Alice\n- Is vegetarian\n## Bob\n- Is vegetarian\n- Is vegetarian", 2, "earlier lines: line 5."},
		{"id,content,user\n1,Tea,al\n2,Tea,bo\n3,Tea,bo", 2, "earlier lines: line 4."},
		{`[{"id":"a","memory":"Tea","agent_id":"x"},{"id":"b","memory":"Tea","agent_id":"y"},` +
			`{"id":"c","memory":"Tea","agent_id":"y","updated_at":"2024-01-01"}]`, 2, "line 1 (record 3)."},
		{`{"exportedAt":"","memories":[{"content":"Tea","project":"/a/web"},{"content":"Tea","project":"/b/web"}]}`, 2, ""},
		{`{"content":"Tea","metadata":{"a":1}}` + strings.Repeat("\n"+`{"content":"Tea"}`, 7), 1, "line 6, and 2 more."},
	} {
		svc := servicetest.New(t, host.Options{})
		first, notes := merge(t, svc, c.text)
		if first != c.written || !strings.Contains(notes, c.note) {
			t.Errorf("%q wrote %d, with the notes %q", c.text, first, notes)
		}
		if second, _ := merge(t, svc, c.text); second != 0 {
			t.Errorf("%q: the second merge wrote %d", c.text, second)
		}
	}
}

func TestAMergeCountsTheRetirementsThatItDoesNotApply(t *testing.T) {
	svc := servicetest.New(t, host.Options{})
	merge(t, svc, "- Port 80\n- Port 81\n- Wrong")
	const file = `{"id":1,"content":"Port 80","state":"superseded","superseded_by":2}
		{"id":2,"content":"Port 81"}
		{"id":3,"content":"Wrong","state":"deleted"}
		{"id":4,"content":"Port 81","state":"deleted"}`
	if _, notes := merge(t, svc, file); !strings.Contains(notes, "active in the store: 2.") || !strings.Contains(notes, "--strategy replace") {
		t.Errorf("got the notes %q", notes)
	}
	if _, notes := merge(t, servicetest.New(t, host.Options{}), file); notes != "" {
		t.Errorf("an empty store gave the notes %q", notes)
	}
}

func TestAnExpiredMemoryDoesNotHoldBackALiveOne(t *testing.T) {
	const expired, live = `{"id":"a","memory":"Is in Lisbon","expiration_date":"2024-03-20"}`, `{"id":"b","memory":"Is in Lisbon"}`
	page := func(memories string) string { return `{"results":[` + memories + `]}` }
	wantWritten := func(svc *service.Service, text string, want int) {
		t.Helper()
		if got, _ := merge(t, svc, text); got != want {
			t.Errorf("%s wrote %d, want %d", text, got, want)
		}
	}
	svc := servicetest.New(t, host.Options{})
	for _, want := range []int{1, 0} {
		wantWritten(svc, page(expired), want)
		wantWritten(svc, page(live), want)
	}

	// A deletion still holds it back, and so does the expiry that the line itself has.
	svc = servicetest.New(t, host.Options{AllowTTL: true})
	wantWritten(svc, `{"content":"Is in Lisbon","state":"deleted"}`+"\n"+
		`{"content":"Is in Lisbon","retirements":[{"state":"deleted","expired":true,"at":"2024-03-21T00:00:00Z"}]}`, 2)
	wantWritten(svc, page(live), 0)
	for _, want := range []int{1, 0} {
		wantWritten(svc, `{"content":"Is away","expires_at":"2024-03-21T00:00:00Z"}`, want)
	}
}
