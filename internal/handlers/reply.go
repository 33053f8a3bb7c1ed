package handlers

import (
	"encoding/json"
	"io"
	"iter"
	"net/http"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/jobs"
)

func (c *call) begin(status int, format string) {
	c.Header().Set("Content-Type", mediaTypes[format])
	c.WriteHeader(status)
}

func (c *call) reply(status int, body any) error {
	c.begin(status, "json")
	return json.NewEncoder(c).Encode(body)
}

func (c *call) noContent(err error) error {
	if err == nil {
		c.WriteHeader(http.StatusNoContent)
	}
	return err
}

// replyPage answers with the first items that keep accepts, and the cursor of the next page.
func replyPage[T any](c *call, name string, items iter.Seq2[T, error], id func(T) string, keep func(T) bool) error {
	const mostBytes = 8 << 20 // a job's parameters can be large
	var page []json.RawMessage
	var last, next *string
	size, limit := 0, c.number("limit")
	for item, err := range items {
		if err != nil {
			return err
		}
		if keep != nil && !keep(item) {
			continue
		}
		if len(page) == limit || size > mostBytes {
			next = last
			break
		}
		text, err := json.Marshal(item)
		if err != nil {
			return err
		}
		page, size, last = append(page, text), size+len(text), new(id(item))
	}
	return c.reply(http.StatusOK, map[string]any{name: append([]json.RawMessage{}, page...), "next_cursor": next})
}

// refuse answers with the problem document of an error.
func (a *api) refuse(w http.ResponseWriter, r *http.Request, err error) {
	x, problem := exchangeOf(r), fault.Explain(err)
	if problem == nil && r.Context().Err() != nil {
		const clientLeft = 499
		problem = fault.NewProblem(clientLeft, "the connection was closed")
	}
	if problem == nil {
		a.Log.Error("a request failed inside the server", "request_id", x.id, "error", err)
		problem = jobs.Internal(err, "the request id "+x.id)
	}
	if x.status != 0 {
		panic(http.ErrAbortHandler) // cuts the connection, so that half a reply cannot pass for a whole one
	}
	switch problem.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusForbidden, http.StatusRequestEntityTooLarge:
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
		fallthrough
	default:
		// Many clients read no reply until they have sent the whole body.
		if x.received > 0 || r.Header.Get("Expect") == "" {
			_, _ = io.CopyN(io.Discard, r.Body, a.MaxBody)
		}
	}
	w.Header().Del("Content-Disposition")
	writeProblem(w, problem)
}

func writeProblem(w http.ResponseWriter, problem *fault.Problem) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.Status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(problem) // fails only if the client has left
}
