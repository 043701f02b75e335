package contract

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"slices"
	"strings"
)

const (
	apiV1      = "memora-api/v1"
	routesFile = "routes.json"
)

// An api is an HTTP contract: its routes file, with the schemas and fixtures beside it.
type api struct {
	MaxBodyBytes int              `json:"max_body_bytes"`
	EveryRoute   []outcome        `json:"every_route"`
	Routes       map[string]route `json:"routes"`

	schemas  schemas
	fixtures []fixture
}

type route struct {
	Method   string    `json:"method"`
	Request  string    `json:"request"` // a schema, if the route takes a body
	Outcomes []outcome `json:"outcomes"`
}

// An outcome is one kind of response that the contract allows.
type outcome struct {
	Status  int      `json:"status"`
	Code    string   `json:"error"` // "" if the contract fixes none
	Schema  string   `json:"schema"`
	Reasons []string `json:"reasons"`
	Headers []string `json:"headers"` // required, beyond those of every response
}

func (o outcome) String() string { return strings.TrimSpace(fmt.Sprint(o.Status, " ", o.Code)) }

func (o outcome) matches(r reply) bool {
	return r.status == o.Status && (o.Code == "" || o.Code == r.text("error"))
}

// A reply is a response, from a server or a fixture.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// text returns a string field of the body, or "" if there is none.
func (r reply) text(field string) string {
	var fields map[string]any
	_ = json.Unmarshal(r.body, &fields) // a body that is no object has no fields
	text, _ := fields[field].(string)
	return text
}

func (r reply) String() string {
	body := r.body
	var value any
	if json.Unmarshal(body, &value) == nil {
		body = encode(value) // one spelling of each string, which redaction relies on
	}
	return fmt.Sprintf("%d %s", r.status, body)
}

// encode is for values that always have a JSON form.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func loadAPI(files fs.FS) (*api, error) {
	data, err := fs.ReadFile(files, routesFile)
	if err != nil {
		return nil, err
	}
	var a api
	if err := json.Unmarshal(data, &a); err != nil {
		return nil, fmt.Errorf("%s: %w", routesFile, err)
	}
	if a.schemas, err = compileSchemas(files); err != nil {
		return nil, err
	}
	a.fixtures, err = loadFixtures(files, a.schemas)
	return &a, err
}

// conform checks what holds for any reply on a route: a known status and code, the headers and the schema.
func (a *api) conform(route string, r reply) error {
	outcomes := slices.Concat(a.Routes[route].Outcomes, a.EveryRoute)
	i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.matches(r) })
	if i < 0 {
		return fmt.Errorf("expected a status and code that %s may answer, got %s", route, r)
	}
	if err := checkHeaders(r.header, outcomes[i].Headers); err != nil {
		return err
	}
	if err := a.schemas.check(outcomes[i].Schema, r.body); err != nil {
		return fmt.Errorf("expected the contract's body, got one that %w", err)
	}
	return nil
}

func checkHeaders(header http.Header, required []string) error {
	if kind, _, _ := mime.ParseMediaType(header.Get("Content-Type")); kind != "application/json" {
		return fmt.Errorf("expected Content-Type application/json, got %q", header.Get("Content-Type"))
	}
	caching := strings.Join(header.Values("Cache-Control"), ",")
	if !slices.Contains(strings.Fields(strings.ReplaceAll(strings.ToLower(caching), ",", " ")), "no-store") {
		return fmt.Errorf("expected Cache-Control no-store, got %q", caching)
	}
	for _, name := range required {
		if header.Get(name) == "" {
			return fmt.Errorf("expected a %s header, got none", name)
		}
	}
	return nil
}
