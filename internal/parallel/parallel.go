// Package parallel is the one parallel loop, and with it the process's one CPU budget.
//
// The calling goroutine always works, and borrows idle cores between tasks. So a lone job uses
// every core, many jobs share them, and loops nest without deadlock. Which core runs a task never
// affects a result, provided that each task writes only its own output.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// borrowed counts the goroutines that work beside their callers.
var borrowed atomic.Int32

// For runs body(i) for i in [0, n). It stops early when ctx ends or a task fails, and returns the
// error of the lowest failing i. A task's panic resumes on the caller's goroutine.
func For(ctx context.Context, n int, body func(i int) error) error {
	return ForWith(ctx, n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) error { return body(i) })
}

// ForWith is [For] with working memory: each goroutine makes one scratch and reuses it.
func ForWith[S any](ctx context.Context, n int, scratch func() S, body func(s S, i int) error) error {
	l := &loop[S]{tasks: n, cores: 1, scratch: scratch, body: body}
	if n > 1 {
		l.cores = runtime.GOMAXPROCS(0)
	}
	l.work(ctx, true)
	l.helpers.Wait()
	if l.panicked != nil {
		panic(l.panicked)
	}
	return l.err
}

// Workers returns the most goroutines that a loop of so many tasks runs on, for estimates of memory.
func Workers(tasks float64) float64 { return min(max(1, tasks), float64(runtime.GOMAXPROCS(0))) }

// Chunks runs body on [0, n) in consecutive ranges of the given size.
func Chunks(ctx context.Context, n, size int, body func(lo, hi int) error) error {
	return For(ctx, (n+size-1)/size, func(i int) error { return body(i*size, min((i+1)*size, n)) })
}

// Sum returns the total of width accumulators over [0, n). Body adds the terms of one range to
// sums, which start at zero. The ranges depend on n and size alone and are totalled in order, so
// the bits do not depend on the number of cores.
func Sum(ctx context.Context, n, size, width int, body func(lo, hi int, sums []float64)) ([]float64, error) {
	const lanes = 32 // bounds the memory at this many sets of accumulators
	chunks := (n + size - 1) / size
	partial := make([][]float64, max(1, min(lanes, chunks)))
	err := For(ctx, len(partial), func(lane int) error {
		partial[lane] = make([]float64, width)
		for c := lane * chunks / len(partial); c < (lane+1)*chunks/len(partial) && ctx.Err() == nil; c++ {
			body(c*size, min((c+1)*size, n), partial[lane])
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for _, sums := range partial[1:] {
		floats.Add(partial[0], sums)
	}
	return partial[0], nil
}

type loop[S any] struct {
	tasks, cores int
	scratch      func() S
	body         func(S, int) error
	next         atomic.Int64
	helpers      sync.WaitGroup

	mu       sync.Mutex
	failedAt int
	err      error
	panicked error
}

func (l *loop[S]) work(ctx context.Context, caller bool) {
	defer func() {
		if cause := recover(); cause != nil {
			l.next.Store(int64(l.tasks))
			l.mu.Lock()
			defer l.mu.Unlock()
			l.panicked = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	var s S
	for first := true; ; first = false {
		i := int(l.next.Add(1)) - 1
		if i >= l.tasks {
			return
		}
		for left := l.tasks - i - 1; caller && left > 0 && borrow(l.cores); left-- {
			l.helpers.Go(func() {
				defer borrowed.Add(-1)
				l.work(ctx, false)
			})
		}
		if first {
			s = l.scratch()
		}
		err := ctx.Err()
		if err == nil {
			err = l.body(s, i)
		}
		if err != nil {
			l.fail(i, err)
			return
		}
	}
}

func (l *loop[S]) fail(i int, err error) {
	l.next.Store(int64(l.tasks))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || i < l.failedAt {
		l.failedAt, l.err = i, err
	}
}

func borrow(cores int) bool {
	busy := borrowed.Load()
	return int(busy) < cores-1 && borrowed.CompareAndSwap(busy, busy+1)
}
