package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Available returns the container's memory limit, or else the machine's memory.
func Available() (int64, error) {
	limit, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	return int64(limit), err
}

// LimitHeap makes the collector work harder as the process nears its limit.
func LimitHeap(limit int64) { debug.SetMemoryLimit(int64(heapShare * float64(limit))) }

// TuneCollector lets garbage grow to a quarter of the live heap, plus an allowance for each request
// in flight. Go's default doubles the heap, which wastes memory beside large arrays (they hold no
// pointers, so collecting often is cheap) and time when many small requests share a small heap.
func TuneCollector() {
	const perGoroutine, mostAllowance, leastHeap = 400 << 10, 64 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	allowance := min(perGoroutine*runtime.NumGoroutine(), mostAllowance)
	debug.SetGCPercent(25 + 100*allowance/int(max(live[0].Value.Uint64(), leastHeap)))
	runtime.AddCleanup(new(*byte), func(struct{}) { TuneCollector() }, struct{}{}) // again after the next collection
}
