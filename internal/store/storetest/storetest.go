// Package storetest holds every store and queue to the same behaviour.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/loeve-fda/loeve/internal/store"
)

// Run tests the empty store and queue that each call of open returns.
func Run(t *testing.T, open func(*testing.T) (store.Store, store.Queue)) {
	for name, test := range map[string]func(suite){
		"compare and swap": compareAndSwap, "one racer wins": oneRacerWins, "blobs": blobs, "scan": scan,
		"pending and usage": pendingAndUsage, "watch": watch, "owners take turns": ownersTakeTurns, "retry": retry,
	} {
		t.Run(name, func(t *testing.T) {
			s, q := open(t)
			test(suite{t, t.Context(), s, q})
		})
	}
}

type suite struct {
	*testing.T
	ctx   context.Context
	store store.Store
	queue store.Queue
}

func job(owner, id string) store.Key { return store.Key{Kind: store.Jobs, Owner: owner, ID: id} }

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) put(record store.Record, blob store.Blob) store.Record {
	s.Helper()
	var err error
	record.Revision, err = s.store.Put(s.ctx, record, blob)
	s.must(err)
	return record
}

func (s suite) fails(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Errorf("error = %v, want %v", err, want)
	}
}

func compareAndSwap(s suite) {
	first := s.put(store.Record{Key: job("a", "1"), Value: []byte("first")}, nil)
	large := bytes.Repeat([]byte("x"), 9<<20) // a job's parameters can be this large
	second := s.put(store.Record{Key: first.Key, Value: large, Revision: first.Revision}, nil)
	for _, stale := range []uint64{0, first.Revision} {
		_, err := s.store.Put(s.ctx, store.Record{Key: first.Key, Value: []byte("stale"), Revision: stale}, nil)
		s.fails(err, store.ErrChanged)
	}
	got, err := s.store.Get(s.ctx, first.Key)
	if err != nil || !bytes.Equal(got.Value, large) || got.Revision != second.Revision {
		s.Errorf("got %d bytes at revision %d: %v", len(got.Value), got.Revision, err)
	}
	_, err = s.store.Get(s.ctx, job("b", "1"))
	s.fails(err, store.ErrNotFound)

	s.must(s.store.Delete(s.ctx, first.Key))
	s.fails(s.store.Delete(s.ctx, first.Key), store.ErrNotFound)
	_, err = s.store.Put(s.ctx, second, nil)
	s.fails(err, store.ErrChanged)
	s.put(store.Record{Key: first.Key, Value: []byte("again")}, nil)
}

func oneRacerWins(s suite) {
	record := s.put(store.Record{Key: job("a", "1"), Value: []byte("open")}, nil)
	var racers sync.WaitGroup
	var wins, winner atomic.Int32
	for i := range 8 {
		racers.Go(func() {
			if _, err := s.store.Put(s.ctx, record, bytes.NewReader(bytes.Repeat([]byte{byte(i)}, 300<<10))); err == nil {
				wins.Add(1)
				winner.Store(int32(i))
			}
		})
	}
	racers.Wait()
	if blob := s.read(record.Key); wins.Load() != 1 || blob[0] != byte(winner.Load()) {
		s.Errorf("%d racers won, the last being %d, and the blob is %d's", wins.Load(), winner.Load(), blob[0])
	}
}

func (s suite) read(key store.Key) []byte {
	s.Helper()
	blob, err := s.store.Open(s.ctx, key)
	s.must(err)
	defer blob.Close()
	content, err := io.ReadAll(blob)
	s.must(err)
	return content
}

func blobs(s suite) {
	record := store.Record{Key: job("a", "1"), Value: []byte("v")}
	for i, size := range []int{10, 8 << 20, 2 << 20, 20} {
		content := bytes.Repeat([]byte{byte(i)}, size)
		record = s.put(s.put(record, bytes.NewReader(content)), nil)
		if got := s.read(record.Key); !bytes.Equal(got, content) {
			s.Errorf("blob %d came back as %d other bytes", i, len(got))
		}
	}
	s.must(s.store.Delete(s.ctx, record.Key))
	_, err := s.store.Open(s.ctx, record.Key)
	s.fails(err, store.ErrNotFound)
}

