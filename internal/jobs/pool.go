package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/loeve-fda/loeve/internal/store"
)

const (
	waitingLane  = 0 // for jobs that wait for another, and have no estimate yet
	smallestLane = 1
)

// laneOf sorts jobs by their estimate of memory. Each lane has its own workers, so a small job is
// not stuck behind large ones.
func laneOf(memory int64) int {
	lane := waitingLane
	for _, most := range [store.Lanes - 1]int64{0, 4 << 20, 64 << 20} {
		if memory > most {
			lane++
		}
	}
	return lane
}

var errStopping = errors.New("the server is stopping")

// Start queues the jobs that were unfinished when the store was last used, and starts the workers.
func (s *Service) Start(ctx context.Context) error {
	if s.Workers > 0 {
		if err := s.requeue(ctx); err != nil {
			return err
		}
	}
	var work, taking context.Context
	work, s.stopWork = context.WithCancelCause(context.WithoutCancel(ctx))
	taking, s.stopTaking = context.WithCancel(work)
	if s.Retention > 0 {
		s.every(taking, min(time.Minute, max(s.Retention/2, 10*time.Millisecond)), "deleting what has expired", s.expire)
	}
	if s.Workers == 0 {
		return nil
	}
	if s.Queue.Shared() { // another process may die between storing a job and queueing it
		s.every(taking, 30*time.Second, "looking for jobs that were never queued", s.requeue)
	}
	for lane := range store.Lanes {
		s.working.Go(func() { s.serveLane(taking, work, lane) })
	}
	return nil
}

// Drain starts no further job, and lets the running ones finish until ctx ends. Those that are
// interrupted then go back to the queue, to run again on the next worker or start.
func (s *Service) Drain(ctx context.Context) {
	s.stopTaking()
	defer context.AfterFunc(ctx, func() { s.stopWork(errStopping) })()
	s.working.Wait()
}

func (s *Service) serveLane(taking, work context.Context, lane int) {
	slots, overtime := make(chan struct{}, s.Workers), make(chan struct{}, 3*s.Workers)
	idle := make(chan func())
	defer close(idle)
	for {
		select {
		case slots <- struct{}{}:
		case <-taking.Done():
			return
		}
		vacate := sync.OnceFunc(func() { <-slots })
		lease, err := s.Queue.Next(taking, lane)
		if err != nil {
			if vacate(); taking.Err() == nil {
				s.Log.Warn("taking a job from the queue", "error", err)
				time.Sleep(time.Second)
			}
			continue
		}
		s.handOver(idle, func() {
			defer vacate()
			if lane == smallestLane {
				defer stepAside(overtime, vacate)()
			}
			(&worker{Service: s, lease: lease, lane: lane, vacate: vacate, taking: taking}).handle(work)
		})
	}
}

// handOver runs work on a goroutine that has just ended a job, whose stack is grown already, or else on a new one.
func (s *Service) handOver(idle chan func(), work func()) {
	select {
	case idle <- work:
	default:
		s.working.Go(func() {
			for work != nil {
				work()
				select {
				case work = <-idle:
				case <-time.After(grace):
					return
				}
			}
		})
	}
}

// stepAside moves a job that is small but turns out slow from its slot to one of the overtime
// slots, so that quick jobs get past it. The job calls the returned function when it ends.
func stepAside(overtime chan struct{}, vacate func()) (ended func()) {
	const quick = 500 * time.Millisecond
	done := make(chan struct{})
	timer := time.AfterFunc(quick, func() {
		select {
		case overtime <- struct{}{}:
			vacate()
			<-done
			<-overtime
		case <-done:
		}
	})
	return func() { timer.Stop(); close(done) }
}

// push queues a stored job. If a shared queue fails, requeue makes up for it.
func (s *Service) push(ctx context.Context, key store.Key, lane int) {
	if err := s.Queue.Push(ctx, key, lane); err != nil {
		s.Log.Warn("queueing a job", "job", key.ID, "error", err)
	}
}

func (s *Service) requeue(ctx context.Context) error {
	keys, err := s.Store.Pending(ctx)
	for _, key := range keys {
		r, err := s.getJob(ctx, key)
		if err != nil && !ended(err) {
			s.Log.Error("reading an unfinished job", "job", key.ID, "error", err)
		}
		if err == nil && !r.Status.Ended() {
			s.push(ctx, key, laneOf(r.Memory))
		}
	}
	return err
}

func (s *Service) every(ctx context.Context, period time.Duration, what string, chore func(context.Context) error) {
	s.working.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(period):
			}
			if err := chore(ctx); err != nil && ctx.Err() == nil {
				s.Log.Warn(what, "error", err)
			}
		}
	})
}
