package chat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/chat/chattest"
	"github.com/memweir/memweir/internal/model/endpoint"
)

type (
	question = chattest.Question
	reply    = chattest.Reply
)

var request = chat.Request{
	System: "Be brief.", User: "A private question",
	Schema: chat.Object(chat.String.Named("why"), chat.Array(chat.Enum("a", `"b"`)).Named("kinds")),
}

const echo = `{"type": "error", "error": {"type": "private", "message": "private ` + chattest.Key + `"}}`

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{chat.OpenAI, chat.Anthropic} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			test(t, provider)
		})
	}
}

func newModel(t *testing.T, provider, baseURL string) *chat.Model {
	t.Helper()
	m, err := chat.New(chat.Options{
		Provider: provider, Model: "tiny", BaseURL: baseURL, APIKey: chattest.Key, Timeout: time.Minute,
		Settings: endpoint.Settings{BaseURL: "THE_URL", Model: "THE_MODEL", Key: "THE_KEY"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func serve(t *testing.T, provider string, script func(question) reply) (*chat.Model, *chattest.Endpoint) {
	e := chattest.Start(t, provider, script)
	return newModel(t, provider, e.BaseURL), e
}

func always(r reply) func(question) reply { return func(question) reply { return r } }

// first gives the reply so many times, and then answers.
func first(times int, r reply) func(question) reply {
	return func(q question) reply {
		if q.Number <= times {
			return r
		}
		return reply{Text: "fine"}
	}
}

func wantText(t *testing.T, m *chat.Model, want string) {
	t.Helper()
	if got, err := m.NewRound().Ask(t.Context(), request); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantFailure(t *testing.T, m *chat.Model, part string) {
	t.Helper()
	got, err := m.NewRound().Ask(t.Context(), request)
	if said := fmt.Sprint(err); got != "" || !strings.Contains(said, part) || strings.Contains(said, "private") || strings.Contains(said, chattest.Key) {
		t.Errorf("got %q, %v; want an error with %q, and without the key or the text", got, err, part)
	}
}

// wantSchemas takes an S for each request with a schema, and a dash for each without.
func wantSchemas(t *testing.T, e *chattest.Endpoint, want string) {
	t.Helper()
	got := ""
	for _, q := range e.Questions() {
		got += map[bool]string{true: "S", false: "-"}[q.Schema != nil]
	}
	if got != want {
		t.Errorf("the requests were %s, want %s", got, want)
	}
}

func TestAQuestionArrivesWholeAndTheKeyDoesNotComeBack(t *testing.T) {
	const schema = `{"type":"object","properties":{"why":{"type":"string"},"kinds":{"type":"array","items":{"type":"string","enum":["a","\"b\""]}}},` +
		`"required":["why","kinds"],"additionalProperties":false}`
	eachProvider(t, func(t *testing.T, provider string) {
		m, e := serve(t, provider, always(reply{Text: "You sent " + chattest.Key}))
		wantText(t, m, "You sent [key]")
		if q := e.Questions()[0]; q.Model != "tiny" || q.System != request.System || q.User != request.User || string(q.Schema) != schema {
			t.Errorf("got %+v, with the schema %s", q, q.Schema)
		}
		if _, err := m.NewRound().Ask(t.Context(), chat.Request{System: "Be brief.", User: "Hello"}); err != nil {
			t.Error(err)
		}
		wantSchemas(t, e, "S-")
	})
}

func TestAnthropicsBaseURLMayEndInV1(t *testing.T) {
	e := chattest.Start(t, chat.Anthropic, always(reply{Text: "fine"}))
	for _, end := range []string{"", "/", "/v1", "/v1/"} {
		wantText(t, newModel(t, chat.Anthropic, strings.TrimSuffix(e.BaseURL, "/v1")+end), "fine")
	}
	if key := e.Questions()[0].Header.Get("X-Api-Key"); key != chattest.Key {
		t.Errorf("x-api-key is %q", key)
	}
}

func TestAnEndpointWithoutStructuredOutputIsOfferedItOnce(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			refusal reply
			want    string
		}{
			{reply{Status: 400, Text: echo}, "S--"}, {reply{Status: 404}, "S--"}, {reply{Status: 422}, "S--"},
			{reply{Text: " "}, "S--"}, {reply{Status: 500}, "SSS--"}, {reply{Status: 200, Text: echo}, "SSS--"},
		} {
			m, e := serve(t, provider, func(q question) reply {
				if q.Schema != nil {
					return c.refusal
				}
				return reply{Text: "fine"}
			})
			wantText(t, m, "fine")
			wantText(t, m, "fine")
			wantSchemas(t, e, c.want)
		}
	})
}

func TestARefusalForAnotherCauseKeepsTheSchema(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		m, e := serve(t, provider, first(2, reply{Status: 400, Text: echo}))
		wantFailure(t, m, "THE_MODEL")
		wantText(t, m, "fine")
		wantSchemas(t, e, "S-S")
	})
}

