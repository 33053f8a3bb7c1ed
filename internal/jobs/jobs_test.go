package jobs

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/parallel"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/store/local"
)

type answer struct {
	Kind string `json:"kind"`
}

// serve runs a service whose one analysis is run. It borrows simulate's spec, whose count here
// means megabytes of memory.
func serve(t *testing.T, workers int, run func(ctx context.Context, megabytes int) error) *Service {
	type params struct {
		Count int `json:"count"`
	}
	records, err := local.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := New(Config{
		Store: records, Queue: local.NewQueue(), Budget: memory.NewBudget(1 << 30), Spec: spec.Load(), Log: slog.New(slog.DiscardHandler),
		Metrics: prometheus.NewRegistry(), Workers: workers, TimeLimit: time.Hour, QueueSize: 100, OwnerQueue: 100,
		Analyses: []*engine.Analysis{engine.Define(engine.Definition[params, answer]{
			Name:   "simulate",
			Memory: func(_ engine.Shapes, p params) float64 { return float64(p.Count << 20) },
			Run: func(ctx context.Context, _ engine.Inputs, p params) (answer, error) {
				return answer{"series"}, run(ctx, p.Count)
			},
		})},
	})
	if err := s.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Drain(t.Context()); records.Close() })
	return s
}

func submit(t *testing.T, s *Service, megabytes int, waits bool) Job {
	t.Helper()
	job, _, err := s.Submit(t.Context(), "a", Request{Analysis: "simulate", Params: map[string]any{"process": "wiener", "count": float64(megabytes)}, Waits: waits})
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func mustEnd(t *testing.T, s *Service, job Job, want Status) Job {
	t.Helper()
	job, err := s.Wait(t.Context(), "a", job.ID, nil)
	if err != nil || job.Status != want {
		t.Fatalf("the job %s, want %s: %v %v", job.Status, want, job.Error, err)
	}
	return job
}

func TestAPanicOnAnyGoroutineFailsOnlyItsJob(t *testing.T) {
	s := serve(t, 1, func(ctx context.Context, megabytes int) error {
		return parallel.For(ctx, 8, func(int) error {
			if megabytes == 1 {
				panic("private detail")
			}
			return nil
		})
	})
	if problem := mustEnd(t, s, submit(t, s, 1, true), Failed).Error; problem.Status != 500 || strings.Contains(problem.Detail, "private") {
		t.Errorf("the error is %+v", problem)
	}
	mustEnd(t, s, submit(t, s, 2, false), Succeeded)
}

func TestJobsWaitForMemoryAndSmallOnesPass(t *testing.T) {
	started := make(chan int, 3)
	s := serve(t, 4, func(ctx context.Context, megabytes int) error {
		if started <- megabytes; megabytes == 400 {
			<-ctx.Done()
		}
		return ctx.Err()
	})
	hog := submit(t, s, 400, true) // outlasts the grace, and so is stored unfinished
	<-started
	large := submit(t, s, 300, false)
	mustEnd(t, s, submit(t, s, 1, false), Succeeded)
	if next := <-started; next != 1 || len(started) > 0 {
		t.Fatalf("a job of %d MB started beside one of 400", next)
	}
	if _, err := s.Cancel(t.Context(), "a", hog.ID); err != nil {
		t.Fatal(err)
	}
	mustEnd(t, s, large, Succeeded)
	mustEnd(t, s, hog, Canceled)
}

func TestAQuickJobPassesSmallButSlowOnes(t *testing.T) {
	s := serve(t, 1, func(ctx context.Context, megabytes int) error {
		if megabytes == 2 {
			<-ctx.Done()
		}
		return ctx.Err()
	})
	submit(t, s, 2, false)
	mustEnd(t, s, submit(t, s, 1, false), Succeeded)
}

func TestAJobThatEndsAfterItsCancelStaysCanceled(t *testing.T) {
	started := make(chan struct{})
	s := serve(t, 1, func(ctx context.Context, megabytes int) error {
		if megabytes == 1 {
			close(started)
			<-ctx.Done()
		}
		return nil
	})
	job := submit(t, s, 1, false)
	<-started
	if _, err := s.Cancel(t.Context(), "a", job.ID); err != nil {
		t.Fatal(err)
	}
	mustEnd(t, s, submit(t, s, 2, false), Succeeded) // on the same worker, and so after it
	mustEnd(t, s, job, Canceled)
}
