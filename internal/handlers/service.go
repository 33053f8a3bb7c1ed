package handlers

import (
	"io"
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/loeve-fda/loeve/internal/dashboard"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/samples"
)

func getHealth(c *call) error {
	c.Header().Set("Content-Type", "text/plain")
	_, err := io.WriteString(c, "ok\n")
	return err
}

func (a *api) getReadiness(c *call) error {
	if a.Draining.Err() != nil {
		return fault.New(fault.Unavailable, "#", "the server is stopping")
	}
	if err := a.Jobs.Store.Ready(c.ctx); err != nil {
		a.Log.Warn("the store is not ready", "error", err)
		return fault.New(fault.Unavailable, "#", "the server cannot use its store")
	}
	return getHealth(c)
}

func (a *api) getMetrics() handler {
	metrics := promhttp.HandlerFor(a.Metrics, promhttp.HandlerOpts{DisableCompression: true})
	return func(c *call) error {
		metrics.ServeHTTP(c, c.request)
		return nil
	}
}

func getSpec() handler {
	bundled := sync.OnceValues(spec.YAML)
	return func(c *call) error {
		text, err := bundled()
		if err == nil {
			c.Header().Set("Content-Type", "application/yaml")
			_, err = c.Write(text)
		}
		return err
	}
}

func mountPages(router chi.Router) {
	docs := dashboard.Reference()
	for _, path := range []string{"/", "/dashboard/*"} {
		router.Method(http.MethodGet, path, dashboard.Handler())
	}
	router.Method(http.MethodGet, "/samples/*", http.StripPrefix("/samples", http.FileServerFS(samples.Files)))
	router.Method(http.MethodGet, "/docs", docs)
	router.Method(http.MethodGet, "/docs/*", docs)
}
