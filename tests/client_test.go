package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/spec"
)

type object = map[string]any

type client struct {
	t        *testing.T
	url, key string
}

func (c client) as(key string) client {
	c.key = key
	return c
}

func (c client) in(t *testing.T) client {
	c.t = t
	return c
}

type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
	json   any
}

var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}, Timeout: 2 * time.Minute}

// try sends a request. A body that is not text or bytes goes as JSON. Headers are names and values in turn.
func (c client) try(method, path string, body any, headers ...string) (reply, error) {
	var content []byte
	switch body := body.(type) {
	case nil:
	case string:
		content = []byte(body)
	case []byte:
		content = body
	default:
		content, _ = json.Marshal(body)
	}
	request, _ := http.NewRequest(method, c.url+path, bytes.NewReader(content))
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := web.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{t: c.t, status: response.StatusCode, header: response.Header}
	if r.body, err = io.ReadAll(response.Body); err == nil && strings.HasSuffix(r.header.Get("Content-Type"), "json") && r.header.Get("Content-Encoding") == "" {
		err = json.Unmarshal(r.body, &r.json)
	}
	return r, err
}

// do is try for a request that must be answered, as the spec says.
func (c client) do(method, path string, body any, headers ...string) reply {
	c.t.Helper()
	r, err := c.try(method, path, body, headers...)
	if err == nil {
		err = conforms(method, path, r)
	}
	if err != nil {
		c.t.Fatalf("%s %s: %v\n%.500s", method, path, err, r.body)
	}
	return r
}

var placeholder = regexp.MustCompile(`\\\{\w+\\\}`)

func conforms(method, path string, r reply) error {
	path, _, _ = strings.Cut(path, "?")
	var operation *openapi3.Operation
	for pattern, item := range spec.Load().Doc.Paths.Map() {
		if matched, _ := regexp.MatchString("^"+placeholder.ReplaceAllString(regexp.QuoteMeta(pattern), "[^/]+")+"$", path); matched {
			operation = item.GetOperation(method)
		}
	}
	if operation == nil {
		return nil
	}
	response := operation.Responses.Status(r.status)
	if r.status >= http.StatusBadRequest {
		response = operation.Responses.Default()
	}
	if response == nil {
		return fmt.Errorf("the spec has no status %d", r.status)
	}
	mediaType, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	content := response.Value.Content[mediaType]
	switch {
	case content == nil && len(r.body) > 0:
		return fmt.Errorf("the spec has no reply of the type %q", mediaType)
	case r.json == nil || operation.OperationID == "getResult": // picked fields lack required ones
		return nil
	}
	return spec.Check(content.Schema.Value, r.json, "#")
}

func (c client) get(path string, headers ...string) reply {
	c.t.Helper()
	return c.do(http.MethodGet, path, nil, headers...)
}

func (c client) post(path string, body any, headers ...string) reply {
	c.t.Helper()
	return c.do(http.MethodPost, path, body, headers...)
}

func (c client) delete(path string) reply {
	c.t.Helper()
	return c.do(http.MethodDelete, path, nil)
}

// upload, submit and run return the id of what they made.
func (c client) upload(data any) string {
	c.t.Helper()
	return c.post("/v1/datasets", data).is(http.StatusCreated).text("id")
}

func (c client) submit(request any) string {
	c.t.Helper()
	return c.post("/v1/jobs", request).is(http.StatusAccepted).text("id")
}

func (c client) run(request any) string {
	c.t.Helper()
	return c.await(c.submit(request)).has("status", "succeeded").text("id")
}

// await returns a job once it has ended.
func (c client) await(id string) reply {
	c.t.Helper()
	return c.get("/v1/jobs/"+id, "Prefer", "wait=60").is(http.StatusOK)
}

func (c client) awaitRunning(id string) {
	c.t.Helper()
	eventually(c.t, "the job runs", func() bool { return c.get("/v1/jobs/"+id).text("status") == "running" })
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.600s", r.status, status, r.body)
	}
	return r
}

// at follows a dotted path of names and indices.
func (r reply) at(path string) any {
	node := r.json
	for step := range strings.SplitSeq(path, ".") {
		if list, ok := node.([]any); ok {
			if i, _ := strconv.Atoi(step); i < len(list) {
				node = list[i]
				continue
			}
		}
		members, _ := node.(object)
		node = members[step]
	}
	return node
}

func (r reply) text(path string) string { return fmt.Sprint(r.at(path)) }

func (r reply) has(path string, want any) reply {
	r.t.Helper()
	if got := r.text(path); got != fmt.Sprint(want) {
		r.t.Fatalf("%s = %s, want %v: %.600s", path, got, want, r.body)
	}
	return r
}

// refuses checks a problem's status, its first pointer and the words of its detail.
func (r reply) refuses(status int, pointer string, words ...string) {
	r.t.Helper()
	r.is(status).has("errors.0.pointer", pointer)
	for _, word := range words {
		if !strings.Contains(r.text("detail"), word) {
			r.t.Errorf("the refusal lacks %q: %s", word, r.text("detail"))
		}
	}
}

func sample(t *testing.T, name string) json.RawMessage {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "data", name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// flat has the one eigenvalue 24.
var flat = object{"kind": "curves", "grid": []int{0, 1, 3, 24}, "values": [][]int{{1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}}}

func job(analysis string, x any, params object) object {
	request := object{"analysis": analysis, "inputs": object{"x": x}}
	if params != nil {
		request["params"] = params
	}
	return request
}

// filterJob keeps the CPU busy in proportion to its steps; a thousand take about a tenth of a second.
func filterJob(steps int) object {
	x := object{"kind": "series", "values": [][]int{make([]int, steps)}}
	return job("particle_filter", x, object{"model": "linear_gaussian", "persistence": 0.9, "state_sd": 1, "noise_sd": 1, "particles": 30_000, "seed": 1})
}

// endless outlasts any test.
var endless = filterJob(400_000)
