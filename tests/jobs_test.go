package tests

import (
	"bufio"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"
)

func TestAJobsLife(t *testing.T) {
	onBothStores(t, func(t *testing.T, one, other client) {
		t.Run("from upload to deletion", func(t *testing.T) { uploadToDeletion(t, one.in(t), other.in(t)) })
		t.Run("chaining and models", func(t *testing.T) { chainingAndModels(t, one.in(t), other.in(t)) })
		t.Run("cancel", func(t *testing.T) { cancelling(t, one.in(t), other.in(t)) })
		t.Run("idempotency", func(t *testing.T) { idempotency(one.in(t), other.in(t)) })
	})
}

func uploadToDeletion(t *testing.T, one, other client) {
	data := one.upload(flat)
	other.get("/v1/datasets/"+data).has("rows", 3).has("domain", "[0 24]")
	other.get("/v1/datasets/"+data+"/data").has("values.2", "[3 3 3 3]")
	accepted := other.post("/v1/jobs", job("fpca", object{"dataset": data}, nil)).is(http.StatusAccepted).has("status", "queued")
	path := accepted.header.Get("Location")
	done := one.await(accepted.text("id")).has("status", "succeeded").has("progress", 1).has("params.variance_explained", 0.95)
	if got := done.at("result.eigenvalues.0").(float64); math.Abs(got-24) > 1e-12 {
		t.Errorf("the eigenvalue is %v, want 24", got)
	}
	if created, started, finished := done.text("created_at"), done.text("started_at"), done.text("finished_at"); created > started || started > finished {
		t.Errorf("times out of order: %s, %s, %s", created, started, finished)
	}
	one.get(path).has("result", nil)
	one.get(path, "Prefer", "wait=1, return=minimal").has("result", nil)
	if picked := one.get(path + "/result?fields=mean,components"); len(picked.json.(object)) != 2 {
		t.Errorf("picked %s", picked.body)
	}
	one.get(path+"/result?fields=scoers").refuses(422, "#/query/fields", `"scores"`)
	other.get("/v1/jobs?status=succeeded&analysis=fpca").has("jobs.0.id", accepted.text("id"))
	other.get("/v1/jobs?status=failed").has("jobs", "[]")

	one.delete("/v1/datasets/" + data).is(http.StatusNoContent)
	other.get(path + "/result").is(http.StatusOK)
	other.post("/v1/jobs", job("fpca", object{"dataset": data}, nil)).refuses(422, "#/inputs/x/dataset", "no dataset")
	other.delete(path).is(http.StatusNoContent)
	one.get(path).is(http.StatusNotFound)
}

func chainingAndModels(t *testing.T, one, other client) {
	girls, boys := object{"dataset": one.upload(sample(t, "growth-girls.json"))}, sample(t, "growth-boys.json")
	smooth := one.submit(job("smooth", girls, nil))
	fit := other.submit(object{"analysis": "fpca", "inputs": object{"x": object{"job": smooth}, "new_x": boys}, "params": object{"components": 2}})
	apply := object{"analysis": "fpca", "model": fit, "inputs": object{"new_x": boys}}
	applied, described := one.submit(apply), one.submit(job("describe", object{"job": fit, "field": "fitted"}, nil))
	one.await(applied).has("status", "succeeded").has("result.new_scores", one.await(fit).text("result.new_scores"))
	other.await(described).has("status", "succeeded").has("inputs.x.shape.rows", 54)

	apply["params"] = object{"components": 1}
	one.post("/v1/jobs", apply).refuses(422, "#/params/components", "fitted")
	one.post("/v1/jobs", object{"analysis": "fpca", "model": fit, "inputs": object{"new_x": flat}}, "Prefer", "wait=60").
		has("status", "failed").has("error.errors.0.pointer", "#/inputs/new_x")
	one.post("/v1/jobs", object{"analysis": "fpca", "model": fit}).refuses(422, "#/inputs/new_x", "required")
	one.post("/v1/jobs", object{"analysis": "fpca", "model": smooth}).refuses(422, "#/model", "smooth")
	one.post("/v1/jobs", job("describe", object{"job": fit}, nil)).refuses(422, "#/inputs/x/field", "fitted")
	one.post("/v1/jobs", job("describe", object{"job": fit, "field": "scores"}, nil)).refuses(422, "#/inputs/x", "series")
}

