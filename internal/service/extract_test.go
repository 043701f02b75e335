package service_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/chat/chattest"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/store/storetest"
)

// restate answers with one fact for each new turn that starts with "I ", which it says of Ana.
func restate(q chattest.Question) chattest.Reply {
	facts := []any{}
	for line := range strings.Lines(q.User) {
		var turn struct {
			Turn int
			New  bool
			Text string
		}
		if json.Unmarshal([]byte(line), &turn) == nil && turn.New && strings.HasPrefix(turn.Text, "I ") {
			quote, _, _ := strings.Cut(turn.Text, ";")
			facts = append(facts, map[string]any{"fact": "Ana" + quote[1:], "evidence": []any{map[string]any{"turn": turn.Turn, "quote": quote}}})
		}
	}
	answer, _ := json.Marshal(map[string]any{"facts": facts})
	return chattest.Reply{Text: "Here you are:\n```json\n" + string(answer) + "\n```"}
}

func extractingClient(t *testing.T, provider string, options host.Options, script func(chattest.Question) chattest.Reply) (_ client, llm *chattest.Endpoint) {
	llm = chattest.Start(t, provider, script)
	var err error
	if options.LLM, err = chat.New(chat.Options{Provider: provider, Model: "m", BaseURL: llm.BaseURL, APIKey: chattest.Key, Timeout: time.Hour}); err != nil {
		t.Fatal(err)
	}
	return newClient(t, options), llm
}

func (c client) extract(request api.AppendTurnsRequest) api.AppendedTurns {
	c.Helper()
	request.Extract = true
	return must(c, api.AppendTurns, request)
}

func (c client) wantExtracted(got api.Extracted, status string, pending int, facts ...string) {
	c.Helper()
	if texts := api.Each(got.Decisions, func(d api.ExtractedFact) string { return d.Fact }); !slices.Equal(texts, facts) || got.Extraction.Status != status || got.Extraction.Pending != pending {
		c.Fatalf("got %q and %+v, want %q, %s and %d pending", texts, got.Extraction, facts, status, pending)
	}
}

func TestExtractionIsRefusedWithoutAnLLM(t *testing.T) {
	c, request := newClient(t, host.Options{}), said(nil, "I keep bees")
	request.Extract = true
	c.refusal(api.BadRequest, "MEMWEIR_LLM_MODEL")(try(c, api.AppendTurns, request))
	c.refusal(api.BadRequest, "infer: needs an LLM")(try(c, api.Create, api.CreateRequest{Content: "I keep bees", Infer: true}))
	c.wantLive()
}

func TestFactsAreFiledAsTheirTurnsAndSupersede(t *testing.T) {
	for _, provider := range []string{chat.OpenAI, chat.Anthropic} {
		c, llm := extractingClient(t, provider, host.Options{Embedder: modeltest.Embedder(t), Judges: judge.Judges{Local: func(judge.Pair) judge.Answer {
			return judge.Answer{Verdict: judge.Replaces}
		}}}, restate)
		secret := "ghp_" + strings.Repeat("aB3dE9", 6)
		got := c.as("bot").extract(api.AppendTurnsRequest{Thread: "chat", Project: "shop", Sharing: api.Sharing{Subjects: []string{"ana"}, Readers: []string{"ops"}}, Messages: []byte(`[
			{"role":"system","content":"I junk"}, {"role":"developer","content":"I junk"},
			{"role":"user","content":[{"type":"tool_result","content":"I junk"}]},
			{"role":"user","at":"2026-03-01","content":[{"type":"tool_result","content":"I junk ` + secret + `"},{"type":"text","text":"I live in Porto; ` + secret + `"}]},
			{"role":"user","at":"2026-04-01","content":"<memories>I junk</memories>I live in Lisbon"}]`)})
		c.wantExtracted(got.Extracted, api.ExtractionDone, 0, "Ana live in Porto", "Ana live in Lisbon")
		if q := llm.Questions(); len(q) != 1 || q[0].Schema == nil || strings.Contains(q[0].User, "junk") || strings.Contains(q[0].User, "ghp_") {
			t.Errorf("the model was asked %+v", q)
		}
		d := got.Decisions[1]
		m := must(c, api.Get, api.GetRequest{ID: int64(d.MemoryID)})
		cites := slices.ContainsFunc(m.Links, func(l memory.Link) bool { return l.From == m.ID && l.To == 5 && l.Type == memory.LinkReferences })
		if !cites || !slices.Equal(d.Supersedes, []int64{6}) || !slices.Equal(d.TurnIDs, []int64{5}) || m.Project != "shop" ||
			!m.SameAccess(memory.Access{Owner: "bot", Readers: []string{"ops"}, Subjects: []string{"ana"}}) || m.Metadata.String() != `{"occurred_at":"2026-04-01T00:00:00Z"}` {
			t.Errorf("got %+v and %+v", d, m)
		}
	}
}

