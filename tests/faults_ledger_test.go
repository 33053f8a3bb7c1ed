//go:build faults && linux

package tests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"
)

// ledger is a load of uploads and jobs whose answers are known, and the record of what was acknowledged.
type ledger struct {
	mu       sync.Mutex
	datasets map[string]float64 // id to scale
	jobs     map[string]float64 // id to scale; 0 for a job that only keeps a worker busy
	results  map[string]string  // id to the finished_at first seen
	slowest  time.Duration
}

func newLedger() *ledger {
	return &ledger{datasets: map[string]float64{}, jobs: map[string]float64{}, results: map[string]string{}}
}

// scaled returns flat curves at 1, 2 and 3 times the scale over a domain of 24, whose one eigenvalue is 24 scale².
func scaled(scale float64, points int) object {
	grid := make([]float64, points)
	for j := range grid {
		grid[j] = 24 * float64(j) / float64(points-1)
	}
	level := func(k float64) []float64 { return slices.Repeat([]float64{k * scale}, points) }
	return object{"kind": "curves", "grid": grid, "values": [][]float64{level(1), level(2), level(3)}}
}

// step makes one upload or job, or both. Post returns the id that was acknowledged, or nothing.
func (l *ledger) step(random *rand.Rand, post func(path string, body any, headers ...string) string) {
	scale := 1 + random.Float64()
	note := func(book map[string]float64, path string, body any, headers ...string) string {
		began := time.Now()
		id := post(path, body, headers...)
		l.mu.Lock()
		defer l.mu.Unlock()
		if id != "" {
			book[id], l.slowest = scale, max(l.slowest, time.Since(began))
		}
		return id
	}
	x := scaled(scale, []int{4, 4, 100, 8000}[random.IntN(4)]) // the largest makes blobs in files of their own
	switch n := random.IntN(100); {
	case n < 40:
		if id := note(l.datasets, "/v1/datasets", x); id != "" {
			note(l.jobs, "/v1/jobs", job("fpca", object{"dataset": id}, nil))
		}
	case n < 70:
		note(l.jobs, "/v1/jobs", job("fpca", x, nil))
	case n < 98:
		note(l.jobs, "/v1/jobs", job("fpca", x, nil), "Prefer", "wait=5, return=minimal")
	default:
		scale = 0
		note(l.jobs, "/v1/jobs", filterJob(500))
	}
}

// check holds the server to everything acknowledged; with all false, only to the jobs not checked before.
func (l *ledger) check(t *testing.T, c client, all bool) {
	t.Helper()
	read := func(path string, headers ...string) reply {
		r, err := c.try(http.MethodGet, path, nil, headers...)
		if err != nil {
			t.Fatal(err)
		}
		return r.is(http.StatusOK)
	}
	for id, scale := range l.jobs {
		if l.results[id] != "" && !all {
			continue
		}
		finished := read("/v1/jobs/"+id, "Prefer", "wait=60, return=minimal").has("status", "succeeded").text("finished_at")
		if earlier := l.results[id]; earlier != "" && earlier != finished {
			t.Fatalf("%s has ended twice: at %s and %s", id, earlier, finished)
		}
		if l.results[id] = finished; scale == 0 {
			continue
		}
		if got := read("/v1/jobs/" + id + "/result?fields=eigenvalues").at("eigenvalues.0").(float64); math.Abs(got/(24*scale*scale)-1) > 1e-10 {
			t.Fatalf("%s has the eigenvalue %v, want %v", id, got, 24*scale*scale)
		}
	}
	for id, scale := range l.datasets {
		if all {
			read("/v1/datasets/"+id+"/data").has("values.0.3", scale)
		}
	}
}

func (l *ledger) String() string {
	return fmt.Sprintf("%d datasets and %d jobs acknowledged, the slowest after %v", len(l.datasets), len(l.jobs), l.slowest.Round(time.Millisecond))
}

// underLoad runs step on several goroutines, with pauses, while act runs.
func underLoad(clients int, pause time.Duration, seed uint64, step func(*rand.Rand), act func()) {
	stop := make(chan struct{})
	var running sync.WaitGroup
	defer running.Wait()
	defer close(stop)
	for i := range clients {
		running.Go(func() {
			for random := rand.New(rand.NewPCG(seed, uint64(i))); ; step(random) {
				select {
				case <-stop:
					return
				case <-time.After(pause):
				}
			}
		})
	}
	act()
}

func acknowledged(r reply, err error) string {
	if err != nil || r.status >= http.StatusBadRequest {
		return ""
	}
	return r.text("id")
}
