package transfer

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestAgentMemorysOtherListsAreMemories(t *testing.T) {
	text := fixture(t, "agentmemory-lists.json")
	expect(t, text, "agentmemory", []string{
		`1 "The pier is closed" [] {"agentmemory_id":"m1","forgetAfter":"2024-03-20T09:00:00Z"} deleted:0`,
		`2 "The ferry carries forty cars" [] {"agentmemory_id":"s1","agentmemory_type":"semantic","confidence":0.9}`,
		`3 "Dock\nTrigger: the pier is near\n1. Slow down\n2. Throw the line" [] {"agentmemory_id":"p1","agentmemory_type":"procedural"}`,
		`4 "Check the tide first" harbour[safety] {"agentmemory_id":"l1","agentmemory_type":"lesson","context":"docking"}`,
	}, "had deleted, which are left out: 1", "past their forgetAfter")
	if header, _, _ := read(text); strings.Contains(fmt.Sprint(header.Notes), "no memories") {
		t.Errorf("got %q", header.Notes)
	}
	expect(t, `{"exportedAt": "2024-04-01", "lessons": [{"content": "Look first"}]}`, "agentmemory", []string{`1 "Look first" [] {"agentmemory_type":"lesson"}`})
}

func TestAForeignExpiryIsKept(t *testing.T) {
	today := time.Now().UTC().Add(time.Hour).Truncate(24 * time.Hour)
	for given, want := range map[string]string{
		`"2024-03-20"`: "2024-03-21T00:00:00Z deleted", `"2024-03-20T00:00:00Z"`: "2024-03-20T00:00:00Z deleted", `"2999-01-31"`: "2999-02-01T00:00:00Z active",
		today.Format(`"2006-01-02"`): today.AddDate(0, 0, 1).Format(time.RFC3339) + " active",
		`"9999-12-31"`:               "0001-01-01T00:00:00Z active", `"soon"`: "0001-01-01T00:00:00Z active", `null`: "0001-01-01T00:00:00Z active",
	} {
		header, entries, err := read(`{"results": [{"memory": "Is away", "expiration_date": ` + given + `}]}`)
		if err != nil || entries[0].Err != nil {
			t.Fatalf("%s: %v, %v", given, err, entries)
		}
		if m := entries[0].Records.Memories[0]; fmt.Sprint(cmp.Or(m.Metadata.StaleAfter(), m.ExpiresAt).Format(time.RFC3339), " ", m.State()) != want {
			t.Errorf("%s: %s, %s and %s, want %s", given, m.Metadata, m.ExpiresAt, m.State(), want)
		}
		if strings.Contains(fmt.Sprint(header.Notes), "cannot be read") != (given == `"soon"`) {
			t.Errorf("%s: %q", given, header.Notes)
		}
	}
}

func TestOnePageOfAListSaysSo(t *testing.T) {
	page := fixture(t, "mem0-page.json")
	whole := strings.Replace(page, `"https://mem0.example/memories?page=2"`, "null", 1)
	for text, want := range map[string]bool{page: true, whole: false, strings.Replace(whole, `"previous": null`, `"previous": "p"`, 1): true} {
		if header, _, err := read(text); err != nil || strings.Contains(fmt.Sprint(header.Notes), "3 of 250") != want {
			t.Errorf("%.90s: %q, %v", text, header.Notes, err)
		}
	}
}