func cancelling(t *testing.T, one, other client) {
	data := one.upload(endless["inputs"].(object)["x"])
	parent := one.submit(job("particle_filter", object{"dataset": data}, endless["params"].(object)))
	child := one.submit(job("acf", object{"job": parent, "field": "filtered.mean"}, nil))
	other.awaitRunning(parent)
	other.post("/v1/jobs", job("fpca", flat, nil), "Prefer", "wait=60").is(http.StatusOK).has("result.components", 1)
	other.get("/v1/jobs/"+parent, "Prefer", "wait=0.05").has("status", "running")
	other.get("/v1/jobs/" + parent + "/result").is(http.StatusConflict)
	other.get("/v1/jobs?status=queued").has("jobs.0.id", child)
	other.delete("/v1/datasets/"+data).refuses(409, "#", parent)
	other.delete("/v1/jobs/"+parent).refuses(409, "#", child)

	events, err := web.Get(one.url + "/v1/jobs/" + parent + "/events")
	if err != nil {
		t.Fatal(err)
	}
	defer events.Body.Close()
	var last string
	for lines := bufio.NewScanner(events.Body); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "data: ") {
			last = lines.Text()
		}
		if strings.Contains(lines.Text(), `"progress":0.`) {
			other.post("/v1/jobs/"+parent+"/cancel", nil).has("status", "canceled")
		}
	}
	if !strings.Contains(last, `"status":"canceled"`) {
		t.Errorf("the last event is %s", last)
	}
	one.post("/v1/jobs/"+parent+"/cancel", nil).has("status", "canceled")
	one.await(child).has("status", "failed").has("error.errors.0.pointer", "#/inputs/x/job")
	one.delete("/v1/datasets/" + data).is(http.StatusNoContent)
}

func idempotency(one, other client) {
	for path, body := range map[string]object{"/v1/datasets": flat, "/v1/jobs": {"analysis": "simulate", "params": object{"process": "wiener"}}} {
		ids := make([]string, 6)
		var twins sync.WaitGroup
		for i := range ids {
			twins.Go(func() {
				r, _ := []client{one, other}[i%2].try(http.MethodPost, path, body, "Idempotency-Key", "k")
				ids[i] = r.text("id")
			})
		}
		twins.Wait()
		for _, id := range ids {
			other.get(path+"/"+id).has("id", ids[0])
		}
	}
	one.post("/v1/jobs", job("fpca", flat, nil), "Idempotency-Key", "k").refuses(422, "#/headers/Idempotency-Key", "different")
	// A refusal does not use the key up.
	one.post("/v1/jobs", job("fpca", flat, object{"components": 0}), "Idempotency-Key", "k2").is(422)
	one.await(one.post("/v1/jobs", job("fpca", flat, nil), "Idempotency-Key", "k2").text("id")).has("status", "succeeded")
}

func TestListsComeInPages(t *testing.T) {
	s := start(t)
	ids := []string{s.upload(flat), s.upload(flat), s.upload(flat)}
	first := s.get("/v1/datasets?limit=2").has("datasets.0.id", ids[2]).has("next_cursor", ids[1])
	s.get("/v1/datasets?limit=2&cursor="+first.text("next_cursor")).has("datasets.0.id", ids[0]).has("next_cursor", nil)
}

func TestBulkyFieldsComeOnRequest(t *testing.T) {
	s := start(t)
	paths := s.run(object{"analysis": "simulate", "params": object{"process": "wiener", "count": 10_000}})
	request := job("fpca", object{"job": paths}, nil)
	s.get("/v1/jobs/"+s.run(request)+"/result?fields=fitted").has("fitted", nil).has("omitted", "[fitted]")
	request["include"] = []string{"fitted"}
	if table := s.get("/v1/jobs/" + s.run(request) + "/result?fields=fitted&format=npy").is(http.StatusOK); len(table.body) < 8*10_000*101 {
		t.Errorf("the table has %d bytes", len(table.body))
	}
	request["include"] = []string{"fited"}
	s.post("/v1/jobs", request).refuses(422, "#/include/0", `"fitted"`)
}

func TestFieldsPickFromEachSeries(t *testing.T) {
	s := start(t)
	id := s.run(job("acf", object{"kind": "series", "values": [][]int{{1, 2, 3, 6}, {5, 5, 5, 5}}}, nil))
	s.get("/v1/jobs/"+id+"/result?fields=mean").has("series.0", "map[id:0 mean:3]").has("series.1.error.status", 422)
	id = s.run(job("backtest", object{"kind": "series", "values": [][]int{{1, 2, 3, 4, 5, 6}}}, object{"forecaster": object{"analysis": "naive"}}))
	s.get("/v1/jobs/"+id+"/result?fields=overall").has("series.0.overall.mae", 1)
}
