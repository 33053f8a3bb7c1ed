//go:build faults && linux

package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 10*time.Minute, "how long the overload lasts")

func figure(text []byte, name string) float64 {
	value, _ := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindSubmatch(text)[1]), 64)
	return value
}

// Jobs of every size, uploads and downloads are offered far faster than they can be done.
func TestFaultsOverload(t *testing.T) {
	s := start(t, "--memory-limit", "1GiB", "--queue-size", "100", "--retention", "20s")
	simulate := func(count int) object {
		return object{"analysis": "simulate", "params": object{"process": "wiener", "count": count, "grid": 500}}
	}
	paths := s.get("/v1/jobs/" + s.run(simulate(2000)) + "/result").body // 20 MB
	var requests [][]byte
	for _, request := range []object{simulate(40_000), simulate(5000), filterJob(3000), filterJob(3000), filterJob(3000), job("fpca", flat, nil)} {
		text, _ := json.Marshal(request)
		requests = append(requests, text)
	}
	var mu sync.Mutex
	statuses, latest := map[int]int{}, s.submit(requests[0])
	offer := func(random *rand.Rand) {
		path, body := "/v1/jobs", requests[random.IntN(len(requests))]
		if random.IntN(300) == 0 {
			path, body = "/v1/datasets", paths
		}
		r, err := s.try(http.MethodPost, path, body)
		if r.status == http.StatusCreated {
			_, err = s.try(http.MethodGet, r.header.Get("Location")+"/data?format=npy", nil)
		}
		mu.Lock()
		defer mu.Unlock()
		if statuses[r.status]++; err != nil {
			t.Error(err)
		} else if r.status == http.StatusAccepted {
			latest = r.text("id")
		}
	}
	var polls []time.Duration
	var heap, goroutines []float64
	status := func() []byte {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
		return text
	}
	underLoad(16, 50*time.Millisecond, 1, offer, func() {
		for end := time.Now().Add(*soak); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			mu.Lock()
			path := "/v1/jobs/" + latest
			mu.Unlock()
			began := time.Now()
			if r, err := s.try(http.MethodGet, path, nil); err != nil || r.status != http.StatusOK {
				t.Fatalf("a poll got %d: %v", r.status, err)
			}
			if polls = append(polls, time.Since(began)); len(polls)%20 == 0 {
				heap, goroutines = append(heap, figure(status(), "RssAnon:")/1024), append(goroutines, figure(s.get("/metrics").body, "go_goroutines"))
			}
		}
	})
	slices.Sort(polls)
	p99, peak, third := polls[len(polls)*99/100], figure(status(), "VmHWM:")/1024, len(heap)/3
	early := func(samples []float64) float64 { return slices.Max(samples[:third]) }
	late := func(samples []float64) float64 { return slices.Max(samples[2*third:]) }
	t.Logf("replies %v; polls: median %v, p99 %v; peak %.0f MiB; most in the first and last third: %.0f and %.0f MiB, %.0f and %.0f goroutines",
		statuses, polls[len(polls)/2], p99, peak, early(heap), late(heap), early(goroutines), late(goroutines))
	for claim, holds := range map[string]bool{
		"ten times the work was offered": statuses[429] >= 9*statuses[202], "every reply was 201, 202 or 429": len(statuses) == 3,
		"polls took under 50 ms": p99 < 50*time.Millisecond, "memory stayed under the limit": peak < 1024,
		"memory did not grow": late(heap) < 1.1*early(heap), "goroutines did not grow": late(goroutines) < 1.25*early(goroutines),
	} {
		if !holds {
			t.Errorf("it is not so that %s", claim)
		}
	}
}
