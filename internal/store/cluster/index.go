package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
)

// briefly is how long a writer waits to see its own write in the index, which only Usage relies on.
const briefly = 200 * time.Millisecond

// index is what the bucket cannot answer quickly: ids in order, pending jobs and usage. Each
// process keeps its own, by following the bucket's writes.
type index struct {
	mu       sync.Mutex
	revision uint64                  // it has seen every write up to this one
	advanced chan struct{}           // closed when revision moves
	families map[store.Key][]summary // by kind and owner, sorted by id
	pending  map[store.Key]bool
	usage    map[string]store.Usage
}

type summary struct {
	id    string
	blob  string
	bytes int64
}

// follow keeps the index up to date, and signals watchers, until ctx ends.
func (s *Store) follow(ctx context.Context) {
	for ctx.Err() == nil {
		if err := s.followOnce(ctx); err != nil && ctx.Err() == nil {
			s.Log.Warn("following the records", "error", err)
			time.Sleep(time.Second)
		}
	}
}

func (s *Store) followOnce(ctx context.Context) error {
	latest, err := s.latest(ctx)
	if err != nil {
		return err
	}
	watcher, err := s.records.WatchAll(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Stop() }()
	for {
		select {
		case <-ctx.Done():
			return nil
		case stored, open := <-watcher.Updates():
			if !open {
				return nil
			}
			if stored == nil { // the end of what was there at the start
				s.index.advance(latest)
				continue
			}
			if key, ok := store.ParseKey(stored.Key()); ok {
				e, _ := decodeEntry(stored) // a damaged one is listed, and Get reports it
				s.index.set(key, e, stored.Operation() == jetstream.KeyValuePut)
				s.Notify(key)
			}
			s.index.advance(stored.Revision())
		}
	}
}

func (s *Store) latest(ctx context.Context) (revision uint64, err error) {
	err = s.retry(ctx, func(ctx context.Context) error {
		stream, err := s.js.Stream(ctx, "KV_"+recordsBucket)
		if err == nil {
			revision = stream.CachedInfo().State.LastSeq
		}
		return err
	})
	return revision, err
}

// catchUp waits until the index has seen every write acknowledged so far, by any process.
func (s *Store) catchUp(ctx context.Context) error {
	latest, err := s.latest(ctx)
	for seen := uint64(0); err == nil && !s.index.await(ctx, latest, patience); {
		// Loading many records takes long, and is no failure while it gets on.
		if now, _ := s.index.position(); now > seen && ctx.Err() == nil {
			seen = now
			continue
		}
		return cmp.Or(ctx.Err(), errUnreachable)
	}
	return err
}

func (x *index) position() (revision uint64, advanced <-chan struct{}) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.advanced == nil {
		x.advanced = make(chan struct{})
	}
	return x.revision, x.advanced
}

func (x *index) advance(revision uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.revision = max(x.revision, revision)
	if x.advanced != nil {
		close(x.advanced)
		x.advanced = nil
	}
}

func (x *index) await(ctx context.Context, revision uint64, longest time.Duration) bool {
	for timeout := time.After(longest); ; {
		reached, advanced := x.position()
		if reached >= revision {
			return true
		}
		select {
		case <-advanced:
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// find returns the family of a key, and where the key is or would be in it.
func (x *index) find(key store.Key) (family store.Key, i int, found bool) {
	family = store.Key{Kind: key.Kind, Owner: key.Owner}
	i, found = slices.BinarySearchFunc(x.families[family], key.ID, func(s summary, id string) int { return cmp.Compare(s.id, id) })
	return family, i, found
}

func (x *index) set(key store.Key, e entry, present bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	family, i, found := x.find(key)
	list, usage := x.families[family], x.usage[key.Owner]
	if found {
		usage.Bytes -= list[i].bytes
		list = slices.Delete(list, i, i+1)
	}
	if x.pending[key] {
		usage.Pending--
		delete(x.pending, key)
	}
	if present {
		usage.Bytes += e.bytes()
		list = slices.Insert(list, i, summary{key.ID, e.Blob.Name, e.bytes()})
	}
	if present && e.Pending {
		usage.Pending++
		x.pending[key] = true
	}
	x.families[family], x.usage[key.Owner] = list, usage
}

// below returns the next lower key of the same kind and owner. An empty id is above all others.
func (x *index) below(key store.Key) (store.Key, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	key.ID = cmp.Or(key.ID, "\xff")
	family, i, _ := x.find(key)
	if i > 0 {
		key.ID = x.families[family][i-1].id
	}
	return key, i > 0
}

// names reports whether a record's blob is the named object.
func (x *index) names(key store.Key, object string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	family, i, found := x.find(key)
	return found && x.families[family][i].blob == object
}

// Pending implements [store.Store].
func (s *Store) Pending(ctx context.Context) ([]store.Key, error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	return slices.SortedFunc(maps.Keys(s.index.pending), func(a, b store.Key) int { return cmp.Compare(a.ID, b.ID) }), nil
}

// Usage implements [store.Store].
func (s *Store) Usage() map[string]store.Usage {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	return maps.Clone(s.index.usage)
}