func scan(s suite) {
	var want []string
	for i := range 70 {
		want = slices.Insert(want, 0, s.put(store.Record{Key: job("b", fmt.Sprintf("%03d", i)), Value: []byte("v")}, nil).ID)
	}
	for _, other := range []store.Key{job("a", "1"), job("b-", "1"), job("bb", "1"), {Kind: store.Datasets, Owner: "b", ID: "1"}} {
		s.put(store.Record{Key: other, Value: []byte("v")}, nil)
	}
	for before, want := range map[store.Key][]string{job("b", ""): want, job("b", "003"): want[67:], job("bb", ""): {"1"}, job("c", ""): nil} {
		var got []string
		for record, err := range s.store.Scan(s.ctx, before) {
			s.must(err)
			got = append(got, record.ID)
		}
		if !slices.Equal(got, want) {
			s.Errorf("before %v: got %v, want %v", before, got, want)
		}
	}
}

func pendingAndUsage(s suite) {
	done := s.put(store.Record{Key: job("a", "1"), Value: []byte("12345"), Pending: true}, bytes.NewReader(make([]byte, 1<<20)))
	waiting := s.put(store.Record{Key: job("a", "2"), Value: []byte("123"), Pending: true}, nil)
	gone := s.put(store.Record{Key: job("b", "3"), Value: []byte("1"), Pending: true}, bytes.NewReader(make([]byte, 50)))
	done.Pending = false
	s.put(done, bytes.NewReader(make([]byte, 100)))
	s.must(s.store.Delete(s.ctx, gone.Key))
	pending, err := s.store.Pending(s.ctx)
	if err != nil || !slices.Equal(pending, []store.Key{waiting.Key}) {
		s.Errorf("pending = %v: %v", pending, err)
	}
	if usage := s.store.Usage(); usage["a"] != (store.Usage{Bytes: 108, Pending: 1}) || usage["b"] != (store.Usage{}) {
		s.Errorf("usage = %v", usage)
	}
}

func watch(s suite) {
	changed, stop := s.store.Watch(job("a", "1"))
	defer stop()
	record := s.put(store.Record{Key: job("a", "1"), Value: []byte("v")}, nil)
	<-changed
	s.must(s.store.Delete(s.ctx, record.Key))
	<-changed
}

func (s suite) next(lane int) store.Lease {
	s.Helper()
	lease, err := s.queue.Next(s.ctx, lane)
	s.must(err)
	return lease
}

func ownersTakeTurns(s suite) {
	for _, key := range []store.Key{job("a", "1"), job("a", "2"), job("a", "3"), job("b", "4"), job("b", "5")} {
		s.must(s.queue.Push(s.ctx, key, 1))
	}
	s.must(s.queue.Push(s.ctx, job("a", "6"), 0))
	var got strings.Builder
	for _, lane := range []int{0, 1, 1, 1, 1, 1} {
		lease := s.next(lane)
		got.WriteString(lease.Job().ID)
		lease.Done()
	}
	if got.String() != "614253" && got.String() != "641523" {
		s.Errorf("jobs came in the order %s", got.String())
	}
	ended, cancel := context.WithCancel(s.ctx)
	cancel()
	_, err := s.queue.Next(ended, 1)
	s.fails(err, context.Canceled)
}

func retry(s suite) {
	s.put(store.Record{Key: job("a", "1"), Value: []byte("v"), Pending: true}, nil)
	s.must(s.queue.Push(s.ctx, job("a", "1"), 2))
	s.next(2).Retry()
	if again := s.next(2); again.Job() != job("a", "1") {
		s.Errorf("got %v", again.Job())
	}
}
