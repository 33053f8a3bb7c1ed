// Package local is the store of a single server: records and small blobs in one bbolt file, large
// blobs in files beside it, and the queue in memory.
package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"

	"github.com/loeve-fda/loeve/internal/store"
)

const formatVersion = "1"

var (
	metaBucket    = []byte("meta")    // "version"
	recordsBucket = []byte("records") // key to entry
	blobsBucket   = []byte("blobs")   // key to a bucket, with a small blob under contentKey
	filesBucket   = []byte("files")   // the names of the blob files in use
	pendingBucket = []byte("pending") // the keys of the pending records
	usageBucket   = []byte("usage")   // owner to usage

	contentKey = []byte("content")
)

// Store implements [store.Store].
type Store struct {
	store.Watchers
	db      *bbolt.DB
	blobDir string
	commits committer

	mu    sync.Mutex
	usage map[string]store.Usage
}

// Open opens or creates the store in a folder, which only one process may use at a time.
func Open(dir string) (*Store, error) {
	s := &Store{blobDir: filepath.Join(dir, "blobs"), usage: map[string]store.Usage{}}
	if err := os.MkdirAll(s.blobDir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "records.db")
	// Without its records, every blob would look like a leftover and be swept away.
	if blobs, _ := os.ReadDir(s.blobDir); len(blobs) > 0 {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			return nil, fmt.Errorf("%s holds files but %s is missing or empty: restore it, or choose an empty --data-dir", s.blobDir, path)
		}
	}
	var err error
	s.db, err = bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if errors.Is(err, bberrors.ErrTimeout) {
		return nil, fmt.Errorf("another server is using %s: stop it, or give this one its own --data-dir", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if err := errors.Join(s.setUp(), syncDir(dir)); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s *Store) setUp() error {
	// An existing store opens without a write, so that a full disk can still be cleaned up.
	fresh := false
	err := s.db.View(func(tx *bbolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		if fresh = meta == nil; fresh {
			return nil
		}
		if found := string(meta.Get([]byte("version"))); found != formatVersion {
			return fmt.Errorf("the store has format version %s, and this build reads %s: upgrade Loeve", found, formatVersion)
		}
		return errors.Join(s.sweepFiles(tx), tx.Bucket(usageBucket).ForEach(func(owner, value []byte) error {
			s.usage[string(owner)] = decodeUsage(value)
			return nil
		}))
	})
	if !fresh {
		return err
	}
	return s.db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{metaBucket, recordsBucket, blobsBucket, filesBucket, pendingBucket, usageBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put([]byte("version"), []byte(formatVersion))
	})
}

// Usage implements [store.Store].
func (s *Store) Usage() map[string]store.Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.usage)
}

// Ready implements [store.Store].
func (s *Store) Ready(context.Context) error {
	return s.db.View(func(*bbolt.Tx) error { return nil })
}

// Close implements [store.Store].
func (s *Store) Close() error { return s.db.Close() }
