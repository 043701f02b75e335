package service_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// said returns a request for the thread "chat" whose messages have their texts as ids.
func said(subjects []string, texts ...string) api.AppendTurnsRequest {
	messages := api.Each(texts, func(text string) string { return fmt.Sprintf(`{"role":"user","content":%q,"id":%[1]q}`, text) })
	return api.AppendTurnsRequest{Thread: "chat", Messages: []byte("[" + strings.Join(messages, ",") + "]"), Sharing: api.Sharing{Subjects: subjects}}
}

func (c client) send(messages string) api.AppendedTurns {
	c.Helper()
	return must(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "chat", Messages: []byte(messages)})
}

// transcript reads every page, of two messages each.
func (c client) transcript(request api.ConversationRequest) (messages []api.Message) {
	c.Helper()
	for request.Limit = 2; ; {
		page := must(c, api.GetConversation, request)
		if messages, request.Cursor = append(messages, page.Messages...), string(page.NextCursor); request.Cursor == "" {
			return messages
		}
	}
}

func (c client) wantSaid(request api.ConversationRequest, want ...string) {
	c.Helper()
	if got := api.Each(c.transcript(request), func(m api.Message) string { return m.Content }); !slices.Equal(got, want) {
		c.Errorf("the thread has %q, want %q", got, want)
	}
}

var theChat = api.ConversationRequest{Thread: "chat"}

func TestMessagesAreTakenAsModelAPIsWriteThem(t *testing.T) {
	c := newClient(t, host.Options{})
	got := c.send(`[
		{"role":"user","name":"Ana","id":7,"at":"2026-03-01T12:00:00+01:00","content":" yes: <b>\n","cache":{"x":1}},
		{"role":"assistant","content":null,"name":null,"tool_calls":[{"id":"c","function":{"name":"f"}}]},
		{"role":"tool","tool_call_id":"c","content":"42"},
		{"type":"function_call","name":"f","arguments":"{}"},
		{"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"a"},{"type":"tool_use","input":{}},{"type":"output_text","text":"b"}]},
		{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"c"}]}]},
		{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:,"}}]},
		{"role":"user","content":"again","id":"7"}]`)
	if len(got.TurnIDs) != 4 || got.WithoutText != 3 || got.Skipped != 1 {
		t.Errorf("got %+v", got)
	}
	c.wantSaid(theChat, " yes: <b>\n", "42", "a\nb", "c")
	if m := c.transcript(theChat)[0]; m.ID != "7" || m.Role != "user" || m.Name != "Ana" || !m.At.Equal(time.Date(2026, 3, 1, 11, 0, 0, 0, time.UTC)) {
		t.Errorf("got %+v", m)
	}
}

func TestABadMessageIsNamedAndNothingIsStored(t *testing.T) {
	c := newClient(t, host.Options{})
	for message, field := range map[string]string{
		`"hi"`: "", `{"content":"hi"}`: ".role", `{"role":1}`: ".role", `{"role":"user","content":5}`: ".content", `{"role":"user","id":{}}`: ".id",
		`{"role":"user","at":"noon"}`: ".at", `{"role":"user","at":"9999-12-31T23:00:00-05:00"}`: ".at",
		`{"role":"user","content":[{"type":"text"}]}`:                                       ".content[0].text",
		`{"role":"user","content":"` + strings.Repeat("x", memory.MaxContentChars+1) + `"}`: ".content",
	} {
		_, err := try(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "chat", Messages: []byte(`[{"role":"user","content":"hi"},` + message + `]`)})
		if blamedField(err) != "messages[1]"+field {
			t.Errorf("%.60s gave %v", message, err)
		}
	}
	var crowd []string
	for i := range 100 {
		crowd = append(crowd, fmt.Sprintf("%0128d", i))
	}
	c.refusal(api.PayloadTooLarge, "send fewer")(try(c, api.AppendTurns, said(crowd, slices.Concat(crowd, api.Each(crowd, func(s string) string { return s + "!" }))...)))
	c.refusal(api.BadRequest, "cursor")(try(c, api.GetConversation, api.ConversationRequest{Thread: "chat", Cursor: "?"}))
	c.wantLive()
}

