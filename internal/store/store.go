// Package store says what the service needs of its storage: small records that change by
// compare-and-swap, each with at most one blob, and a queue of jobs. Package local keeps them on
// one disk, and package cluster in NATS JetStream; storetest holds both to the same behaviour.
package store

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
)

// Errors of a [Store].
var (
	ErrNotFound = errors.New("no such record")
	ErrChanged  = errors.New("the record was changed by someone else")
)

// Kind is a family of records.
type Kind string

// The kinds of record.
const (
	Datasets        Kind = "dataset"
	Jobs            Kind = "job"
	IdempotencyKeys Kind = "idempotency"
)

// Key names a record. The owner is part of the name, so no lookup can reach another owner's data.
// Owner and ID consist of letters, digits, '_' and '-'.
type Key struct {
	Kind      Kind
	Owner, ID string
}

func (k Key) String() string { return string(k.Kind) + "." + k.Owner + "." + k.ID }

// ParseKey undoes [Key.String].
func ParseKey(text string) (key Key, ok bool) {
	parts := strings.Split(text, ".")
	if len(parts) != 3 {
		return key, false
	}
	return Key{Kind(parts[0]), parts[1], parts[2]}, true
}

// Record is one stored value.
type Record struct {
	Key
	Value    []byte
	Pending  bool   // an unfinished job, which [Store.Pending] lists
	Revision uint64 // changes with every write; 0 before the first
}

// Blob is bulk content that goes with a record.
type Blob interface {
	io.WriterTo
	Size() int64
}

// Usage is what one owner holds.
type Usage struct {
	Bytes   int64 // of values and blobs
	Pending int
}

// Store keeps records. A write has reached stable storage when it returns, and every later read
// sees it. A store with no room left returns a fault of the kind Full, and one that is out of reach
// a fault of the kind Unavailable.
type Store interface {
	Get(ctx context.Context, key Key) (Record, error)

	// Put writes the record and returns its new revision, unless the stored revision is no longer
	// the record's, which is ErrChanged. A blob replaces the record's former one, atomically with
	// the value; nil keeps it.
	Put(ctx context.Context, record Record, blob Blob) (revision uint64, err error)

	// Delete removes a record and its blob.
	Delete(ctx context.Context, key Key) error

	// Open returns a record's blob.
	Open(ctx context.Context, key Key) (io.ReadCloser, error)

	// Scan yields the records of before's kind and owner whose ids sort below its id, the highest
	// first. An empty id starts at the top. The loop's body may use the store.
	// A damaged record comes with its key and its error, and the scan goes on.
	Scan(ctx context.Context, before Key) iter.Seq2[Record, error]

	// Pending lists the pending records of all owners, the lowest id of each owner first.
	Pending(ctx context.Context) ([]Key, error)

	// Usage returns what each owner holds. It is cheap, and may lag other processes' writes.
	Usage() map[string]Usage

	// Watch signals after the record is written or deleted, by any process. Signals may merge.
	Watch(key Key) (changed <-chan struct{}, stop func())

	// Ready reports whether the store can be used now.
	Ready(ctx context.Context) error

	Close() error
}

// Lanes is the number of lanes in a [Queue]. Jobs of different sizes wait in different lanes.
const Lanes = 4

// Queue hands jobs to workers, at least once each.
type Queue interface {
	// Push adds a job to a lane. A shared queue ignores a job that is waiting or leased there already.
	Push(ctx context.Context, job Key, lane int) error

	// Next waits for a job of the lane. Owners take turns, and each one's jobs come in order.
	Next(ctx context.Context, lane int) (Lease, error)

	// Shared reports whether other processes take jobs from this queue too.
	Shared() bool
}

// Lease is a worker's hold on a job. If the worker dies first, the job is delivered again.
type Lease interface {
	Job() Key
	// Done ends the lease, and the job leaves the queue.
	Done()
	// Retry ends the lease, and the job is delivered again in a moment.
	Retry()
}
