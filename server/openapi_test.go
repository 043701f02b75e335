package server

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/memweir/memweir/contracts"
)

// An operation is one of the OpenAPI document, with its references followed.
type operation struct {
	method, path, role string
	params             map[string]object // of the query
	keyed              bool
	requests           object // by media type
	responses          object // by status
}

func (o operation) String() string { return o.method + " " + o.path }

var document = sync.OnceValue(func() object {
	return must(jsonschema.UnmarshalJSON(bytes.NewReader(contracts.OpenAPI))).(object)
})

// at walks down the document from a node, following references.
func at(node any, keys ...string) object {
	found, _ := node.(object)
	if ref, ok := found["$ref"].(string); ok {
		found = at(document(), strings.Split(ref, "/")[1:]...)
	}
	if len(keys) == 0 {
		return found
	}
	return at(found[keys[0]], keys[1:]...)
}

var operations = sync.OnceValue(func() (all []operation) {
	for path, methods := range at(document(), "paths") {
		for method, node := range at(methods) {
			o := operation{method: strings.ToUpper(method), path: path, params: map[string]object{},
				requests: at(node, "requestBody", "content"), responses: at(node, "responses")}
			o.role, _ = at(node)["x-role"].(string)
			params, _ := at(node)["parameters"].([]any)
			for _, p := range params {
				if o.keyed = o.keyed || at(p)["name"] == "Idempotency-Key"; at(p)["in"] == "query" {
					o.params[at(p)["name"].(string)] = at(p)
				}
			}
			all = append(all, o)
		}
	}
	slices.SortFunc(all, func(a, b operation) int { return strings.Compare(a.String(), b.String()) })
	return all
})

// operationOf prefers a route without a store, as the router does: /tokens/{id} overlaps /{store}/document.
func operationOf(r *http.Request) (found operation) {
	inStore, storeless := http.NewServeMux(), http.NewServeMux()
	for _, o := range operations() {
		mux := storeless
		if strings.Contains(o.path, "{store}") {
			mux = inStore
		}
		mux.HandleFunc(o.String(), func(http.ResponseWriter, *http.Request) { found = o })
	}
	inStore.ServeHTTP(httptest.NewRecorder(), r)
	storeless.ServeHTTP(httptest.NewRecorder(), r)
	return found
}

// closed is a schema without references that admits no field which the document leaves out.
func closed(node any) any {
	if _, isObject := node.(object); !isObject {
		return node
	}
	copied := object{}
	for key, value := range at(node) {
		if copied[key] = value; !slices.Contains([]string{"if", "then", "else", "dependentSchemas"}, key) { // A condition names only some fields.
			copied[key] = closed(value)
		}
	}
	if copied["properties"] != nil {
		copied["additionalProperties"] = false
	}
	return copied
}

func validate(schema object, text string) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(0, compiler.AddResource("urn:schema", closed(schema)))
	return compiler.MustCompile("urn:schema").Validate(value)
}

// checkRequest holds a request that the server took to the document.
func (o operation) checkRequest(t *testing.T, r *http.Request, body string) {
	t.Helper()
	if schema := at(o.requests, "application/json", "schema"); schema != nil && body != "" {
		if err := validate(schema, body); err != nil {
			t.Errorf("%v took a body that the document refuses: %v", o, err)
		}
	}
	if body != "" && o.requests == nil || r.Header.Get("Idempotency-Key") != "" && !o.keyed {
		t.Errorf("%v took a body or a key that the document does not have", o)
	}
	for name, values := range r.URL.Query() {
		schema, text := at(o.params[name], "schema"), values[0]
		switch {
		case o.params[name] == nil:
			t.Fatalf("%v took the undocumented parameter %s", o, name)
		case schema == nil:
			schema = at(o.params[name], "content", "application/json", "schema")
		case schema["type"] == "array":
			text = encode(values)
		case schema["type"] == "string":
			text = encode(text)
		}
		if err := validate(schema, text); err != nil {
			t.Errorf("%v took a %s that the document refuses: %v", o, name, err)
		}
	}
}

func (o operation) checkResponse(t *testing.T, response *http.Response, body string) {
	t.Helper()
	described := at(o.responses, response.Status[:3])
	if described == nil && response.StatusCode >= 400 {
		described = at(o.responses, "default")
	}
	media := at(described, "content", response.Header.Get("Content-Type"))
	if media == nil {
		t.Fatalf("%v: the document has no %s in %s", o, response.Status, response.Header.Get("Content-Type"))
	}
	if schema := at(media, "schema"); schema != nil {
		if err := validate(schema, body); err != nil {
			t.Errorf("%v: %v\n%.600s", o, err, body)
		}
	}
}