func TestAThreadKeepsItsOrderThroughEditsDeletionsAndResends(t *testing.T) {
	c, threads := newClient(t, host.Options{}), 0
	rapid.Check(t, func(t *rapid.T) {
		threads++
		read := api.ConversationRequest{Thread: "chat", Subjects: []string{fmt.Sprint(threads)}}
		var sent, want []string
		for step := range rapid.IntRange(1, 5).Draw(t, "steps") {
			text, action := fmt.Sprint("text ", step), rapid.IntRange(0, 3).Draw(t, "action")
			if action > 1 || len(want) == 0 {
				sent, want = append(sent, text), append(want, text)
				must(c, api.AppendTurns, said(read.Subjects, sent...))
				continue
			}
			i := rapid.IntRange(0, len(want)-1).Draw(t, "turn")
			if id := c.transcript(read)[i].TurnID; action == 0 {
				must(c, api.Delete, api.DeleteRequest{ID: id})
				want = slices.Delete(want, i, i+1)
			} else {
				must(c, api.Update, api.UpdateRequest{ID: id, Content: &text})
				want[i] = text
			}
		}
		c.wantSaid(read, want...)
	})
}

func TestAnEditedTurnKeepsItsSpeakerTimeAndNeighbours(t *testing.T) {
	c := newClient(t, host.Options{})
	c.send(`[{"role":"user","content":"one"},{"role":"assistant","name":"Bo","content":"two","id":"b"},{"role":"user","content":"three"},{"role":"user","content":"four"}]`)
	want := c.transcript(theChat)[1]
	must(c, api.Update, api.UpdateRequest{ID: 2, Content: new("zebra"), Metadata: new(memory.StoredMetadata(`{"mood":1}`)), ReplaceMetadata: true})
	if want.TurnID, want.Content = 5, "zebra"; c.transcript(theChat)[1] != want {
		t.Errorf("got %+v, want %+v", c.transcript(theChat)[1], want)
	}
	hit := must(c, api.Search, api.SearchRequest{Query: "zebra", Neighbours: 2}).Results[0]
	if hit.Heading != "Bo" || !slices.Equal(idsOf(hit.Before), []int64{1}) || !slices.Equal(idsOf(hit.After), []int64{3, 4}) {
		t.Errorf("got %+v", hit)
	}
	c.refusal(api.BadRequest, "metadata.thread")(c.update(api.UpdateRequest{ID: 5, Metadata: new(memory.StoredMetadata(`{"thread":"other"}`))}))
}

func TestTurnsAreNeverJudgedOrDeduplicated(t *testing.T) {
	c := judgedClient(t, judge.Judges{Local: func(pair judge.Pair) judge.Answer {
		t.Errorf("the judge read %+v", pair)
		return judge.Answer{Verdict: judge.Conflicts}
	}})
	const text = "The plan is the blue one"
	c.send(`[{"role":"user","content":"` + text + `"},{"role":"user","content":"` + text + `"}]`)
	if d := c.remember("", text).Decisions[0]; d.Action != api.ActionCreated {
		t.Errorf("a fact became %+v", d)
	}
	if d := c.remember(`{"type":"turn","thread":"chat"}`, text).Decisions[0]; !d.Stored || d.RelatedTo != 3 || len(d.Warnings) != 1 {
		t.Errorf("a fact of type turn became %+v", d)
	}
	scanned, duplicates := must(c, api.Scan, api.ScanRequest{Auto: true}), must(c, api.FindDuplicates, api.DuplicatesRequest{})
	if scanned.Scanned != 2 || duplicates.Total != 0 {
		t.Errorf("got %+v and %+v", scanned, duplicates)
	}
	c.refusal(api.StateConflict, "turn")(try(c, api.Merge, api.MergeRequest{IDs: []int64{1, 2}}))
	c.wantLive(4, 3, 2, 1)
	other := newClient(t, host.Options{})
	other.importLines("merge", c.export(false))
	other.importLines("merge", c.export(false))
	other.wantSaid(theChat, text, text, text)
}

func TestThreadsOfOneNameStayApart(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	for _, text := range []string{"hello", "bye"} {
		must(ada, api.AppendTurns, said([]string{"eve"}, text))
		must(ada, api.AppendTurns, said([]string{"max"}, text, text+" max"))
	}
	bob.wantSaid(theChat)
	must(bob, api.AppendTurns, said([]string{"eve"}, "hello"))
	bob.wantSaid(theChat, "hello")
	ada.wantSaid(api.ConversationRequest{Thread: "chat", Subjects: []string{"eve"}}, "hello", "bye")
	c.wantSaid(api.ConversationRequest{Thread: "chat", Subjects: []string{"eve"}, Owner: "bob"}, "hello")
	ada.refusal(api.BadRequest, "subject: is needed")(try(ada, api.GetConversation, theChat))
	c.refusal(api.BadRequest, "owner: is needed")(try(c, api.GetConversation, api.ConversationRequest{Thread: "chat", Subjects: []string{"eve"}}))
	for _, hit := range must(c, api.Search, api.SearchRequest{Query: "hello", Neighbours: 10}).Results {
		for _, m := range slices.Concat(hit.Before, hit.After) {
			if !m.SameAccess(hit.Access) {
				t.Errorf("%d is a neighbour of %d", m.ID, hit.ID)
			}
		}
	}
}

