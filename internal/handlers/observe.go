package handlers

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/loeve-fda/loeve/internal/jobs"
)

// observer gives each request an id, a line in the log and its place in the metrics.
type observer struct {
	Config
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newObserver(config Config) *observer {
	with := promauto.With(config.Metrics)
	return &observer{
		Config: config,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "loeve_http_requests_total", Help: "Requests answered."},
			[]string{"method", "route", "code"}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "loeve_http_request_seconds", Help: "Time to answer a request, with any wait that it asked for.",
			Buckets: []float64{0.001, 0.005, 0.02, 0.05, 0.2, 1, 5, 20, 60},
		}, []string{"method", "route"}),
	}
}

var plainRequestID = regexp.MustCompile(`^[\w.-]{1,64}$`)

func (o *observer) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x, r := newExchange(w, r, o.ClientTimeout)
		if x.id = r.Header.Get("X-Request-Id"); !plainRequestID.MatchString(x.id) {
			x.id = rand.Text()[:16]
		}
		x.Header().Set("X-Request-Id", x.id)
		defer o.record(x, r)
		defer o.survive(x)
		next.ServeHTTP(x, r)
	})
}

// survive answers a handler's panic with a problem document, if nothing has been sent yet.
func (o *observer) survive(x *exchange) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != any(http.ErrAbortHandler) {
		o.Log.Error("a request panicked", "request_id", x.id, "error", fmt.Sprintf("%v\n%s", cause, debug.Stack()))
	}
	if x.status != 0 {
		panic(http.ErrAbortHandler)
	}
	writeProblem(x, jobs.Internal(nil, "the request id "+x.id))
}

func (o *observer) record(x *exchange, r *http.Request) {
	// Labels come from the routes alone, so that clients cannot multiply them.
	method, route := r.Method, chi.RouteContext(r.Context()).RoutePattern()
	if route == "" {
		method, route = "other", "other"
	}
	took, status := time.Since(x.began), cmp.Or(x.status, http.StatusOK)
	o.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	o.seconds.WithLabelValues(method, route).Observe(took.Seconds())
	level := slog.LevelInfo
	if !strings.HasPrefix(route, "/v1/") && status < http.StatusBadRequest {
		level = slog.LevelDebug // probes and pages
	}
	o.Log.LogAttrs(r.Context(), level, "request", slog.String("request_id", x.id), slog.String("method", r.Method),
		slog.String("path", r.URL.Path), slog.Int("status", status), slog.String("owner", x.owner),
		slog.Int64("bytes", x.sent), slog.Float64("seconds", took.Round(time.Microsecond).Seconds()))
}
