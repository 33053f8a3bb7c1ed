package jobs

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/loeve-fda/loeve/internal/store"
)

type metrics struct {
	running           prometheus.Gauge
	total             *prometheus.CounterVec
	queued, computing *prometheus.HistogramVec
}

func newMetrics(s *Service) metrics {
	with := promauto.With(s.Metrics)
	gauge := func(name, help string, value func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	total := func() (all store.Usage) {
		for _, usage := range s.Store.Usage() {
			all.Bytes, all.Pending = all.Bytes+usage.Bytes, all.Pending+usage.Pending
		}
		return all
	}
	gauge("loeve_queue_depth", "Jobs that are queued or running, in the whole store.", func() int64 { return int64(total().Pending) })
	gauge("loeve_queue_capacity", "The most unfinished jobs that are accepted.", func() int64 { return int64(s.QueueSize) })
	gauge("loeve_store_bytes", "The size of all datasets, jobs and results.", func() int64 { return total().Bytes })
	gauge("loeve_memory_claimed_bytes", "Memory held by jobs, uploads, downloads and plots, as estimated.", s.Budget.Claimed)
	gauge("loeve_memory_limit_bytes", "The memory that this process may use.", func() int64 { return s.Budget.Limit })

	labels := []string{"analysis", "outcome"}
	seconds := func(name, help string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.001, 4, 12)}, labels)
	}
	return metrics{
		running:   with.NewGauge(prometheus.GaugeOpts{Name: "loeve_jobs_running", Help: "Jobs that this process is computing."}),
		total:     with.NewCounterVec(prometheus.CounterOpts{Name: "loeve_jobs_total", Help: "Jobs that this process brought to an end."}, labels),
		queued:    seconds("loeve_job_queue_seconds", "Time from a job's submission to its start."),
		computing: seconds("loeve_job_compute_seconds", "Time from a job's start to its end."),
	}
}

func (m metrics) ended(job *Job) {
	m.total.WithLabelValues(job.Analysis, string(job.Status)).Inc()
	if job.StartedAt != nil {
		m.queued.WithLabelValues(job.Analysis, string(job.Status)).Observe(job.StartedAt.Sub(job.CreatedAt.Time).Seconds())
		m.computing.WithLabelValues(job.Analysis, string(job.Status)).Observe(job.FinishedAt.Sub(job.StartedAt.Time).Seconds())
	}
}
