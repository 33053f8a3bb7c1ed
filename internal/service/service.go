// Package service wires the parts into a running server. The server command, the command-line
// client on its own and the tests all start it from here.
package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/loeve-fda/loeve/internal/access"
	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/handlers"
	"github.com/loeve-fda/loeve/internal/jobs"
	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/store/cluster"
	"github.com/loeve-fda/loeve/internal/store/local"
)

// Server is a running service.
type Server struct {
	URL         string
	MemoryLimit int64
	Failed      <-chan error // receives if it stops serving by itself

	drainTimeout time.Duration
	beginDrain   context.CancelFunc
	http         *http.Server
	jobs         *jobs.Service
}

// Start opens the store, resumes its unfinished jobs and begins to serve.
func Start(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	gate, err := access.NewGate(access.Config{
		Keys: config.Keys, LocalOnly: !config.NoAuth && config.Role != RoleWorker, Origins: config.CORSOrigins, Rate: config.RateLimit,
	})
	if err != nil {
		return nil, err
	}
	if config.MemoryLimit == 0 {
		if config.MemoryLimit, err = memory.Available(); err != nil {
			return nil, fmt.Errorf("finding how much memory there is (give --memory-limit): %w", err)
		}
	}
	listener, url, err := listen(config)
	if err != nil {
		return nil, err
	}
	records, queue, err := openStore(ctx, config, log)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	work := jobs.New(jobsConfig(config, gate, jobs.Config{Store: records, Queue: queue, Log: log, Metrics: metrics}))
	if err := work.Start(ctx); err != nil {
		return nil, errors.Join(err, listener.Close(), records.Close())
	}

	draining, beginDrain := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: handlers.New(handlers.Config{
			Jobs: work, Gate: gate, Log: log, Metrics: metrics, Draining: draining,
			ProbesOnly: config.Role == RoleWorker, MaxBody: config.MaxBody, ClientTimeout: config.ClientTimeout,
		}),
		ReadHeaderTimeout: config.ClientTimeout,
		IdleTimeout:       4 * config.ClientTimeout,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			failed <- err
		}
	}()
	return &Server{url, config.MemoryLimit, failed, config.DrainTimeout, beginDrain, server, work}, nil
}

// Stop drains the server. Running jobs and open requests get the drain time-out to finish; a job
// that does not is queued again.
func (s *Server) Stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), s.drainTimeout)
	defer cancel()
	s.beginDrain()
	s.jobs.Drain(ctx)
	const lastReplies = 2 * time.Second
	deadline, _ := ctx.Deadline()
	ctx, cancel = context.WithDeadline(context.Background(), deadline.Add(lastReplies))
	defer cancel()
	_ = s.http.Shutdown(ctx) // Close cuts off whoever is left
	return errors.Join(s.http.Close(), s.jobs.Store.Close())
}

func listen(config Config) (listener net.Listener, url string, err error) {
	var secure *tls.Config
	if config.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(config.TLSCert, config.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	if listener, err = net.Listen("tcp", config.Addr); err != nil {
		return nil, "", fmt.Errorf("%w: choose another --addr", err)
	}
	if secure != nil {
		return tls.NewListener(listener, secure), "https://" + listener.Addr().String(), nil
	}
	return listener, "http://" + listener.Addr().String(), nil
}

func openStore(ctx context.Context, config Config, log *slog.Logger) (store.Store, store.Queue, error) {
	if config.NATSURL != "" {
		return cluster.Open(ctx, cluster.Config{URL: config.NATSURL, Replicas: config.NATSReplicas, Capacity: config.NATSCapacity, Log: log})
	}
	records, err := local.Open(config.DataDir)
	return records, local.NewQueue(), err
}

func jobsConfig(config Config, gate *access.Gate, c jobs.Config) jobs.Config {
	c.Budget, c.Spec, c.Analyses = memory.NewBudget(config.MemoryLimit), spec.Load(), catalogue.All
	c.TimeLimit, c.OwnerQuota, c.Retention = config.JobTimeLimit, config.StorageQuota, config.Retention
	c.QueueSize, c.OwnerQueue = config.QueueSize, config.QueueSize
	if gate.Owners() > 1 {
		c.OwnerQueue = max(1, int(config.QueueShare*float64(config.QueueSize)))
	}
	if config.Role != RoleAPI {
		c.Workers = config.Workers
	}
	return c
}
