package tests

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatWasAcknowledgedSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	s := start(t, "--data-dir", dir)
	data := s.upload(sample(t, "weather-temperature.json"))
	quick := s.post("/v1/jobs", job("fpca", flat, nil), "Prefer", "wait=60")
	slow := s.submit(filterJob(10_000))
	child := s.submit(job("acf", object{"job": slow, "field": "filtered.mean"}, nil))
	s.awaitRunning(slow)
	s.kill()

	s = start(t, "--data-dir", dir)
	s.get("/v1/datasets/"+data+"/data").has("grid.364", 364.5)
	s.await(quick.text("id")).has("result", quick.text("result"))
	s.await(child).has("status", "succeeded")
	if out, err := serverCommand("--data-dir", dir).CombinedOutput(); err == nil || !strings.Contains(string(out), "another server") {
		t.Errorf("a second server on the same folder: %v: %s", err, out)
	}
}

func TestAJobIsGivenUpAfterThreeCrashesButNotAfterDrains(t *testing.T) {
	flags := []string{"--data-dir", t.TempDir(), "--drain-timeout", "10ms"}
	s := start(t, flags...)
	id, started := s.submit(endless), ""
	for round := range 6 {
		eventually(t, "the job starts again", func() bool {
			r := s.get("/v1/jobs/" + id)
			return r.text("status") == "running" && r.text("started_at") != started
		})
		started = s.get("/v1/jobs/" + id).text("started_at")
		if round < 3 {
			s.terminate()
		}
		s.kill()
		s = start(t, flags...)
	}
	if detail := s.await(id).has("status", "failed").text("error.detail"); !strings.Contains(detail, "three times") {
		t.Errorf("the error is %s", detail)
	}
}

func TestADrainLetsRunningJobsFinish(t *testing.T) {
	dir := t.TempDir()
	s := start(t, "--data-dir", dir, "--drain-timeout", "1m")
	id := s.submit(filterJob(5000))
	s.awaitRunning(id)
	s.terminate()
	start(t, "--data-dir", dir).get("/v1/jobs/"+id).has("status", "succeeded")
}

func TestADamagedBlobGivesAnErrorAndNeverNumbers(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"truncated": func(b []byte) []byte { return b[:len(b)/2] },
		"flipped":   func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := start(t, "--data-dir", dir)
			paths := s.run(object{"analysis": "simulate", "params": object{"process": "wiener", "count": 500}})
			data := s.upload(s.get("/v1/jobs/" + paths + "/result").body)
			s.kill()
			blobs, _ := filepath.Glob(filepath.Join(dir, "blobs", "*"))
			for _, blob := range blobs {
				content, _ := os.ReadFile(blob)
				os.WriteFile(blob, damage(content), 0o600)
			}
			s = start(t, "--data-dir", dir)
			for _, detail := range []string{
				s.get("/v1/jobs/" + paths + "/result").is(500).text("detail"),
				s.get("/v1/datasets/" + data + "/data").is(500).text("detail"),
				s.await(s.submit(job("fpca", object{"dataset": data}, nil))).text("error.detail"),
			} {
				if !strings.Contains(detail, "damaged") {
					t.Errorf("the error is %s", detail)
				}
			}
			s.delete("/v1/datasets/" + data).is(http.StatusNoContent)
		})
	}
}
