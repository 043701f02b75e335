package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

// A Server is a running `memweir serve`, and a client of it with the first token.
type Server struct {
	*Process  `json:"-"`
	URL       string `json:"url"`
	Model     string `json:"embedding_model"` // "" if it started without one
	TokenFile string `json:"token_file"`
	Token     string `json:"-"`
}

// Serve starts a server and waits until it answers. The caller must Stop or Kill it.
func (m *Machine) Serve() (*Server, error) {
	process, err := Start(m.Command(m.Binary, "serve", "--json"))
	if err != nil {
		return nil, err
	}
	s := &Server{Process: process}
	if err := s.readWelcome(); err != nil {
		s.Kill()
		return nil, err
	}
	return s, nil
}

func (s *Server) readWelcome() error {
	if err := s.AwaitOutput("\n"); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(s.Output()), s); err != nil {
		return s.failure(err)
	}
	token, err := os.ReadFile(s.TokenFile)
	s.Token = strings.TrimSpace(string(token))
	return s.failure(err)
}

// Absorb is the body of a v1 absorb.
type Absorb struct {
	Key      string         `json:"idempotency_key"`
	Project  string         `json:"project"`
	Source   string         `json:"source"`
	Facts    []string       `json:"facts"`
	Context  string         `json:"context,omitempty"`
	Metadata map[string]any `json:"metadata,omitempty"`
}

// Absorbed is the answer to a v1 absorb.
type Absorbed struct {
	Created, Superseded, Skipped, Linked int

	IDs    []int64 `json:"memory_ids"`
	TookMS int     `json:"took_ms"`
}

// Absorb sends one v1 absorb, and never retries.
func (s *Server) Absorb(store string, request Absorb) (answer Absorbed, err error) {
	err = s.Post("/api/v1/"+store+"/absorb", request, &answer)
	return answer, err
}

// Found is the answer to a v1 search.
type Found struct {
	Unscored int
	Results  []struct {
		ID      int64
		Preview string
		Cosine  *float64
	}
}

// Search sends one v1 search.
func (s *Server) Search(store, query string, topK int) (answer Found, err error) {
	err = s.Post("/api/v1/"+store+"/search", map[string]any{"query": query, "top_k": topK}, &answer)
	return answer, err
}

// A Refusal is an answer with another status than 200.
type Refusal struct {
	Status int
	Body   string
}

func (r *Refusal) Error() string { return fmt.Sprintf("HTTP %d: %s", r.Status, r.Body) }

var client = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// Post sends body as JSON and decodes the answer, or returns a *Refusal.
func (s *Server) Post(path string, body, answer any) error {
	return s.Send(http.MethodPost, path, body, answer)
}

// Send is Post with any method.
func (s *Server) Send(method, path string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	received, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return &Refusal{Status: response.StatusCode, Body: string(received)}
	}
	return json.Unmarshal(received, answer)
}
