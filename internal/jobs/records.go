package jobs

import (
	"context"
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"encoding/json"
	"errors"
	"iter"
	"regexp"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// record is a job as it is stored. Its blob holds the inline inputs, and later the result.
type record struct {
	Job
	Memory      int64  `json:"memory"`                // the estimate; 0 while the job waits for another
	Attempts    int    `json:"attempts"`              // starts that did not end in an orderly stop
	Idempotency string `json:"idempotency,omitempty"` // the id of the record of its key
	revision    uint64
}

// In a job's blob, these fields stand beside the result's.
const (
	reservedPrefix = "$"
	modelField     = "$model"
	inputPrefix    = "$input/"
)

var (
	idPrefixes = map[store.Kind]string{store.Datasets: "ds_", store.Jobs: "job_"}
	idPattern  = regexp.MustCompile(`^(ds|job)_[0-9a-v]{26}$`)
	idEncoding = base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)
)

// newKey returns a key whose id sorts by time: 64 bits of microseconds, then 64 random ones.
func newKey(kind store.Kind, owner string, at time.Time) store.Key {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(max(0, at.UnixMicro()))<<8)
	rand.Read(id[8:])
	return store.Key{Kind: kind, Owner: owner, ID: idPrefixes[kind] + idEncoding.EncodeToString(id[:])}
}

func jobKey(owner, id string) store.Key { return store.Key{Kind: store.Jobs, Owner: owner, ID: id} }
func datasetKey(owner, id string) store.Key {
	return store.Key{Kind: store.Datasets, Owner: owner, ID: id}
}

func notFound(key store.Key, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "#", "there is no %s %s: check the id, or see whether it was deleted", key.Kind, fault.Quote(key.ID))
	}
	return err
}

// get decodes a dataset's or a job's record into value. The id may be a client's.
func (s *Service) get(ctx context.Context, key store.Key, value any) (revision uint64, err error) {
	if !idPattern.MatchString(key.ID) {
		return 0, notFound(key, store.ErrNotFound)
	}
	stored, err := s.Store.Get(ctx, key)
	if err != nil {
		return 0, notFound(key, err)
	}
	return stored.Revision, json.Unmarshal(stored.Value, value)
}

func (s *Service) getJob(ctx context.Context, key store.Key) (r record, err error) {
	r.revision, err = s.get(ctx, key, &r)
	return r, err
}

func (s *Service) put(ctx context.Context, header store.Record, value any, blob store.Blob) (err error) {
	if header.Value, err = json.Marshal(value); err == nil {
		_, err = s.Store.Put(ctx, header, blob)
	}
	return err
}

func (s *Service) putJob(ctx context.Context, key store.Key, r record, blob store.Blob) error {
	return s.put(ctx, store.Record{Key: key, Pending: !r.Status.Ended(), Revision: r.revision}, r, blob)
}

// errEnded means that a job was finished, canceled or deleted by someone else.
var errEnded = errors.New("the job has ended")

// update edits the record of an unfinished job. If the job has ended, it returns the record as it is.
func (s *Service) update(ctx context.Context, key store.Key, edit func(*record), blob store.Blob) (record, error) {
	for {
		r, err := s.getJob(ctx, key)
		if err != nil {
			return r, err
		}
		if r.Status.Ended() {
			return r, errEnded
		}
		edit(&r)
		if err := s.putJob(ctx, key, r, blob); !errors.Is(err, store.ErrChanged) {
			return r, err
		}
	}
}

func ended(err error) bool { return errors.Is(err, errEnded) || fault.Is(err, fault.NotFound) }

// scan yields the decoded records below a key, the newest first.
func scan[T any](ctx context.Context, s *Service, before store.Key) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for stored, err := range s.Store.Scan(ctx, before) {
			if errors.Is(err, tree.ErrCorrupt) {
				s.Log.Error("a record is damaged, and is left out of lists", "owner", stored.Owner, "id", stored.ID)
				continue
			}
			var value T
			if err == nil {
				err = json.Unmarshal(stored.Value, &value)
			}
			if !yield(value, err) {
				return
			}
		}
	}
}

// readBlob returns the fields of a record's blob that keep accepts.
func (s *Service) readBlob(ctx context.Context, key store.Key, keep func(name string) bool) (tree.Object, error) {
	blob, err := s.Store.Open(ctx, key)
	if err != nil {
		return nil, notFound(key, err)
	}
	defer blob.Close()
	return tree.Read(blob, keep)
}

// readField returns one of the objects that stand beside a job's result, or nil.
func (s *Service) readField(ctx context.Context, key store.Key, name string) (tree.Object, error) {
	fields, err := s.readBlob(ctx, key, func(stored string) bool { return stored == name })
	node, _ := fields.Get(name)
	object, _ := node.(tree.Object)
	return object, err
}
