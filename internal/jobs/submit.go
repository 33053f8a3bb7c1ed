package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Request asks for a job.
type Request struct {
	Analysis string
	Inputs   map[string]Source // every role; one that is inline names no dataset or job
	Params   map[string]any
	Include  []string
	Model    string

	Inline         engine.Inputs   `json:"-"`
	Warnings       []fault.Warning `json:"-"` // from reading the inline inputs
	IdempotencyKey string          `json:"-"`
	Waits          bool            `json:"-"` // the client has asked to wait for the job's end
}

// Submit refuses a request that cannot succeed, and otherwise stores and queues a job. If the client
// waits and the job succeeds at once, its result comes too.
func (s *Service) Submit(ctx context.Context, owner string, request Request) (Job, tree.Object, error) {
	created, inputs := now(), inputFields(request.Inline)
	once, err := s.lookUp(ctx, newKey(store.Jobs, owner, created.Time), request.IdempotencyKey, request, inputs)
	if err != nil {
		return Job{}, nil, err
	}
	if once.repeated {
		if job, err := s.Job(ctx, owner, once.key.ID); !fault.Is(err, fault.NotFound) {
			return job, nil, err
		}
	}
	t := &task{done: make(chan struct{}), inline: request.Inline}
	if t.record, err = s.draft(ctx, owner, request, created); err != nil {
		return Job{}, nil, err
	}
	release, err := s.reserveBytes(owner, inputs.Size())
	if err != nil {
		return Job{}, nil, err
	}
	defer release()
	forget, err := s.admit(owner)
	if err != nil {
		return Job{}, nil, err
	}
	defer forget()
	if err := s.remember(ctx, &once); err != nil {
		return Job{}, nil, err
	}
	t.key, t.record.ID, t.record.Idempotency = once.key, once.key.ID, once.record

	// Only a job that nobody else can know of, or be needed by, may start unstored.
	selfContained := len(request.Inline) == len(request.Inputs) && request.Model == "" && once.record == ""
	err = s.enqueue(context.WithoutCancel(ctx), t, request.Waits && selfContained && !s.Queue.Shared())
	if errors.Is(err, store.ErrChanged) { // a twin of this request came first
		job, err := s.Job(ctx, owner, t.key.ID)
		return job, nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record.Job, t.result, err
}

func (s *Service) enqueue(ctx context.Context, t *task, startUnstored bool) error {
	lane := laneOf(t.record.Memory)
	if !startUnstored {
		err := s.acknowledge(ctx, t)
		if err == nil {
			s.push(ctx, t.key, lane)
		}
		return err
	}
	s.unstored.Store(t.key, t)
	defer s.unstored.Delete(t.key)
	s.push(ctx, t.key, lane)
	select {
	case <-t.done:
	case <-time.After(grace):
	}
	return s.acknowledge(ctx, t)
}

// draft checks a request and returns its record, planned unless it must wait for another job.
func (s *Service) draft(ctx context.Context, owner string, request Request, created Time) (r record, err error) {
	described, err := s.Spec.Analysis("#/analysis", request.Analysis)
	if err != nil {
		return r, err
	}
	r.Job = Job{
		Analysis: request.Analysis, Status: Queued, Inputs: map[string]Source{}, Include: request.Include, Model: request.Model,
		Warnings: append([]fault.Warning{}, request.Warnings...), Plots: []string{}, Tables: []string{}, CreatedAt: created,
	}
	for role, source := range request.Inputs {
		if source.inline() {
			source.Shape = new(request.Inline[role].Shape())
		}
		r.Inputs[role] = source
	}
	var fitted json.RawMessage
	if request.Model != "" {
		model, err := s.modelOf(ctx, owner, &r.Job)
		if err != nil {
			return r, err
		}
		fitted = model.Params
	}
	r.Params, err = described.FillParams(request.Params, fitted)
	err = errors.Join(err,
		s.analyses[r.Analysis].CheckRoles(slices.Collect(maps.Keys(r.Inputs)), r.Model != ""),
		described.CheckInclude(request.Include))
	if err == nil {
		_, err = s.plan(ctx, owner, &r)
	}
	return r, err
}
