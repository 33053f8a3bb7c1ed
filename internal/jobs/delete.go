package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
)

// Delete deletes a job and its result, unless an unfinished job needs it. It stops a job that has not ended.
func (s *Service) Delete(ctx context.Context, owner, id string) error {
	r, err := s.getJob(ctx, jobKey(owner, id))
	if err != nil {
		return err
	}
	return s.delete(ctx, jobKey(owner, id), r.Idempotency)
}

func (s *Service) delete(ctx context.Context, key store.Key, idempotency string) error {
	waiting, err := s.unfinished(ctx, key.Owner)
	if err != nil {
		return err
	}
	for _, job := range waiting {
		if job.needs(key.ID) {
			return fault.New(fault.Conflict, "#", "the unfinished job %s needs this %s: wait for it, or cancel it first", job.ID, key.Kind)
		}
	}
	return s.remove(ctx, key, idempotency)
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

// unfinished returns an owner's queued and running jobs, the oldest first.
func (s *Service) unfinished(ctx context.Context, owner string) ([]record, error) {
	keys, err := s.Store.Pending(ctx)
	var records []record
	for _, key := range keys {
		if key.Owner != owner {
			continue
		}
		switch r, err := s.getJob(ctx, key); {
		case err == nil && !r.Status.Ended():
			records = append(records, r)
		case err != nil && !ended(err):
			return nil, err
		}
	}
	return records, err
}

// expire deletes the datasets made, and the jobs ended, longer ago than the retention.
func (s *Service) expire(ctx context.Context) error {
	type aged struct {
		ID          string `json:"id"`
		FinishedAt  *Time  `json:"finished_at"`
		Idempotency string `json:"idempotency"`
	}
	cutoff := time.Now().Add(-s.Retention)
	for owner := range s.Store.Usage() {
		waiting, err := s.unfinished(ctx, owner)
		if err != nil {
			return err
		}
		for _, kind := range []store.Kind{store.Jobs, store.Datasets} {
			for old, err := range scan[aged](ctx, s, newKey(kind, owner, cutoff)) {
				keep := kind == store.Jobs && (old.FinishedAt == nil || old.FinishedAt.After(cutoff))
				for _, job := range waiting {
					keep = keep || job.needs(old.ID)
				}
				if err == nil && !keep {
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
