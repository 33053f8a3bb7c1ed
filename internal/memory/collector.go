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

// TuneCollector holds the heap under the limit, and lets garbage grow to a third of the live heap
// plus a fixed allowance. Go's default doubles the heap, which wastes memory beside large arrays
// (they hold no pointers, so collecting often is cheap) and time when the heap is small.
func TuneCollector(limit int64) {
	debug.SetMemoryLimit(int64(heapShare * float64(limit)))
	retune(struct{}{})
}

func retune(struct{}) {
	const allowance, leastHeap = 20 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(33 + int(100*allowance/max(live[0].Value.Uint64(), leastHeap)))
	runtime.AddCleanup(new(*byte), retune, struct{}{}) // runs again after the next collection
}
