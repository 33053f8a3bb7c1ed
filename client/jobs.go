package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/url"
	"time"
)

// Request asks for a job.
type Request struct {
	Analysis string         `json:"analysis"`
	Inputs   map[string]any `json:"inputs,omitempty"` // by role: a [Source], or a dataset to write inline
	Params   map[string]any `json:"params,omitempty"`
	Include  []string       `json:"include,omitempty"`
	Model    string         `json:"model,omitempty"`
}

// Source is a stored dataset, or a job's result or one field of it, as an input.
type Source struct {
	Dataset string `json:"dataset,omitempty"`
	Job     string `json:"job,omitempty"`
	Field   string `json:"field,omitempty"`
}

// Job is a job as it stood when it was fetched.
type Job struct {
	ID         string         `json:"id"`
	Analysis   string         `json:"analysis"`
	Status     string         `json:"status"` // queued, running, succeeded, failed or canceled
	Progress   float64        `json:"progress"`
	Params     map[string]any `json:"params"`
	Warnings   []Warning      `json:"warnings"`
	Error      *Problem       `json:"error"`
	Plots      []string       `json:"plots"`
	Tables     []string       `json:"tables"`
	CreatedAt  time.Time      `json:"created_at"`
	StartedAt  time.Time      `json:"started_at,omitzero"`
	FinishedAt time.Time      `json:"finished_at,omitzero"`
}

// JobPage is one page of a list. NextCursor is empty on the last.
type JobPage struct {
	Jobs       []Job  `json:"jobs"`
	NextCursor string `json:"next_cursor"`
}

// ErrCanceled is what [Client.Wait] returns for a job that was canceled.
var ErrCanceled = errors.New("the job was canceled")

func jobPath(id string) string { return "/v1/jobs/" + url.PathEscape(id) }

// Submit queues a job.
func (c *Client) Submit(ctx context.Context, job Request) (*Job, error) {
	text, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	return call[Job](ctx, c, post("/v1/jobs", "application/json", func() (io.Reader, error) { return bytes.NewReader(text), nil }))
}

// SubmitFiles queues a job on files, by role, without storing them as datasets. The fields are
// the analysis, its parameters and reading options, as in the spec's JobForm.
func (c *Client) SubmitFiles(ctx context.Context, fields url.Values, files map[string]File) (*Job, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	boundary := rand.Text()
	job, err := call[Job](ctx, c, post("/v1/jobs", "multipart/form-data; boundary="+boundary, func() (io.Reader, error) {
		out, in := io.Pipe()
		form := multipart.NewWriter(in)
		if err := form.SetBoundary(boundary); err != nil {
			return nil, err
		}
		go func() {
			err := writeForm(form, fields, files)
			if err != nil && !errors.Is(err, io.ErrClosedPipe) {
				abandon(err) // a file that cannot be read is not worth a retry
			}
			in.CloseWithError(err)
		}()
		return out, nil
	}))
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return job, err
}

// Wait returns a job once it has ended. Unless it succeeded, the error is its [*Problem] or
// [ErrCanceled]. If progress is not nil, it sees the unfinished job a few times a second.
// When ctx ends the job goes on: use [Client.Cancel] to stop it.
func (c *Client) Wait(ctx context.Context, id string, progress func(*Job)) (*Job, error) {
	r := get(jobPath(id), nil)
	r.header.Set("Prefer", "wait=30, return=minimal")
	if progress != nil {
		r.header.Set("Prefer", "wait=0.4, return=minimal")
	}
	patient := *c
	patient.Attempts = max(c.Attempts, 12)                    // about a minute, in which a server can restart
	for pace := time.Tick(200 * time.Millisecond); ; <-pace { // a server that is stopping answers at once
		switch job, err := call[Job](ctx, &patient, r); {
		case err != nil || job.Status == "succeeded":
			return job, err
		case job.Status == "failed":
			return job, job.Error
		case job.Status == "canceled":
			return job, ErrCanceled
		case progress != nil:
			progress(job)
		}
	}
}

// Job fetches one job.
func (c *Client) Job(ctx context.Context, id string) (*Job, error) {
	return call[Job](ctx, c, get(jobPath(id), nil))
}

// Jobs lists jobs, the newest first. The query may hold status, analysis, limit and cursor.
func (c *Client) Jobs(ctx context.Context, query url.Values) (*JobPage, error) {
	return call[JobPage](ctx, c, get("/v1/jobs", query))
}

// Cancel stops a job that has not ended.
func (c *Client) Cancel(ctx context.Context, id string) (*Job, error) {
	return call[Job](ctx, c, post(jobPath(id)+"/cancel", "application/json", nil))
}

// DeleteJob deletes a job and its result.
func (c *Client) DeleteJob(ctx context.Context, id string) error { return c.delete(ctx, jobPath(id)) }
