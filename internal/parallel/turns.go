package parallel

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// turn is how long a job computes before it lets other goroutines run. The runtime's own 10 ms, times
// a dozen jobs, would keep a poll waiting for a tenth of a second.
const turn = 400 * time.Microsecond

var takingTurns atomic.Int32

// TakeTurns returns a context for one job. While there are several, a loop that checks its Err also
// gives up the core once its turn is over. The job calls leave when it ends.
func TakeTurns(ctx context.Context) (_ context.Context, leave func()) {
	takingTurns.Add(1)
	return &turnTaker{Context: ctx, began: time.Now()}, func() { takingTurns.Add(-1) }
}

type turnTaker struct {
	context.Context
	began   time.Time
	resumed atomic.Int64 // since began
}

func (t *turnTaker) Err() error {
	if takingTurns.Load() > 1 && time.Since(t.began) > time.Duration(t.resumed.Load())+turn {
		runtime.Gosched()
		t.resumed.Store(int64(time.Since(t.began)))
	}
	return t.Context.Err()
}
