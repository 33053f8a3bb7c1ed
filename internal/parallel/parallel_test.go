package parallel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestNestedLoopsRunEveryTaskOnce(t *testing.T) {
	var runs [20 * 30]atomic.Int32
	err := For(t.Context(), 20, func(i int) error {
		return Chunks(t.Context(), 30, 7, func(lo, hi int) error {
			for j := lo; j < hi; j++ {
				runs[i*30+j].Add(1)
			}
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	for i := range runs {
		if n := runs[i].Load(); n != 1 {
			t.Errorf("task %d ran %d times", i, n)
		}
	}
}

func TestLowestErrorWins(t *testing.T) {
	for range 100 {
		err := For(t.Context(), 100, func(i int) error {
			if i < 40 {
				return nil
			}
			return fmt.Errorf("task %d", i)
		})
		if err == nil || err.Error() != "task 40" {
			t.Fatalf("error = %v, want task 40", err)
		}
	}
}

func TestCancelStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := For(ctx, math.MaxInt32, func(int) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want a cancellation", err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "broken task") {
			t.Errorf("recovered %q", got)
		}
		if n := borrowed.Load(); n != 0 {
			t.Errorf("%d cores were not given back", n)
		}
	}()
	_ = For(t.Context(), 64, func(int) error { panic("broken task") })
}

func TestSumHasTheSameBitsOnAnyCores(t *testing.T) {
	harmonic := func(cores int) float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		sums, err := Sum(t.Context(), 100_000, 100, 1, func(lo, hi int, sums []float64) {
			for i := lo; i < hi; i++ {
				sums[0] += 1 / float64(i+1)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		return sums[0]
	}
	one, four := harmonic(1), harmonic(4)
	if one != four || math.Abs(one-12.090146129863428) > 1e-12 {
		t.Errorf("one core gives %.17g, four give %.17g", one, four)
	}
}
