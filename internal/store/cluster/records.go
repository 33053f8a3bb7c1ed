package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// entry is a record as the bucket holds it, in JSON. NATS checksums every message.
type entry struct {
	Value   []byte `json:"value,omitempty"`
	Spilled object `json:"spilled,omitzero"` // the value instead, if it is large
	Blob    object `json:"blob,omitzero"`
	Pending bool   `json:"pending,omitempty"`
	Write   string `json:"write"` // tells a writer whose acknowledgement was lost that its write is there

	revision uint64
}

// largestValue keeps entries small, since every process reads every write.
const largestValue = 64 << 10

func (e entry) bytes() int64 { return int64(len(e.Value)) + e.Spilled.Size + e.Blob.Size }

func decodeEntry(stored jetstream.KeyValueEntry) (entry, error) {
	e := entry{revision: stored.Revision()}
	if json.Unmarshal(stored.Value(), &e) != nil {
		return e, tree.ErrCorrupt
	}
	return e, nil
}

// entry returns the zero entry with ErrNotFound.
func (s *Store) entry(ctx context.Context, key store.Key) (e entry, err error) {
	err = s.retry(ctx, func(ctx context.Context) error {
		stored, err := s.records.Get(ctx, key.String())
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return store.ErrNotFound
		}
		if err == nil {
			e, err = decodeEntry(stored)
		}
		return err
	})
	return e, err
}

// Get implements [store.Store].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Record, error) {
	for {
		e, err := s.entry(ctx, key)
		if err == nil && e.Spilled.Size > 0 {
			if e.Value, err = io.ReadAll(s.read(ctx, key, e.Spilled)); errors.Is(err, store.ErrNotFound) {
				continue // it has just been replaced
			}
		}
		return store.Record{Key: key, Value: e.Value, Pending: e.Pending, Revision: e.revision}, err
	}
}

// Open implements [store.Store].
func (s *Store) Open(ctx context.Context, key store.Key) (io.ReadCloser, error) {
	e, err := s.entry(ctx, key)
	return io.NopCloser(s.read(ctx, key, e.Blob)), err
}

// Put implements [store.Store]. Objects are written first, and count only once the entry names them.
func (s *Store) Put(ctx context.Context, record store.Record, blob store.Blob) (uint64, error) {
	old, err := s.entry(ctx, record.Key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return 0, err
	}
	if old.revision != record.Revision {
		return 0, store.ErrChanged
	}
	next := entry{Value: record.Value, Blob: old.Blob, Pending: record.Pending, Write: rand.Text()}
	err = nil
	if blob != nil {
		next.Blob, err = s.write(ctx, record.Key, blob)
	}
	if err == nil && len(record.Value) > largestValue {
		next.Value = nil
		next.Spilled, err = s.write(ctx, record.Key, bytes.NewReader(record.Value))
	}
	if err != nil {
		s.discard(ctx, next, old)
		return 0, err
	}
	revision, current, err := s.swap(ctx, record, next)
	switch {
	case err == nil:
		s.discard(ctx, old, next)
		s.index.await(ctx, revision, briefly)
	case errors.Is(err, store.ErrChanged):
		s.discard(ctx, next, current)
	} // otherwise the write may yet arrive, so its objects are left to the sweep
	return revision, err
}

// swap writes next over the record's revision. With ErrChanged it returns the entry that is there instead.
func (s *Store) swap(ctx context.Context, record store.Record, next entry) (revision uint64, current entry, err error) {
	text, _ := json.Marshal(next) // of plain types
	err = s.retry(ctx, func(ctx context.Context) (err error) {
		if record.Revision == 0 {
			revision, err = s.records.Create(ctx, record.String(), text)
		} else {
			revision, err = s.records.Update(ctx, record.String(), text, record.Revision)
		}
		if !errors.Is(err, jetstream.ErrKeyExists) && !errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
			return err
		}
		mismatch := err
		switch current, err = s.entry(ctx, record.Key); {
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return err
		case current.Write == next.Write:
			revision = current.revision
			return nil
		case current.revision == record.Revision: // another write is under way, perhaps our own
			return mismatch
		}
		return store.ErrChanged
	})
	return revision, current, err
}

// Delete implements [store.Store].
func (s *Store) Delete(ctx context.Context, key store.Key) error {
	old, err := s.entry(ctx, key)
	if err != nil && !errors.Is(err, tree.ErrCorrupt) {
		return err
	}
	purge := func(ctx context.Context) error {
		return s.records.Purge(ctx, key.String(), jetstream.PurgeTTL(markerLife))
	}
	if err := s.retry(ctx, purge); err != nil {
		return err
	}
	s.discard(ctx, old, entry{})
	return s.catchUp(ctx)
}

// Scan implements [store.Store].
func (s *Store) Scan(ctx context.Context, before store.Key) iter.Seq2[store.Record, error] {
	return func(yield func(store.Record, error) bool) {
		if err := s.catchUp(ctx); err != nil {
			yield(store.Record{}, err)
			return
		}
		for key, more := s.index.below(before); more; key, more = s.index.below(key) {
			record, err := s.Get(ctx, key)
			if errors.Is(err, store.ErrNotFound) {
				continue
			}
			if !yield(record, err) || err != nil && !errors.Is(err, tree.ErrCorrupt) {
				return
			}
		}
	}
}
