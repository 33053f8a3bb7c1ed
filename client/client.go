// Package client calls a Loeve server from Go.
//
// A request that meets a busy, stopping or unreachable server is tried again, after the pause that
// the server asks for. Uploads and submissions carry an idempotency key, so a retry never makes a
// second dataset or job.
package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Client is safe for concurrent use. Only URL is required.
type Client struct {
	URL      string       // such as http://127.0.0.1:8080
	Key      string       // the API key, if the server has keys
	HTTP     *http.Client // nil means http.DefaultClient
	Attempts int          // how often a request is tried; 0 means 6
}

// Problem is a refusal by the server, or the reason that a job failed.
type Problem struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Errors []struct {
		Pointer string `json:"pointer"` // where: "#/params/components"
		Detail  string `json:"detail"`
	} `json:"errors"`
}

func (p *Problem) Error() string { return p.Detail }

// request is what is needed to send something more than once.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         func() (io.Reader, error) // nil for none
}

func get(path string, query url.Values) request {
	return request{method: http.MethodGet, path: path, query: query, header: http.Header{}}
}

func post(path, contentType string, body func() (io.Reader, error)) request {
	header := http.Header{"Content-Type": {contentType}, "Idempotency-Key": {rand.Text()}}
	return request{method: http.MethodPost, path: path, header: header, body: body}
}

// send returns the body of a successful reply.
func (c *Client) send(ctx context.Context, r request) (io.ReadCloser, error) {
	pause := 100 * time.Millisecond
	for attempt := 1; ; attempt, pause = attempt+1, min(2*pause, 10*time.Second) {
		response, err := c.sendOnce(ctx, r)
		_, passing := errors.AsType[*url.Error](err)
		wait := pause
		if err == nil {
			if response.StatusCode < http.StatusMultipleChoices {
				return response.Body, nil
			}
			err, passing = problemOf(response), isPassing(response.StatusCode)
			if seconds, parseErr := strconv.Atoi(response.Header.Get("Retry-After")); parseErr == nil {
				wait = max(wait, time.Duration(seconds)*time.Second)
			}
		}
		if !passing || attempt >= cmp.Or(c.Attempts, 6) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (c *Client) sendOnce(ctx context.Context, r request) (response *http.Response, err error) {
	var body io.Reader
	if r.body != nil {
		if body, err = r.body(); err != nil {
			return nil, err
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(c.URL, "/")+r.path, body)
	if err != nil {
		return nil, fmt.Errorf("the server's address: %s", err.Error())
	}
	outgoing.URL.RawQuery, outgoing.Header = r.query.Encode(), r.header.Clone()
	if section, ok := body.(*io.SectionReader); ok {
		outgoing.ContentLength = section.Size()
	}
	if c.Key != "" {
		outgoing.Header.Set("Authorization", "Bearer "+c.Key)
	}
	return cmp.Or(c.HTTP, http.DefaultClient).Do(outgoing)
}

func isPassing(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func problemOf(response *http.Response) *Problem {
	defer response.Body.Close()
	problem := &Problem{Status: response.StatusCode, Detail: "the server answered " + response.Status}
	_ = json.NewDecoder(response.Body).Decode(problem) // a proxy's error is no problem document
	return problem
}

func call[T any](ctx context.Context, c *Client, r request) (*T, error) {
	body, err := c.send(ctx, r)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	reply := new(T)
	if err := json.NewDecoder(body).Decode(reply); err != nil {
		return nil, fmt.Errorf("reading the server's reply: %w", err)
	}
	return reply, nil
}

func (c *Client) download(ctx context.Context, w io.Writer, path string, query url.Values) error {
	body, err := c.send(ctx, get(path, query))
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(w, body)
	return err
}

func (c *Client) delete(ctx context.Context, path string) error {
	body, err := c.send(ctx, request{method: http.MethodDelete, path: path, header: http.Header{}})
	if err != nil {
		return err
	}
	return body.Close()
}
