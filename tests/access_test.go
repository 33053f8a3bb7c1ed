package tests

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/spec"
)

const (
	redKey, blueKey = "red-0123456789abcdef", "blue-0123456789abcdef"
	twoTeams        = "red:" + redKey + ",blue:" + blueKey
)

func TestEveryRouteKeepsTeamsApart(t *testing.T) {
	onBothStores(t, func(t *testing.T, one, other client) {
		red, blue := one.as(redKey), other.as(blueKey)
		data := red.post("/v1/datasets", flat, "Idempotency-Key", "k").text("id")
		fit := red.run(job("fpca", object{"dataset": data}, nil))
		plot := red.await(fit).text("plots.0")
		for pattern, item := range spec.Load().Doc.Paths.Map() {
			id := map[bool]string{true: fit, false: data}[strings.HasPrefix(pattern, "/v1/jobs")]
			path := strings.NewReplacer("{id}", id, "{name}", plot, "{format}", "svg").Replace(pattern)
			for method := range item.Operations() {
				if !strings.HasPrefix(path, "/v1/") {
					other.do(method, path, nil).is(http.StatusOK)
					continue
				}
				other.do(method, path, nil).refuses(401, "#/headers/Authorization")
				other.as(redKey+"x").do(method, path, nil).is(401)
				if r := blue.do(method, path, nil); path != pattern {
					r.is(http.StatusNotFound)
				} else if strings.Contains(string(r.body), id) {
					t.Errorf("%s %s shows another team's id", method, path)
				}
				if method == http.MethodGet {
					red.get(path).is(http.StatusOK)
				}
			}
		}
		blue.post("/v1/jobs", job("fpca", object{"dataset": data}, nil)).refuses(422, "#/inputs/x/dataset")
		blue.post("/v1/jobs", job("fpca", object{"job": fit, "field": "fitted"}, nil)).refuses(422, "#/inputs/x/job")
		blue.post("/v1/jobs", object{"analysis": "fpca", "model": fit, "inputs": object{"new_x": flat}}).refuses(422, "#/model")
		if blue.post("/v1/datasets", flat, "Idempotency-Key", "k").is(http.StatusCreated).text("id") == data {
			t.Error("an idempotency key reached across teams")
		}
	}, "--keys", twoTeams)
}

func TestKeysStayOutOfTheLog(t *testing.T) {
	s := start(t, "--keys", twoTeams, "--log-level", "debug")
	s.as(redKey).get("/v1/jobs", "X-Request-Id", "trace-1")
	s.as(redKey + "x").get("/v1/jobs")
	s.terminate()
	if log := s.logged(); strings.Contains(log, redKey) || !strings.Contains(log, `"request_id":"trace-1"`) || !strings.Contains(log, `"owner":"red"`) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestWebPagesCannotUseAKeylessServer(t *testing.T) {
	const friend, stranger = "https://dashboards.example.org", "https://other.example.org"
	s := start(t, "--cors-origins", friend)
	s.get("/v1/jobs", "Host", "other.example.org").refuses(403, "#/headers/Host")
	s.get("/v1/jobs", "Host", "localhost:8080").is(http.StatusOK)
	s.post("/v1/datasets", flat, "Origin", stranger).refuses(403, "#/headers/Origin")
	s.post("/v1/datasets", flat, "Sec-Fetch-Site", "cross-site").is(403)
	s.post("/v1/datasets", flat, "Origin", s.url).is(http.StatusCreated)
	s.post("/v1/datasets", flat, "Origin", friend, "Sec-Fetch-Site", "cross-site").is(http.StatusCreated)
	for origin, want := range map[string]string{friend: friend, stranger: ""} {
		preflight := s.do(http.MethodOptions, "/v1/jobs", nil, "Origin", origin, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "prefer")
		for _, r := range []reply{preflight, s.get("/v1/jobs", "Origin", origin)} {
			if got := r.header.Get("Access-Control-Allow-Origin"); got != want {
				t.Errorf("%s is allowed as %q", origin, got)
			}
		}
	}
	start(t, "--no-auth").get("/v1/jobs", "Host", "loeve.example.org").is(http.StatusOK)
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	for word, flags := range map[string][]string{
		"needs API keys": {"--addr", ":0"}, "16 or more": {"--keys", "red:short"}, "none is listed": {"--keys-file", os.DevNull},
		"contradict": {"--keys", twoTeams, "--no-auth"}, "in full": {"--cors-origins", "*"}, "--nats-url": {"--role", "worker"},
	} {
		out, err := serverCommand(append(flags, "--data-dir", t.TempDir())...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), word) || strings.Contains(string(out), "short") {
			t.Errorf("%v: %v: %s", flags, err, out)
		}
	}
}

func TestTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	donor.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path := filepath.Join(t.TempDir(), "server.pem")
	os.WriteFile(path, both, 0o600)
	s := start(t, "--tls-cert", path, "--tls-key", path)
	response, err := donor.Client().Get(s.url + "/healthz")
	if err != nil || response.StatusCode != http.StatusOK || response.TLS == nil {
		t.Fatalf("got %v: %v", response, err)
	}
	response.Body.Close()
}
