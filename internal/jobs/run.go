package jobs

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/parallel"
	"github.com/loeve-fda/loeve/internal/plot"
	"github.com/loeve-fda/loeve/internal/result"
	"github.com/loeve-fda/loeve/internal/tree"
)

// run computes a planned job and commits what comes of it.
func (w *worker) run(ctx context.Context) error {
	r, _, _ := w.task.state()
	if err := w.Budget.Jobs.Fits(float64(r.Memory), "this job", "use fewer rows or points"); err != nil {
		return w.failWith(ctx, err) // it was planned under a larger limit
	}
	claim, err := w.claimMemory(ctx, r)
	if err != nil {
		return err
	}
	defer claim.Release()

	started := now()
	running := func(stored *record) {
		stored.Status, stored.StartedAt, stored.Attempts = Running, &started, r.Attempts+1
	}
	if r.Attempts > 0 { // a suspect's attempt is on record before it begins
		if err := w.save(ctx, w.task, running, nil); err != nil {
			return err
		}
	}
	outcome, inputs, err := w.compute(ctx, running)
	claim.Collect() // while the result is written
	ran := func(stored *record) {
		running(stored)
		stored.Warnings = append(slices.Clip(r.Warnings), outcome.Warnings...)
	}
	if err == nil {
		err = w.succeed(ctx, r, outcome, inputs, ran)
	}
	if err != nil && !ended(err) {
		err = w.failWith(ctx, err, ran)
	}
	if err != nil && !ended(err) { // an orderly stop does not count against the job
		_ = w.save(context.WithoutCancel(ctx), w.task, func(stored *record) {
			stored.Status, stored.StartedAt, stored.Progress, stored.Attempts = Queued, nil, 0, r.Attempts
		}, nil)
	}
	return err
}

func (w *worker) claimMemory(ctx context.Context, r record) (*memory.Claim, error) {
	ctx, cancel := w.whileTaking(ctx)
	defer cancel()
	if r.Attempts == mostAttempts-1 {
		// The last attempt runs without other large jobs, one of which may have been the culprit.
		r.Memory = w.Budget.Jobs.Most()
	}
	// Another worker may have room. An old job stays put, or smaller ones could pass it for ever.
	if w.Queue.Shared() && time.Since(r.CreatedAt.Time) < time.Minute {
		return w.Budget.Jobs.ClaimSoon(ctx, r.Memory)
	}
	return w.Budget.Jobs.Claim(ctx, r.Memory)
}

// compute runs the analysis within the time limit.
func (w *worker) compute(ctx context.Context, running func(*record)) (outcome engine.Outcome, inputs engine.Inputs, err error) {
	w.metrics.running.Inc()
	defer w.metrics.running.Dec()
	progress, stopReporting := w.reportProgress(ctx, running)
	defer stopReporting()
	ctx, cancel := context.WithTimeout(ctx, w.TimeLimit)
	defer cancel()
	defer func() {
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fault.At("#", "the job ran past the server's time limit of %s: give it less work, or raise --job-time-limit", w.TimeLimit)
		}
	}()
	r, _, inline := w.task.state()
	request, err := w.load(ctx, w.task.key.Owner, &r.Job, inline)
	if err != nil {
		return outcome, nil, err
	}
	request.Progress = progress
	sharing, leave := parallel.TakeTurns(ctx)
	defer leave()
	outcome, err = w.analyses[r.Analysis].Run(sharing, request)
	return outcome, request.Inputs, err
}

// succeed stores the result, with the model and those inline inputs that its plots draw.
func (w *worker) succeed(ctx context.Context, r record, outcome engine.Outcome, inputs engine.Inputs, ran func(*record)) error {
	finished, drawn := now(), plot.Roles(r.Analysis)
	maps.DeleteFunc(inputs, func(role string, _ *dataset.Dataset) bool {
		return !r.Inputs[role].inline() || !slices.Contains(drawn, role)
	})
	blob := slices.Concat(tree.Blob(outcome.Result), inputFields(inputs))
	if outcome.Model != nil {
		blob = append(blob, tree.Field{Name: modelField, Value: outcome.Model})
	}
	release, err := w.reserveBytes(w.task.key.Owner, blob.Size())
	if err != nil {
		return err
	}
	defer release()
	plots := append([]string{}, plot.Names(r.Analysis, outcome.Result)...)
	tables := append([]string{}, result.Tables(w.Spec.Analyses[r.Analysis], outcome.Result)...)
	err = w.commit(ctx, func(r *record) {
		ran(r)
		r.Status, r.FinishedAt, r.Progress = Succeeded, &finished, 1
		r.Plots, r.Tables, r.ResultBytes = plots, tables, tree.Blob(outcome.Result).Size()
	}, blob)
	if err == nil {
		w.task.mu.Lock()
		defer w.task.mu.Unlock()
		w.task.result = outcome.Result
	}
	return err
}
