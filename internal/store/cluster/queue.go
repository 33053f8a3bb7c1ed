package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
)

const (
	queueStream  = "loeve_queue"
	queueSubject = "loeve.queue." // then lane.owner.id
	wakeSubject  = "loeve.wake."  // then lane; the message is an owner with a new job

	// leaseLife is how long a silent worker keeps its job.
	leaseLife = 12 * time.Second
	heartbeat = leaseLife / 6
	// lookAround is how often an idle worker asks for jobs that nobody woke it for, such as a dead worker's.
	lookAround = time.Second
)

// Queue implements [store.Queue]. Each owner has a consumer in each lane, and a worker asks them in turn.
type Queue struct {
	store     *Store
	stream    jetstream.Stream
	consumers sync.Map // name to jetstream.Consumer
	lanes     [store.Lanes]turns
}

// turns lists the owners that may have a job in a lane, the next to be asked first.
type turns struct {
	mu     sync.Mutex
	owners []string
	added  chan struct{}
	looked time.Time // when the owners with pending jobs were last added
}

func openQueue(ctx context.Context, s *Store) (*Queue, error) {
	q := &Queue{store: s}
	for lane := range q.lanes {
		q.lanes[lane].added = make(chan struct{}, 1)
		if _, err := s.conn.Subscribe(fmt.Sprint(wakeSubject, lane), func(m *nats.Msg) { q.lanes[lane].add(string(m.Data)) }); err != nil {
			return nil, err
		}
	}
	return q, s.retry(ctx, func(ctx context.Context) (err error) {
		q.stream, err = s.ensure(ctx, queueStream, func() error {
			// One message a subject, and so a job is queued once however often it is pushed.
			_, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: queueStream, Subjects: []string{queueSubject + ">"}, Retention: jetstream.WorkQueuePolicy, Replicas: s.Replicas,
				MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DiscardNewPerSubject: true,
			})
			return err
		})
		return err
	})
}

// Shared implements [store.Queue].
func (q *Queue) Shared() bool { return true }

// Push implements [store.Queue].
func (q *Queue) Push(ctx context.Context, job store.Key, lane int) error {
	return q.store.retry(ctx, func(ctx context.Context) error {
		_, err := q.store.js.Publish(ctx, fmt.Sprintf("%s%d.%s.%s", queueSubject, lane, job.Owner, job.ID), []byte(job.String()))
		if hasCode(err, codeStoreRefused) {
			return nil
		}
		if err != nil {
			return err
		}
		q.lanes[lane].add(job.Owner)
		return q.store.conn.Publish(fmt.Sprint(wakeSubject, lane), []byte(job.Owner))
	})
}

// Next implements [store.Queue].
func (q *Queue) Next(ctx context.Context, lane int) (store.Lease, error) {
	turns := &q.lanes[lane]
	for ctx.Err() == nil {
		owner, found := turns.next(q.store.Usage)
		if !found {
			select {
			case <-turns.added:
			case <-time.After(lookAround):
			case <-ctx.Done():
			}
			continue
		}
		message, err := q.fetch(ctx, lane, owner)
		if err != nil {
			return nil, err
		}
		if message != nil {
			turns.add(owner)
			return hold(message), nil
		}
	}
	return nil, ctx.Err()
}

// fetch returns an owner's next job in a lane, or nil.
func (q *Queue) fetch(ctx context.Context, lane int, owner string) (jetstream.Msg, error) {
	name := fmt.Sprintf("%d_%s", lane, owner)
	consumer, known := q.consumers.LoadAndDelete(name) // after a failure it is made again
	if !known {
		var err error
		consumer, err = q.stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: fmt.Sprintf("%s%d.%s.*", queueSubject, lane, owner), AckWait: leaseLife, MaxAckPending: -1,
		})
		if err != nil {
			return nil, err
		}
	}
	batch, err := consumer.(jetstream.Consumer).FetchNoWait(1)
	if err != nil {
		return nil, err
	}
	message := <-batch.Messages()
	if message == nil && batch.Error() != nil {
		return nil, batch.Error()
	}
	q.consumers.Store(name, consumer)
	return message, nil
}

func (t *turns) add(owner string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.owners, owner) {
		t.owners = append(t.owners, owner)
	}
	if len(t.added) == 0 {
		t.added <- struct{}{}
	}
}

func (t *turns) next(usage func() map[string]store.Usage) (owner string, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.looked) >= lookAround {
		t.looked = time.Now()
		for owner, u := range usage() {
			if u.Pending > 0 && !slices.Contains(t.owners, owner) {
				t.owners = append(t.owners, owner)
			}
		}
	}
	if len(t.owners) == 0 {
		return "", false
	}
	owner, t.owners = t.owners[0], t.owners[1:]
	return owner, true
}

// lease tells NATS that its worker is alive until it ends. A message that is lost on the way only
// leads to a second delivery.
type lease struct {
	message jetstream.Msg
	ended   chan struct{}
}

func hold(message jetstream.Msg) *lease {
	l := &lease{message, make(chan struct{})}
	go func() {
		for beats := time.Tick(heartbeat); ; {
			select {
			case <-l.ended:
				return
			case <-beats:
				_ = message.InProgress()
			}
		}
	}()
	return l
}

func (l *lease) Job() store.Key {
	key, _ := store.ParseKey(string(l.message.Data()))
	return key
}

func (l *lease) Done() {
	close(l.ended)
	_ = l.message.Ack()
}

func (l *lease) Retry() {
	close(l.ended)
	_ = l.message.NakWithDelay(time.Second)
}
