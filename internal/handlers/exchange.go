package handlers

import (
	"context"
	"io"
	"net/http"
	"time"
)

// slowestRate is the bytes a second that a client must keep up, on top of its allowance for stalls.
const slowestRate = 32 << 10

// exchange is the connection's side of one request. It notes what was answered, and holds a slow
// client to deadlines, so that it cannot keep memory or a connection for ever.
type exchange struct {
	http.ResponseWriter
	body     io.ReadCloser
	control  *http.ResponseController
	patience time.Duration
	began    time.Time

	id, owner      string
	status         int
	received, sent int64
	reading        time.Duration // spent waiting for the client's bytes
	writing        time.Duration // and for it to take ours
	bodyEnded      bool
}

type exchangeKey struct{}

func newExchange(w http.ResponseWriter, r *http.Request, patience time.Duration) (*exchange, *http.Request) {
	x := &exchange{ResponseWriter: w, body: r.Body, control: http.NewResponseController(w), patience: patience, began: time.Now()}
	r = r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x))
	if r.ContentLength != 0 {
		r.Body = x
		_ = x.control.SetReadDeadline(x.deadline(0, 0)) // even if no handler reads it
	}
	return x, r
}

func exchangeOf(r *http.Request) *exchange { return r.Context().Value(exchangeKey{}).(*exchange) }

// deadline gives a client that has moved so many bytes, in so much waiting, the rest of its time.
func (x *exchange) deadline(moved int64, waited time.Duration) time.Time {
	return time.Now().Add(min(x.patience, x.patience+time.Duration(moved/slowestRate)*time.Second-waited))
}

func (x *exchange) Read(p []byte) (int, error) {
	if !x.bodyEnded { // after that a deadline would cancel the request while it waits for its job
		_ = x.control.SetReadDeadline(x.deadline(x.received, x.reading))
	}
	began := time.Now()
	n, err := x.body.Read(p)
	x.received, x.reading, x.bodyEnded = x.received+int64(n), x.reading+time.Since(began), err != nil
	return n, err
}

func (x *exchange) Close() error { return x.body.Close() }

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (written int, err error) {
	const piece = 256 << 10
	if x.status == 0 {
		x.status = http.StatusOK
	}
	for written < len(p) && err == nil {
		_ = x.control.SetWriteDeadline(x.deadline(x.sent, x.writing))
		began, n := time.Now(), 0
		n, err = x.ResponseWriter.Write(p[written:min(written+piece, len(p))])
		written, x.sent, x.writing = written+n, x.sent+int64(n), x.writing+time.Since(began)
	}
	return written, err
}

func (x *exchange) Flush() { _ = x.control.Flush() }
