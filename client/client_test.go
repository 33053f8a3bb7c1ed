package client

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/loeve-fda/loeve/internal/service"
)

func serve(t *testing.T) *Client {
	config := service.Defaults()
	config.Addr, config.DataDir = "127.0.0.1:0", t.TempDir()
	server, err := service.Start(t.Context(), config, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Stop() })
	return &Client{URL: server.URL}
}

func file(name, content string) File {
	return File{name, strings.NewReader(content), int64(len(content))}
}

var flat = file("flat.csv", "id,0,1,24\na,1,1,1\nb,2,2,2\nc,3,3,3\n")

func TestFromUploadToResult(t *testing.T) {
	c, ctx := serve(t), t.Context()
	data, err := c.Upload(ctx, flat, nil)
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Analysis: "fpca", Inputs: map[string]any{"x": Source{Dataset: data.ID}}}
	job, err := c.Submit(ctx, request)
	if err != nil {
		t.Fatal(err)
	}
	var result struct{ Eigenvalues []Number }
	_, err = c.Wait(ctx, job.ID, nil)
	if err := errors.Join(err, c.Result(ctx, job.ID, &result, "eigenvalues")); err != nil || math.Abs(float64(result.Eigenvalues[0])-24) > 1e-12 {
		t.Errorf("got %v: %v", result, err)
	}

	request.Params = map[string]any{"components": 2} // the curves have rank 1
	if job, err = c.Submit(ctx, request); err == nil {
		_, err = c.Wait(ctx, job.ID, nil)
	}
	if problem, ok := errors.AsType[*Problem](err); !ok || problem.Errors[0].Pointer != "#/params/components" {
		t.Errorf("error = %v", err)
	}
}

func TestARetryAfterALostReplyMakesNoSecondJob(t *testing.T) {
	c := serve(t)
	target, _ := url.Parse(c.URL)
	var requests atomic.Int32
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch proxy := httputil.NewSingleHostReverseProxy(target); requests.Add(1) {
		case 1:
			io.Copy(io.Discard, r.Body)
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	defer flaky.Close()
	job, err := (&Client{URL: flaky.URL}).SubmitFiles(t.Context(), url.Values{"analysis": {"fpca"}}, map[string]File{"x": flat})
	page, listErr := c.Jobs(t.Context(), nil)
	if err := errors.Join(err, listErr); err != nil || requests.Load() != 3 || len(page.Jobs) != 1 || page.Jobs[0].ID != job.ID {
		t.Errorf("after %d requests there are the jobs %v: %v", requests.Load(), page, err)
	}
}

func TestAFileThatCannotBeReadSaysSo(t *testing.T) {
	_, err := serve(t).SubmitFiles(t.Context(), url.Values{"analysis": {"fpca"}}, map[string]File{"x": file("a.csv.gz", "not compressed at all")})
	if err == nil || !strings.HasPrefix(err.Error(), "a.csv.gz: gzip") {
		t.Errorf("error = %v", err)
	}
}

func TestNullIsNeverZero(t *testing.T) {
	var numbers []Number
	err := json.Unmarshal([]byte("[1.5,null]"), &numbers)
	if text, _ := json.Marshal(numbers); err != nil || !math.IsNaN(float64(numbers[1])) || string(text) != "[1.5,null]" {
		t.Errorf("read %v and wrote %s: %v", numbers, text, err)
	}
}
