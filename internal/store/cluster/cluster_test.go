package cluster

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/store/cluster/natstest"
	"github.com/loeve-fda/loeve/internal/store/storetest"
)

const capacity = 32 << 20

func connect(t *testing.T, nats *natstest.Cluster) (*Store, *Queue) {
	t.Helper()
	s, q, err := Open(t.Context(), Config{URL: nats.URL, Replicas: 3, Capacity: capacity, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, q
}

func TestBehaviour(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, store.Queue) { return connect(t, natstest.Start(t)) })
}

func key(i int) store.Key {
	return store.Key{Kind: store.Datasets, Owner: "a", ID: fmt.Sprintf("%04d", i)}
}

func content(i, size int) []byte { return bytes.Repeat(fmt.Appendf(nil, "%06d.", i), size/7) }

func put(t *testing.T, s *Store, i, size int) error {
	_, err := s.Put(t.Context(), store.Record{Key: key(i), Value: []byte("v")}, bytes.NewReader(content(i, size)))
	return err
}

func mustHold(t *testing.T, s *Store, i, size int) {
	t.Helper()
	blob, err := s.Open(t.Context(), key(i))
	if err != nil {
		t.Fatalf("record %d: %v", i, err)
	}
	if got, err := io.ReadAll(blob); err != nil || !bytes.Equal(got, content(i, size)) {
		t.Fatalf("blob %d came back as %d other bytes: %v", i, len(got), err)
	}
}

func TestEveryProcessSeesEveryWriteAcrossAnElection(t *testing.T) {
	nats := natstest.Start(t)
	writer, _ := connect(t, nats)
	reader, _ := connect(t, nats)
	for i := range 60 {
		size := 100 + i%10/9*(2<<20)
		if i == 29 {
			go nats.Leader("OBJ_" + blobsBucket).Shutdown()
		}
		if err := put(t, writer, i, size); err != nil {
			t.Fatal(err)
		}
		mustHold(t, reader, i, size)
		for newest, err := range reader.Scan(t.Context(), store.Key{Kind: store.Datasets, Owner: "a"}) {
			if err != nil || newest.Key != key(i) {
				t.Fatalf("after write %d the newest is %v: %v", i, newest.Key, err)
			}
			break
		}
	}
}

func TestAJobIsQueuedOnce(t *testing.T) {
	_, queue := connect(t, natstest.Start(t))
	for _, i := range []int{1, 1, 2} {
		if err := queue.Push(t.Context(), key(i), 1); err != nil {
			t.Fatal(err)
		}
	}
	for _, i := range []int{1, 2} {
		lease, err := queue.Next(t.Context(), 1)
		if err != nil || lease.Job() != key(i) {
			t.Fatalf("got %v, want job %d: %v", lease, i, err)
		}
		defer lease.Done()
	}
}

func TestSweepRemovesOnlyOldOrphans(t *testing.T) {
	s, _ := connect(t, natstest.Start(t))
	if err := put(t, s, 1, 100); err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{1, 2} {
		if _, err := s.write(t.Context(), key(i), bytes.NewReader([]byte("orphan"))); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		age  time.Duration
		left int
	}{{time.Hour, 3}, {-time.Hour, 1}} {
		err := s.sweep(t.Context(), time.Now().Add(-step.age))
		if objects, _ := s.blobs.List(t.Context()); err != nil || len(objects) != step.left {
			t.Errorf("%d objects are left, want %d: %v", len(objects), step.left, err)
		}
	}
	mustHold(t, s, 1, 100)
}

func TestAFullStoreRecovers(t *testing.T) {
	const size = 3 << 20
	s, _ := connect(t, natstest.Start(t))
	var err error
	stored := 0
	for ; stored < 30; stored++ {
		if err = put(t, s, stored, size); err != nil {
			break
		}
	}
	if !fault.Is(err, fault.Full) {
		t.Fatalf("after %d blobs: %v", stored, err)
	}
	mustHold(t, s, stored-1, size)
	for i := 1; i < stored; i++ {
		if err := s.Delete(t.Context(), key(i)); err != nil {
			t.Fatal(err)
		}
	}
	if err := put(t, s, stored, size); err != nil {
		t.Fatal(err)
	}
	mustHold(t, s, 0, size)
}
