package local

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// view runs use on a record's entry, inside a transaction.
func (s *Store) view(key store.Key, use func(*bbolt.Tx, entry)) error {
	return s.db.View(func(tx *bbolt.Tx) error {
		stored := tx.Bucket(recordsBucket).Get([]byte(key.String()))
		if stored == nil {
			return store.ErrNotFound
		}
		e, err := decodeEntry(stored)
		if err == nil {
			use(tx, e)
		}
		return err
	})
}

// Get implements [store.Store].
func (s *Store) Get(_ context.Context, key store.Key) (record store.Record, err error) {
	err = s.view(key, func(_ *bbolt.Tx, e entry) { record = e.record(key) })
	return record, err
}

// Open implements [store.Store].
func (s *Store) Open(_ context.Context, key store.Key) (io.ReadCloser, error) {
	for missing := ""; ; {
		var file string
		var small []byte
		err := s.view(key, func(tx *bbolt.Tx, e entry) {
			file = e.file
			if own := tx.Bucket(blobsBucket).Bucket([]byte(key.String())); own != nil {
				small = bytes.Clone(own.Get(contentKey))
			}
		})
		switch {
		case err != nil:
			return nil, err
		case file == "":
			return io.NopCloser(bytes.NewReader(small)), nil
		case file == missing:
			return nil, tree.ErrCorrupt
		}
		blob, err := os.Open(filepath.Join(s.blobDir, file))
		if !errors.Is(err, fs.ErrNotExist) {
			return blob, err
		}
		missing = file // look again: the blob may just have been replaced or deleted
	}
}

// Scan implements [store.Store]. It reads a page at a time, so that no transaction is open while
// the caller works.
func (s *Store) Scan(ctx context.Context, before store.Key) iter.Seq2[store.Record, error] {
	return func(yield func(store.Record, error) bool) {
		for {
			page, err := s.page(before)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(store.Record{}, err)
				return
			}
			for _, record := range page {
				var err error
				if record.Revision == 0 {
					err = tree.ErrCorrupt
				}
				if !yield(record, err) {
					return
				}
			}
			if len(page) == 0 {
				return
			}
			before = page[len(page)-1].Key
		}
	}
}

func (s *Store) page(before store.Key) (page []store.Record, err error) {
	const pageRecords, pageBytes = 64, 1 << 20
	prefix := []byte(store.Key{Kind: before.Kind, Owner: before.Owner}.String())
	err = s.db.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(recordsBucket).Cursor()
		step := cursor.Prev
		if above, _ := cursor.Seek([]byte(string(prefix) + cmp.Or(before.ID, "\xff"))); above == nil {
			step = cursor.Last
		}
		size := 0
		for k, v := step(); bytes.HasPrefix(k, prefix) && len(page) < pageRecords && size < pageBytes; k, v = cursor.Prev() {
			e, _ := decodeEntry(v) // a damaged one has no revision
			key, _ := store.ParseKey(string(k))
			page, size = append(page, e.record(key)), size+len(v)
		}
		return nil
	})
	return page, err
}

// Pending implements [store.Store].
func (s *Store) Pending(context.Context) (keys []store.Key, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(pendingBucket).ForEach(func(k, _ []byte) error {
			key, _ := store.ParseKey(string(k))
			keys = append(keys, key)
			return nil
		})
	})
	return keys, err
}
