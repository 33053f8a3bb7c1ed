// Package memory keeps the process within its memory limit: a budget that jobs, uploads, downloads
// and plots all claim from, and settings for the garbage collector.
package memory

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Shares of the limit. The rest is for the runtime, connections and garbage not yet collected.
const (
	largeShare = 0.55
	smallShare = 0.08
	cacheShare = 0.12
	heapShare  = 0.85
)

// ErrBusy is the fault for work that would fit, but not now.
var ErrBusy = fault.New(fault.Busy, "#", "the server's memory is taken up by other work: try again in a moment")

// Budget hands out memory in order of arrival. Small claims have a pool of their own, so that they
// neither wait behind a large one nor starve it.
type Budget struct {
	limit        int64
	small, large *semaphore.Weighted
	claimed      atomic.Int64
}

// NewBudget returns the budget of a process that may use limit bytes in all.
func NewBudget(limit int64) *Budget {
	b := &Budget{limit: limit}
	b.small, b.large = semaphore.NewWeighted(b.share(smallShare)), semaphore.NewWeighted(b.Most())
	return b
}

func (b *Budget) share(fraction float64) int64 { return int64(fraction * float64(b.limit)) }

// Limit returns the bytes that the whole process may use.
func (b *Budget) Limit() int64 { return b.limit }

// Most returns the largest claim that can ever be met.
func (b *Budget) Most() int64 { return b.share(largeShare) }

// Cache returns the bytes set aside for data that can be loaded again.
func (b *Budget) Cache() int64 { return b.share(cacheShare) }

// Claimed returns the bytes held now.
func (b *Budget) Claimed() int64 { return b.claimed.Load() }

// Fits refuses a need that can never be met. What names the work, and advice is the way out.
func (b *Budget) Fits(bytes float64, what, advice string) error {
	if bytes <= float64(b.Most()) {
		return nil
	}
	return fault.New(fault.TooLarge, "#", "%s needs about %s of memory, and this server can give it %s: %s, or raise the server's --memory-limit",
		what, humanize.IBytes(uint64(min(bytes, 1<<62))), humanize.IBytes(uint64(b.Most())), advice)
}

func (b *Budget) pool(bytes int64) *semaphore.Weighted {
	if bytes <= b.share(smallShare)/16 {
		return b.small
	}
	return b.large
}

// Claim is memory held from a [Budget] by one goroutine.
type Claim struct {
	budget *Budget
	bytes  int64
}

// Claim waits until the bytes are free, or all that can be if they are more.
func (b *Budget) Claim(ctx context.Context, bytes int64) (*Claim, error) {
	bytes = min(bytes, b.Most())
	if err := b.pool(bytes).Acquire(ctx, bytes); err != nil {
		return nil, err
	}
	b.claimed.Add(bytes)
	return &Claim{b, bytes}, nil
}

// ClaimSoon is Claim for work that a client is waiting on: it soon gives up with [ErrBusy].
func (b *Budget) ClaimSoon(ctx context.Context, bytes int64) (*Claim, error) {
	const patience = 5 * time.Second
	soon, cancel := context.WithTimeoutCause(ctx, patience, ErrBusy)
	defer cancel()
	claim, err := b.Claim(soon, bytes)
	if err != nil {
		return nil, context.Cause(soon)
	}
	return claim, nil
}

// Bytes returns the size of the claim.
func (c *Claim) Bytes() int64 { return c.bytes }

// TryGrow raises the claim to bytes if they are free now. It cannot wait, since two holders that
// waited for each other would never go on.
func (c *Claim) TryGrow(bytes int64) bool {
	from, to := c.budget.pool(c.bytes), c.budget.pool(bytes)
	switch {
	case bytes <= c.bytes:
		return true
	case from == to && to.TryAcquire(bytes-c.bytes):
	case from != to && to.TryAcquire(bytes):
		from.Release(c.bytes)
	default:
		return false
	}
	c.budget.claimed.Add(bytes - c.bytes)
	c.bytes = bytes
	return true
}

// Release gives the memory back. It may be called more than once.
func (c *Claim) Release() {
	c.budget.pool(c.bytes).Release(c.bytes)
	c.budget.claimed.Add(-c.bytes)
	c.bytes = 0
}