func TestConcurrentResendsStoreEachMessageOnce(t *testing.T) {
	c, texts := newClient(t, host.Options{}), strings.Fields("a b c d e f")
	var senders sync.WaitGroup
	for n := range texts {
		senders.Go(func() {
			if _, err := try(c, api.AppendTurns, said(nil, texts[:n+1]...)); err != nil {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	c.wantSaid(theChat, texts...)
}

func TestTurnsAreRedactedAndOnlyNewOnesEmbedded(t *testing.T) {
	log := &passageLog{}
	c, secret := newClient(t, host.Options{Embedder: log}), "ghp_"+strings.Repeat("aB3dE9", 6)
	request := said(nil, "key "+secret, "key "+strings.Replace(secret, "a", "z", 1))
	request.Thread, request.Key = secret, "once"
	first, replayed := must(c, api.AppendTurns, request), must(c, api.AppendTurns, request)
	request.Key = ""
	if again := must(c, api.AppendTurns, request); len(first.Redacted) != 1 || !slices.Equal(replayed.TurnIDs, []int64{1, 2}) || again.Skipped != 2 {
		t.Errorf("got %+v, %+v and %+v", first, replayed, again)
	}
	if all := c.export(false) + fmt.Sprint(log.passages); strings.Contains(all, "ghp_") || len(log.passages) != 2 || len(c.transcript(api.ConversationRequest{Thread: secret})) != 2 {
		t.Errorf("got %s", all)
	}
}

func TestAMemoryThatOnlyHasTheTypeIsReadWithItsThread(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"type":"turn","thread":"chat"}`, "Ana: one", "Bo: two")
	must(c, api.AppendTurns, said(nil, "three"))
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("Ana: first")})
	c.wantSaid(theChat, "Ana: first", "Bo: two", "three")
}

func TestASubjectsTokenHasAThreadOfItsOwn(t *testing.T) {
	c := newClient(t, host.Options{})
	eve, tom := c.as(""), c.as("")
	eve.caller.Subject, tom.caller.Subject = "eve", "tom"
	must(c, api.AppendTurns, said(nil, "hello", "about nobody"))
	must(eve, api.AppendTurns, said(nil, "hello", "I am Eve"))
	must(tom, api.AppendTurns, said(nil, "hello"))
	eve.wantSaid(theChat, "hello", "I am Eve")
	tom.wantSaid(theChat, "hello")
	tom.wantSaid(api.ConversationRequest{Thread: "chat", Subjects: []string{"eve"}})
}

func TestRestoringAVersionOfATurnDisplacesTheLiveOne(t *testing.T) {
	c := newClient(t, host.Options{})
	must(c, api.AppendTurns, said(nil, "first", "next"))
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("second")})
	must(c, api.Update, api.UpdateRequest{ID: 3, Content: new("third")})
	must(c, api.Restore, api.RestoreRequest{ID: 1})
	c.wantSaid(theChat, "first", "next")
	must(c, api.Restore, api.RestoreRequest{ID: 4})
	c.wantSaid(theChat, "third", "next")
}

func TestATurnTakesNoBadSpeakerOrTime(t *testing.T) {
	c := newClient(t, host.Options{})
	must(c, api.AppendTurns, said(nil, "one"))
	for _, patch := range []string{`{"role":5}`, `{"role":" "}`, `{"role":"` + strings.Repeat("x", 65) + `"}`, `{"name":["a"]}`, `{"occurred_at":"noon"}`} {
		c.refusal(api.BadRequest, "metadata.")(c.update(api.UpdateRequest{ID: 1, Metadata: new(memory.StoredMetadata(patch))}))
	}
	must(c, api.Update, api.UpdateRequest{ID: 1, Metadata: new(memory.StoredMetadata(`{"role":"assistant"}`))})
}
