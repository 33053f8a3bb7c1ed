package dashboard

import (
	"net/http"
	"strings"

	"github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"
)

// referencePolicy is looser than the dashboard's, as Swagger UI needs.
const referencePolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"

// Reference serves Swagger UI at /docs, and its files below that. The page is our own because swgui's
// runs a template, for which the linker keeps every exported method of every package.
func Reference() http.Handler {
	files := http.StripPrefix("/docs", statigz.FileServer(static.FS))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.TrimSuffix(r.URL.Path, "/") != "/docs" {
			files.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Security-Policy", referencePolicy)
		http.ServeFileFS(w, r, assets, "assets/reference.html")
	})
}
