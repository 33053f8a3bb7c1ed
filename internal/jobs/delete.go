package jobs

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Delete deletes a job and its result, unless an unfinished job needs it. It stops a job that has not ended.
func (s *Service) Delete(ctx context.Context, owner, id string) error {
	return s.delete(ctx, jobKey(owner, id))
}

// DeleteDataset deletes a dataset, unless an unfinished job needs it.
func (s *Service) DeleteDataset(ctx context.Context, owner, id string) error {
	return s.delete(ctx, datasetKey(owner, id))
}

// deletable is what deleting reads of a dataset's or a job's record.
type deletable struct {
	ID          string `json:"id"`
	FinishedAt  *Time  `json:"finished_at"`
	Idempotency string `json:"idempotency"`
}

func (s *Service) delete(ctx context.Context, key store.Key) error {
	var r deletable
	if _, err := s.get(ctx, key, &r); err != nil && !errors.Is(err, tree.ErrCorrupt) {
		return err
	}
	readers, err := s.needed(ctx, key.Owner)
	if err != nil {
		return err
	}
	if reader := readers[key.ID]; reader != "" {
		return fault.New(fault.Conflict, "#", "the unfinished job %s needs this %s: wait for it, or cancel it first", reader, key.Kind)
	}
	return s.remove(ctx, key, r.Idempotency)
}

func (s *Service) remove(ctx context.Context, key store.Key, idempotency string) error {
	if err := s.Store.Delete(ctx, key); err != nil {
		return notFound(key, err)
	}
	s.cache.forget(key)
	if idempotency == "" {
		return nil
	}
	err := s.Store.Delete(ctx, store.Key{Kind: store.IdempotencyKeys, Owner: key.Owner, ID: idempotency})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// unfinished yields an owner's queued and running jobs, the newest first.
func (s *Service) unfinished(ctx context.Context, owner string) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		keys, err := s.Store.Pending(ctx)
		if err != nil {
			yield(Job{}, err)
			return
		}
		for _, key := range slices.Backward(keys) {
			if key.Owner != owner {
				continue
			}
			r, err := s.getJob(ctx, key)
			if !ended(err) && !errors.Is(err, tree.ErrCorrupt) && !r.Status.Ended() && !yield(r.Job, err) {
				return
			}
		}
	}
}

// needed maps the id of everything that an owner's unfinished jobs read to one of those jobs.
func (s *Service) needed(ctx context.Context, owner string) (map[string]string, error) {
	readers := map[string]string{}
	for job, err := range s.unfinished(ctx, owner) {
		if err != nil {
			return nil, err
		}
		readers[job.Model] = job.ID
		for _, source := range job.Inputs {
			readers[cmp.Or(source.Dataset, source.Job)] = job.ID
		}
	}
	return readers, nil
}

// expire deletes the datasets made, and the jobs ended, longer ago than the retention.
func (s *Service) expire(ctx context.Context) error {
	cutoff := time.Now().Add(-s.Retention)
	for owner := range s.Store.Usage() {
		readers, err := s.needed(ctx, owner)
		if err != nil {
			return err
		}
		for _, kind := range []store.Kind{store.Jobs, store.Datasets} {
			for old, err := range scan[deletable](ctx, s, newKey(kind, owner, cutoff)) {
				keep := kind == store.Jobs && (old.FinishedAt == nil || old.FinishedAt.After(cutoff))
				if err == nil && !keep && readers[old.ID] == "" {
					err = s.remove(ctx, store.Key{Kind: kind, Owner: owner, ID: old.ID}, old.Idempotency)
				}
				if err != nil && !ended(err) {
					return err
				}
			}
		}
	}
	return nil
}