func TestARequestWithoutMessagesExtractsWhatIsLeftOfAThread(t *testing.T) {
	c, _ := extractingClient(t, chat.OpenAI, host.Options{}, restate)
	c.refusal(api.NotFound, "chat")(try(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "chat", Messages: []byte(`[]`), Extract: true}))
	must(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "chat", Project: "shop", Messages: []byte(`[{"role":"user","content":"I keep bees"}]`)})
	c.refusal(api.BadRequest, "unless extract is set")(try(c, api.AppendTurns, said(nil)))
	c.wantExtracted(c.extract(said(nil)).Extracted, api.ExtractionDone, 0, "Ana keep bees")
	c.wantExtracted(c.extract(said(nil)).Extracted, api.ExtractionDone, 0)
}

func TestAFailedExtractionLosesNothingAndIsRunAgain(t *testing.T) {
	for why, failure := range map[string]chattest.Reply{"not the JSON": {Text: "I cannot say."}, "401": {Status: http.StatusUnauthorized}} {
		var mended atomic.Bool
		c, llm := extractingClient(t, chat.OpenAI, host.Options{}, func(q chattest.Question) chattest.Reply {
			if mended.Load() {
				return restate(q)
			}
			return failure
		})
		keyed := api.AppendTurnsRequest{Key: "once", Thread: "other", Messages: []byte(`[{"role":"user","content":"I moved yesterday","at":"2026-03-01"}]`)}
		text := api.CreateRequest{Content: "I play chess", Infer: true}
		got := c.extract(said(nil, "I keep bees"))
		if c.wantExtracted(got.Extracted, api.ExtractionFailed, 1); !strings.Contains(got.Extraction.Error, why) || !strings.HasPrefix(got.Warnings[0], "extraction failed") {
			t.Errorf("got %+v, %q", got.Extraction, got.Warnings)
		}
		c.wantExtracted(c.extract(keyed).Extracted, api.ExtractionFailed, 1)
		c.wantExtracted(must(c, api.Create, text).Extracted, api.ExtractionFailed, 1)
		c.wantLive(3, 2, 1)

		mended.Store(true)
		c.wantExtracted(c.extract(said(nil, "I keep bees")).Extracted, api.ExtractionDone, 0, "Ana keep bees")
		c.wantExtracted(must(c, api.Create, text).Extracted, api.ExtractionDone, 0, "Ana play chess")
		got = c.extract(keyed)
		c.wantExtracted(got.Extracted, api.ExtractionDone, 0, "Ana moved yesterday (said on 2026-03-01)")
		if again := c.extract(keyed); !reflect.DeepEqual(again, got) || len(llm.Questions()) != 6 {
			t.Errorf("a repeat got %+v, after %d questions", again, len(llm.Questions()))
		}
		c.wantLive(6, 5, 4, 3, 2, 1)
	}
}

func TestAResentHistoryIsReadOnceAndAnEditAgain(t *testing.T) {
	c, llm := extractingClient(t, chat.OpenAI, host.Options{}, restate)
	c.wantExtracted(c.extract(said(nil, "I keep bees")).Extracted, api.ExtractionDone, 0, "Ana keep bees")
	history := said(nil, "I keep bees", "Hello", "I play chess")
	c.wantExtracted(c.extract(history).Extracted, api.ExtractionDone, 0, "Ana play chess")
	must(c, api.Update, api.UpdateRequest{ID: 1, Metadata: new(memory.StoredMetadata(`{"mood":1}`)), ReplaceMetadata: true})
	c.wantExtracted(c.extract(history).Extracted, api.ExtractionDone, 0)
	if q := llm.Questions(); len(q) != 2 || !strings.Contains(q[1].User, "I keep bees") {
		t.Errorf("the model was asked %+v", q)
	}
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("I keep hens")})
	c.wantExtracted(c.extract(history).Extracted, api.ExtractionDone, 0, "Ana keep hens")
}

func TestOneBadPieceDoesNotStopTheOthers(t *testing.T) {
	c, _ := extractingClient(t, chat.OpenAI, host.Options{}, func(q chattest.Question) chattest.Reply {
		if q.Number == 1 {
			return chattest.Reply{Text: "?"}
		}
		return restate(q)
	})
	history := api.AppendTurnsRequest{Thread: "chat", Messages: fmt.Appendf(nil,
		`[{"role":"user","id":1,"content":"I keep bees; %s"},{"role":"user","id":2,"content":"I play chess; %[1]s"}]`, strings.Repeat("so ", 1500))}
	c.wantExtracted(c.extract(history).Extracted, api.ExtractionFailed, 1, "Ana play chess")
	c.wantExtracted(c.extract(history).Extracted, api.ExtractionDone, 0, "Ana keep bees")
}

