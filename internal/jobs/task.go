package jobs

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// grace is how long a job may go unstored while its client waits. Nothing has been acknowledged
// until the reply, so a job that ends within the grace is written once, with its result.
const grace = 100 * time.Millisecond

// task is a job in this process's hands, shared by the request that made it and its worker.
type task struct {
	key  store.Key
	done chan struct{} // closed when the worker lets go

	mu     sync.Mutex
	record record
	stored bool          // from then on the store holds the truth
	inline engine.Inputs // until it is stored
	result tree.Object   // once it is committed
}

func (t *task) state() (r record, stored bool, inline engine.Inputs) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record, t.stored, t.inline
}

func (t *task) forgetParams() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Params = nil
}

// save edits the job's record, creating it if need be. A nil blob keeps the inline inputs.
func (s *Service) save(ctx context.Context, t *task, edit func(*record), blob store.Blob) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stored {
		r, err := s.update(ctx, t.key, edit, blob)
		if err == nil {
			t.record = r
		}
		return err
	}
	return s.create(ctx, t, edit, blob)
}

// acknowledge makes sure that the job is stored, or else that it never will be.
func (s *Service) acknowledge(ctx context.Context, t *task) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stored {
		err = s.create(ctx, t, func(*record) {}, nil)
		t.stored = true // if not, its worker finds it deleted
	}
	return err
}

func (s *Service) create(ctx context.Context, t *task, edit func(*record), blob store.Blob) error {
	r := t.record
	edit(&r)
	if blob == nil {
		blob = inputFields(t.inline)
	}
	if err := s.putJob(ctx, t.key, r, blob); err != nil {
		return err
	}
	t.record, t.stored, t.inline = r, true, nil
	return nil
}

func inputFields(inputs engine.Inputs) tree.Blob {
	fields := tree.Blob{}
	for _, role := range slices.Sorted(maps.Keys(inputs)) {
		fields = append(fields, tree.Field{Name: inputPrefix + role, Value: tree.From(inputs[role])})
	}
	return fields
}
