//go:build faults && linux

package tests

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// orderSearch asks for automatic ARIMA models of monthly random walks.
func orderSearch(count int) object {
	random, walks := rand.New(rand.NewPCG(1, 1)), make([][144]float64, count)
	for i := range walks {
		for t := 1; t < 144; t++ {
			walks[i][t] = walks[i][t-1] + random.NormFloat64() + float64(t%12) - 5.5
		}
	}
	return job("arima", object{"kind": "series", "values": walks}, object{"period": 12})
}

// One worker and two take turns, since the speed of a shared machine drifts.
func TestFaultsTwoWorkersDoTwiceTheWork(t *testing.T) {
	const rounds, jobsEach = 9, 12
	url, _, _ := natsProcesses(t)
	flags := []string{"--nats-url", url, "--nats-capacity", "4GiB", "--role"}
	api, search := start(t, append(flags, "api")...), orderSearch(35)
	addWorker := func() *server {
		command := serverCommand(append(flags, "worker")...)
		command.Env = append(command.Env, "GOMAXPROCS=1")
		return launch(t, command)
	}
	// The rate leaves out each worker's first and last job, when the queue fills and empties.
	rate := func(workers int) float64 {
		ids, ends := make([]string, jobsEach*workers), []time.Time{}
		for j := range ids {
			ids[j] = api.submit(search)
		}
		for _, id := range ids {
			end, _ := time.Parse(time.RFC3339, api.get("/v1/jobs/"+id, "Prefer", "wait=60, return=minimal").has("status", "succeeded").text("finished_at"))
			ends = append(ends, end)
		}
		slices.SortFunc(ends, time.Time.Compare)
		ends = ends[workers-1 : len(ends)-workers]
		return float64(len(ends)-1) / ends[len(ends)-1].Sub(ends[0]).Seconds()
	}
	addWorker()
	var gains []float64
	for range rounds {
		alone, second := rate(1), addWorker()
		gains = append(gains, rate(2)/alone)
		second.terminate()
	}
	slices.Sort(gains)
	if t.Logf("two workers did %.2f times the work of one; all rounds: %.2f", gains[rounds/2], gains); gains[rounds/2] < 1.8 {
		t.Error("want 1.8 times; is the machine busy with something else?")
	}
}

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
