package local

import (
	"context"
	"sync"
	"time"

	"github.com/loeve-fda/loeve/internal/store"
)

// Queue implements [store.Queue] in memory. The store's pending records are its durable form.
type Queue struct {
	mu    sync.Mutex
	lanes [store.Lanes]lane
}

type lane struct {
	turns   []string // the owners with jobs, the next to be served first
	byOwner map[string][]*lease
	filled  chan struct{} // signalled while the lane may hold a job
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	q := &Queue{}
	for i := range q.lanes {
		q.lanes[i] = lane{byOwner: map[string][]*lease{}, filled: make(chan struct{}, 1)}
	}
	return q
}

// Push implements [store.Queue].
func (q *Queue) Push(_ context.Context, job store.Key, lane int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := &q.lanes[lane]
	if len(l.byOwner[job.Owner]) == 0 {
		l.turns = append(l.turns, job.Owner)
	}
	l.byOwner[job.Owner] = append(l.byOwner[job.Owner], &lease{queue: q, job: job, lane: lane})
	l.signal()
	return nil
}

// Next implements [store.Queue].
func (q *Queue) Next(ctx context.Context, lane int) (store.Lease, error) {
	for ctx.Err() == nil {
		if next := q.pop(&q.lanes[lane]); next != nil {
			return next, nil
		}
		select {
		case <-q.lanes[lane].filled:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// Shared implements [store.Queue].
func (q *Queue) Shared() bool { return false }

func (q *Queue) pop(l *lane) *lease {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(l.turns) == 0 {
		return nil
	}
	owner := l.turns[0]
	next := l.byOwner[owner][0]
	l.turns, l.byOwner[owner] = l.turns[1:], l.byOwner[owner][1:]
	if len(l.byOwner[owner]) > 0 {
		l.turns = append(l.turns, owner)
	}
	l.signal()
	return next
}

func (l *lane) signal() {
	if len(l.turns) > 0 && len(l.filled) == 0 {
		l.filled <- struct{}{}
	}
}

type lease struct {
	queue *Queue
	job   store.Key
	lane  int
}

func (l *lease) Job() store.Key { return l.job }
func (l *lease) Done()          {}

func (l *lease) Retry() {
	time.AfterFunc(time.Second, func() { _ = l.queue.Push(context.Background(), l.job, l.lane) })
}
