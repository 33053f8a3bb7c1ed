// Package natstest runs real NATS servers on loopback for tests.
package natstest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Ports come from below the range that the system hands out, where no other socket takes one by chance.
const leastPort, portCount = 20000, 12000

var (
	firstPort  = rand.IntN(portCount) // so that test processes seldom meet
	portsTried atomic.Int32
)

// FreePort returns a loopback port that was free a moment ago, and a different one each time.
func FreePort(t testing.TB) int {
	t.Helper()
	for range 100 {
		port := leastPort + (firstPort+int(portsTried.Add(1)))%portCount
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
	t.Fatal("no loopback port is free")
	return 0
}

// Cluster is three servers with JetStream that sync every write.
type Cluster struct {
	URL     string // of all three
	Servers []*server.Server
}

// Start runs a cluster until the test ends.
func Start(t testing.TB) *Cluster {
	t.Helper()
	ports, routes := [3]int{}, []*url.URL{}
	for i := range ports {
		ports[i] = FreePort(t)
		routes = append(routes, &url.URL{Scheme: "nats", Host: fmt.Sprint("127.0.0.1:", ports[i])})
	}
	c, urls := &Cluster{}, []string{}
	for i, port := range ports {
		s, err := server.NewServer(&server.Options{
			ServerName: fmt.Sprint("n", i), Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true,
			JetStream: true, StoreDir: t.TempDir(), JetStreamMaxStore: 1 << 30, JetStreamMaxMemory: 1 << 20, SyncAlways: true,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}, Routes: routes,
		})
		if err != nil {
			t.Fatal(err)
		}
		s.Start()
		t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
		if !s.ReadyForConnections(time.Minute) {
			t.Fatal("a NATS server did not start")
		}
		c.Servers, urls = append(c.Servers, s), append(urls, s.ClientURL())
	}
	c.URL = strings.Join(urls, ",")
	for deadline := time.Now().Add(time.Minute); !c.formed(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the NATS servers elected no leader")
		}
	}
	return c
}

func (c *Cluster) formed() bool {
	for _, s := range c.Servers {
		if len(s.JetStreamClusterPeers()) == len(c.Servers) { // only the leader lists them
			return true
		}
	}
	return false
}

// Leader returns the server that leads a stream, or nil.
func (c *Cluster) Leader(stream string) *server.Server {
	for _, s := range c.Servers {
		if s.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, stream) {
			return s
		}
	}
	return nil
}
