//go:build faults && linux

package tests

import (
	"math/rand/v2"
	"net/http"
	"syscall"
	"testing"
	"time"
)

func TestFaultsKillOneNode(t *testing.T) {
	const rounds = 100
	dir, l := t.TempDir(), newLedger()
	s := start(t, "--data-dir", dir)
	for round := range uint64(rounds) {
		post := func(path string, body any, headers ...string) string {
			return acknowledged(s.try(http.MethodPost, path, body, headers...))
		}
		underLoad(8, time.Millisecond, round, func(random *rand.Rand) { l.step(random, post) }, func() {
			time.Sleep(time.Duration(20+round*37%200) * time.Millisecond)
			s.kill()
		})
		s = start(t, "--data-dir", dir)
		l.check(t, s.client, round == rounds-1)
	}
	t.Logf("%d kills: %v; all there and right", rounds, l)
}

func TestFaultsFillTheDisk(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=8m"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { syscall.Unmount(dir, 0) })
	s := start(t, "--data-dir", dir)
	var ids []string
	for _, points := range []int{30_000, 2000, 4} { // until not even the smallest fits
		r := s.post("/v1/datasets", scaled(1, points))
		for ; r.status == http.StatusCreated; r = s.post("/v1/datasets", scaled(1, points)) {
			ids = append(ids, r.text("id"))
		}
		r.refuses(507, "#", "full")
	}
	if r := s.post("/v1/jobs", job("fpca", scaled(1, 30_000), nil), "Prefer", "wait=5"); r.status != 507 {
		r.has("status", "failed").has("error.status", 507) // there was still room to record that
	}
	s.kill()
	s = start(t, "--data-dir", dir)
	for _, id := range ids {
		s.get("/v1/datasets/"+id+"/data").has("values.2.0", 3)
	}
	for _, id := range ids[:4] {
		s.delete("/v1/datasets/" + id).is(http.StatusNoContent)
	}
	s.run(job("fpca", object{"dataset": s.upload(scaled(1, 10_000))}, nil))
	t.Logf("507 after %d datasets; all were there after a kill, and deleting four made room", len(ids))
}
