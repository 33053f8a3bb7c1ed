package handlers

import (
	"net"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"

	"github.com/loeve-fda/loeve/internal/access"
)

// compress gzips text for clients that accept it, unless they are on this machine, where it would
// only cost time. Digits seldom repeat, so Huffman codes alone pack them as well as a search for
// repeats does, in a fifth of the time.
func compress(next http.Handler) http.Handler {
	wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.HuffmanOnly), gzhttp.EnableZstd(false),
		gzhttp.ExceptContentTypes([]string{mediaTypes["png"], mediaTypes["npy"], "text/event-stream"}))
	if err != nil {
		panic(err)
	}
	packed := wrap(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, _, _ := net.SplitHostPort(r.RemoteAddr); access.IsLoopback(host) {
			next.ServeHTTP(w, r)
		} else {
			packed.ServeHTTP(w, r)
		}
	})
}