func TestABusyEndpointIsWaitedFor(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		for _, busy := range []reply{
			{Status: 529, Text: echo},
			{Status: 429, Header: map[string]string{"Retry-After-Ms": "1", "Retry-After": "3600"}},
			{Status: 400, Header: map[string]string{"X-Should-Retry": "true"}},
		} {
			m, e := serve(t, provider, first(2, busy))
			wantText(t, m, "fine")
			wantSchemas(t, e, "SSS")
		}
	})
}

func TestFailuresNameTheirCause(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		elsewhere := chattest.Start(t, provider, always(reply{Text: "fine"}))
		moved := elsewhere.BaseURL + map[string]string{chat.OpenAI: "/chat/completions", chat.Anthropic: "/messages"}[provider]
		for _, c := range []struct {
			want, requests string
			reply          reply
		}{
			{"THE_KEY", "S", reply{Status: 401, Text: echo}},
			{"out of credit", "S", reply{Status: 402, Text: echo}},
			{"THE_MODEL, and THE_URL", "S-", reply{Status: 404, Text: echo}},
			{"no redirect is followed; check THE_URL", "S", reply{Status: 307, Header: map[string]string{"Location": moved}}},
			{"no time to wait", "S", reply{Status: 429, Header: map[string]string{"Retry-After-Ms": "1e99"}}},
			{"529 Overloaded", "S", reply{Status: 529, Header: map[string]string{"X-Should-Retry": "false"}}},
			{"not the JSON of the API; check THE_URL", "S", reply{Status: 200, Text: "<html>private"}},
			{"no text; check THE_URL", "S-", reply{Status: 200, Text: "{}"}},
		} {
			m, e := serve(t, provider, always(c.reply))
			wantFailure(t, m, c.want)
			wantSchemas(t, e, c.requests)
		}
		wantSchemas(t, elsewhere, "")
	})
}

func TestUnfinishedAnswersAreDiscarded(t *testing.T) {
	stopped := func(reason string) string {
		return `{"content": [{"type": "text", "text": "private"}], "stop_reason": "` + reason + `"}`
	}
	for _, c := range [][3]string{
		{chat.Anthropic, stopped("refusal"), "refused"},
		{chat.Anthropic, stopped("max_tokens"), "cut short"},
		{chat.Anthropic, stopped("model_context_window_exceeded"), "cut short"},
		{chat.Anthropic, stopped("schema_enforcement_failed"), "schema"},
		{chat.Anthropic, stopped("pause_turn"), "paused"},
		{chat.OpenAI, `{"choices": [{"message": {"content": null, "refusal": "private"}}]}`, "refused"},
		{chat.OpenAI, `{"choices": [{"message": {"content": "private"}, "finish_reason": "content_filter"}]}`, "refused"},
		{chat.OpenAI, `{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}`, "cut short"},
	} {
		m, e := serve(t, c[0], always(reply{Status: 200, Text: c[1]}))
		wantFailure(t, m, c[2])
		wantSchemas(t, e, "S")
	}
}

func TestContentMayBeTheObjectItself(t *testing.T) {
	m, _ := serve(t, chat.OpenAI, always(reply{Status: 200, Text: `{"choices": [{"message": {"content": {"why": "so"}}}]}`}))
	wantText(t, m, `{"why": "so"}`)
}
