// Package handlers is the HTTP face of the service. Its routes come from the spec, which also
// validates every request; a handler returns an error, and one place turns that into a problem
// document. It knows no analysis by name.
package handlers

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/loeve-fda/loeve/internal/access"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/jobs"
)

// Config holds what the handlers need.
type Config struct {
	Jobs     *jobs.Service
	Gate     *access.Gate
	Log      *slog.Logger
	Metrics  *prometheus.Registry
	Draining context.Context // ends when the server begins to stop

	ProbesOnly    bool          // serve only the routes that need no key, as a worker does
	MaxBody       int64         // the most bytes in a request, once unpacked
	ClientTimeout time.Duration // how long a client may stall
}

type api struct {
	Config
	observer *observer
}

// call is one request that has passed the gate and the spec.
type call struct {
	http.ResponseWriter
	request *http.Request
	ctx     context.Context
	owner   string
}

func (c *call) id() string               { return chi.URLParam(c.request, "id") }
func (c *call) query(name string) string { return c.request.URL.Query().Get(name) }

type handler func(*call) error

// New returns the handler of the whole service.
func New(config Config) http.Handler {
	a := &api{Config: config, observer: newObserver(config)}
	byOperation := map[string]handler{
		"submitJob": a.submitJob, "listJobs": a.listJobs, "getJob": a.getJob, "deleteJob": a.deleteJob,
		"cancelJob": a.cancelJob, "followJob": a.followJob, "getResult": a.getResult,
		"getSummary": a.getSummary, "getPlot": a.getPlot,
		"uploadDataset": a.uploadDataset, "listDatasets": a.listDatasets, "getDataset": a.getDataset,
		"deleteDataset": a.deleteDataset, "getData": a.getData,
		"listAnalyses": a.listAnalyses(), "getSpec": getSpec(), "getMetrics": a.getMetrics(),
		"getHealth": getHealth, "getReadiness": a.getReadiness,
	}
	router := chi.NewRouter()
	router.Use(a.observer.observe, a.guard, a.Gate.CORS, compress)
	for path, item := range a.Jobs.Spec.Doc.Paths.Map() {
		for method, operation := range item.Operations() {
			handle := byOperation[operation.OperationID]
			if handle == nil {
				panic(fmt.Sprintf("the spec's operation %s has no handler", operation.OperationID))
			}
			if isPublic(operation) || !a.ProbesOnly {
				router.Method(method, path, a.endpoint(operation, handle))
			}
		}
	}
	if !a.ProbesOnly {
		mountPages(router)
	}
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		a.refuse(w, r, fault.New(fault.NotFound, "#", "there is no such path: /docs lists them all"))
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.Path) {
				w.Header().Add("Allow", method)
			}
		}
		writeProblem(w, fault.NewProblem(http.StatusMethodNotAllowed, "this path does not take that method: the Allow header lists those that it does"))
	})
	return router
}

func isPublic(operation *openapi3.Operation) bool {
	return operation.Security != nil && len(*operation.Security) == 0
}

func (a *api) endpoint(operation *openapi3.Operation, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{ResponseWriter: w, request: r, ctx: r.Context()}
		var err error
		if !isPublic(operation) {
			w.Header().Set("Cache-Control", "no-store")
			if c.owner, err = a.Gate.Admit(r); err == nil {
				exchangeOf(r).owner = c.owner
				err = checkParameters(operation, r)
			}
		}
		if err == nil {
			err = handle(c)
		}
		if err != nil {
			a.refuse(w, r, err)
		}
	}
}

// guard refuses foreign hosts and origins on every route, pages included.
func (a *api) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := a.Gate.CheckOrigin(r); err != nil {
			a.refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}
