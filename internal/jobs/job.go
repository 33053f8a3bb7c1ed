package jobs

import (
	"encoding/json"
	"time"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Status is where a job stands.
type Status string

// The statuses. The last three never change.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Canceled  Status = "canceled"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s == Succeeded || s == Failed || s == Canceled }

// Job is a job as clients see it.
type Job struct {
	ID          string            `json:"id"`
	Analysis    string            `json:"analysis"`
	Status      Status            `json:"status"`
	Progress    float64           `json:"progress"`
	Inputs      map[string]Source `json:"inputs"`
	Params      json.RawMessage   `json:"params"`
	Include     []string          `json:"include,omitempty"`
	Model       string            `json:"model,omitempty"`
	Warnings    []fault.Warning   `json:"warnings"`
	Error       *fault.Problem    `json:"error"`
	Plots       []string          `json:"plots"`
	Tables      []string          `json:"tables"`
	ResultBytes int64             `json:"result_bytes"`
	CreatedAt   Time              `json:"created_at"`
	StartedAt   *Time             `json:"started_at"`
	FinishedAt  *Time             `json:"finished_at"`
}

// Source says where an input comes from: a dataset, a job, or with neither the request itself.
type Source struct {
	Dataset string          `json:"dataset,omitempty"`
	Job     string          `json:"job,omitempty"`
	Field   string          `json:"field,omitempty"`
	Shape   *dataset.Shape  `json:"shape,omitempty"`   // nil until the job that it comes from has succeeded
	ReadAs  json.RawMessage `json:"read_as,omitempty"` // how a file in the request was read
}

func (s Source) inline() bool { return s.Dataset == "" && s.Job == "" }

func (j *Job) shapes() map[string]dataset.Shape {
	shapes := make(map[string]dataset.Shape, len(j.Inputs))
	for role, source := range j.Inputs {
		shapes[role] = *source.Shape
	}
	return shapes
}

func (j *Job) end(status Status, problem *fault.Problem) {
	j.Status, j.Error, j.FinishedAt = status, problem, new(now())
}

// Time is an instant in UTC, written to the microsecond.
type Time struct{ time.Time }

func now() Time { return Time{time.Now().UTC().Truncate(time.Microsecond)} }

// MarshalJSON keeps trailing zeros, so that times have one width and sort as text.
func (t Time) MarshalJSON() ([]byte, error) {
	return t.AppendFormat(nil, `"2006-01-02T15:04:05.000000Z"`), nil
}
