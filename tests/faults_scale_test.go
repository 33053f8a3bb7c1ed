//go:build faults && linux

package tests

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Every process follows every write, and every idle worker asks for each new job. This measures what
// a job costs NATS and the workers, as there are more of those.
func TestFaultsManyWorkers(t *testing.T) {
	const lasting = 10 * time.Second
	url, natsServers, _ := natsProcesses(t)
	role := func(name string) *server {
		return start(t, "--nats-url", url, "--nats-capacity", "4GiB", "--role", name)
	}
	api, bystander, workers := role("api"), role("api"), []*server{}
	for _, count := range []int{1, 4, 16} {
		for len(workers) < count {
			workers = append(workers, role("worker"))
		}
		spent := func() [3]float64 {
			return [3]float64{cpuSeconds(natsServers["nats-0"], natsServers["nats-1"], natsServers["nats-2"]), cpuSeconds(workers...), cpuSeconds(bystander)}
		}
		var done atomic.Int64
		before := spent()
		underLoad(32, 0, 1, func(*rand.Rand) {
			r, err := api.try(http.MethodPost, "/v1/jobs", job("fpca", flat, nil), "Prefer", "wait=60")
			if done.Add(1); err != nil || r.text("status") != "succeeded" {
				t.Errorf("error: %v; reply: %.300s", err, r.body)
			}
		}, func() { time.Sleep(lasting) })
		after, jobs := spent(), float64(done.Load())
		each := func(part int) float64 { return 1e3 * (after[part] - before[part]) / jobs }
		t.Logf("%d workers: %.0f tiny jobs a second; CPU ms a job: NATS %.2f, the workers %.2f, a replica that only follows %.2f",
			count, jobs/lasting.Seconds(), each(0), each(1), each(2))
	}
}

func cpuSeconds(processes ...*server) (seconds float64) {
	const ticksPerSecond = 100
	for _, p := range processes {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.command.Process.Pid))
		for _, field := range strings.Fields(string(text))[13:15] { // utime and stime
			ticks, _ := strconv.ParseFloat(field, 64)
			seconds += ticks / ticksPerSecond
		}
	}
	return seconds
}
