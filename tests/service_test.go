package tests

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryExampleInTheCatalogueRuns(t *testing.T) {
	s := start(t)
	for _, entry := range s.get("/v1/analyses").at("analyses").([]any) {
		t.Run(entry.(object)["name"].(string), func(t *testing.T) {
			c := s.in(t)
			done := c.await(c.run(entry.(object)["example"]))
			if len(c.get("/v1/jobs/"+done.text("id")+"/summary").is(http.StatusOK).at("figures").([]any)) == 0 {
				t.Error("the summary is empty")
			}
			for _, table := range done.at("tables").([]any) {
				c.get("/v1/jobs/" + done.text("id") + "/result?format=csv&fields=" + table.(string)).is(http.StatusOK)
			}
			for _, plot := range done.at("plots").([]any) {
				c.get("/v1/jobs/" + done.text("id") + "/plots/" + plot.(string) + ".svg").is(http.StatusOK)
			}
		})
	}
}

func TestTheViewerNeedsNoInternet(t *testing.T) {
	s := start(t)
	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(string(s.get("/docs").is(http.StatusOK).body), -1)
	if len(links) == 0 {
		t.Fatal("the page loads nothing")
	}
	for _, link := range links {
		if !strings.HasPrefix(link[1], "/docs/") && !strings.HasPrefix(link[1], "/dashboard/") {
			t.Fatalf("the page loads %s", link[1])
		}
		s.get(link[1]).is(http.StatusOK)
	}
}

func TestAlertsAndChartsUseRealMetrics(t *testing.T) {
	s := start(t)
	s.run(job("fpca", flat, nil))
	var metrics string
	eventually(t, "the job is counted", func() bool {
		metrics = string(s.get("/metrics").body)
		return strings.Contains(metrics, `loeve_job_compute_seconds_count{analysis="fpca",outcome="succeeded"} 1`)
	})
	for _, path := range []string{"../deploy/monitoring/alerts.yaml", "../deploy/monitoring/grafana.json", "../docs/operations.md"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range regexp.MustCompile(`\b(loeve_(http|job|jobs|queue|store|memory)|process)_\w+`).FindAllString(string(text), -1) {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + name + `[{ ]`).MatchString(metrics) {
				t.Errorf("%s uses %s, which is not served", path, name)
			}
		}
	}
}
