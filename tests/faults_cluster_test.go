//go:build faults && linux

package tests

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store/cluster/natstest"
)

// natsPlace is what a NATS process has of its own. The rest of its settings are the shipped ones.
type natsPlace struct {
	Port, ClusterPort int
	Dir               string
}

func init() {
	otherMain = func() {
		var place natsPlace
		if json.Unmarshal([]byte(os.Getenv("NATS_PLACE")), &place) != nil {
			return
		}
		options, err := natsserver.ProcessConfigFile("../deploy/k8s/cluster/nats.conf")
		if err != nil {
			panic(err)
		}
		options.Host, options.Port, options.HTTPPort, options.StoreDir = "127.0.0.1", place.Port, 0, place.Dir
		options.Cluster.Host, options.Cluster.Port, options.JetStreamMaxStore = "127.0.0.1", place.ClusterPort, 8<<30
		s, err := natsserver.NewServer(options)
		if err != nil {
			panic(err)
		}
		s.Start()
		fmt.Fprintln(os.Stderr, `{"msg": "listening"}`)
		select {}
	}
}

// natsProcesses runs three NATS processes. It returns their URL, and for each name a way to start it again.
func natsProcesses(t *testing.T) (url string, running map[string]*server, restart func(name string)) {
	const login = "nats://loeve:1secret@127.0.0.1:"
	places, urls, routes := map[string]natsPlace{}, []string{}, []string{}
	for i := range 3 {
		place := natsPlace{natstest.FreePort(t), natstest.FreePort(t), t.TempDir()}
		places[fmt.Sprint("nats-", i)] = place
		urls, routes = append(urls, fmt.Sprint(login, place.Port)), append(routes, fmt.Sprint(`"`, login, place.ClusterPort, `"`))
	}
	running = map[string]*server{}
	restart = func(name string) {
		place, _ := json.Marshal(places[name])
		command := exec.Command(os.Args[0])
		command.Env = []string{"NATS_PLACE=" + string(place), "POD_NAME=" + name, `NATS_QUOTED_PASSWORD="1secret"`, "NATS_ROUTES=[" + strings.Join(routes, ", ") + "]"}
		running[name] = launch(t, command)
	}
	for name := range places {
		restart(name)
	}
	return strings.Join(urls, ","), running, restart
}

func leaderOf(t *testing.T, url, stream string) (name string) {
	connection, err := nats.Connect(url)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	js, _ := jetstream.New(connection)
	eventually(t, stream+" has a leader", func() bool {
		if s, err := js.Stream(t.Context(), stream); err == nil {
			name = s.CachedInfo().Cluster.Leader
		}
		return name != ""
	})
	return name
}

func TestFaultsKillEachPartOfACluster(t *testing.T) {
	url, natsServers, restartNATS := natsProcesses(t)
	var workers []*server
	role := func(name string) *server {
		return start(t, "--nats-url", url, "--nats-capacity", "4GiB", "--role", name)
	}
	var apis [2]atomic.Pointer[server]
	for i := range apis {
		apis[i].Store(role("api"))
		workers = append(workers, role("worker"))
	}
	// As a good client does, it repeats a request under one key, at either replica, until it is answered.
	l, refusals := newLedger(), atomic.Int64{}
	post := func(path string, body any, headers ...string) (id string) {
		headers = append(headers, "Idempotency-Key", rand.Text())
		for range 600 {
			r, err := apis[mathrand.IntN(2)].Load().try(http.MethodPost, path, body, headers...)
			if id = acknowledged(r, err); id != "" {
				return id
			}
			if err == nil && r.status != http.StatusTooManyRequests {
				refusals.Add(1)
			}
			time.Sleep(100 * time.Millisecond)
		}
		t.Errorf("%s was never answered", path)
		return ""
	}
	var redelivery time.Duration
	underLoad(4, 50*time.Millisecond, 1, func(random *mathrand.Rand) { l.step(random, post) }, func() {
		api := apis[0].Load()
		long := api.submit(filterJob(30_000))
		api.awaitRunning(long)
		first, killed := api.get("/v1/jobs/"+long).text("started_at"), time.Now()
		for _, worker := range workers[:2] { // one of them has it
			worker.kill()
			workers = append(workers, role("worker"))
		}
		eventually(t, "the job starts again", func() bool { return api.get("/v1/jobs/"+long).text("started_at") != first })
		redelivery = time.Since(killed)
		l.mu.Lock()
		l.jobs[long] = 0
		l.mu.Unlock()

		apis[1].Load().kill()
		apis[1].Store(role("api"))
		for _, stream := range []string{"KV_loeve_records", "OBJ_loeve_blobs", "loeve_queue"} {
			time.Sleep(5 * time.Second)
			leader := leaderOf(t, url, stream)
			natsServers[leader].kill()
			time.Sleep(15 * time.Second)
			restartNATS(leader)
		}
	})
	l.check(t, apis[0].Load().client, false)
	l.check(t, apis[1].Load().client, true)
	checkEachJobExistsAndEndedOnce(t, l, apis[1].Load(), workers)
	t.Logf("%v; %d errors were answered; a dead worker's job started again after %v", l, refusals.Load(), redelivery.Round(100*time.Millisecond))
}

func checkEachJobExistsAndEndedOnce(t *testing.T, l *ledger, api *server, workers []*server) {
	listed := 0
	for query := ""; query != "&cursor=<nil>"; {
		page := api.get("/v1/jobs?limit=500" + query)
		listed, query = listed+len(page.at("jobs").([]any)), "&cursor="+page.text("next_cursor")
	}
	if listed != len(l.jobs) {
		t.Errorf("%d jobs exist, and %d were acknowledged", listed, len(l.jobs))
	}
	commits := map[string]int{}
	for _, worker := range workers {
		for _, line := range regexp.MustCompile(`"job ended","job":"(\w+)"`).FindAllStringSubmatch(worker.logged(), -1) {
			if commits[line[1]]++; commits[line[1]] > 1 {
				t.Errorf("%s was committed twice", line[1])
			}
		}
	}
}
