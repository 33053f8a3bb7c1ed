package handlers

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestRepliesArePackedOnlyForOtherMachines(t *testing.T) {
	var text []byte
	for i := range 1000 {
		text = fmt.Appendf(text, "%v,", math.Sqrt(float64(i)))
	}
	replyTo := func(client string) *bytes.Buffer {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.RemoteAddr, request.Header = client, http.Header{"Accept-Encoding": {"gzip"}}
		compress(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(text) })).ServeHTTP(reply, request)
		return reply.Body
	}
	for _, client := range []string{"127.0.0.1:5000", "[::1]:5000"} {
		if !bytes.Equal(replyTo(client).Bytes(), text) {
			t.Errorf("%s did not get the plain text", client)
		}
	}
	packed := replyTo("192.0.2.1:5000")
	if packed.Len() > len(text)/2 {
		t.Errorf("%d bytes were packed into %d", len(text), packed.Len())
	}
	reader, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	if unpacked, err := io.ReadAll(reader); err != nil || !bytes.Equal(unpacked, text) {
		t.Errorf("the unpacked reply differs: %v", err)
	}
}
