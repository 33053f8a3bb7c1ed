package local

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"syscall"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
)

// smallBlob is the largest blob that is kept with its record, where it shares that one's sync.
const smallBlob = 128 << 10

var smallBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// change is one Put or Delete on its way through a shared transaction.
type change struct {
	record   store.Record
	delete   bool
	newBlob  bool
	blobSize int64
	small    []byte // the new blob, if it is small
	file     string // or else its file

	// What came of it.
	revision uint64
	usage    store.Usage
	oldFile  string
	refusal  error
}

// Put implements [store.Store].
func (s *Store) Put(_ context.Context, record store.Record, blob store.Blob) (uint64, error) {
	c := &change{record: record, newBlob: blob != nil}
	var err error
	if c.newBlob {
		if c.blobSize = blob.Size(); c.blobSize > smallBlob {
			c.file, err = s.writeFile(blob)
		} else {
			buffer := smallBuffers.Get().(*bytes.Buffer)
			defer smallBuffers.Put(buffer)
			buffer.Reset()
			_, err = blob.WriteTo(buffer)
			c.small = buffer.Bytes()
		}
	}
	if err == nil {
		err = s.commits.do(c, s.commit)
	}
	if err != nil {
		s.removeFile(c.file)
		return 0, explain(err)
	}
	s.removeFile(c.oldFile)
	return c.revision, nil
}

// Delete implements [store.Store].
func (s *Store) Delete(_ context.Context, key store.Key) error {
	c := &change{record: store.Record{Key: key}, delete: true, newBlob: true}
	if err := s.commits.do(c, s.commit); err != nil {
		return explain(err)
	}
	s.removeFile(c.oldFile)
	return nil
}

// commit writes the changes in one transaction, and so with one pair of syncs.
func (s *Store) commit(changes []*change) error {
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for _, c := range changes {
			if err := c.apply(tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range changes {
		if c.refusal == nil {
			s.usage[c.record.Owner] = c.usage
			s.Notify(c.record.Key)
		}
	}
	return nil
}

// apply makes the change, or notes why it is refused. An error spoils the whole transaction.
func (c *change) apply(tx *bbolt.Tx) error {
	key, records := []byte(c.record.String()), tx.Bucket(recordsBucket)
	records.FillPercent = 0.95 // ids only grow, so pages need no room for insertions
	old, err := decodeEntry(records.Get(key))
	switch {
	case err != nil && c.delete: // its size is lost with it, and stays counted
	case err != nil:
		c.refusal = err
	case c.delete && old.revision == 0:
		c.refusal = store.ErrNotFound
	case !c.delete && old.revision != c.record.Revision:
		c.refusal = store.ErrChanged
	}
	if c.refusal != nil {
		return nil
	}
	c.revision, err = records.NextSequence()
	next := entry{revision: c.revision, blobSize: old.blobSize, file: old.file, pending: c.record.Pending, value: c.record.Value}
	if c.newBlob {
		next.blobSize, next.file, c.oldFile = c.blobSize, c.file, old.file
		err = errors.Join(err,
			setSmallBlob(tx, key, c.small),
			set(tx.Bucket(filesBucket), []byte(c.oldFile), nil, false),
			set(tx.Bucket(filesBucket), []byte(c.file), nil, c.file != ""))
	}
	owner, usages := []byte(c.record.Owner), tx.Bucket(usageBucket)
	c.usage = next.addTo(old.addTo(decodeUsage(usages.Get(owner)), -1), 1)
	return errors.Join(err,
		set(records, key, next.encode(), !c.delete),
		set(tx.Bucket(pendingBucket), key, nil, next.pending),
		usages.Put(owner, encodeUsage(c.usage)))
}

func set(bucket *bbolt.Bucket, key, value []byte, present bool) error {
	if present {
		return bucket.Put(key, value)
	}
	return bucket.Delete(key)
}

// setSmallBlob gives each blob a bucket, and so pages, of its own. As plain values, neighbours would
// be written again with every change, and leave gaps too short to use.
func setSmallBlob(tx *bbolt.Tx, key, blob []byte) error {
	blobs := tx.Bucket(blobsBucket)
	if err := blobs.DeleteBucket(key); err != nil && !errors.Is(err, bberrors.ErrBucketNotFound) {
		return err
	}
	if len(blob) == 0 {
		return nil
	}
	own, err := blobs.CreateBucket(key)
	if err != nil {
		return err
	}
	return own.Put(contentKey, blob)
}

func explain(err error) error {
	for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT} {
		// bbolt flattens some of its errors to text.
		if errors.Is(err, full) || strings.Contains(err.Error(), full.Error()) {
			return fault.New(fault.Full, "#", "the server's disk is full: delete datasets or jobs that you no longer need, then try again")
		}
	}
	return err
}
