package jobs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// mostAttempts is how often a job may be running when its process dies.
const mostAttempts = 3

// worker takes one job from its lease to its end.
type worker struct {
	*Service
	lease   store.Lease
	lane    int
	vacate  func()          // frees the lane's slot, once the job needs no more CPU
	taking  context.Context // ends when the server starts to drain
	task    *task
	unwatch func() // stops signals of changes to the job's record
}

func (w *worker) handle(ctx context.Context) {
	switch err := w.process(ctx); {
	case err == nil || ended(err):
		w.lease.Done()
	case errors.Is(err, tree.ErrCorrupt):
		w.Log.Error("a job's record is damaged", "job", w.lease.Job().ID)
		w.lease.Done()
	default:
		if w.taking.Err() == nil && !fault.Is(err, fault.Busy) {
			w.Log.Warn("a job will be tried again", "job", w.lease.Job().ID, "error", err)
		}
		w.lease.Retry()
	}
}

// process returns an error if the job could not be brought to its next state.
func (w *worker) process(ctx context.Context) (err error) {
	key := w.lease.Job()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	var changed <-chan struct{}
	changed, w.unwatch = w.Store.Watch(key)
	defer w.unwatch()
	if w.task, err = w.find(ctx, key); err != nil {
		return err
	}
	defer close(w.task.done)
	defer func() {
		if cause := recover(); cause != nil { // it fails this job alone
			err = w.failWith(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	// A quick job is over before it needs watching.
	defer time.AfterFunc(grace, func() { w.interruptIfEnded(ctx, changed, interrupt) }).Stop()

	switch r, _, _ := w.task.state(); {
	case r.Status.Ended():
		return nil
	case r.Attempts >= mostAttempts:
		return w.fail(ctx, fault.NewProblem(http.StatusInternalServerError,
			"the server went down three times while it ran this job, so it is not tried again: try smaller inputs, and tell the operator"))
	case w.lane == waitingLane:
		return w.awaitParents(ctx)
	}
	return w.run(ctx)
}

func (w *worker) find(ctx context.Context, key store.Key) (*task, error) {
	if t, found := w.unstored.LoadAndDelete(key); found {
		return t.(*task), nil
	}
	r, err := w.getJob(ctx, key)
	return &task{key: key, record: r, stored: true, done: make(chan struct{})}, err
}

func (w *worker) interruptIfEnded(ctx context.Context, changed <-chan struct{}, interrupt context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(recheck):
		}
		if _, stored, _ := w.task.state(); !stored {
			continue
		}
		if stored, err := w.Store.Get(ctx, w.task.key); errors.Is(err, store.ErrNotFound) || err == nil && !stored.Pending {
			interrupt(errEnded)
		}
	}
}

// whileTaking returns a context for waits that should not hold up a drain.
func (w *worker) whileTaking(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(w.taking, func() { cancel(errStopping) })
	return ctx, func() { stop(); cancel(nil) }
}

// awaitParents plans a job once the jobs that it reads have ended, and moves it to the lane of its
// size. It takes no slot meanwhile.
func (w *worker) awaitParents(ctx context.Context) error {
	w.vacate()
	ctx, cancel := w.whileTaking(ctx)
	defer cancel()
	w.task.forgetParams() // they may be large, and any number of jobs may be waiting
	for {
		var waitFor string
		r, err := w.getJob(ctx, w.task.key)
		if err != nil {
			return err
		}
		if waitFor, err = w.plan(ctx, w.task.key.Owner, &r); err != nil || ctx.Err() != nil {
			return w.failWith(ctx, err)
		}
		if waitFor == "" {
			return w.moveToLane(ctx, r)
		}
		if _, err := w.Wait(ctx, w.task.key.Owner, waitFor, ctx.Done()); err != nil && !ended(err) {
			return err
		}
	}
}

func (w *worker) moveToLane(ctx context.Context, r record) error {
	if err := w.save(ctx, w.task, func(stored *record) { stored.Inputs, stored.Memory = r.Inputs, r.Memory }, nil); err != nil {
		return err
	}
	return w.Queue.Push(ctx, w.task.key, laneOf(r.Memory))
}

// failWith fails the job, unless it was interrupted or the cause may pass.
func (w *worker) failWith(ctx context.Context, cause error, edits ...func(*record)) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if fault.Is(cause, fault.Unavailable) || fault.Is(cause, fault.Busy) {
		return cause
	}
	problem := fault.Explain(cause)
	if problem == nil {
		w.Log.Error("a job failed inside the server", "job", w.task.key.ID, "error", cause)
		problem = Internal(cause, w.task.key.ID)
	}
	return w.fail(ctx, problem, edits...)
}

func (w *worker) fail(ctx context.Context, problem *fault.Problem, edits ...func(*record)) error {
	return w.commit(ctx, func(r *record) {
		for _, edit := range edits {
			edit(r)
		}
		r.end(Failed, problem)
	}, tree.Blob{})
}

// commit ends the job.
func (w *worker) commit(ctx context.Context, end func(*record), blob tree.Blob) error {
	w.vacate()
	w.unwatch()
	if err := w.save(context.WithoutCancel(ctx), w.task, end, blob); err != nil {
		return err
	}
	r, _, _ := w.task.state()
	w.metrics.ended(&r.Job)
	w.Log.Info("job ended", "job", r.ID, "owner", w.task.key.Owner, "analysis", r.Analysis, "status", r.Status)
	return nil
}

// Internal returns what a client is told of an error that is the server's. The log has the rest,
// under the given id.
func Internal(cause error, id string) *fault.Problem {
	if errors.Is(cause, tree.ErrCorrupt) {
		return fault.NewProblem(http.StatusInternalServerError, cause.Error()+", so they are not used: upload or compute them again, or restore a backup")
	}
	return fault.NewProblem(http.StatusInternalServerError, "the server failed, through no fault of the request: its log has the details, under "+id)
}
