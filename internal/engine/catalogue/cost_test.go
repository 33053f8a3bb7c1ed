//go:build simulation && unix

package catalogue

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

const (
	megabyte   = 1 << 20
	longestRun = 2 * time.Second // of CPU; a longer run is cancelled, and its peak is then a lower bound
)

// TestCost holds each estimate of memory to the measured peak, and each job to ending soon after a cancel.
func TestCost(t *testing.T) {
	for _, load := range workloads {
		for _, size := range load.sizes {
			name := fmt.Sprintf("%s %s %s %dx%d", load.analysis, load.roles, strings.ReplaceAll(load.params, `"`, ""), size.rows, size.columns)
			t.Run(name, func(t *testing.T) { checkCost(t, load, size) })
		}
	}
}

func checkCost(t *testing.T, load workload, size size) {
	estimate, plain := measure(t, load.job(size, false))
	_, noisy := measure(t, load.job(size, true))
	peak, slowest := max(plain.peak, noisy.peak), max(plain.toStop, noisy.toStop)
	t.Logf("estimate %.1f MB, peak %.1f MB, ratio %.2f; CPU %.2f s, %.2f s to stop", estimate/megabyte, peak/megabyte, estimate/peak, plain.cpu.Seconds(), slowest.Seconds())

	// A collection counts as live whatever is allocated while it runs, so small peaks read high.
	if peak > estimate+megabyte {
		t.Error("the estimate is below the peak")
	}
	if plain.err == nil && estimate > 4*peak+4*megabyte && !slices.Contains(sizedByData, load.analysis+" "+load.roles) {
		t.Error("the estimate is over four times the peak")
	}
	if slowest > time.Second {
		t.Error("a cancel takes over a second")
	}
	if plain.cpu > time.Second && plain.reports == 0 {
		t.Error("a long job reports no progress")
	}
}

// measure returns the estimate, less the inputs, and the cost of a run. It cancels a slow job again early on.
func measure(t *testing.T, job enginetest.Job) (estimate float64, whole cost) {
	request, estimate, err := job.Plan(t)
	if err != nil {
		t.Fatal(err)
	}
	for _, shape := range request.Shapes {
		estimate -= float64(shape.Bytes())
	}
	whole = watch(t, job.Analysis, request, longestRun)
	if whole.err != nil && !errors.Is(whole.err, context.Canceled) {
		t.Log(whole.err)
	}
	if whole.cpu > 400*time.Millisecond {
		whole.toStop = max(whole.toStop, watch(t, job.Analysis, request, whole.cpu/5).toStop)
	}
	return estimate, whole
}

// cost is what a run took. Times are of CPU, which other work on the machine does not stretch.
type cost struct {
	peak    float64 // live bytes, beyond those before the run
	cpu     time.Duration
	toStop  time.Duration // after the cancel, or the longest stretch with no look at the context if that is more
	reports int64
	err     error
}

// watch runs a job under a collector that hardly rests, and cancels it once it has used so much CPU.
func watch(t *testing.T, a *engine.Analysis, request engine.Request, limit time.Duration) (c cost) {
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	runtime.GC() // the first collection only ages the pools
	runtime.GC()
	var reports atomic.Int64
	request.Progress = func(float64) { reports.Add(1) }
	ctx, ended := newFuse(t.Context(), -1), make(chan struct{})
	before, start := liveBytes(), cpuTime()
	var cancelled time.Duration
	var sampler sync.WaitGroup
	sampler.Go(func() {
		for looks, lastLook := int64(0), start; ; {
			now := cpuTime()
			c.peak, c.toStop = max(c.peak, liveBytes()-before), max(c.toStop, now-lastLook)
			if seen := ctx.looks.Load(); seen > looks {
				looks, lastLook = seen, now
			}
			if now-start > limit && cancelled == 0 {
				ctx.cancel()
				cancelled = now
			}
			select {
			case <-ended:
				return
			case <-time.After(time.Millisecond):
			}
		}
	})
	outcome, err := a.Run(ctx, request)
	end := cpuTime()
	close(ended)
	sampler.Wait()
	runtime.GC()
	c.peak, c.cpu, c.reports, c.err = max(c.peak, liveBytes()-before), end-start, reports.Load(), err
	if cancelled > 0 {
		c.toStop = max(c.toStop, end-cancelled)
	}
	runtime.KeepAlive(outcome)
	return c
}

func liveBytes() float64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return float64(live[0].Value.Uint64())
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for another first argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
