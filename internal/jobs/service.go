// Package jobs runs a job's life: submitting, queueing, working, progress, cancelling and recovery.
// It also keeps the datasets that jobs read. It knows no analysis by name.
//
// The store holds the truth. Every step is a compare-and-swap on the job's record, which is why a
// job commits one result however often it runs, and why any process can answer for any job.
package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/store"
)

// Config holds what a [Service] is made of, and its limits.
type Config struct {
	Store    store.Store
	Queue    store.Queue
	Budget   *memory.Budget
	Spec     *spec.Spec
	Analyses []*engine.Analysis
	Log      *slog.Logger
	Metrics  prometheus.Registerer

	Workers    int           // jobs of one lane that run at once; 0 runs none in this process
	TimeLimit  time.Duration // for one job, from its start
	QueueSize  int           // unfinished jobs in all
	OwnerQueue int           // unfinished jobs of one owner
	OwnerQuota int64         // stored bytes of one owner; 0 means no limit
	Retention  time.Duration // how long datasets and finished jobs are kept; 0 means for ever
}

// Service is safe for concurrent use. Every method is confined to one owner's datasets and jobs.
type Service struct {
	Config
	analyses map[string]*engine.Analysis
	cache    *cache
	metrics  metrics
	unstored sync.Map // key to *task, for the jobs that start before they have a record

	mu         sync.Mutex
	admitted   map[string]int   // jobs on their way into the store, by owner
	reserved   map[string]int64 // bytes on their way into the store, by owner
	stopTaking context.CancelFunc
	stopWork   context.CancelCauseFunc
	working    sync.WaitGroup
}

// New returns a service that does no work until [Service.Start].
func New(config Config) *Service {
	s := &Service{
		Config: config, analyses: map[string]*engine.Analysis{}, cache: newCache(config.Budget.Cache),
		admitted: map[string]int{}, reserved: map[string]int64{},
	}
	for _, a := range config.Analyses {
		s.analyses[a.Name] = a
	}
	s.metrics = newMetrics(s)
	return s
}
