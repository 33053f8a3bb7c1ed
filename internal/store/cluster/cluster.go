// Package cluster is the store that several servers share, on NATS JetStream: records in a
// key-value bucket, blobs in an object store, and the queue in a work-queue stream.
//
// Every read goes to a stream's leader, so it sees every acknowledged write. Every request is
// retried for long enough to outlast the election of a new leader.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
)

const (
	recordsBucket = "loeve_records"
	blobsBucket   = "loeve_blobs"

	formatLabel, formatVersion = "loeve.format", "1"

	// markerLife is how long the trace of a deletion stays, for processes that were cut off to learn of it.
	markerLife = 24 * time.Hour
)

// Config says where the cluster is.
type Config struct {
	URL      string // of one or more NATS servers, separated by commas; it may hold credentials
	Replicas int    // for the streams that do not exist yet
	// Capacity is the most bytes of blobs. It must leave the NATS servers room for the records,
	// since one that runs out of room turns JetStream off.
	Capacity int64
	Log      *slog.Logger
}

// Store implements [store.Store].
type Store struct {
	store.Watchers
	Config
	conn         *nats.Conn
	js           jetstream.JetStream
	records      jetstream.KeyValue
	blobs        jetstream.ObjectStore
	recordStream jetstream.Stream
	blobStream   jetstream.Stream
	index        index
	stop         context.CancelFunc
	background   sync.WaitGroup
}

// Open connects to the cluster, and creates its streams if they are not there.
func Open(ctx context.Context, config Config) (*Store, *Queue, error) {
	s := &Store{Config: config, index: index{families: map[store.Key][]summary{}, pending: map[store.Key]bool{}, usage: map[string]store.Usage{}}}
	var err error
	s.conn, err = nats.Connect(config.URL, nats.Name("loeve"), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond), nats.PingInterval(5*time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { config.Log.Warn("NATS", "error", err) }))
	if err != nil { // its text may repeat the credentials
		return nil, nil, errors.New("--nats-url must be one or more URLs such as nats://host:4222, separated by commas")
	}
	var alive context.Context
	alive, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	queue, err := s.setUp(ctx, alive)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("setting up NATS JetStream: %w", errors.Join(err, s.conn.LastError())), s.Close())
	}
	return s, queue, nil
}

func (s *Store) setUp(ctx, alive context.Context) (queue *Queue, err error) {
	if s.js, err = jetstream.New(s.conn); err != nil {
		return nil, err
	}
	if err := s.retry(ctx, s.openBuckets); errors.Is(err, errFull) {
		return nil, errors.New("the NATS servers have less room than --nats-capacity: lower it, or raise their max_file_store")
	} else if err != nil {
		return nil, err
	}
	if found := s.recordStream.CachedInfo().Config.Metadata[formatLabel]; found != formatVersion {
		return nil, fmt.Errorf("the store has format version %q, and this build reads %q: upgrade Loeve", found, formatVersion)
	}
	s.background.Go(func() { s.follow(alive) })
	s.background.Go(func() { s.sweepOften(alive) })
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	return openQueue(ctx, s)
}

func (s *Store) openBuckets(ctx context.Context) (err error) {
	s.recordStream, err = s.ensure(ctx, "KV_"+recordsBucket, func() error {
		_, err := s.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{
			Bucket: recordsBucket, Replicas: s.Replicas, LimitMarkerTTL: markerLife, Metadata: map[string]string{formatLabel: formatVersion},
		})
		return err
	})
	if err != nil {
		return err
	}
	s.blobStream, err = s.ensure(ctx, "OBJ_"+blobsBucket, func() error {
		_, err := s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: blobsBucket, Replicas: s.Replicas, MaxBytes: s.Capacity})
		return err
	})
	if err != nil {
		return err
	}
	// Only ever raised: the limit must not swing while servers with two settings run side by side.
	if config := s.blobStream.CachedInfo().Config; config.MaxBytes < s.Capacity {
		config.MaxBytes = s.Capacity
		if s.blobStream, err = s.js.UpdateStream(ctx, config); err != nil {
			return err
		}
	}
	if s.records, err = s.js.KeyValue(ctx, recordsBucket); err != nil {
		return err
	}
	s.blobs, err = s.js.ObjectStore(ctx, blobsBucket)
	return err
}

// ensure creates a stream unless it exists, and turns off its direct reads: any replica answers
// those, even one that has not yet seen the latest write.
func (s *Store) ensure(ctx context.Context, name string, create func() error) (jetstream.Stream, error) {
	stream, err := s.js.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		if err := create(); err != nil {
			return nil, err
		}
		stream, err = s.js.Stream(ctx, name)
	}
	if err != nil || !stream.CachedInfo().Config.AllowDirect {
		return stream, err
	}
	config := stream.CachedInfo().Config
	config.AllowDirect = false
	return s.js.UpdateStream(ctx, config)
}

// Ready implements [store.Store]. It does not ask for a leader: during an election every replica
// would turn unready at once, while its requests only have to wait.
func (s *Store) Ready(context.Context) error {
	if !s.conn.IsConnected() {
		return fmt.Errorf("the connection to NATS is %s", s.conn.Status())
	}
	return nil
}

// Close implements [store.Store].
func (s *Store) Close() error {
	s.stop()
	s.background.Wait()
	_ = s.conn.FlushTimeout(time.Second) // the last acknowledgements, which a redelivery would make up for
	s.conn.Close()
	return nil
}
