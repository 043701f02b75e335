package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
)

// A fixture is one exchange. schemas/fixture.json explains its fields.
type fixture struct {
	Route    string    `json:"route"`
	State    string    `json:"state"`
	Given    []request `json:"given"`
	Request  request   `json:"request"`
	Response struct {
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
		Body    json.RawMessage   `json:"body"`
		Varies  []string          `json:"varies"`
	} `json:"response"`

	path string
}

type request struct {
	Method  string          `json:"method"`
	Path    string          `json:"path"`
	Token   string          `json:"token"` // which kind of token, never a secret
	Scheme  string          `json:"scheme"`
	Body    json.RawMessage `json:"body"`
	RawBody string          `json:"raw_body"`
	PadTo   int             `json:"pad_to"`
	Chunked bool            `json:"chunked"`
	Fault   string          `json:"fault"`
}

// payload returns the bytes to send.
func (r request) payload() []byte {
	body := slices.Concat([]byte(r.Body), []byte(r.RawBody))
	return append(body, bytes.Repeat([]byte(" "), max(0, r.PadTo-len(body)))...)
}

func (f fixture) reply() reply {
	header := http.Header{}
	for name, value := range f.Response.Headers {
		header.Set(name, value)
	}
	return reply{f.Response.Status, header, f.Response.Body}
}

func loadFixtures(files fs.FS, s schemas) ([]fixture, error) {
	paths, err := fs.Glob(files, "fixtures/*/*.json")
	if err != nil {
		return nil, err
	}
	fixtures := make([]fixture, len(paths))
	for i, path := range paths {
		if fixtures[i], err = loadFixture(files, path, s); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return fixtures, nil
}

func loadFixture(files fs.FS, path string, s schemas) (fixture, error) {
	f := fixture{path: path}
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return f, err
	}
	if err := s.check("schemas/fixture.json", data); err != nil {
		return f, err
	}
	err = json.Unmarshal(data, &f)
	return f, err
}

// checkFixtures reports fixtures that break the contract, and outcomes without a fixture.
func (a *api) checkFixtures() []string {
	var problems []string
	for _, f := range a.fixtures {
		for _, err := range []error{a.checkRequest(f), a.checkReply(f.Route, f.Request, f.reply())} {
			if err != nil {
				problems = append(problems, f.path+": "+err.Error())
			}
		}
	}
	problems = append(problems, a.uncovered("", a.EveryRoute)...)
	for _, name := range slices.Sorted(maps.Keys(a.Routes)) {
		problems = append(problems, a.uncovered(name, a.Routes[name].Outcomes)...)
	}
	return problems
}

// checkRequest holds that a request fits its schema exactly if it declares no fault.
func (a *api) checkRequest(f fixture) error {
	schema := a.Routes[f.Route].Request
	if schema == "" {
		return nil
	}
	err := a.schemas.check(schema, f.Request.payload())
	switch {
	case f.Request.Fault == "":
		return err
	case err == nil:
		return errors.New("the request declares a fault, but fits " + schema)
	}
	return nil
}

// uncovered names the outcomes and reasons that no fixture shows on the route, or on any if it is "".
func (a *api) uncovered(route string, outcomes []outcome) []string {
	var problems []string
	for _, o := range outcomes {
		for _, reason := range append([]string{""}, o.Reasons...) {
			shows := func(f fixture) bool {
				return (route == "" || route == f.Route) && o.matches(f.reply()) && (reason == "" || reason == f.reply().text("reason"))
			}
			if !slices.ContainsFunc(a.fixtures, shows) {
				problems = append(problems, oneLine(fmt.Sprint("no fixture for ", route, " ", o, " ", reason)))
			}
		}
	}
	return problems
}