// A user calls v2 with one token, and holds every exchange to the document.
type user struct {
	*worker
	label, key string
	succeeded  map[string]bool // by operation
}

func (w *worker) user(label string) user {
	return user{worker: w, label: label, succeeded: map[string]bool{}}
}

func (u user) as(label string) user  { u.label = label; return u }
func (u user) keyed(key string) user { u.key = key; return u }

// call takes a line such as "GET /memories", where the path is under the default store unless it starts with /api.
func (u user) call(line string, body ...string) reply {
	u.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(path, "/api") {
		path = "/api/v2/default" + path
	}
	r := u.request(u.label, method, path, strings.Join(body, "\n"))
	if u.key != "" {
		r.Header.Set("Idempotency-Key", u.key)
	}
	o := operationOf(r)
	response, err := http.DefaultClient.Do(r)
	must(0, err)
	defer response.Body.Close()
	got := reply{status: response.StatusCode, header: response.Header, text: string(must(io.ReadAll(response.Body)))}
	_ = json.Unmarshal([]byte(got.text), &got.body) // an export is not one object
	if o.checkResponse(u.t, response, got.text); got.status < 300 {
		o.checkRequest(u.t, r, strings.Join(body, "\n"))
		u.succeeded[o.String()] = true
	}
	return got
}

// expect checks the status, and that the answer has each of the parts.
func (u user) expect(line, body string, status int, parts ...string) reply {
	u.t.Helper()
	got := u.call(line, body)
	if got.status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.text, part) }) {
		u.t.Errorf("%s as %s: got %d %.900s, want %d with %q", line, u.label, got.status, got.text, status, parts)
	}
	return got
}

// line fills in an operation's path.
func (o operation) line(id, to string) string {
	return strings.NewReplacer("{store}", "default", "{id}", id, "{to}", to, "{name}", "rule").Replace(o.String())
}

func TestTheRoutesAreThoseOfTheDocument(t *testing.T) {
	var routed, documented []string
	for _, route := range New(Options{Service: newService(t)}).router.Routes() {
		if strings.HasPrefix(route.Path, "/api/v2") {
			routed = append(routed, route.Method+" "+regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.Path, "{$1}"))
		}
	}
	for _, o := range operations() {
		documented = append(documented, o.String())
	}
	if diff := cmp.Diff(documented, slices.Sorted(slices.Values(routed))); diff != "" {
		t.Error(diff)
	}
}

// The refusal of an unknown name lists the known ones.
func TestEachRouteTakesTheParametersAndFieldsOfTheDocument(t *testing.T) {
	admin := start(t, newService(t)).user("admin")
	compare := func(o operation, refusal reply, lead string, want []string) {
		_, list, _ := strings.Cut(refusal.message(), lead)
		got := slices.DeleteFunc(strings.Split(list, ", "), func(name string) bool { return name == "none" })
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%v takes %v, and the document has %v", o, got, want)
		}
	}
	for _, o := range operations() {
		if o.role != "" {
			compare(o, admin.expect(o.line("1", "2")+"?colour=1", "", 400, "colour"), "this route takes ", slices.Sorted(maps.Keys(o.params)))
		}
		if fields := at(o.requests, "application/json", "schema", "properties"); fields != nil {
			compare(o, admin.expect(o.line("1", "2"), `{"colour":1}`, 400, "colour"), "its fields are ", slices.Sorted(maps.Keys(fields)))
		}
	}
}

func TestEachRouteNeedsTheRoleOfTheDocument(t *testing.T) {
	u := start(t, newService(t)).user("")
	for _, o := range operations() {
		if o.role == "" {
			continue
		}
		line, allowed := o.line("1", "2")+"?colour=1", false
		u.expect(line, "", 401, "bad_token")
		for _, token := range [][2]string{{"reader", "read"}, {"writer", "write"}, {"admin", "admin"}} {
			if allowed = allowed || token[1] == o.role; allowed {
				u.as(token[0]).expect(line, "", 400, "colour")
			} else {
				u.as(token[0]).expect(line, "", 403, "store_forbidden")
			}
		}
	}
}
