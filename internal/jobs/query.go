package jobs

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Job returns one job.
func (s *Service) Job(ctx context.Context, owner, id string) (Job, error) {
	r, err := s.getJob(ctx, jobKey(owner, id))
	return r.Job, err
}

// recheck is how often a watcher looks for itself, in case a signal was lost on the way.
const recheck = 2 * time.Second

// Follow yields the job now and whenever it may have changed, until it ends, an error is yielded or
// stop is closed.
func (s *Service) Follow(ctx context.Context, owner, id string, stop <-chan struct{}) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		changed, unwatch := s.Store.Watch(jobKey(owner, id))
		defer unwatch()
		for {
			job, err := s.Job(ctx, owner, id)
			if !yield(job, err) || err != nil || job.Status.Ended() {
				return
			}
			select {
			case <-changed:
			case <-time.After(recheck):
			case <-stop:
				return
			}
		}
	}
}

// Wait returns the job once it has ended, or as it stands when stop is closed.
func (s *Service) Wait(ctx context.Context, owner, id string, stop <-chan struct{}) (job Job, err error) {
	for job, err = range s.Follow(ctx, owner, id, stop) {
		continue
	}
	return job, err
}

// Cancel stops a job that has not ended, and returns the job either way.
func (s *Service) Cancel(ctx context.Context, owner, id string) (Job, error) {
	r, err := s.update(ctx, jobKey(owner, id), func(r *record) { r.end(Canceled, nil) }, tree.Blob{})
	if err == nil {
		s.metrics.ended(&r.Job)
	}
	if errors.Is(err, errEnded) {
		err = nil
	}
	return r.Job, err
}

// Result returns the top-level fields of a job's result that keep accepts, or all if it is nil.
// The caller has claimed the memory.
func (s *Service) Result(ctx context.Context, owner string, job Job, keep func(name string) bool) (tree.Object, error) {
	switch job.Status {
	case Succeeded:
	case Failed:
		return nil, fault.New(fault.Conflict, "#", "the job has no result, because it failed: %s", job.Error.Detail)
	case Canceled:
		return nil, fault.New(fault.Conflict, "#", "the job has no result, because it was canceled: submit it again")
	default:
		return nil, fault.New(fault.Conflict, "#", "the job is still %s: poll it, with the header Prefer: wait=60, until it has succeeded", job.Status)
	}
	return s.readBlob(ctx, jobKey(owner, job.ID), func(name string) bool {
		return !strings.HasPrefix(name, reservedPrefix) && (keep == nil || keep(name))
	})
}

// Jobs yields an owner's jobs, the newest first, from below the cursor (an id) if there is one.
// If only unfinished jobs are wanted, saying so saves reading all the others.
func (s *Service) Jobs(ctx context.Context, owner, cursor string, onlyUnfinished bool) iter.Seq2[Job, error] {
	if !onlyUnfinished {
		return scan[Job](ctx, s, jobKey(owner, cursor))
	}
	return func(yield func(Job, error) bool) {
		for job, err := range s.unfinished(ctx, owner) {
			if (cursor == "" || job.ID < cursor) && !yield(job, err) {
				return
			}
		}
	}
}

// Datasets yields an owner's datasets, as [Service.Jobs] does jobs.
func (s *Service) Datasets(ctx context.Context, owner, cursor string) iter.Seq2[Dataset, error] {
	return scan[Dataset](ctx, s, datasetKey(owner, cursor))
}
