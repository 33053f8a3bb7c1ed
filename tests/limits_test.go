package tests

import (
	"net/http"
	"strings"
	"testing"
)

func TestEachTeamHasAShareOfTheQueue(t *testing.T) {
	s := start(t, "--keys", twoTeams, "--queue-size", "3", "--queue-share", "0.7", "--workers", "1")
	red, blue := s.as(redKey), s.as(blueKey)
	first := red.submit(endless)
	red.submit(endless)
	red.post("/v1/jobs", endless).refuses(429, "#", "share")
	blue.submit(endless)
	if full := blue.post("/v1/jobs", endless, "Idempotency-Key", "k"); full.is(429).header.Get("Retry-After") == "" {
		t.Error("a full queue does not say when to retry")
	}
	red.delete("/v1/jobs/" + first).is(http.StatusNoContent)
	passing := blue.post("/v1/jobs", job("fpca", flat, nil), "Idempotency-Key", "k").is(http.StatusAccepted) // a refusal leaves the key unused
	blue.await(passing.text("id")).has("status", "succeeded")
}

func TestEachTeamHasAQuotaAndARate(t *testing.T) {
	s := start(t, "--keys", twoTeams, "--storage-quota", "150KiB")
	red, weather := s.as(redKey), sample(t, "weather-temperature.json")
	data := red.upload(weather)
	red.post("/v1/datasets", weather).refuses(507, "#", "quota")
	red.await(red.submit(job("describe", object{"dataset": data}, nil))).has("status", "failed").has("error.status", 507)
	s.as(blueKey).upload(weather)
	red.delete("/v1/datasets/" + data)
	red.upload(weather)

	s = start(t, "--keys", twoTeams, "--rate-limit", "0.001")
	s.as(redKey).get("/v1/jobs").is(http.StatusOK)
	s.as(redKey).get("/v1/jobs").refuses(429, "#", "a second")
	s.as(blueKey).get("/v1/jobs").is(http.StatusOK)
}

func TestWorkThatCanNeverFitIsRefusedAtOnce(t *testing.T) {
	s := start(t, "--memory-limit", "128MiB")
	s.post("/v1/jobs", object{"analysis": "simulate", "params": object{"process": "wiener", "count": 200_000}}).refuses(413, "#", "--memory-limit")
	s.post("/v1/datasets", `{"kind":"series","values":[[`+strings.Repeat("0,", 10<<20)+`0]]}`).refuses(413, "#", "--memory-limit")
}

func TestAJobPastTheTimeLimitFails(t *testing.T) {
	s := start(t, "--job-time-limit", "100ms")
	if detail := s.await(s.submit(endless)).has("status", "failed").text("error.detail"); !strings.Contains(detail, "time limit of 100ms") {
		t.Errorf("the error is %s", detail)
	}
}

func TestRetentionSparesWhatIsInUse(t *testing.T) {
	s := start(t, "--retention", "1s")
	needed := s.upload(endless["inputs"].(object)["x"])
	running := s.submit(job("particle_filter", object{"dataset": needed}, endless["params"].(object)))
	for _, path := range []string{"/v1/datasets/" + s.upload(flat), "/v1/jobs/" + s.submit(job("fpca", flat, nil))} {
		eventually(t, path+" expires", func() bool { return s.get(path).status == http.StatusNotFound })
	}
	s.get("/v1/datasets/" + needed).is(http.StatusOK)
	s.get("/v1/jobs/"+running).has("status", "running")
}
