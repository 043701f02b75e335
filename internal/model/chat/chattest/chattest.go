// Package chattest is a scripted chat endpoint, which speaks one provider's API strictly.
package chattest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/model/chat"
)

// Key is the only API key that an Endpoint takes.
const Key = "sk-hunter2"

// A Question is a request, whichever form it came in.
type Question struct {
	Model, System, User string
	Schema              json.RawMessage
	Header              http.Header
	Number              int // from 1
}

// A Reply is the model's text or, if it has a status, a whole HTTP answer.
type Reply struct {
	Text   string
	Status int
	Header map[string]string
}

// An Endpoint keeps the well-formed questions that it gets, with any key.
type Endpoint struct {
	BaseURL   string
	mu        sync.Mutex
	questions []Question
}

// Questions returns those so far.
func (e *Endpoint) Questions() []Question {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.questions)
}

// Start serves until the test ends, which it fails for a request that the provider would find malformed.
func Start(t testing.TB, provider string, script func(Question) Reply) *Endpoint {
	route, read, write := "POST /v1/chat/completions", readOpenAI, openAIAnswer
	if provider == chat.Anthropic {
		route, read, write = "POST /v1/messages", readAnthropic, anthropicAnswer
	}
	e, mux := &Endpoint{}, http.NewServeMux()
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		q, ok := read(r)
		if !ok {
			t.Errorf("a malformed request to %s: %+v", provider, q)
		}
		e.mu.Lock()
		q.Header, q.Number = r.Header, len(e.questions)+1
		e.questions = append(e.questions, q)
		e.mu.Unlock()
		if key := r.Header.Get("Authorization"); key != "Bearer "+Key {
			http.Error(w, "wrong key: "+key, http.StatusUnauthorized)
			return
		}
		reply := script(q)
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		if reply.Status == 0 {
			_ = json.NewEncoder(w).Encode(write(reply.Text)) // the client may have gone
			return
		}
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Text)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	e.BaseURL = server.URL + "/v1"
	return e
}

type (
	message struct{ Role, Content string }
	object  = map[string]any
)

func decodeStrictly(r *http.Request, body any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(body) == nil
}

func readOpenAI(r *http.Request) (q Question, ok bool) {
	var body struct {
		Model    string
		Messages []message
		Format   *struct {
			Type string
			Spec struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if !decodeStrictly(r, &body) || len(body.Messages) != 2 {
		return q, false
	}
	q = Question{Model: body.Model, System: body.Messages[0].Content, User: body.Messages[1].Content}
	ok = body.Messages[0].Role == "system" && body.Messages[1].Role == "user" && r.Header.Get("X-Api-Key") == ""
	if f := body.Format; f != nil {
		q.Schema, ok = f.Spec.Schema, ok && f.Type == "json_schema" && f.Spec.Name != "" && f.Spec.Strict
	}
	return q, ok
}

func readAnthropic(r *http.Request) (q Question, ok bool) {
	var body struct {
		Model, System string
		MaxTokens     int `json:"max_tokens"`
		Messages      []message
		Output        *struct {
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}
	if !decodeStrictly(r, &body) || len(body.Messages) != 1 {
		return q, false
	}
	q = Question{Model: body.Model, System: body.System, User: body.Messages[0].Content}
	ok = body.Messages[0].Role == "user" && body.MaxTokens > 0 && r.Header.Get("Anthropic-Version") != ""
	if o := body.Output; o != nil {
		q.Schema, ok = o.Format.Schema, ok && o.Format.Type == "json_schema"
	}
	return q, ok
}

func openAIAnswer(text string) object {
	return object{"choices": []object{{"finish_reason": "stop", "message": object{"content": text, "refusal": nil}}}}
}

func anthropicAnswer(text string) object {
	return object{"stop_reason": "end_turn", "content": []object{{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}}}
}
