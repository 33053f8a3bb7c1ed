// Package access decides who a request speaks for, and whether it may go on: keys, request rates,
// and the defences that a server without keys needs against web pages.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/cors"
	"golang.org/x/time/rate"

	"github.com/loeve-fda/loeve/internal/fault"
)

// DefaultOwner owns everything on a server without keys.
const DefaultOwner = "default"

// Config sets a [Gate].
type Config struct {
	Keys      []Key
	LocalOnly bool     // refuse any Host but this machine's, which defeats DNS rebinding
	Origins   []string // other sites whose pages may call the API
	Rate      float64  // requests a second for each owner; 0 means no limit
}

// Gate is safe for concurrent use.
type Gate struct {
	Config
	crossOrigin *http.CrossOriginProtection
	limiters    map[string]*rate.Limiter
}

// NewGate checks the configuration.
func NewGate(config Config) (*Gate, error) {
	g := &Gate{Config: config, crossOrigin: http.NewCrossOriginProtection(), limiters: map[string]*rate.Limiter{}}
	for _, origin := range config.Origins {
		if g.crossOrigin.AddTrustedOrigin(origin) != nil || strings.Contains(origin, "*") {
			return nil, fmt.Errorf("the CORS origin %q must be written in full, as in https://dashboards.example.org", origin)
		}
	}
	limit, burst := rate.Limit(config.Rate), max(1, int(2*config.Rate))
	if config.Rate == 0 {
		limit = rate.Inf
	}
	if len(config.Keys) == 0 {
		g.limiters[DefaultOwner] = rate.NewLimiter(limit, burst)
	}
	for _, key := range config.Keys {
		g.limiters[key.Owner] = rate.NewLimiter(limit, burst)
	}
	return g, nil
}

// Owners returns how many owners can make requests.
func (g *Gate) Owners() int { return len(g.limiters) }

// Admit returns the owner that a request speaks for.
func (g *Gate) Admit(r *http.Request) (owner string, err error) {
	if owner = g.identify(r); owner == "" {
		return "", fault.New(fault.Unauthorized, "#/headers/Authorization", "must be Bearer and a key that this server knows")
	}
	if !g.limiters[owner].Allow() {
		return "", fault.New(fault.Busy, "#", "this key may make %g requests a second: slow down, or wait for jobs with Prefer: wait instead of polling", g.Rate)
	}
	return owner, nil
}

// identify compares digests with every key, so its time tells nothing of any secret.
func (g *Gate) identify(r *http.Request) (owner string) {
	if len(g.Keys) == 0 {
		return DefaultOwner
	}
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	digest := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	for _, key := range g.Keys {
		if subtle.ConstantTimeCompare(digest[:], key.digest[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
			owner = key.Owner
		}
	}
	return owner
}

// CheckOrigin keeps web pages from using a server that has no keys. With keys they cannot anyway.
func (g *Gate) CheckOrigin(r *http.Request) error {
	if len(g.Keys) > 0 {
		return nil
	}
	if host := (&url.URL{Host: r.Host}).Hostname(); g.LocalOnly && !IsLoopback(host) {
		return fault.New(fault.Forbidden, "#/headers/Host",
			"is %s, but a server without keys answers only as localhost: give it --keys-file, or --no-auth behind a proxy that checks users", fault.Quote(r.Host))
	}
	if g.crossOrigin.Check(r) != nil {
		return fault.New(fault.Forbidden, "#/headers/Origin", "is another site: to let its pages write here, name it in the server's --cors-origins")
	}
	return nil
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// CORS lets the pages of the allowed origins call next.
func (g *Gate) CORS(next http.Handler) http.Handler {
	if len(g.Origins) == 0 { // to the library an empty list means everyone
		return next
	}
	return cors.Handler(cors.Options{
		AllowedOrigins: g.Origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", "Content-Encoding", "Prefer", "Idempotency-Key", "X-Request-Id"},
		ExposedHeaders: []string{"Location", "Retry-After", "X-Request-Id", "Content-Disposition"},
		MaxAge:         600,
	})(next)
}