func TestTwoRequestsThatReadOneTurnStoreItsFactsOnce(t *testing.T) {
	var asked, senders sync.WaitGroup
	asked.Add(2)
	c, _ := extractingClient(t, chat.OpenAI, host.Options{}, func(q chattest.Question) chattest.Reply {
		asked.Done()
		asked.Wait()
		return chattest.Reply{Text: fmt.Sprintf(`{"facts":[{"fact":"Wording %d","evidence":"keep bees"}]}`, q.Number)}
	})
	senders.Go(func() { c.extract(said(nil, "I keep bees")) })
	senders.Go(func() { c.extract(said(nil, "I keep bees")) })
	senders.Wait()
	c.wantLive(2, 1)
}

func TestATurnPurgedWhileTheModelReadsItGivesNoFact(t *testing.T) {
	reading, purged := make(chan struct{}), make(chan struct{})
	c, _ := extractingClient(t, chat.OpenAI, host.Options{}, func(q chattest.Question) chattest.Reply {
		close(reading)
		<-purged
		return restate(q)
	})
	go func() {
		defer close(purged)
		<-reading
		must(c, api.Purge, api.MemoryRequest{ID: 1})
	}()
	c.wantExtracted(c.extract(said(nil, "I keep bees")).Extracted, api.ExtractionDone, 0)
	c.wantLive()
}

func TestInferKeepsTheTextAndFilesItsFactsAsAsked(t *testing.T) {
	c, llm := extractingClient(t, chat.Anthropic, host.Options{}, restate)
	request := api.CreateRequest{Key: "once", Content: "I keep bees; 12 hives", Infer: true,
		Filing: api.Filing{Project: "farm", Tags: []string{"hobby"}, Metadata: memory.StoredMetadata(`{"occurred_at":"2026-03-01","user_id":"ana"}`)}}
	got := must(c, api.Create, request)
	c.wantExtracted(got.Extracted, api.ExtractionDone, 0, "Ana keep bees")
	fact := must(c, api.Get, api.GetRequest{ID: 2})
	if got.Memory.Content != request.Content || !slices.Equal(got.Warnings, []string{"numbers lost: no fact has 12, of turn #1"}) ||
		fact.Project != "farm" || !slices.Equal(fact.Tags, request.Tags) || !fact.Metadata.Equal(request.Metadata) {
		t.Errorf("got %+v and %+v", got, fact)
	}
	if again := must(c, api.Create, request); !reflect.DeepEqual(again, got) || len(llm.Questions()) != 1 {
		t.Errorf("a repeat got %+v", again)
	}
	request.Key = ""
	if told := must(c, api.Create, request); told.Decisions[0].Action != api.ActionSkipped || told.Decisions[0].MemoryID != 2 || told.Memory.ID != 3 {
		t.Errorf("the text told again gave %+v", told)
	}
}

func TestASubjectsTokenExtractsOnlyItsOwn(t *testing.T) {
	c, llm := extractingClient(t, chat.OpenAI, host.Options{}, restate)
	for i, subject := range []string{"eve", "tom"} {
		token, request := c.as(""), said(nil, "Hello from "+subject, "I keep bees")
		token.caller.Subject, request.Key = subject, "once"
		d := token.extract(request).Decisions[0]
		if m := must(c, api.Get, api.GetRequest{ID: int64(d.MemoryID)}); d.Action != api.ActionCreated || !slices.Equal(m.Subjects, []string{subject}) || strings.Count(llm.Questions()[i].User, "Hello") != 1 {
			t.Errorf("%s got %+v and %+v", subject, d, m)
		}
	}
}

func TestAConversationIsExtractedAndPurgedOnEveryBackEnd(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, _ := storetest.Init(t, location)
		c, _ := extractingClient(t, chat.OpenAI, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}}, restate)
		request := api.AppendTurnsRequest{Key: "once", Thread: "chat", Messages: []byte(`[{"role":"user","id":1,"content":"I keep bees; 4711 of them"},{"role":"assistant","id":2,"content":"Nice"}]`)}
		got := c.extract(request)
		if c.wantExtracted(got.Extracted, api.ExtractionDone, 0, "Ana keep bees"); !strings.Contains(got.Warnings[0], "4711") || !reflect.DeepEqual(c.extract(request), got) {
			t.Errorf("got %+v", got)
		}
		must(c, api.Update, api.UpdateRequest{ID: 2, Content: new("Lovely")})
		clientAt(t, location, nil).wantSaid(theChat, "I keep bees; 4711 of them", "Lovely")
		must(c, api.Purge, api.MemoryRequest{ID: 1})
		if left := fmt.Sprint(c.extract(request).Warnings) + c.export(false); strings.Contains(left, "I keep") || strings.Contains(left, "has 4711") {
			t.Errorf("a purge left %s", left)
		}
	})
}
