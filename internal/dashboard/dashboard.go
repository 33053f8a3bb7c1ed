// Package dashboard embeds the pages at /. They are plain modules with no build step, load nothing
// from elsewhere, and use only the public API.
package dashboard

import (
	"cmp"
	"embed"
	"net/http"
	"strings"
)

//go:embed assets
var assets embed.FS

// policy allows no inline script or style, and no way to turn text into markup. Plots come as
// blobs, because they are fetched with the API key.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at / and its files under /dashboard/.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-cache")
		_, name, _ := strings.Cut(r.URL.Path, "/dashboard/")
		http.ServeFileFS(w, r, assets, "assets/"+cmp.Or(name, "index.html"))
	})
}
