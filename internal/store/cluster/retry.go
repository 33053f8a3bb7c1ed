package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

const (
	attemptTimeout = 4 * time.Second
	patience       = 25 * time.Second // NATS takes up to 9 s to miss a leader, and then holds an election
)

var (
	errUnreachable = fault.New(fault.Unavailable, "#", "the server cannot reach its store: try again in a moment")
	errFull        = fault.New(fault.Full, "#", "the store is full: delete datasets or jobs that you no longer need, then try again")
)

// retry repeats a request until it gives an answer: nil, or one of the store's own errors.
func (s *Store) retry(ctx context.Context, request func(context.Context) error) error {
	for began := time.Now(); ; {
		attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := request(attempt)
		cancel()
		switch {
		case err == nil, errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrChanged), errors.Is(err, tree.ErrCorrupt):
			return err
		case isFull(err):
			return errFull
		case time.Since(began) > patience:
			s.Log.Warn("NATS does not answer", "error", err)
			return errUnreachable
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Error codes of the JetStream API.
const (
	codeAccountFull  jetstream.ErrorCode = 10002
	codeNoPlace      jetstream.ErrorCode = 10005 // no servers can take a new stream
	codeServerFull   jetstream.ErrorCode = 10023
	codeStorageFull  jetstream.ErrorCode = 10047
	codeStoreRefused jetstream.ErrorCode = 10077 // a stream's own limit, on bytes or on messages of one subject
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

func isFull(err error) bool {
	return hasCode(err, codeAccountFull, codeServerFull, codeStorageFull, codeStoreRefused) ||
		hasCode(err, codeNoPlace) && strings.Contains(err.Error(), "insufficient storage")
}
