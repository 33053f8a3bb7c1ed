package jobs

import (
	"context"
	"math"
	"sync/atomic"
	"time"
)

// progressPeriod is how often a running job's progress is written, if it has moved.
const progressPeriod = 400 * time.Millisecond

// reportProgress marks the job as running and keeps its progress on record, beside the computation
// so that neither waits for the disk. A job that ends within the grace of its submission is spared that write.
func (w *worker) reportProgress(ctx context.Context, running func(*record)) (progress func(done float64), stop func()) {
	var permille atomic.Int64
	stopped, left := make(chan struct{}), make(chan struct{})
	r, _, _ := w.task.state()
	reporter := time.AfterFunc(min(grace, grace-time.Since(r.CreatedAt.Time)), func() {
		defer close(left)
		for written := int64(-1); ; {
			reached := permille.Load()
			// A failed write is made up for by the next one.
			if reached > written && w.save(ctx, w.task, func(r *record) { running(r); r.Progress = float64(reached) / 1000 }, nil) == nil {
				written = reached
			}
			select {
			case <-stopped:
				return
			case <-time.After(progressPeriod):
			}
		}
	})
	progress = func(done float64) {
		if reached := int64(math.Min(1000*done, 999)); reached > permille.Load() {
			permille.Store(reached)
		}
	}
	return progress, func() {
		if close(stopped); !reporter.Stop() {
			<-left
		}
	}
}
